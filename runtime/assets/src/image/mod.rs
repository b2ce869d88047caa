//! Pictures in memory.

mod blit;
mod codec;
mod paint;

use glam::{IVec2, UVec2};

pub use blit::Filter;
pub(crate) use codec::{DDS_MAGIC, is_grey_png_or_turned};
pub use codec::{LoadOptions, is_container, is_cut_short, is_picture_name};

use crate::OtherFormat;

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

const FORMATS: &str = "PNG, JPEG, WebP, GIF, BMP or TGA";

pub const MAX_SIDE: u32 = 1 << 15;
/// Half a gibibyte of pixels.
pub const MAX_AREA: u64 = 1 << 27;

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("{0} x {1} pixels is too large for an image; the limits are {MAX_SIDE} a side and {MAX_AREA} in all")]
    TooLarge(u64, u64),
    #[error("it is not a {FORMATS} image")]
    UnknownFormat,
    #[error("its format is {0}; convert it to {FORMATS}")]
    OtherFormat(OtherFormat),
    #[error("a KTX2 or DDS file can only be loaded as a texture")]
    OnlyForTextures,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0} is not supported")]
    Unsupported(String),
    #[error("it was cooked from another picture")]
    Stale,
    #[error("the image is empty")]
    Empty,
    #[error("{0}")]
    Codec(#[from] image::ImageError),
}

/// Which colours an image can hold. Pixels are always stored with eight bits a channel, rounded to these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    A8,
    Rgb888,
    Rgb565,
    Rgba5551,
    Rgba4444,
    #[default]
    Rgba8888,
}

impl Format {
    /// The nearest colour that the format has.
    #[inline]
    fn nearest(self, pixel: Pixel) -> Pixel {
        if self == Self::Rgba8888 { pixel } else { self.rounded(pixel) }
    }

    #[inline(never)]
    fn rounded(self, pixel: Pixel) -> Pixel {
        let [r, g, b, a] = pixel;
        let round = |channel: u8, bits: u32| {
            let top = (1 << bits) - 1;
            (((u32::from(channel) * top + 127) / 255 * 255 + top / 2) / top) as u8
        };
        match self {
            Self::Rgba8888 => pixel,
            Self::A8 => [0, 0, 0, a],
            Self::Rgb888 => [r, g, b, u8::MAX],
            Self::Rgb565 => [round(r, 5), round(g, 6), round(b, 5), u8::MAX],
            Self::Rgba5551 => [round(r, 5), round(g, 5), round(b, 5), round(a, 1)],
            Self::Rgba4444 => pixel.map(|channel| round(channel, 4)),
        }
    }
}

/// The pixels from one corner up to, but not including, the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub from: IVec2,
    pub to: IVec2,
}

impl Area {
    pub fn size(self) -> IVec2 {
        let Self { from, to } = self.ordered();
        to.saturating_sub(from)
    }

    fn ordered(self) -> Self {
        Self { from: self.from.min(self.to), to: self.from.max(self.to) }
    }

    fn points(self) -> impl Iterator<Item = IVec2> {
        (self.from.y..self.to.y).flat_map(move |y| (self.from.x..self.to.x).map(move |x| IVec2::new(x, y)))
    }
}

/// Rows run from the top down. Reading outside gives transparent black, and writing there does nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    format: Format,
    pixels: Vec<Pixel>,
}

impl Image {
    pub fn blank(size: UVec2, format: Format) -> Result<Self, ImageError> {
        check_size(size)?;
        Ok(Self { size, format, pixels: vec![format.nearest([0; 4]); size.element_product() as usize] })
    }

    /// # Panics
    /// If the number of pixels does not fit the size.
    pub fn from_pixels(size: UVec2, pixels: Vec<Pixel>) -> Self {
        assert_eq!(pixels.len(), size.x as usize * size.y as usize);
        Self { size, format: Format::Rgba8888, pixels }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub fn area(&self) -> Area {
        Area { from: IVec2::ZERO, to: self.size.as_ivec2() }
    }

    #[inline]
    pub fn get(&self, point: IVec2) -> Pixel {
        self.offset(point).map_or([0; 4], |offset| self.pixels[offset])
    }

    #[inline]
    pub fn set(&mut self, point: IVec2, pixel: Pixel) {
        if let Some(offset) = self.offset(point) {
            self.pixels[offset] = self.format.nearest(pixel);
        }
    }

    pub fn convert(&mut self, format: Format) {
        self.format = format;
        self.map_pixels(|pixel| pixel);
    }

    /// Returns the smallest part of an area that has all its pixels that are not transparent.
    pub fn ink_within(&self, Area { from, to }: Area) -> Option<Area> {
        (from.y..to.y)
            .flat_map(|y| (from.x..to.x).map(move |x| IVec2::new(x, y)))
            .filter(|&point| self.get(point)[3] != 0)
            .map(|point| Area { from: point, to: point + IVec2::ONE })
            .reduce(|a, b| Area { from: a.from.min(b.from), to: a.to.max(b.to) })
    }

    /// If the picture is opaque and grey, returns premultiplied white with that grey as its alpha. Fonts use this.
    pub fn grey_as_coverage(&self) -> Option<Self> {
        let is_grey = self.pixels.iter().all(|&[r, g, b, a]| r == g && g == b && a == u8::MAX);
        is_grey.then(|| Self::from_pixels(self.size, self.pixels.iter().map(|&[grey, ..]| [grey; 4]).collect()))
    }

    /// Whether two images are of one size, and their channels differ by less than half a percent on average.
    pub fn resembles(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.pixels.as_flattened(), other.pixels.as_flattened());
        let difference: u64 = ours.iter().zip(theirs).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
        self.size == other.size && difference * 200 <= ours.len() as u64 * 255
    }

    fn map_pixels(&mut self, f: impl Fn(Pixel) -> Pixel) {
        for pixel in &mut self.pixels {
            *pixel = self.format.nearest(f(*pixel));
        }
    }

    #[inline]
    fn offset(&self, point: IVec2) -> Option<usize> {
        let point = point.as_uvec2();
        point.cmplt(self.size).all().then(|| (point.y * self.size.x + point.x) as usize)
    }

    /// The part of an area that lies on the image.
    fn clip(&self, area: Area) -> Area {
        let (area, size) = (area.ordered(), self.size.as_ivec2());
        Area { from: area.from.clamp(IVec2::ZERO, size), to: area.to.clamp(IVec2::ZERO, size) }
    }
}

pub(crate) fn check_size(size: UVec2) -> Result<(), ImageError> {
    let (width, height) = (u64::from(size.x), u64::from(size.y));
    let is_too_large = size.max_element() > MAX_SIDE || width * height > MAX_AREA;
    if is_too_large { Err(ImageError::TooLarge(width, height)) } else { Ok(()) }
}
