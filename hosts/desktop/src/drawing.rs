//! What a game can do on a machine with GL.

use moai_assets::Vfs;
use moai_assets::image::Format;
use moai_gl::Renderer;
use moai_host_common::{Failure, Game};
use moai_render::Backend;

pub(crate) trait Drawing {
    fn draw(&mut self, renderer: Option<&mut Renderer>);

    fn save_screenshot(&self, renderer: Option<&Renderer>) -> Result<(), Failure>;
}

impl Drawing for Game {
    fn draw(&mut self, renderer: Option<&mut Renderer>) {
        self.runtime.draw(renderer.map(|renderer| renderer as &mut dyn Backend));
    }

    fn save_screenshot(&self, renderer: Option<&Renderer>) -> Result<(), Failure> {
        let Some(path) = &self.screenshot else { return Ok(()) };
        let save = || -> Result<(), moai_gl::Error> {
            let picture = renderer.map(Renderer::picture).transpose()?.flatten();
            let mut picture =
                picture.ok_or("no frame was drawn; the game must call MOAISim.openWindow and run for a frame")?;
            picture.convert(Format::Rgb888);
            Ok(Vfs::default().write(path, &picture.encode_png()?)?)
        };
        save().map_err(|cause| Failure::System(format!("cannot save '{}': {cause}", path.display())))
    }
}
