//! Pictures that props are drawn with.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use glam::UVec2;
use moai_assets::Image;
use moai_assets::compressed::{Compressed, SourceLocation};
use moai_assets::image::{ImageError, LoadOptions};
use moai_sim::{Id, Part, World};

use crate::resident::{Resident, Upload};

/// An image that scripts can change. Textures made from it share its pixels until it does.
#[derive(Clone, Debug, Default)]
pub struct Bitmap(pub Rc<Image>);

impl Part for Bitmap {}

impl Bitmap {
    #[inline]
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
    /// Whether a sprite is filtered from the texels of its own rectangle alone, so that its neighbours do not show.
    pub clamps_to_sprite: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { minify: Filter::Linear, mipmaps: None, magnify: Filter::Nearest, repeats: false, clamps_to_sprite: true }
    }
}

/// How a frame buffer stores its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorFormat {
    Rgba8,
    Rgb8,
    Rgba4,
    Rgb5A1,
    R8,
    /// Half floats, which are not limited to the range from 0 to 1.
    Rgba16F,
}

/// What a backend makes a texture from.
pub enum Pixels {
    Image {
        image: Rc<Image>,
        has_mipmaps: bool,
        /// All that differs from the GPU's old copy, if it has one. It may reach beyond the image.
        changed_rows: Range<u32>,
    },
    Compressed {
        file: Rc<Compressed>,
        has_mipmaps: bool,
    },
    /// A blank render target.
    Blank {
        size: UVec2,
        /// More than the size if it has the window's resolution.
        pixels: UVec2,
        format: ColorFormat,
        has_depth: bool,
    },
}

#[derive(Clone, Debug)]
pub struct BoundTexture {
    pub upload: Rc<Upload<Pixels>>,
    pub sampler: Sampler,
    /// For a multi-texture: what each of a shader's texture units has.
    pub(crate) units: Option<Rc<[Option<BoundTexture>]>>,
}

impl BoundTexture {
    /// Whether one program can sample both.
    pub(crate) fn is_sampled_like(&self, other: &Self) -> bool {
        self.sampler.mipmaps == other.sampler.mipmaps
    }

    pub fn units(&self) -> impl Iterator<Item = Option<&Self>> {
        let single = self.units.is_none().then_some(Some(self));
        self.units.iter().flat_map(|units| units.iter().map(Option::as_ref)).chain(single)
    }
}

impl PartialEq for BoundTexture {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.upload, &other.upload) && self.sampler == other.sampler && self.units == other.units
    }
}

pub fn uncompressed_bytes(size: UVec2, has_mipmaps: bool) -> u64 {
    let base = 4 * u64::from(size.element_product());
    if has_mipmaps { base * 4 / 3 } else { base }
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
    Compressed(Rc<Compressed>),
    /// The object's [`Bitmap`].
    OwnBitmap {
        changed_rows: Cell<Option<Range<u32>>>,
    },
    /// What a frame buffer draws.
    Target {
        pixels: Cell<UVec2>,
        format: ColorFormat,
        has_depth: bool,
    },
}

#[derive(Default)]
pub struct Texture {
    pub sampler: Sampler,
    size: Cell<UVec2>,
    source: Option<Source>,
    resident: Resident<Pixels>,
    /// The form in which fonts draw a grey picture.
    coverage: Resident<Pixels>,
    /// A font has looked at the picture, and found that it is not opaque and grey.
    lacks_coverage: Cell<bool>,
    has_mipmaps: Cell<bool>,
    last_bound: Cell<u64>,
}

impl Part for Texture {}

impl Texture {
    /// A texture that shows the [`Bitmap`] of the same object.
    pub fn of_own_bitmap() -> Self {
        Self { source: Some(Source::OwnBitmap { changed_rows: Cell::new(None) }), ..Self::default() }
    }

    pub fn size(&self) -> UVec2 {
        self.size.get()
    }

