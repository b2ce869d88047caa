//! `--screenshot`.

use moai_assets::Vfs;
use moai_assets::image::Format;
use moai_gl::Renderer;
use moai_host_common::{Failure, Game};

/// Saves the last frame, if the command line asks for that.
pub fn save(game: &Game, renderer: Option<&Renderer>) -> Result<(), Failure> {
    let Some(path) = &game.settings().screenshot else { return Ok(()) };
    let save = || -> Result<(), moai_gl::Error> {
        let picture = renderer.map(Renderer::picture).transpose()?.flatten();
        let mut picture =
            picture.ok_or("no frame was drawn; the game must call MOAISim.openWindow and run for a frame")?;
        picture.convert(Format::Rgb888);
        Ok(Vfs::default().write(path, &picture.encode_png()?)?)
    };
    save().map_err(|cause| Failure::System(format!("cannot save '{}': {cause}", path.display())))
}
