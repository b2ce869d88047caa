//! Puts several pictures into one, so that they can be drawn together and in any order.

use glam::{UVec2, uvec2};
use moai_assets::Image;
use moai_assets::image::{Area, Filter, Format};

/// Nearly every GPU takes a texture of this size.
const MAX_SIDE: u32 = 8192;

/// Returns the size of a sheet for pictures of these sizes, and the upper left corner of each.
pub(crate) fn arrange(sizes: &[UVec2]) -> Result<(UVec2, Vec<UVec2>), String> {
    let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(0);
    let width = widest.max(area.isqrt().next_power_of_two().min(MAX_SIDE.into()) as u32);
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(sizes[index].y));
    let (mut corners, mut next, mut end) = (vec![UVec2::ZERO; sizes.len()], UVec2::ZERO, UVec2::ONE);
    for index in order {
        if next.x + sizes[index].x > width {
            next = uvec2(0, end.y);
        }
        (corners[index], end) = (next, end.max(next + sizes[index]));
        next.x += sizes[index].x;
        if end.max_element() > MAX_SIDE {
            return Err(format!("its pictures do not fit in one texture of {MAX_SIDE} x {MAX_SIDE}"));
        }
    }
    Ok((end, corners))
}

/// Returns one picture that has all of these, and the upper left corner of each.
pub(crate) fn pack(mut pictures: Vec<Image>) -> Result<(Image, Vec<UVec2>), String> {
    if pictures.len() == 1 {
        return Ok((pictures.remove(0), vec![UVec2::ZERO]));
    }
    let (size, corners) = arrange(&pictures.iter().map(Image::size).collect::<Vec<_>>())?;
    let mut sheet = Image::blank(size, Format::Rgba8888).map_err(|cause| cause.to_string())?;
    for (picture, corner) in pictures.iter().zip(&corners) {
        let to = Area { from: corner.as_ivec2(), to: (corner + picture.size()).as_ivec2() };
        sheet.copy_from(picture, picture.area(), to, Filter::Nearest);
    }
    Ok((sheet, corners))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_lie_within_the_sheet_and_do_not_overlap() {
        let mut random = fastrand::Rng::with_seed(1);
        let sizes: Vec<_> = (0..200).map(|_| uvec2(random.u32(1..300), random.u32(1..300))).collect();
        let (size, corners) = arrange(&sizes).unwrap();
        let rects: Vec<_> = corners.iter().zip(&sizes).map(|(&corner, &size)| (corner, corner + size)).collect();
        for (index, (min, max)) in rects.iter().enumerate() {
            assert!(max.cmple(size).all());
            assert!(rects[..index].iter().all(|other| other.0.cmpge(*max).any() || other.1.cmple(*min).any()));
        }
        assert!(arrange(&[uvec2(5000, 5000); 2]).is_err());
    }
}
