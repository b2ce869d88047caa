//! Compares pictures that different rasterisers have drawn.

use std::collections::HashMap;
use std::path::Path;

use image::{Rgb, RgbImage};

/// A channel that is off by no more than this counts as the same.
const THRESHOLD: u8 = 24;

pub fn open(path: &Path) -> RgbImage {
    image::open(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())).into_rgb8()
}

/// The share of the area drawn on in `expected` in which the two differ, after a box blur.
pub fn difference(actual: &RgbImage, expected: &RgbImage, blur_radius: i32) -> f64 {
    assert_eq!(actual.dimensions(), expected.dimensions());
    let mut counts = HashMap::<_, usize>::new();
    expected.pixels().for_each(|&pixel| *counts.entry(pixel).or_default() += 1);
    let (background, _) = counts.into_iter().max_by_key(|&(color, count)| (count, color.0)).unwrap();

    let differs = |a: &Rgb<u8>, b: &Rgb<u8>| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > THRESHOLD);
    let (actual, expected) = (blur(actual, blur_radius), blur(expected, blur_radius));
    let wrong = actual.pixels().zip(expected.pixels()).filter(|(a, b)| differs(a, b)).count();
    let drawn = expected.pixels().filter(|pixel| differs(pixel, &background)).count();
    wrong as f64 / drawn.max(1) as f64
}

fn blur(image: &RgbImage, radius: i32) -> RgbImage {
    let (last_x, last_y) = (image.width() as i32 - 1, image.height() as i32 - 1);
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let window = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (x as i32 + dx, y as i32 + dy)));
        let sum = window.fold([0; 3], |sum: [u32; 3], (x, y)| {
            let pixel = image.get_pixel(x.clamp(0, last_x) as u32, y.clamp(0, last_y) as u32);
            [0, 1, 2].map(|channel| sum[channel] + u32::from(pixel[channel]))
        });
        Rgb(sum.map(|total| (total / (2 * radius as u32 + 1).pow(2)) as u8))
    })
}
