use moai_assets::compressed::SourceLocation;
use moai_assets::image::LoadOptions;
use moai_render::model::ModelGraphics;
use moai_render::texture::ColorFormat;
use moai_render::texture::Filter::{self, Linear, Nearest};

use super::image::{MOAIImage, cannot_load, load_options};
use crate::classes::data::data_buffer::DataBuffer;
use crate::classes::data::stream::OpenStream;
use crate::classes::prelude::*;
use crate::watch::assets::Origin;

/// A filter, and the one between mipmap levels if it uses them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sampling(Filter, Option<Filter>);

choices!(Sampling {
    GL_LINEAR = 122 => Sampling(Linear, None),
    GL_LINEAR_MIPMAP_LINEAR = 123 => Sampling(Linear, Some(Linear)),
    GL_LINEAR_MIPMAP_NEAREST = 124 => Sampling(Linear, Some(Nearest)),
    GL_NEAREST = 125 => Sampling(Nearest, None),
    GL_NEAREST_MIPMAP_LINEAR = 126 => Sampling(Nearest, Some(Linear)),
    GL_NEAREST_MIPMAP_NEAREST = 127 => Sampling(Nearest, Some(Nearest)),
});

choices!(ColorFormat {
    GL_RGBA8 = 79 => ColorFormat::Rgba8,
    GL_RGB8 = 75 => ColorFormat::Rgb8,
    GL_RGBA4 = 78 => ColorFormat::Rgba4,
    GL_RGB5_A1 = 73 => ColorFormat::Rgb5A1,
    GL_R8 = 69 => ColorFormat::R8,
    GL_RGBA16F = 0x881a => ColorFormat::Rgba16F,
});

/// A texture, or something to make one from.
pub(crate) enum TextureSource {
    Texture(Id),
    Image(Obj<Bitmap>),
    File(String),
    /// A stream that holds the bytes of a file, from its cursor on.
    Stream(moai_data::Stream),
}

/// What a function that takes a [`TextureSource`] returns: the texture that is now in use.
pub(crate) type ChosenTexture = Fallible<Option<Obj<Texture>>>;

/// The absolute path of the file that a texture was last loaded from, for saving.
#[derive(Default)]
pub(crate) struct TextureFile(pub(crate) Option<std::path::PathBuf>);

impl Part for TextureFile {}

lua_type!(TextureSource = "MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string");

impl Arg<State> for TextureSource {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        (Obj::<Texture>::read(cx, position).map(|texture| Self::Texture(texture.id)))
            .or_else(|_| Obj::read(cx, position).map(Self::Image))
            .or_else(|_| String::read(cx, position).map(Self::File))
            .or_else(|_| Obj::<DataBuffer>::read(cx, position).map(|buffer| Self::Stream(cx[buffer].0.stream())))
            .or_else(|_| Obj::<OpenStream>::read(cx, position).map(|stream| Self::Stream(cx[stream].0.clone())))
            .map_err(|_| Mismatch::new(position, "a texture, an image, a buffer, a stream or a file name"))
    }
}

/// `MOAIImage`'s flags for loading. Games also pass a name for debugging in this place, which is of no use here.
pub(crate) struct TextureFlags(pub(crate) LoadOptions);

impl Described<State> for TextureFlags {
    const TYPE: Type = <Option<u32> as Described<State>>::TYPE;
}

impl Arg<State> for TextureFlags {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        Ok(Self(load_options(u32::read(cx, position).unwrap_or(MOAIImage::PREMULTIPLY_ALPHA))))
    }
}

pub(crate) fn load_texture(cx: &mut Cx, texture: Obj<Texture>, path: &str, options: LoadOptions) -> Fallible {
    let (bytes, from) = (read_file(cx, path)?, SourceLocation::of(&cx.outside.vfs, path));
    cx[texture].load_file(bytes, options, from).map_err(|cause| cannot_load(path, &cause))?;
    note_origin(cx, texture.id, path, Origin::Texture(options));
    Ok(())
}

