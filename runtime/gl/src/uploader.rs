//! Makes the textures that glium cannot. It knows neither ASTC nor ETC2, cannot write to a texture of integers, and
//! does not know that OpenGL ES 3.0 has those.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::rc::Rc;

use glam::UVec2;
use glium::backend::{Backend, Context};
use glium::texture::{Dimensions, MipmapsOption, UncompressedFloatFormat, UncompressedUintFormat, UnsignedTexture2d};
use glium::{GlObject, Texture2d};
use moai_assets::compressed::{ASTC_BLOCKS, Encoding, Levels};
use moai_render::texture::ColorFormat;

use crate::Error;
use crate::canvas::{check_size, glium_format};
use crate::link::{IS_WEBGL, is_es};

const ONE: i32 = 1;
const TEXTURE_2D: u32 = 0x0de1;
const UNSIGNED_BYTE: u32 = 0x1401;
const UNSIGNED_INT: u32 = 0x1405;
const HALF_FLOAT: u32 = 0x140b;
const RED: u32 = 0x1903;
const RGB: u32 = 0x1907;
const RGBA: u32 = 0x1908;
const EXTENSIONS: u32 = 0x1f03;
const RGBA8: i32 = 0x8058;
const TEXTURE_BINDING_2D: u32 = 0x8069;
const TEXTURE_MAX_LEVEL: u32 = 0x813d;
const NUM_EXTENSIONS: u32 = 0x821d;
const MAX_SAMPLES: u32 = 0x8d57;
const RGBA32UI: i32 = 0x8d70;
const RGBA_INTEGER: u32 = 0x8d99;
const TEXTURE_SWIZZLE_A: u32 = 0x8e45;
/// GL keeps a flag for each kind of error.
const KINDS_OF_ERROR: usize = 8;

/// GL's number for an encoding, and the extension that it needs beyond OpenGL 3.3 or OpenGL ES 3.0.
fn gl_format(encoding: Encoding, is_es: bool) -> (u32, Option<&'static str>) {
    let s3tc = Some(if IS_WEBGL { "GL_WEBGL_compressed_texture_s3tc" } else { "GL_EXT_texture_compression_s3tc" });
    let rgtc = is_es.then_some("GL_EXT_texture_compression_rgtc");
    let bptc = Some(if is_es { "GL_EXT_texture_compression_bptc" } else { "GL_ARB_texture_compression_bptc" });
    let etc2 = IS_WEBGL.then_some("GL_WEBGL_compressed_texture_etc").or((!is_es).then_some("GL_ARB_ES3_compatibility"));
    let astc = Some(if IS_WEBGL { "GL_WEBGL_compressed_texture_astc" } else { "GL_KHR_texture_compression_astc_ldr" });
    match encoding {
        // OpenGL ES cannot upload BGRA, so its channels are swapped first.
        Encoding::Rgba | Encoding::Bgra => (RGBA, None),
        Encoding::Bc1 => (0x83f0, s3tc),
        Encoding::Bc1Alpha => (0x83f1, s3tc),
        Encoding::Bc2 => (0x83f2, s3tc),
        Encoding::Bc3 => (0x83f3, s3tc),
        Encoding::Bc4 => (0x8dbb, rgtc),
        Encoding::Bc5 => (0x8dbd, rgtc),
        Encoding::Bc7 => (0x8e8c, bptc),
        Encoding::Etc2 => (0x9274, etc2),
        Encoding::Etc2Alpha => (0x9278, etc2),
        Encoding::Astc(block) => {
            let number = ASTC_BLOCKS.iter().position(|&known| known == block).unwrap_or_default();
            (0x93b0 + number as u32, astc)
        }
    }
}

macro_rules! functions {
    ($($name:ident: fn($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case, reason = "the names are GL's")]
        struct Functions { $($name: unsafe extern "system" fn($($parameter),*) $(-> $result)?,)* }

        impl Functions {
            /// # Safety
            /// The backend's context must be current.
            unsafe fn load(backend: &dyn Backend) -> Result<Self, Error> {
                Ok(Self { $($name: {
                    type Function = unsafe extern "system" fn($($parameter),*) $(-> $result)?;
                    // SAFETY: a backend gives null or the address of the function, whose signature this is.
                    let function = unsafe {
                        std::mem::transmute::<*const c_void, Option<Function>>(backend.get_proc_address(stringify!($name)))
                    };
                    function.ok_or(concat!("OpenGL lacks ", stringify!($name)))?
                },)* })
            }
        }
    };
}

