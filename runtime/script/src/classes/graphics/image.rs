use moai_assets::Image;
use moai_assets::image::{Area, Filter, Format, ImageError, LoadOptions};

use crate::classes::data::data_buffer::DataBuffer;
use crate::classes::prelude::*;

choices!(Format {
    COLOR_FMT_A_8 = 0 => Format::A8,
    COLOR_FMT_RGB_888 = 1 => Format::Rgb888,
    COLOR_FMT_RGB_565 = 2 => Format::Rgb565,
    COLOR_FMT_RGBA_5551 = 3 => Format::Rgba5551,
    COLOR_FMT_RGBA_4444 = 4 => Format::Rgba4444,
    COLOR_FMT_RGBA_8888 = 5 => Format::Rgba8888,
});

choices!(Filter {
    FILTER_LINEAR = 0 => Filter::Linear,
    FILTER_NEAREST = 1 => Filter::Nearest,
});

pub(crate) fn load_options(flags: u32) -> LoadOptions {
    LoadOptions {
        premultiply: flags & MOAIImage::PREMULTIPLY_ALPHA != 0,
        quantize: flags & MOAIImage::QUANTIZE != 0,
        pad_to_power_of_two: flags & MOAIImage::POW_TWO != 0,
    }
}

pub(crate) fn cannot_load(name: &str, cause: &impl std::fmt::Display) -> Fault {
    Warning::new(format!("cannot load '{name}': {cause}")).known_as(Message::FileUnreadable, [name]).into()
}

pub(crate) fn new_image(cx: &mut Cx, image: Result<Image, ImageError>) -> Fallible<New<MOAIImage>> {
    let (image, object) = (image?, create_bare(cx));
    cx.world.add(object.id, Bitmap(Rc::new(image)));
    Ok(object)
}

/// Pixels in memory, counted from 0 at the upper left. A rectangle includes its minimum and not its maximum.
#[class(extends(MOAILuaObject), part = Bitmap, constants(Format, Filter), new(Bitmap))]
impl MOAIImage {
    /// A flag for loading: pads each side to a power of two.
    const POW_TWO: u32 = 1;
    /// A flag for loading: rounds to sixteen bits a pixel.
    const QUANTIZE: u32 = 2;
    /// A flag for loading: expands a palette, which is always done.
    const TRUECOLOR: u32 = 4;
    /// A flag for loading: multiplies the colours by alpha.
    const PREMULTIPLY_ALPHA: u32 = 8;
    const PIXEL_FMT_TRUECOLOR: u32 = 0;
    const PIXEL_FMT_INDEX_4: u32 = 1;
    const PIXEL_FMT_INDEX_8: u32 = 2;

    /// Makes the image blank, at a size.
    fn init(
        cx: &mut Cx,
        this: Obj<Bitmap>,
        width: u32,
        height: u32,
        #[or(Format::Rgba8888)] format: Format,
    ) -> Fallible {
        cx.world.add(this.id, Bitmap(Rc::new(Image::blank(UVec2::new(width, height), format)?)));
        Ok(())
    }

    /// Loads a PNG, JPEG, WebP, GIF, BMP or TGA file, whatever its name says. If that fails, the image stays as it was.
    fn load(cx: &mut Cx, this: Obj<Bitmap>, path: String, #[or(0)] flags: u32) -> Fallible {
        let image = Image::decode(&read_file(cx, &path)?, load_options(flags));
        cx.world.add(this.id, Bitmap(Rc::new(image.map_err(|cause| cannot_load(&path, &cause))?)));
        Ok(())
    }

    /// Loads the bytes of a picture's file, as `load` does. If that fails, the image stays as it was.
    fn loadFromBuffer(world: &mut World, this: Obj<Bitmap>, buffer: Obj<DataBuffer>, #[or(0)] flags: u32) -> Fallible {
        let image = Image::decode(&world[buffer].0.bytes(), load_options(flags))?;
        world.add(this.id, Bitmap(Rc::new(image)));
        Ok(())
    }

    /// Saves the image as a PNG file.
    fn writePNG(cx: &mut Cx, this: Obj<Bitmap>, path: String) -> Fallible {
        let png = cx[this].0.encode_png()?;
        save_file(cx, &path, &png)
    }

    /// Moai 1.7's name for `writePNG`.
    fn write(cx: &mut Cx, this: Obj<Bitmap>, path: String) -> Fallible {
        Self::writePNG(cx, this, path)
    }

    /// Returns the size in pixels.
    #[returns(width, height)]
    getter!(getSize() -> (u32, u32) = this.0.size().into());

    /// Returns one of the `COLOR_FMT_` constants.
    getter!(getFormat() -> format: Format = this.0.format());

