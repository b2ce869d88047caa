//! `--headless` and `--offscreen`.

use moai_host_common::{Failure, Game};

use crate::context;
use crate::drawing::Drawing;

pub(crate) fn run(game: &mut Game, draws: bool) -> Result<(), Failure> {
    let mut renderer = None;
    while game.is_running() {
        game.sleep_until_due();
        match game.advance() {
            false if game.stands_still() => continue,
            false => break,
            true => {}
        }
        if draws && renderer.is_none() && game.has_window() {
            renderer = Some(context::offscreen_renderer().map_err(|cause| {
                Failure::System(format!(
                    "cannot draw offscreen: {cause}\nThis needs EGL with OpenGL 3.3 (on Debian, libegl1 and libgl1-mesa-dri). --headless needs neither."
                ))
            })?);
        }
        game.draw(renderer.as_mut());
    }
    game.save_screenshot(renderer.as_ref())
}