    /// Leaves the texture as it was if the file cannot be decoded.
    pub fn load_file(&mut self, bytes: Vec<u8>, options: LoadOptions, from: SourceLocation) -> Result<(), ImageError> {
        if from.offers_compressed(&bytes, options) {
            let file = Compressed::new(bytes, options, from)?;
            self.replace(file.size(), Some(Source::Compressed(Rc::new(file))));
            return Ok(());
        }
        let image = Image::decode(&bytes, options)?;
        self.replace(image.size(), Some(Source::File { bytes, options, decoded: Cell::new(Some(image)) }));
        Ok(())
    }

    pub fn load_image(&mut self, image: Rc<Image>) {
        self.replace(image.size(), (!image.pixels().is_empty()).then_some(Source::Image(image)));
    }

    /// Changes some rows of the image that the texture shows, with no copy of the image. What this frame has drawn
    /// already sees the change too, so `paint` may only change pixels that have not been in use.
    pub fn paint(&mut self, image: &mut Rc<Image>, rows: Range<u32>, paint: impl FnOnce(&mut Image)) {
        let upload = self.resident.current().filter(|_| self.size() == image.size() && !self.has_mipmaps.get());
        let changed_rows = match upload.as_ref().and_then(|upload| upload.pending.take()) {
            Some(Pixels::Image { changed_rows: old, .. }) => old.start.min(rows.start)..old.end.max(rows.end),
            _ => rows,
        };
        self.source = None;
        paint(Rc::make_mut(image));
        let Some(upload) = upload else { return self.load_image(Rc::clone(image)) };
        upload.pending.set(Some(Pixels::Image { image: Rc::clone(image), has_mipmaps: false, changed_rows }));
        self.source = Some(Source::Image(Rc::clone(image)));
        self.coverage.evict();
    }

    /// Shows what another texture has loaded, and keeps its own sampler.
    pub fn take_pixels(&mut self, other: Self) {
        self.replace(other.size(), other.source);
    }

    /// Makes the texture blank, for a frame buffer to draw on.
    pub fn make_target(&mut self, size: UVec2, format: ColorFormat, has_depth: bool) {
        self.replace(size, Some(Source::Target { pixels: Cell::new(size), format, has_depth }));
    }

    /// Gives a render target this many pixels, whatever its size. A change makes it blank.
    pub(crate) fn set_target_pixels(&self, wanted: UVec2) {
        if matches!(&self.source, Some(Source::Target { pixels, .. }) if pixels.replace(wanted) != wanted) {
            self.resident.evict();
        }
    }

    pub fn is_target(&self) -> bool {
        matches!(self.source, Some(Source::Target { .. }))
    }

    pub fn unload(&mut self) {
        self.replace(UVec2::ZERO, None);
    }

    /// Marks rows of the object's own bitmap for upload.
    pub fn invalidate(&mut self, rows: Range<u32>) {
        if let Some(Source::OwnBitmap { changed_rows }) = &self.source {
            let old = changed_rows.take().unwrap_or(rows.clone());
            changed_rows.set(Some(old.start.min(rows.start)..old.end.max(rows.end)));
            self.resident.invalidate();
        }
    }

    /// Frees the GPU's copy until the texture is next drawn. Returns whether there was one.
    pub fn evict(&mut self) -> bool {
        self.resident.evict() | self.coverage.evict()
    }

    /// The number of the frame in which the texture was last drawn.
    pub fn last_bound(&self) -> u64 {
        self.last_bound.get()
    }

    pub fn bytes_on_gpu(&self) -> u64 {
        let coverage = if self.coverage.is_uploaded() { uncompressed_bytes(self.size(), true) } else { 0 };
        coverage
            + match &self.source {
                _ if !self.resident.is_uploaded() => 0,
                Some(Source::Compressed(file)) => file.bytes_on_gpu.get(),
                _ => uncompressed_bytes(self.size(), self.has_mipmaps.get()),
            }
    }

