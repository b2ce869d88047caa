//! The desktop window, which follows what the scripts ask for.

use std::rc::Rc;

use glam::{IVec2, UVec2};
use glium::backend::Backend as _;
use moai_gl::{Error, Renderer};
use moai_host_common::{Failure, Game, Layout, platform};
use moai_host_screen::{Overlay, Translator};
use moai_render::Backend;
use moai_script::Runtime;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Window};

use super::branding::Branding;
use super::cursor::Cursor;
use super::input::device_event;
use super::pads::Pads;
use super::speaker::Speaker;
use crate::context;

/// The title and size for a game that has failed before it could say what window it wants.
const ERROR_WINDOW: (&str, UVec2) = ("Error", UVec2::new(800, 600));

pub(super) struct Screen {
    #[cfg(windows)]
    pub(super) frame_timer: super::modal_loop::FrameTimer,
    pub(super) renderer: Renderer,
    context: Rc<context::GlContext>,
    window: Rc<Window>,
    applied: moai_script::Window,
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

fn logical(size: UVec2) -> LogicalSize<u32> {
    LogicalSize::new(size.x, size.y)
}

impl Screen {
    pub(super) fn open(events: &ActiveEventLoop, game: &Game) -> Result<Self, Error> {
        let moai_script::Window { title, size, .. } = game.runtime.window().clone();
        let (first_title, first_size) = size.map_or(ERROR_WINDOW, |size| (&title, size));
        let attributes = Window::default_attributes().with_title(first_title).with_inner_size(logical(first_size));
        let branding = Branding::of(game);
        let attributes = branding.apply(attributes);
        let (window, context, renderer) = context::window_and_renderer(events, attributes, !game.is_unthrottled())?;
        Ok(Self {
            #[cfg(windows)]
            frame_timer: super::modal_loop::FrameTimer::start(&window)?,
            size: <(u32, u32)>::from(window.inner_size()).into(),
            applied: moai_script::Window { title, size, ..Default::default() },
            branding,
            is_occluded: false,
            is_minimised: false,
            input: Translator::default(),
            modifiers: ModifiersState::default(),
            cursor: Cursor::default(),
            pads: Pads::default(),
            caret: None,
            overlay: Overlay::default(),
            renderer,
            context,
            window,
        })
    }

    pub(super) fn handle(&mut self, event: &WindowEvent, game: &mut Game) {
        let layout = Layout { canvas: game.runtime.canvas(), window: self.size };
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
            _ => {}
        }
        if let Some(event) = device_event(event, self.modifiers)
            && !self.overlay.handle(&event, game, self.window.scale_factor() as f32)
        {
            self.input.translate(event, layout, &mut |event| game.runtime.push_input(event));
        }
    }

    fn refresh_pointer(&mut self, game: &mut Game, canvas: UVec2) {
        if let Some(event) = self.cursor.refresh(&self.window, Layout { canvas, window: self.size }) {
            game.runtime.push_input(event);
        }
    }

    pub(super) fn run_frame(&mut self, game: &mut Game, speaker: &mut Speaker) -> Result<(), Failure> {
        self.pads.poll(game);
        let canvas = game.set_window_size(self.size, self.window.scale_factor());
        self.refresh_pointer(game, canvas);
        self.overlay.begin_frame(game);
        // Showing a frame in a window that cannot be seen may block until it can.
        if !game.run_frame(Some(self), Some(speaker))? || self.is_occluded || self.is_minimised {
            return Ok(());
        }
        let shown = self.overlay.present(game, &mut self.renderer, self.size, self.window.scale_factor() as f32);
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
        self.window.set_title(self.branding.title(&wanted.title));
        self.window.set_cursor_visible(!wanted.hides_cursor);
        if wanted.fullscreen != self.applied.fullscreen {
            self.window.set_fullscreen(wanted.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if let Some(size) = wanted.size.filter(|_| wanted.size != self.applied.size) {
            let granted = self.window.request_inner_size(logical(size));
            self.size =
                <(u32, u32)>::from(granted.unwrap_or(logical(size).to_physical(self.window.scale_factor()))).into();
        }
        self.applied = wanted.clone();
    }
}

impl platform::Window for Screen {
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure> {
        self.apply(runtime.window());
        let layout = Layout { canvas: runtime.canvas(), window: self.size };
        self.place_caret(runtime.controls().requests.text_entry.map(|caret| layout.to_window(caret)));
        self.renderer.resolution = Some(layout.resolution());
        self.context.resize(self.size.into());
        Ok(())
    }

    fn renderer(&mut self) -> Option<&mut dyn Backend> {
        Some(&mut self.renderer)
    }
}