functions! {
    glBindTexture: fn(u32, u32);
    glCompressedTexImage2D: fn(u32, i32, u32, i32, i32, i32, i32, *const u8);
    glGenTextures: fn(i32, *mut u32);
    glGetError: fn() -> u32;
    glGetIntegerv: fn(u32, *mut i32);
    glGetStringi: fn(u32, u32) -> *const c_char;
    glTexImage2D: fn(u32, i32, i32, i32, i32, i32, u32, u32, *const u8);
    glTexParameteri: fn(u32, u32, i32);
    glTexSubImage2D: fn(u32, i32, i32, i32, i32, i32, u32, u32, *const [u32; 4]);
}

pub(crate) struct Uploader {
    pub(crate) context: Rc<Context>,
    gl: Functions,
    extensions: Vec<String>,
    /// The most samples that a pixel of a frame buffer can have.
    pub(crate) max_samples: u32,
}

impl Uploader {
    /// `backend` is the one that the context was made from.
    pub(crate) fn new(context: &Rc<Context>, backend: &dyn Backend) -> Result<Self, Error> {
        if !backend.is_current() {
            return Err("the OpenGL context is not current".into());
        }
        let mut max_samples = 0;
        // SAFETY: the context is current. Each query writes one number, and each name is null or a string of GL's.
        let (gl, extensions) = unsafe {
            let (gl, mut count) = (Functions::load(backend)?, 0);
            (gl.glGetIntegerv)(NUM_EXTENSIONS, &mut count);
            (gl.glGetIntegerv)(MAX_SAMPLES, &mut max_samples);
            let names =
                (0..count as u32).map(|index| (gl.glGetStringi)(EXTENSIONS, index)).filter(|name| !name.is_null());
            let extensions = names.map(|name| CStr::from_ptr(name).to_string_lossy().into_owned()).collect();
            (gl, extensions)
        };
        Ok(Self { context: Rc::clone(context), gl, extensions, max_samples: max_samples as u32 })
    }

    pub(crate) fn samples(&self, encoding: Encoding) -> bool {
        gl_format(encoding, is_es(&self.context))
            .1
            .is_none_or(|needed| self.extensions.iter().any(|name| name == needed))
    }

    fn draws_on_floats(&self) -> bool {
        let allows = |name: &String| matches!(&**name, "GL_EXT_color_buffer_float" | "GL_EXT_color_buffer_half_float");
        !is_es(&self.context) || self.extensions.iter().any(allows)
    }

    /// Binds a texture, or else a new one, while `work` runs. Returns the texture's id.
    fn with_bound(&self, id: Option<u32>, work: impl FnOnce(&Functions)) -> u32 {
        let (gl, mut bound) = (&self.gl, 0);
        // SAFETY: the context stays current on this thread, and each call writes one number.
        let id = unsafe {
            let id = id.unwrap_or_else(|| {
                let mut id = 0;
                (gl.glGenTextures)(1, &mut id);
                id
            });
            (gl.glGetIntegerv)(TEXTURE_BINDING_2D, &mut bound);
            (gl.glBindTexture)(TEXTURE_2D, id);
            id
        };
        work(gl);
        // SAFETY: as above. This is the binding that glium remembers.
        unsafe { (gl.glBindTexture)(TEXTURE_2D, bound as u32) };
        id
    }

    /// Returns a new texture whose texels are undefined. Each has four integers of 32 bits.
    pub(crate) fn integer_texture(&self, size: UVec2) -> Result<UnsignedTexture2d, Error> {
        check_size(&self.context, size)?;
        let [width, height] = size.as_ivec2().to_array();
        // SAFETY: GL reads nothing, as the data are null and no pixel buffer is ever bound.
        let id = self.with_bound(None, |gl| unsafe {
            (gl.glTexImage2D)(TEXTURE_2D, 0, RGBA32UI, width, height, 0, RGBA_INTEGER, UNSIGNED_INT, std::ptr::null());
            (gl.glTexParameteri)(TEXTURE_2D, TEXTURE_MAX_LEVEL, 0);
        });
        let (format, size) =
            (UncompressedUintFormat::U32U32U32U32, Dimensions::Texture2d { width: size.x, height: size.y });
        // SAFETY: glium takes over a texture that it has never seen, of this format and size.
        Ok(unsafe { UnsignedTexture2d::from_id(&self.context, format, id, true, MipmapsOption::NoMipmap, size) })
    }

