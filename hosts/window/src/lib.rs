//! Runs a game in a window, on a desktop or on a phone.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod alsa;
mod branding;
mod context;
mod cursor;
mod debugged;
mod displays;
mod input;
#[cfg(windows)]
mod modal_loop;
mod pads;
mod phone;
mod screen;
mod settings;
mod speaker;

use std::process::ExitCode;
use std::time::Instant;

use moai_host_common::{Failure, Game, Restart};
use moai_host_native::{shut_down, wait_for_frame};
use moai_host_screen::screenshot;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

pub use self::context::offscreen_renderer;
use self::phone::PhoneState;
pub use self::phone::{Phone, SimulatedPhone};
use self::screen::Screen;
use self::speaker::Speaker;

const WITHOUT_A_WINDOW: &str = "To run without one, use --offscreen, which draws, or --headless, which does not.";

/// Runs the game, and shuts it down.
pub fn run(mut game: Game, phone: Option<Box<dyn Phone>>) -> Result<ExitCode, Failure> {
    match run_until_window(&mut game) {
        Ok(Some(events)) => run_with_events(game, events, phone),
        outcome => shut_down(game, outcome.map(drop)),
    }
}

/// Like [`run`], for a host that has made the event loop. The window opens even if the scripts ask for none.
pub fn run_with_events(
    mut game: Game,
    events: EventLoop<()>,
    phone: Option<Box<dyn Phone>>,
) -> Result<ExitCode, Failure> {
    let phone = phone.map(|phone| PhoneState::new(phone, &mut game));
    game.enable_error_screen();
    let debugger = game.settings().debugger.clone();
    let running = Running { game, screen: None, phone, speaker: Speaker::default(), outcome: Ok(()), is_closed: false };
    let mut app = App { running: Some(running), status: Ok(ExitCode::SUCCESS), runs_frames: debugger.is_none() };
    if let Some(debugger) = debugger {
        debugged::run(events, &mut app, &debugger);
        return app.status;
    }
    let ended = events.run_app(&mut app).map_err(|cause| Failure::System(format!("the display has failed: {cause}")));
    app.shut_down();
    ended.and(app.status)
}

/// With `--frames` or a network role, a game may open its window late or never. Until then it needs no display.
/// Returns `None` if the game has ended without a window.
fn run_until_window(game: &mut Game) -> Result<Option<EventLoop<()>>, Failure> {
    let mut display = None;
    while !game.has_window() {
        if game.needs_window_for_error() && display.get_or_insert_with(EventLoop::new).is_ok() {
            game.enable_error_screen();
            break;
        } else if !game.is_running() {
            break;
        }
        wait_for_frame(game);
        game.run_frame(None, None)?;
    }
    if !game.is_running() {
        return screenshot::save(game, None).map(|()| None);
    }
    let problem = "cannot open a window: there is no display (DISPLAY or WAYLAND_DISPLAY)";
    let no_display = |_| Failure::System(format!("{problem}\n{WITHOUT_A_WINDOW}"));
    display.unwrap_or_else(EventLoop::new).map(Some).map_err(no_display)
}

struct App {
    /// `None` once the game has shut down.
    running: Option<Running>,
    status: Result<ExitCode, Failure>,
    /// Frames run within the event loop's callbacks, unless there is a debugger.
    runs_frames: bool,
}

struct Running {
    game: Game,
    screen: Option<Screen>,
    phone: Option<PhoneState>,
    speaker: Speaker,
    outcome: Result<(), Failure>,
    is_closed: bool,
}

impl App {
    /// Runs a frame if one is due, and tells the event loop what to do next.
    fn advance(&mut self, events: &ActiveEventLoop) {
        let Some(running) = self.running.as_mut().filter(|_| !events.exiting()) else { return };
        running.poll_phone();
        let Some(screen) = &mut running.screen else {
            // A phone may close an app that has never had a surface, and then waits for it to end.
            if running.phone.as_ref().is_some_and(PhoneState::is_closed) {
                events.exit();
            }
            return;
        };
        screen.update_cursor(events, &running.game);
        if self.runs_frames {
            running.run_frame_if_due();
        }
        if running.is_over() {
            events.exit();
        }
        events.set_control_flow(running.game.deadline().map_or(ControlFlow::Poll, ControlFlow::WaitUntil));
    }

    fn shut_down(&mut self) {
        let Some(Running { mut game, screen, speaker, mut outcome, .. }) = self.running.take() else { return };
        // GL objects, including the game's textures, must be dropped before the display closes.
        if let Some(screen) = screen {
            outcome = outcome.and_then(|()| screenshot::save(&game, screen.renderer()));
            game.runtime.release_gpu();
        }
        drop(speaker);
        self.status = shut_down(game, outcome);
    }
}

impl Running {
    fn is_over(&self) -> bool {
        self.is_closed || self.outcome.is_err() || !self.game.is_running()
    }

    fn run_frame_if_due(&mut self) {
        let Some(screen) = self.screen.as_mut().filter(|_| !self.is_closed && self.outcome.is_ok()) else { return };
        #[cfg(windows)]
        screen.frame_timer.set(None);
        if self.game.deadline().is_none_or(|deadline| deadline <= Instant::now()) {
            self.outcome = screen.run_frame(&mut self.game, &mut self.speaker, self.phone.is_some());
        }
        #[cfg(windows)]
        screen.frame_timer.set(Some(self.game.deadline().unwrap_or_else(Instant::now)));
    }

    fn handle(&mut self, event: WindowEvent) {
        let game = &mut self.game;
        match (event, &mut self.screen) {
            (WindowEvent::CloseRequested, Some(_)) if game.request_close() => {}
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => self.is_closed = true,
            (WindowEvent::KeyboardInput { event, is_synthetic, .. }, _)
                if game.is_watched() && matches!(event.logical_key, Key::Named(NamedKey::F5 | NamedKey::F6)) =>
            {
                let is_new_press = event.state.is_pressed() && !event.repeat && !is_synthetic;
                if is_new_press {
                    let catches_up = event.logical_key == NamedKey::F6;
                    game.restart_on_request(if catches_up { Restart::CatchUp } else { Restart::Plain });
                }
            }
            (event, Some(screen)) => {
                screen.handle(&event, game);
                self.handle_on_phone(&event);
            }
            _ => {}
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        let Running { game, screen: screen @ None, outcome, .. } = running else { return running.resume() };
        match Screen::open(events, game) {
            Ok(opened) => *screen = Some(opened),
            Err(cause) => {
                let (version, for_player) = match cfg!(target_os = "android") {
                    true => ("OpenGL ES 3.0", ""),
                    false => ("OpenGL 3.3", "Updating the graphics driver may help."),
                };
                let advice = if game.settings().developer_tools { WITHOUT_A_WINDOW } else { for_player };
                *outcome = Err(Failure::System(format!("cannot open a window with {version}: {cause}\n{advice}")));
                events.exit();
            }
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.running.iter_mut().for_each(Running::suspend);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if cfg!(windows) && event == WindowEvent::RedrawRequested {
            return self.advance(events);
        }
        let Some(running) = &mut self.running else { return };
        running.handle(event);
        if running.is_closed {
            events.exit();
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(Running { game, screen: Some(screen), .. })) =
            (event, &mut self.running)
        {
            screen.move_locked_pointer(delta, game);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.advance(events);
    }

    /// The game shuts down here, because on macOS the process ends after this call when the user has chosen Quit.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shut_down();
    }
}
