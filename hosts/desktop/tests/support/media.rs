//! Makes the files of pictures and sounds.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

pub fn encode(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(side: u32, color: [u8; 3]) -> Vec<u8> {
    encode(RgbImage::from_pixel(side, side, Rgb(color)), ImageFormat::Png)
}

/// Silence, with one channel of 16 bits.
pub fn wav(rate: u32, seconds: u32) -> Vec<u8> {
    let length = 2 * rate * seconds;
    let format = [16, 0x0001_0001, rate, 2 * rate, 0x0010_0002].map(u32::to_le_bytes);
    let header: [&[u8]; 6] =
        [b"RIFF", &(36 + length).to_le_bytes(), b"WAVEfmt ", format.as_flattened(), b"data", &length.to_le_bytes()];
    [header.concat(), vec![0; length as usize]].concat()
}
