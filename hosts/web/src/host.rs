//! Runs the game, one message of the page's at a time.

use std::time::Duration;

use moai_host_common::{Failure, Game};
use moai_host_screen::{DeviceEvent, PlayerSlots, deliver_pad_event, screenshot};
use moai_script::{Cursor, Picture, Rumble, log_line};
use moai_sim::input::InputEvent;

use crate::bridge::notify;
use crate::desktop::{PageServices, store_dropped_file};
use crate::fetch::Fetches;
use crate::load::load;
use crate::messages::{Message, Notice, PageRequests};
use crate::network::Connections;
use crate::screen::Screen;
use crate::speaker::Speaker;

/// A frame may run this share of a step before it is due. The display sets the times of frames, and its jitter would
/// otherwise make a frame with no step, and then one with two.
const EARLINESS: f64 = 0.4;

#[derive(Default)]
pub(crate) struct Host {
    /// `None` before the game has loaded, and after it has ended.
    running: Option<Running>,
    connections: Connections,
    services: PageServices,
    fetches: Fetches,
}

struct Running {
    game: Game,
    screen: Screen,
    speaker: Speaker,
    pads: PlayerSlots,
    /// What the page was last told.
    requests: PageRequests,
    icon: Option<Picture>,
    cursor: Option<Cursor>,
}

impl Host {
    pub(crate) fn handle(&mut self, message: Message, payload: Vec<u8>) -> Result<(), Failure> {
        let Some(running) = &mut self.running else {
            if let Message::Start(settings) = message {
                let (connections, services) = (self.connections.clone(), self.services.clone());
                self.running =
                    Some(Running::new(load(*settings, payload, connections, services, self.fetches.clone())?));
            }
            return Ok(());
        };
        let Running { game, screen, speaker, pads, .. } = running;
        let mut deliver =
            |event: Option<InputEvent>| event.into_iter().for_each(|event| deliver_pad_event(game, event));
        match message {
            Message::PadConnected { device, name } => deliver(pads.connect(device, &name)),
            Message::PadDisconnected { device } => deliver(pads.disconnect(device)),
            Message::PadInput { device, control, value } => deliver(pads.input(device, Some(control), value)),
            Message::Start(_) => return Err(Failure::Usage("The page has started the game twice.".into())),
            Message::Frame { is_visible } if game.is_running() => running.run_frame_if_due(is_visible)?,
            Message::Hide if game.is_running() => {
                screen.handle(DeviceEvent::Focus(false), game);
                game.run_frame(None, None)?;
            }
            Message::Hide => {}
            Message::Frame { .. } if game.drain().is_some() => {}
            Message::Frame { .. } | Message::Finish => return self.finish(),
            Message::Resume => game.skip_missed_frames(),
            Message::Window(info) => screen.set_info(info),
            Message::PointerMotion { x, y } => game.runtime.push_input(InputEvent::PointerMotion { x, y }),
            Message::Paste(text) => _ = self.services.0.replace(Some(text)),
            Message::Drop { name } => match store_dropped_file(&name, &payload) {
                Ok(path) => game.runtime.push_input(InputEvent::FileDropped { path }),
                Err(cause) => log_line!("warning: cannot take the dropped file: {cause}"),
            },
            Message::ContextLost => screen.lose_context(game),
            Message::ContextRestored => screen.restore_context()?,
            Message::Device(event) => screen.handle(event, game),
            Message::Mix { frames, rate } => speaker.mix(frames, rate),
            Message::Datagram { connection } => self.connections.deliver(connection, payload),
            Message::Fetch { request, news } => self.fetches.deliver(request, news, payload),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Failure> {
        let Some(Running { mut game, screen, .. }) = self.running.take() else { return Ok(()) };
        let outcome = game.check_storage().and_then(|()| screenshot::save(&game, screen.renderer.as_ref()));
        // A page that is closing cannot wait, so the goodbye to the server is sent once and not repeated.
        game.drain();
        let (had_window, status) = (game.has_window(), game.finish());
        outcome.map(|()| notify(&Notice::Ended { status, had_window }, &[]))
    }
}

impl Running {
    fn new(mut game: Game) -> Self {
        // A page has nowhere else to show an error, so a failed script keeps the screen even if it opened no window.
        if game.settings().frames.is_none() && (game.has_window() || game.runtime.has_error_to_show()) {
            game.enable_error_screen();
        }
        let (screen, (speaker, pads, requests)) = (Screen::new(&game), Default::default());
        Self { game, screen, speaker, pads, requests, icon: None, cursor: None }
    }

    fn run_frame_if_due(&mut self, is_visible: bool) -> Result<(), Failure> {
        let Self { game, screen, speaker, .. } = self;
        let earliest = game.now() + Duration::from_secs_f64(EARLINESS * game.runtime.step_seconds());
        if game.deadline().is_some_and(|deadline| deadline > earliest) {
            return Ok(());
        }
        if game.has_window() && game.settings().frames.is_none() {
            game.enable_error_screen();
        }
        if is_visible { screen.run_frame(game, speaker) } else { game.run_frame(None, None).map(drop) }?;
        self.send_pictures();
        self.send_rumbles();
        let requests = self.current_requests();
        if requests != self.requests {
            notify(&Notice::Requests(&requests), &[]);
            self.requests = requests;
        }
        Ok(())
    }

    fn send_pictures(&mut self) {
        let window = self.game.runtime.window();
        let send = |notice: &dyn Fn(u32) -> Notice<'static>, Picture(image): &Picture| {
            notify(&notice(image.size().x), image.pixels().as_flattened())
        };
        if let Some(icon) = window.icon.as_ref().filter(|_| window.icon != self.icon) {
            send(&|width| Notice::Icon { width }, icon);
        }
        if let Some(Cursor::Picture { picture, hotspot }) =
            window.cursor.as_ref().filter(|_| window.cursor != self.cursor)
        {
            send(&|width| Notice::CursorPicture { width, hotspot: hotspot.to_array() }, picture);
        }
        self.icon.clone_from(&window.icon);
        self.cursor.clone_from(&window.cursor);
    }

    fn send_rumbles(&mut self) {
        for (pad, Rumble { strong, weak, seconds }) in self.game.runtime.take_rumbles() {
            self.pads
                .device(pad)
                .into_iter()
                .for_each(|device| notify(&Notice::Rumble { device, strong, weak, seconds }, &[]));
        }
    }

    fn current_requests(&self) -> PageRequests {
        let runtime = &self.game.runtime;
        let (window, requests) = (runtime.window(), &runtime.controls().requests);
        PageRequests {
            title: window.title.clone(),
            fullscreen: window.fullscreen,
            cursor: match &window.cursor {
                _ if window.hides_cursor => Some("none".into()),
                None => Some("auto".into()),
                Some(Cursor::Named(name)) => Some(name.clone()),
                Some(Cursor::Picture { .. }) => None,
            },
            locks_pointer: window.locks_pointer && !self.game.is_suspended(),
            accepts_files: window.accepts_files,
            caret: requests.text_entry.map(|caret| self.screen.layout(runtime).to_window(caret).into()),
            pads: requests.pads || self.game.shows_error_to_player(),
            sound: self.speaker.is_wanted,
            is_networked: runtime.is_networked(),
        }
    }
}
