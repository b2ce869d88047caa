//! `--headless` and `--offscreen`.

use moai_gl::Renderer;
use moai_host_common::platform::Window;
use moai_host_common::{Display, Failure, Game};
use moai_host_native::wait_for_frame;
use moai_host_screen::screenshot;
use moai_host_window::offscreen_renderer;
use moai_render::Backend;
use moai_script::Runtime;

pub(crate) fn run(game: &mut Game) -> Result<(), Failure> {
    let (mut offscreen, draws) = (Offscreen(None), game.settings().display == Display::Offscreen);
    while game.is_running() {
        wait_for_frame(game);
        if !game.run_frame(draws.then_some(&mut offscreen as &mut dyn Window), None)? {
            break;
        }
    }
    screenshot::save(game, offscreen.0.as_ref())
}

/// The renderer is made when the scripts first ask for a window.
struct Offscreen(Option<Renderer>);

impl Window for Offscreen {
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure> {
        if self.0.is_none() && runtime.window().size.is_some() {
            let cannot_draw = |cause| Failure::System(format!("{cause} --headless needs no graphics."));
            self.0 = Some(offscreen_renderer().map_err(cannot_draw)?);
        }
        Ok(())
    }

    fn renderer(&mut self) -> Option<&mut dyn Backend> {
        Some(self.0.as_mut()?)
    }
}
