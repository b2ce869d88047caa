//! The page's canvas.

use glam::{UVec2, uvec2};
use moai_gl::Renderer;
use moai_host_common::platform::Window;
use moai_host_common::{Display, Failure, Game, Layout};
use moai_host_screen::{DeviceEvent, Overlay, Translator, fit_canvas};
use moai_render::Backend;
use moai_script::Runtime;
use moai_sim::input::WindowInfo;

use crate::speaker::Speaker;
use crate::webgl::WebGl;

pub(crate) struct Screen {
    context: WebGl,
    /// `None` while the context is lost.
    pub(crate) renderer: Option<Renderer>,
    info: WindowInfo,
    is_offscreen: bool,
    /// Whether the scripts have asked for a window. Until then they draw nothing.
    has_window: bool,
    input: Translator,
    overlay: Overlay,
}

impl Screen {
    pub(crate) fn new(game: &Game) -> Self {
        let (context, info, input, overlay) = Default::default();
        let is_offscreen = game.settings().display == Display::Offscreen;
        Self { context, renderer: None, info, is_offscreen, has_window: false, input, overlay }
    }

    pub(crate) fn set_info(&mut self, info: WindowInfo) {
        self.context.0.set(uvec2(info.width, info.height).max(UVec2::ONE));
        self.info = info;
    }

    pub(crate) fn layout(&self, runtime: &Runtime) -> Layout {
        Layout::new(runtime, self.context.0.get())
    }

    /// Textures, buffers and programs are made again when they are next drawn.
    pub(crate) fn lose_context(&mut self, game: &mut Game) {
        game.runtime.release_gpu();
        (self.overlay, self.renderer) = Default::default();
    }

    pub(crate) fn restore_context(&mut self) -> Result<(), Failure> {
        let refuse = |cause| Failure::System(format!("This browser's WebGL 2 cannot draw the game: {cause}"));
        self.renderer = Some(self.context.renderer().map_err(refuse)?);
        Ok(())
    }

    pub(crate) fn handle(&mut self, event: DeviceEvent, game: &mut Game) {
        if !self.overlay.handle(&event, game, self.info.scale as f32) {
            let layout = self.layout(&game.runtime);
            self.input.translate(event, layout, &mut |event| game.runtime.push_input(event));
        }
    }

    pub(crate) fn run_frame(&mut self, game: &mut Game, speaker: &mut Speaker) -> Result<(), Failure> {
        if self.is_offscreen {
            return game.run_frame(Some(self), None).map(drop);
        }
        let pixels = self.context.0.get();
        game.set_window_info(&self.info);
        self.overlay.begin_frame(game);
        let has_frame = game.run_frame(Some(self), Some(speaker))?;
        let Some(renderer) = self.renderer.as_mut().filter(|_| has_frame) else { return Ok(()) };
        let shown = self.overlay.present(game, renderer, pixels, self.info.scale as f32);
        shown.map_err(|cause| Failure::System(format!("The game cannot be shown: {cause}")))
    }
}

impl Window for Screen {
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure> {
        if let Some(renderer) = self.renderer.as_mut().filter(|_| !self.is_offscreen) {
            fit_canvas(renderer, runtime, self.context.0.get());
        }
        self.has_window = runtime.window().size.is_some();
        Ok(())
    }

    fn renderer(&mut self) -> Option<&mut dyn Backend> {
        Some(self.renderer.as_mut().filter(|_| self.has_window)?)
    }
}