    /// Returns a new texture to draw on, whose texels are undefined.
    pub(crate) fn target_texture(&self, size: UVec2, format: ColorFormat) -> Result<Texture2d, Error> {
        check_size(&self.context, size)?;
        if format == ColorFormat::Rgba16F && !self.draws_on_floats() {
            return Err("this GPU cannot draw on a frame buffer of GL_RGBA16F".into());
        }
        // OpenGL ES takes each format only with its own channels and type, even if there are no data.
        let (stored, channels, kind) = match format {
            ColorFormat::Rgba8 => (RGBA8, RGBA, UNSIGNED_BYTE),
            ColorFormat::Rgb8 => (0x8051, RGB, UNSIGNED_BYTE),
            ColorFormat::Rgba4 => (0x8056, RGBA, UNSIGNED_BYTE),
            ColorFormat::Rgb5A1 => (0x8057, RGBA, UNSIGNED_BYTE),
            ColorFormat::R8 => (0x8229, RED, UNSIGNED_BYTE),
            ColorFormat::Rgba16F => (0x881a, RGBA, HALF_FLOAT),
        };
        // SAFETY: GL reads nothing, as the data are null and no pixel buffer is ever bound.
        let id = self.with_bound(None, |gl| unsafe {
            (gl.glTexImage2D)(TEXTURE_2D, 0, stored, size.x as i32, size.y as i32, 0, channels, kind, std::ptr::null());
            (gl.glTexParameteri)(TEXTURE_2D, TEXTURE_MAX_LEVEL, 0);
        });
        let (format, size) = (glium_format(format), Dimensions::Texture2d { width: size.x, height: size.y });
        // SAFETY: glium takes over a texture that it has never seen, of this format and size.
        Ok(unsafe { Texture2d::from_id(&self.context, format, id, true, MipmapsOption::NoMipmap, size) })
    }

    /// Writes whole rows of `width` texels, from the left edge of `first_row` on.
    pub(crate) fn write_rows(&self, texture: &UnsignedTexture2d, first_row: usize, width: usize, texels: &[[u32; 4]]) {
        let (row, height) = (first_row as i32, (texels.len() / width) as i32);
        // SAFETY: GL reads no more texels than there are, and no pixel buffer is ever bound.
        self.with_bound(Some(texture.get_id()), |gl| unsafe {
            (gl.glTexSubImage2D)(
                TEXTURE_2D,
                0,
                0,
                row,
                width as i32,
                height,
                RGBA_INTEGER,
                UNSIGNED_INT,
                texels.as_ptr(),
            );
        });
    }

    /// Makes a texture of the first `count` levels, or of as many as there are.
    pub(crate) fn upload(&self, levels: &Levels, count: usize) -> Result<Texture2d, Error> {
        let (size, encoding, mut error) = (levels.layout.size, levels.layout.encoding, 0);
        check_size(&self.context, size)?;
        let is_bc = !matches!(
            encoding,
            Encoding::Rgba | Encoding::Bgra | Encoding::Etc2 | Encoding::Etc2Alpha | Encoding::Astc(_)
        );
        if IS_WEBGL && is_bc && size % 4 != UVec2::ZERO {
            return Err("WebGL takes this format only if both sides are multiples of 4".into());
        }
        let format = gl_format(encoding, is_es(&self.context)).0;
        // SAFETY: each level has the length that GL reads for its size, and no pixel buffer is ever bound.
        let id = self.with_bound(None, |gl| unsafe {
            (0..KINDS_OF_ERROR).for_each(|_| _ = (gl.glGetError)());
            for (level, (size, bytes)) in (0..).zip(levels.iter().take(count)) {
                let swap = || bytes.as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect::<Vec<u8>>();
                let swapped = matches!(encoding, Encoding::Bgra).then(swap);
                let (width, height, data) =
                    (size.x as i32, size.y as i32, swapped.as_deref().unwrap_or(bytes).as_ptr());
                if matches!(encoding, Encoding::Rgba | Encoding::Bgra) {
                    (gl.glTexImage2D)(TEXTURE_2D, level, RGBA8, width, height, 0, format, UNSIGNED_BYTE, data);
                } else {
                    (gl.glCompressedTexImage2D)(TEXTURE_2D, level, format, width, height, 0, bytes.len() as i32, data);
                }
                // A filter that asks for levels which the file lacks would otherwise draw black.
                (gl.glTexParameteri)(TEXTURE_2D, TEXTURE_MAX_LEVEL, level);
            }
            // WebGL has no swizzle, so there an opaque texel of BC7 may have an alpha of 254.
            if levels.is_opaque && !IS_WEBGL {
                (gl.glTexParameteri)(TEXTURE_2D, TEXTURE_SWIZZLE_A, ONE);
            }
            error = (gl.glGetError)();
        });
        let (sampled_as, size) =
            (UncompressedFloatFormat::U8U8U8U8, Dimensions::Texture2d { width: size.x, height: size.y });
        // SAFETY: glium takes over a texture that it has never seen, and only samples it.
        let texture = unsafe { Texture2d::from_id(&self.context, sampled_as, id, true, MipmapsOption::NoMipmap, size) };
        if error == 0 { Ok(texture) } else { Err(format!("the GPU has refused it, with error {error:#x}").into()) }
    }
}