    /// Returns a pixel's channels, from 0 to 1. Outside the image they are all 0.
    fn getRGBA(world: &mut World, this: Obj<Bitmap>, point: IVec2) -> Rgba {
        Rgba(Vec4::from(world[this].0.get(point).map(f32::from)) / 255.0)
    }

    /// Sets a pixel's channels.
    #[inline(always)]
    fn setRGBA(this: &mut Bitmap, point: IVec2, r: f32, g: f32, b: f32, #[or(1.0)] a: f32) {
        this.edit().set(point, to_bytes(Vec4::new(r, g, b, a)));
    }

    /// Returns a pixel as one number, with red in the lowest byte.
    #[returns(color)]
    fn getColor32(this: &Bitmap, point: IVec2) -> u32 {
        u32::from_le_bytes(this.0.get(point))
    }

    /// Sets a pixel from one number, with red in the lowest byte.
    fn setColor32(this: &mut Bitmap, point: IVec2, color: u32) {
        this.edit().set(point, color.to_le_bytes());
    }

    /// Sets all pixels of a rectangle.
    fn fillRect(this: &mut Bitmap, rect: Area, #[or(Rgba(Vec4::ZERO))] color: Rgba) {
        this.edit().fill(rect, to_bytes(color.0));
    }

    /// Sets all pixels of a disc.
    fn fillCircle(this: &mut Bitmap, center: IVec2, radius: i32, #[or(Rgba(Vec4::ZERO))] color: Rgba) {
        this.edit().fill_circle(center, radius, to_bytes(color.0));
    }

    /// Repeats a rectangle's edge pixels just outside it, so that filtering does not mix in its neighbours.
    fn bleedRect(this: &mut Bitmap, rect: Area) {
        this.edit().bleed(rect);
    }

    /// Turns each pixel into the grey of the same brightness.
    fn convertToGrayScale(this: &mut Bitmap) {
        this.edit().make_grey();
    }

    /// Copies a block of another image's pixels, or of this one's, without scaling.
    fn copyBits(
        world: &mut World,
        this: Obj<Bitmap>,
        source: Obj<Bitmap>,
        from: IVec2,
        to: IVec2,
        width: i32,
        height: i32,
    ) {
        let [from, to] =
            [from, to].map(|from| Area { from, to: from.saturating_add(IVec2::new(width, height).max(IVec2::ZERO)) });
        let source = Rc::clone(&world[source].0);
        world[this].edit().copy_from(&source, from, to, Filter::Nearest);
    }

    /// Stretches a rectangle of an image over one from `to` to `toEnd`, mirrored if its corners are the other way
    /// round.
    fn copyRect(
        world: &mut World,
        this: Obj<Bitmap>,
        source: Obj<Bitmap>,
        from: Area,
        to: IVec2,
        #[or(to.saturating_add(from.size()))] to_end: IVec2,
        #[or(Filter::Linear)] filter: Filter,
    ) {
        let source = Rc::clone(&world[source].0);
        world[this].edit().copy_from(&source, from, Area { from: to, to: to_end }, filter);
    }

    /// Returns whether another image has the same size, and differs by less than half a percent on average.
    #[returns(alike)]
    fn compare(world: &mut World, this: Obj<Bitmap>, other: Obj<Bitmap>) -> bool {
        world[this].0.resembles(&world[other].0)
    }

    /// Returns a copy.
    fn copy(cx: &mut Cx, this: Obj<Bitmap>) -> Fallible<New<MOAIImage>> {
        new_image(cx, Ok(Image::clone(&cx[this].0)))
    }

    /// Returns a copy with each pixel rounded to another format.
    fn convertColors(cx: &mut Cx, this: Obj<Bitmap>, format: Format) -> Fallible<New<MOAIImage>> {
        let mut image = Image::clone(&cx[this].0);
        image.convert(format);
        new_image(cx, Ok(image))
    }

    /// Returns a copy stretched to another size.
    fn resize(
        cx: &mut Cx,
        this: Obj<Bitmap>,
        width: u32,
        height: u32,
        #[or(Filter::Linear)] filter: Filter,
    ) -> Fallible<New<MOAIImage>> {
        new_image(cx, cx[this].0.resized(UVec2::new(width, height), filter))
    }

    /// Returns a cropped or padded copy, given a width and a height, or two corners that may lie outside the image.
    fn resizeCanvas(cx: &mut Cx, this: Obj<Bitmap>, first: IVec2, second: Option<IVec2>) -> Fallible<New<MOAIImage>> {
        let (from, to) = second.map_or((IVec2::ZERO, first), |second| (first, second));
        new_image(cx, cx[this].0.reframed(Area { from, to }))
    }

    /// Returns a copy with each side padded to a power of two.
    fn padToPow2(cx: &mut Cx, this: Obj<Bitmap>) -> Fallible<New<MOAIImage>> {
        new_image(cx, cx[this].0.padded_to_power_of_two())
    }
}
