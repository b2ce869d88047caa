//! Reads and writes image files. The format is told from the content, never from the name.

use std::io::Cursor;

use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ColorType, DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

use super::{Format, Image, ImageError, check_size};

/// What is done to an image as it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    pub premultiply: bool,
    /// Rounds to a format of sixteen bits.
    pub quantize: bool,
    pub pad_to_power_of_two: bool,
}

/// Whether a JPEG file ends within its last scan. It can still be decoded, and the rest is then grey.
pub fn is_cut_short(bytes: &[u8]) -> bool {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let (start_of_scan, end_of_image) = (0xda, 0xd9);
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
        && last(end_of_image) < last(start_of_scan)
}

/// Reads a file's header.
fn decoder(bytes: &[u8]) -> Result<(impl ImageDecoder, ImageFormat), ImageError> {
    if crate::compressed::is_container(bytes) {
        return Err(ImageError::OnlyForTextures);
    }
    let file_format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let file_format = file_format.ok_or(ImageError::UnknownFormat)?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), file_format).into_decoder()?;
    check_size(decoder.dimensions().into())?;
    Ok((decoder, file_format))
}

impl Image {
    /// The size of a file's picture, without decoding it.
    pub fn size_of(bytes: &[u8]) -> Result<UVec2, ImageError> {
        Ok(decoder(bytes)?.0.dimensions().into())
    }

    pub fn decode(bytes: &[u8], options: LoadOptions) -> Result<Self, ImageError> {
        let (decoder, file_format) = decoder(bytes)?;
        let (size, color) = (UVec2::from(decoder.dimensions()), decoder.color_type());
        let bytes = DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw();
        let mut image = Self::from_pixels(size, bytes.as_chunks().0.to_vec());

        // Moai reads a grey PNG as a mask.
        if file_format == ImageFormat::Png && matches!(color, ColorType::L8 | ColorType::L16) {
            image.format = Format::A8;
            image.map_pixels(|[grey, ..]| [0, 0, 0, grey]);
        } else if !color.has_alpha() {
            image.format = Format::Rgb888;
        }
        if options.premultiply && image.format == Format::Rgba8888 {
            image.premultiply();
        }
        match image.format {
            Format::Rgb888 if options.quantize => image.convert(Format::Rgb565),
            Format::Rgba8888 if options.quantize => image.convert(Format::Rgba4444),
            _ => {}
        }
        if options.pad_to_power_of_two { image.padded_to_power_of_two() } else { Ok(image) }
    }

    pub fn encode_png(&self) -> Result<Vec<u8>, ImageError> {
        if self.pixels.is_empty() {
            return Err(ImageError::Empty);
        }
        let (channels, color) = match self.format {
            Format::A8 => (3..4, ExtendedColorType::L8),
            Format::Rgb888 | Format::Rgb565 => (0..3, ExtendedColorType::Rgb8),
            _ => (0..4, ExtendedColorType::Rgba8),
        };
        let bytes: Vec<u8> = self.pixels.iter().flat_map(|pixel| &pixel[channels.clone()]).copied().collect();
        let mut file = Vec::new();
        PngEncoder::new(&mut file).write_image(&bytes, self.size.x, self.size.y, color)?;
        Ok(file)
    }
}
