use moai_render::texture::ColorFormat;

use super::frame_buffer::{MOAIFrameBuffer, add_frame_buffer};
use super::texture::MOAITextureBase;
use crate::classes::prelude::*;

/// A frame buffer that draws into its own texture while it is in the buffer table. The picture's bottom is at v = 0.
#[class(extends(MOAIFrameBuffer, MOAITextureBase), init = add_frame_buffer, new(Texture))]
impl MOAIFrameBufferTexture {
    /// Makes the texture blank, at a size. Any `depthFormat` adds a depth buffer. It gets a stencil buffer when it
    /// needs one.
    fn init(
        this: &mut Texture,
        width: u32,
        height: u32,
        #[or(ColorFormat::Rgba8)] color_format: ColorFormat,
        #[or(0)] depth_format: u32,
    ) -> Fallible {
        let (area, most) = (u64::from(width) * u64::from(height), FrameBuffer::MAX_AREA);
        let fits = (1..=most).contains(&area);
        ensure!(fits, "a frame buffer cannot be {width} x {height}: it has from 1 to {most} pixels");
        this.make_target(UVec2::new(width, height), color_format, depth_format != 0);
        Ok(())
    }

    /// Sets whether it has as many pixels for each unit as the window has, so that it is as sharp on a scaled window.
    /// Its size, and that of its viewports, stay in units.
    fn setMatchesWindow(this: &mut FrameBuffer, #[or(true)] matches: bool) {
        this.matches_window = matches;
    }
}
