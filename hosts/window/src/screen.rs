//! The real window, which follows what the scripts ask for.

use std::rc::{Rc, Weak};

use glam::{IVec2, UVec2};
use glium::backend::Backend as _;
use glutin::config::Config;
use moai_gl::{Error, Renderer};
use moai_host_common::{Failure, Game, Layout, platform};
use moai_host_screen::{Overlay, Translator, fit_canvas};
use moai_render::Backend;
use moai_script::Runtime;
use moai_sim::input::{InputEvent, WindowInfo};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{Touch, TouchPhase, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::{CursorGrabMode, Window};

use super::branding::Branding;
use super::cursor::Cursor;
use super::displays;
use super::input::device_event;
use super::pads::Pads;
use super::settings::{self, logical};
use super::speaker::Speaker;
use crate::context::{self, Graphics};

/// The title and size for a game that has failed before it could say what window it wants.
const ERROR_WINDOW: (&str, UVec2) = ("Error", UVec2::new(800, 600));

pub(super) struct Screen {
    #[cfg(windows)]
    pub(super) frame_timer: super::modal_loop::FrameTimer,
    /// `None` while the context is lost.
    graphics: Option<Graphics>,
    /// Whether the context has yet to show a frame.
    is_context_new: bool,
    config: Config,
    window: Rc<Window>,
    applied: moai_script::Window,
    /// These are applied apart from the rest. Vsync is `None` until the first frame.
    applied_cursor: Option<moai_script::Cursor>,
    applied_vsync: Option<bool>,
    info: WindowInfo,
    is_info_stale: bool,
    has_focus: bool,
    hides_cursor: bool,
    branding: Branding,
    /// In pixels.
    size: UVec2,
    is_occluded: bool,
    is_minimised: bool,
    input: Translator,
    modifiers: ModifiersState,
    cursor: Cursor,
    pads: Pads,
    /// Where the input method is to show its suggestions, in pixels, while it is on.
    caret: Option<IVec2>,
    overlay: Overlay,
}

impl Screen {
    pub(super) fn open(events: &ActiveEventLoop, game: &Game) -> Result<Self, Error> {
        let (wanted, mut applied) = (game.runtime.window(), moai_script::Window::default());
        (applied.title, applied.size) = (wanted.title.clone(), wanted.size);
        let (first_title, first_size) = wanted.size.map_or(ERROR_WINDOW, |size| (&wanted.title, size));
        let attributes = Window::default_attributes().with_title(first_title).with_inner_size(logical(first_size));
        let branding = Branding::of(game);
        let attributes = branding.apply(attributes);
        let (window, config) = context::open_window(events, attributes)?;
        Ok(Self {
            #[cfg(windows)]
            frame_timer: super::modal_loop::FrameTimer::start(&window)?,
            size: <(u32, u32)>::from(window.inner_size()).into(),
            applied,
            applied_cursor: None,
            applied_vsync: None,
            info: WindowInfo::default(),
            is_info_stale: true,
            // With no window manager, no event ever says so.
            has_focus: true,
            hides_cursor: false,
            branding,
            is_occluded: false,
            is_minimised: false,
            input: Translator::default(),
            modifiers: ModifiersState::default(),
            cursor: Cursor::default(),
            pads: Pads::default(),
            caret: None,
            overlay: Overlay::default(),
            graphics: Some(Graphics::new(&window, &config)?),
            is_context_new: true,
            config,
            window,
        })
    }

    pub(super) fn renderer(&self) -> Option<&Renderer> {
        Some(&self.graphics.as_ref()?.renderer)
    }

    /// Textures, buffers and programs are made again when they are next drawn.
    pub(super) fn lose_context(&mut self, game: &mut Game) {
        game.runtime.release_gpu();
        self.overlay = Overlay::default();
        self.graphics.take().into_iter().for_each(Graphics::destroy);
    }

    pub(super) fn restore_context(&mut self) -> Result<(), Error> {
        if self.graphics.is_none() {
            self.graphics = Some(Graphics::new(&self.window, &self.config)?);
            (self.is_context_new, self.applied_vsync) = (true, None);
            // Android has closed the soft keyboard, which opens again if the game still takes text.
            self.caret = None;
            self.refresh_size();
        }
        Ok(())
    }

    pub(super) fn refresh_size(&mut self) {
        let size = UVec2::from(<(u32, u32)>::from(self.window.inner_size()));
        if size.min_element() > 0 && size != self.size {
            (self.size, self.is_minimised, self.is_info_stale) = (size, false, true);
        }
    }

    pub(super) fn handle(&mut self, event: &WindowEvent, game: &mut Game) {
        let layout = Layout::new(&game.runtime, self.size);
        self.cursor.note(event, layout);
        // A click may follow a change of the window with no frame between them.
        if matches!(event, WindowEvent::MouseInput { .. }) {
            self.refresh_pointer(game, layout.canvas);
        }
        match *event {
            // Windows reports a minimised window as an empty one.
            WindowEvent::Resized(size) if size.width == 0 || size.height == 0 => self.is_minimised = true,
            WindowEvent::Resized(size) => (self.size, self.is_minimised) = (UVec2::new(size.width, size.height), false),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
            // The back button hides a soft keyboard without telling the game, so a tap asks for the keyboard again.
            WindowEvent::Touch(Touch { phase: TouchPhase::Ended, .. }) if self.caret.is_some() => {
                self.window.set_ime_allowed(true)
            }
            WindowEvent::DroppedFile(ref path) => {
                game.runtime.push_input(InputEvent::FileDropped { path: moai_assets::path_text(path) })
            }
            _ => {}
        }
        use WindowEvent::{Focused, Moved, Resized, ScaleFactorChanged};
        self.is_info_stale |= matches!(event, Resized(_) | Moved(_) | ScaleFactorChanged { .. } | Focused(_));
        if let Some(event) = device_event(event, self.modifiers)
            && !self.overlay.handle(&event, game, self.window.scale_factor() as f32)
        {
            self.input.translate(event, layout, &mut |event| game.runtime.push_input(event));
        }
    }

    fn refresh_pointer(&mut self, game: &mut Game, canvas: UVec2) {
        if let Some(event) =
            self.cursor.refresh(&self.window, Layout { canvas, ..Layout::new(&game.runtime, self.size) })
        {
            game.runtime.push_input(event);
        }
    }

    pub(super) fn move_locked_pointer(&self, (x, y): (f64, f64), game: &mut Game) {
        if self.info.is_pointer_locked {
            game.runtime.push_input(InputEvent::PointerMotion { x: x as f32, y: y as f32 });
        }
    }

    /// A player who has switched windows, or has an error to read, gets the pointer back. A lock that fails, as it
    /// does before the window is on the screen, is tried again in each frame.
    fn update_pointer(&mut self, game: &Game) {
        let (wanted, was_locked) = (game.runtime.window(), self.info.is_pointer_locked);
        let locks = wanted.locks_pointer && self.has_focus && !game.is_suspended();
        if locks != was_locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            let modes =
                if locks { &[CursorGrabMode::Locked, CursorGrabMode::Confined][..] } else { &[CursorGrabMode::None] };
            self.info.is_pointer_locked = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok()) && locks;
        }
        let hides_cursor = wanted.hides_cursor || self.info.is_pointer_locked;
        if std::mem::replace(&mut self.hides_cursor, hides_cursor) != hides_cursor {
            self.window.set_cursor_visible(!hides_cursor);
        }
    }

    pub(super) fn update_cursor(&mut self, events: &ActiveEventLoop, game: &Game) {
        let wanted = game.runtime.window();
        if wanted.cursor != self.applied_cursor {
            settings::set_cursor(&self.window, events, wanted.cursor.as_ref());
            self.applied_cursor.clone_from(&wanted.cursor);
        }
    }

    pub(super) fn weak_window(&self) -> Weak<Window> {
        Rc::downgrade(&self.window)
    }

    /// Notes that somebody else has unlocked the pointer and shown the cursor.
    pub(super) fn note_free_pointer(&mut self) {
        (self.info.is_pointer_locked, self.hides_cursor) = (false, false);
    }

    pub(super) fn run_frame(&mut self, game: &mut Game, speaker: &mut Speaker, is_phone: bool) -> Result<(), Failure> {
        if game.is_in_background() {
            return game.run_frame(None, None).map(drop);
        }
        self.pads.poll(game);
        self.update_pointer(game);
        let vsync = !(game.runtime.window().skips_vsync || game.is_unthrottled());
        if self.applied_vsync.replace(vsync) != Some(vsync) {
            self.graphics.iter().for_each(|graphics| graphics.context.set_vsync(vsync));
        }
        if std::mem::take(&mut self.is_info_stale) {
            displays::refresh(&self.window, &mut self.info);
        }
        (self.info.width, self.info.height) = self.size.into();
        let canvas = game.set_window_info(&self.info);
        self.refresh_pointer(game, canvas);
        self.overlay.begin_frame(game);
        // Showing a frame in a window that cannot be seen may block until it can.
        if !game.run_frame(Some(self), Some(speaker))? || self.is_occluded || self.is_minimised {
            return Ok(());
        }
        let Some(Graphics { renderer, .. }) = &mut self.graphics else { return Ok(()) };
        let mut shown = self.overlay.present(game, renderer, self.size, self.window.scale_factor() as f32);
        // A phone may also take the context from a game that is on the screen, as it does to save power.
        if !std::mem::take(&mut self.is_context_new) && is_phone && shown.is_err() {
            self.lose_context(game);
            shown = self.restore_context();
            // Scripts draw into their frame buffers again when they come back to the foreground.
            for is_in_background in [true, false] {
                game.runtime.push_input(InputEvent::Background { is_in_background });
            }
        }
        shown.map_err(|cause| Failure::System(format!("cannot show the frame: {cause}")))
    }

    /// An input method takes keys for itself, so it is on only while the game asks for text.
    fn place_caret(&mut self, caret: Option<IVec2>) {
        if caret.is_some() != self.caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(IVec2 { x, y }) = caret.filter(|_| caret != self.caret) {
            self.window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(1, 1));
        }
        self.caret = caret;
    }

    fn apply(&mut self, wanted: &moai_script::Window) {
        if *wanted == self.applied {
            return;
        }
        self.size = settings::apply(&self.window, &self.branding, &self.applied, wanted).unwrap_or(self.size);
        self.is_info_stale = true;
        self.applied = wanted.clone();
    }
}

impl platform::Window for Screen {
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure> {
        self.apply(runtime.window());
        let layout = Layout::new(runtime, self.size);
        self.place_caret(runtime.controls().requests.text_entry.map(|caret| layout.to_window(caret)));
        if let Some(Graphics { renderer, context }) = &mut self.graphics {
            fit_canvas(renderer, runtime, self.size);
            context.resize(self.size.into());
        }
        Ok(())
    }

    fn renderer(&mut self) -> Option<&mut dyn Backend> {
        Some(&mut self.graphics.as_mut()?.renderer)
    }
}
