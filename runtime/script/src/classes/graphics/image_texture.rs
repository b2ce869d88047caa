use moai_assets::image::Area;

use super::image::MOAIImage;
use super::texture::MOAITextureBase;
use crate::classes::prelude::*;

/// An image that is its own texture, for pictures that change.
#[class(extends(MOAITextureBase, MOAIImage), new(Bitmap, Texture::of_own_bitmap()))]
impl MOAIImageTexture {
    /// Sends the changes to the image to the GPU. With a rectangle around them, the rest is not sent.
    fn invalidate(this: &mut Texture, area: Option<Area>) {
        let rows = area.map(|Area { from, to }| from.y.min(to.y).max(0) as u32..from.y.max(to.y).max(0) as u32);
        this.invalidate(rows.unwrap_or(0..u32::MAX));
    }

    /// Moai 1.6's name for `invalidate`.
    fn updateRegion(this: &mut Texture, area: Option<Area>) {
        Self::invalidate(this, area);
    }

    /// Frees the pixels, which leaves the image and the texture empty.
    fn release(world: &mut World, this: Obj<Bitmap>) {
        Self::new(world, this.id);
    }
}