/// The texture that a source is, or a new one loaded from it. One that fails to load warns and stays empty.
pub(crate) fn texture_from(cx: &mut Cx, source: Option<TextureSource>, flags: TextureFlags) -> Fallible<Option<Id>> {
    match source {
        None => Ok(None),
        Some(TextureSource::Texture(id)) => Ok(Some(id)),
        Some(source) => {
            let id = create::<MOAITexture>(cx).id;
            let loaded = Obj::of(&cx.world, id).map_or(Ok(()), |texture| MOAITexture::load(cx, texture, source, flags));
            cx.tolerate(loaded)?;
            Ok(Some(id))
        }
    }
}

/// Returns the GPU memory that all textures take.
pub(crate) fn texture_bytes(world: &World) -> u64 {
    let of_models = world.ids().filter_map(|id| world.get(id)).map(ModelGraphics::texture_bytes);
    world.ids().filter_map(|id| world.get(id)).map(Texture::bytes_on_gpu).chain(of_models).sum()
}

/// A picture on the GPU.
#[class(hidden, extends(MOAILuaObject), part = Texture, constants(Sampling, ColorFormat))]
impl MOAITextureBase {
    const GL_DEPTH_COMPONENT16: u32 = 81;
    const GL_STENCIL_INDEX8: u32 = 82;

    /// Returns the size in pixels, which is 0 by 0 until something is loaded.
    #[returns(width, height)]
    getter!(getSize() -> (u32, u32) = this.size().into());

    /// Sets the filters for shrinking and for enlarging. The defaults are `GL_LINEAR` and `GL_NEAREST`.
    fn setFilter(this: &mut Texture, shrink: Sampling, #[or(shrink)] enlarge: Sampling) {
        let sampler = &mut this.sampler;
        (sampler.minify, sampler.mipmaps, sampler.magnify) = (shrink.0, shrink.1, enlarge.0);
    }

    /// Sets whether the picture repeats beyond its edges.
    setter!(setWrap(repeats: bool) => this.sampler.repeats);

    /// Frees the pixels, which leaves the texture empty.
    fn release(cx: &mut Cx, this: Obj<Texture>) {
        cx[this].unload();
        forget_origin(cx, this.id);
    }

    /// Frees the GPU's copy until it is next drawn, if the texture has not been drawn for `age` frames.
    #[returns(released)]
    fn softRelease(cx: &mut Cx, this: Obj<Texture>, #[or(0.0)] age: f64) -> bool {
        Self::getAge(cx, this) >= age && cx[this].evict()
    }

    /// Returns the number of frames since the texture was last drawn.
    #[returns(frames)]
    fn getAge(state: &mut State, this: Obj<Texture>) -> f64 {
        (state.graphics.frame - state.world[this].last_bound()) as f64
    }
}

/// A texture that is loaded from a file or an image.
#[class(extends(MOAITextureBase), new(Texture))]
impl MOAITexture {
    /// Takes an image as it is now, or a file, a buffer or a stream with `MOAIImage`'s flags: by default,
    /// `PREMULTIPLY_ALPHA`. A KTX2 or DDS file is taken as it is, whatever the flags.
    fn load(cx: &mut Cx, this: Obj<Texture>, source: TextureSource, flags: TextureFlags) -> Fallible {
        let mut file = None;
        match source {
            TextureSource::Image(Obj { id, .. }) | TextureSource::Texture(id) => {
                let image = cx.world.get(id).map(|Bitmap(pixels)| Rc::clone(pixels));
                cx[this].load_image(image.ok_or_else(|| Warning::new("a texture cannot be loaded from another"))?);
            }
            TextureSource::File(path) => {
                load_texture(cx, this, &path, flags.0)?;
                file = Some(cx.outside.vfs.absolute(path.as_ref()));
            }
            TextureSource::Stream(stream) => {
                cx[this].load_file(moai_data::read_up_to(stream, u64::MAX)?, flags.0, Default::default())?;
            }
        }
        if file.is_none() {
            forget_origin(cx, this.id);
        }
        cx.world.add(this.id, TextureFile(file));
        Ok(())
    }
}