    /// Binds the texture of the object `id`, if it has one with pixels.
    pub(crate) fn bind(world: &World, id: Id, frame: u64) -> Option<BoundTexture> {
        let texture = world.get::<Self>(id)?;
        let has_bitmap = matches!(texture.source, Some(Source::OwnBitmap { .. }));
        texture.bind_with(has_bitmap.then(|| world.get::<Bitmap>(id)).flatten(), frame)
    }

    /// Binds a texture that belongs to no object.
    pub fn bind_alone(&self, frame: u64) -> Option<BoundTexture> {
        self.bind_with(None, frame)
    }

    fn bind_with(&self, bitmap: Option<&Bitmap>, frame: u64) -> Option<BoundTexture> {
        self.last_bound.set(frame);
        let source = self.source.as_ref()?;
        let size = bitmap.map_or(self.size(), |bitmap| bitmap.0.size());
        let mipmaps = self.sampler.mipmaps.filter(|_| !self.is_target());
        let gains_mipmaps = mipmaps.is_some() && !self.has_mipmaps.replace(true);
        if self.size.replace(size) != size || gains_mipmaps {
            self.resident.evict();
        }
        let upload = self.resident.bind(|| {
            let (image, changed_rows) = match source {
                &Source::Target { ref pixels, format, has_depth } => {
                    return Some(Pixels::Blank { size, pixels: pixels.get(), format, has_depth });
                }
                Source::Compressed(file) => {
                    return Some(Pixels::Compressed { file: Rc::clone(file), has_mipmaps: self.has_mipmaps.get() });
                }
                Source::Image(image) => (Rc::clone(image), None),
                Source::OwnBitmap { changed_rows } => (Rc::clone(&bitmap?.0), changed_rows.take()),
                Source::File { bytes, options, decoded } => {
                    (Rc::new(decoded.take().or_else(|| Image::decode(bytes, *options).ok())?), None)
                }
            };
            let (has_mipmaps, changed_rows) = (self.has_mipmaps.get(), changed_rows.unwrap_or(0..size.y));
            (!image.pixels().is_empty()).then_some(Pixels::Image { image, has_mipmaps, changed_rows })
        })?;
        Some(BoundTexture { upload, sampler: Sampler { mipmaps, ..self.sampler }, units: None })
    }

    /// Binds the picture's [coverage](Image::grey_as_coverage), if it is opaque and grey.
    pub(crate) fn bind_coverage(&self, frame: u64) -> Option<BoundTexture> {
        let source = self.source.as_ref().filter(|_| !self.lacks_coverage.get())?;
        let upload = self.coverage.bind(|| {
            let coverage = match source {
                Source::Image(image) => image.grey_as_coverage(),
                Source::Compressed(file) => file.picture().ok()?.grey_as_coverage(),
                Source::File { bytes, options, decoded } => {
                    let image = decoded.take().or_else(|| Image::decode(bytes, *options).ok())?;
                    let coverage = image.grey_as_coverage();
                    decoded.set(coverage.is_none().then_some(image));
                    coverage
                }
                Source::OwnBitmap { .. } | Source::Target { .. } => None,
            };
            // With mipmaps, it suits whatever filter is set later.
            Some(Pixels::Image { image: Rc::new(coverage?), has_mipmaps: true, changed_rows: 0..self.size().y })
        });
        self.lacks_coverage.set(upload.is_none());
        self.last_bound.set(frame);
        Some(BoundTexture { upload: upload?, sampler: self.sampler, units: None })
    }

    fn replace(&mut self, size: UVec2, source: Option<Source>) {
        self.size.set(size);
        self.source = source;
        self.has_mipmaps.set(false);
        self.lacks_coverage.set(false);
        self.evict();
    }
}

/// The number of texture units that OpenGL 3.3 guarantees to a fragment shader.
pub const TEXTURE_UNITS: usize = 16;

/// A texture for each of a shader's units, which the object retains. The object also has a `Texture` with no
/// pixels, so that it can go wherever one can.
#[derive(Debug, Default)]
pub struct MultiTexture(pub Vec<Option<Id>>);

impl Part for MultiTexture {}
