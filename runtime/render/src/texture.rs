//! Pictures that props are drawn with.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;

use glam::UVec2;
use moai_assets::Image;
use moai_assets::image::{ImageError, LoadOptions};
use moai_sim::Part;

/// An image that scripts can change. Textures made from it share its pixels until it does.
#[derive(Clone, Debug, Default)]
pub struct Bitmap(pub Rc<Image>);

impl Part for Bitmap {}

impl Bitmap {
    pub fn edit(&mut self) -> &mut Image {
        Rc::make_mut(&mut self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub minify: Filter,
    /// How to choose between mipmap levels, if there are any.
    pub mipmaps: Option<Filter>,
    pub magnify: Filter,
    pub repeats: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { minify: Filter::Linear, mipmaps: None, magnify: Filter::Nearest, repeats: false }
    }
}

/// Pixels on their way to the GPU, and then the GPU's copy, which is freed with this.
pub struct Upload {
    pub has_mipmaps: bool,
    /// The backend takes this, and leaves its own texture in `on_gpu`.
    pub image: Cell<Option<Rc<Image>>>,
    pub on_gpu: OnceCell<Box<dyn Any>>,
}

#[derive(Clone)]
pub struct BoundTexture {
    pub upload: Rc<Upload>,
    pub sampler: Sampler,
}

impl PartialEq for BoundTexture {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.upload, &other.upload) && self.sampler == other.sampler
    }
}

impl fmt::Debug for BoundTexture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:p} with {:?}", self.upload, self.sampler)
    }
}

/// Where a texture gets its pixels from again, when the GPU's copy has been released.
enum Source {
    Image(Rc<Image>),
    /// A file's bytes are far smaller than its pixels, so those are only kept until the first upload.
    File {
        bytes: Vec<u8>,
        options: LoadOptions,
        decoded: Cell<Option<Image>>,
    },
}

#[derive(Default)]
pub struct Texture {
    pub sampler: Sampler,
    size: UVec2,
    source: Option<Source>,
    upload: RefCell<Option<Rc<Upload>>>,
    last_bound: Cell<u64>,
}

impl Part for Texture {}

impl Texture {
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Leaves the texture as it was if the file cannot be decoded.
    pub fn load_file(&mut self, bytes: Vec<u8>, options: LoadOptions) -> Result<(), ImageError> {
        let image = Image::decode(&bytes, options)?;
        self.replace(image.size(), Some(Source::File { bytes, options, decoded: Cell::new(Some(image)) }));
        Ok(())
    }

    pub fn load_image(&mut self, image: Rc<Image>) {
        self.replace(image.size(), (!image.pixels().is_empty()).then_some(Source::Image(image)));
    }

    pub fn unload(&mut self) {
        self.replace(UVec2::ZERO, None);
    }

    /// Frees the GPU's copy until the texture is next drawn. Returns whether there was one.
    pub fn evict(&mut self) -> bool {
        self.upload.take().is_some()
    }

    /// The number of the frame in which the texture was last drawn.
    pub fn last_bound(&self) -> u64 {
        self.last_bound.get()
    }

    pub fn bytes_on_gpu(&self) -> u64 {
        let base = 4 * u64::from(self.size.x) * u64::from(self.size.y);
        self.upload.borrow().as_ref().map_or(0, |upload| if upload.has_mipmaps { base * 4 / 3 } else { base })
    }

    pub(crate) fn bind(&self, frame: u64) -> Option<BoundTexture> {
        self.last_bound.set(frame);
        let (mut upload, has_mipmaps) = (self.upload.borrow_mut(), self.sampler.mipmaps.is_some());
        if upload.as_ref().is_none_or(|upload| has_mipmaps && !upload.has_mipmaps) {
            let image = match self.source.as_ref()? {
                Source::Image(image) => Rc::clone(image),
                Source::File { bytes, options, decoded } => {
                    Rc::new(decoded.take().or_else(|| Image::decode(bytes, *options).ok())?)
                }
            };
            *upload = Some(Rc::new(Upload { has_mipmaps, image: Cell::new(Some(image)), on_gpu: OnceCell::new() }));
        }
        Some(BoundTexture { upload: upload.clone()?, sampler: self.sampler })
    }

    fn replace(&mut self, size: UVec2, source: Option<Source>) {
        (self.size, self.source) = (size, source);
        self.evict();
    }
}
