//! Aseprite's own files. The visible layers of each frame are flattened, and the frames are packed into one picture.

use std::panic::catch_unwind;

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerFlags, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::raw_file::{RawFile, parse_raw_file};
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use glam::uvec2;
use moai_assets::Image;

use super::{Atlas, Direction, Frame, Picture, PixelRect, Point, SliceKey};
use crate::sheet;

const DAMAGED: &str = "it is not an Aseprite file, or it is damaged";
/// A layer that the artist draws over. The crate has a wrong number for this flag.
const REFERENCE_LAYER: u16 = 64;
/// Bounds the time that flattening takes.
const MAX_CEL_PIXELS: u64 = 1 << 28;
const MAX_CELS: usize = 1 << 20;

pub(super) fn parse(bytes: &[u8]) -> Result<(Atlas, Picture), String> {
    // The crate indexes with numbers from the file.
    catch_unwind(|| read(bytes)).unwrap_or_else(|_| Err(DAMAGED.into()))
}

fn read(bytes: &[u8]) -> Result<(Atlas, Picture), String> {
    let raw = parse_raw_file(bytes).map_err(|_| DAMAGED)?;
    check_layers(&raw)?;
    let mut file = AsepriteFile::load(bytes).map_err(|_| DAMAGED)?;
    let size = uvec2(file.size().0.into(), file.size().1.into());
    if size.min_element() == 0 || file.frames.is_empty() {
        return Err(DAMAGED.into());
    }
    // This refuses a sheet that is too large before any frame is drawn.
    sheet::arrange(&vec![size; file.frames.len()])?;
    check_cels(&file)?;

    let (shown, mut pictures) = (LayerSelection::Mask(shown_layers(&file)), Vec::new());
    for number in 0..file.frames.len() {
        // The crate knows neither the opacity of a cel nor its place among the layers.
        let cels = &file.file.frames[number].cels;
        for ((layer, own), cel) in file.layers.iter_mut().zip(&file.file.layers).zip(cels) {
            layer.opacity = cel.as_ref().map_or(0, |cel| (u16::from(own.opacity) * u16::from(cel.opacity) / 255) as u8);
        }
        file.frames[number].cels.sort_by_key(|cel| {
            let shift = cels[cel.layer_index].as_ref().map_or(0, |cel| cel.z_index);
            (cel.layer_index as i32 + i32::from(shift), shift)
        });
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        file.render_frame(number, pixels.as_flattened_mut(), &shown).map_err(|_| DAMAGED)?;
        pictures.push(Image::from_pixels(size, pixels));
    }
    let (mut picture, corners) = sheet::pack(pictures)?;
    picture.premultiply();

    let frames = raw.frames.iter().zip(corners).zip(1..).map(|((frame, corner), number): (_, usize)| Frame {
        seconds: f32::from(frame.duration) / 1000.0,
        events: events(&frame.chunks),
        ..Frame::whole(number.to_string(), corner, size)
    });
    let mut atlas = Atlas { frames: frames.collect(), ..Atlas::default() };
    atlas.add_tags(file.tags.iter().map(|tag| {
        let direction = match tag.direction {
            AnimationDirection::Reverse => Direction::Reverse,
            AnimationDirection::PingPong => Direction::Pingpong,
            AnimationDirection::PingPongReverse => Direction::PingpongReverse,
            _ => Direction::Forward,
        };
        let range = [*tag.range.start(), *tag.range.end()].map(usize::from);
        (tag.name.clone(), range, direction, tag.repeat.unwrap_or(0))
    }))?;
    atlas.add_slices(slices(&file));
    Ok((atlas, Picture::Pixels(picture)))
}

fn check_layers(raw: &RawFile) -> Result<(), String> {
    let chunks = raw.frames.iter().flat_map(|frame| &frame.chunks);
    let layers: Vec<_> =
        chunks.filter_map(|chunk| if let Chunk::Layer(layer) = chunk { Some(layer) } else { None }).collect();
    if let Some(layer) = layers.iter().find(|layer| !matches!(layer.layer_type, LayerType::Normal | LayerType::Group)) {
        return Err(format!(
            "the layer '{}' is a tilemap; convert it to a layer, or export a sprite sheet",
            layer.name
        ));
    }
    if layers.len() * raw.frames.len() > MAX_CELS {
        return Err(format!("it has over {MAX_CELS} cels"));
    }
    let is_on_a_layer =
        raw.frames.iter().flat_map(|frame| frame.cels()).all(|cel| usize::from(cel.layer_index) < layers.len());
    if is_on_a_layer { Ok(()) } else { Err(DAMAGED.into()) }
}

/// The crate panics when it draws a cel that it cannot decode.
fn check_cels(file: &AsepriteFile) -> Result<(), String> {
    let cels = file.frames.iter().flat_map(|frame| &frame.cels);
    if cels.map(|cel| u64::from(cel.size.0) * u64::from(cel.size.1)).sum::<u64>() > MAX_CEL_PIXELS {
        return Err(format!("its cels have over {MAX_CEL_PIXELS} pixels"));
    }
    for (index, image) in file.images.iter().enumerate() {
        let mut pixels = vec![0; 4 * usize::from(image.width) * usize::from(image.height)];
        file.load_image(index, &mut pixels).map_err(|_| DAMAGED)?;
    }
    Ok(())
}

/// A layer is shown if it is visible, and so are the groups that it is in.
fn shown_layers(file: &AsepriteFile) -> Vec<bool> {
    let mut hidden_level = None;
    let is_shown = |(flags, level): (&LayerFlags, u16)| {
        let is_hidden = !flags.contains(LayerFlags::VISIBLE) || flags.bits() & REFERENCE_LAYER != 0;
        hidden_level = hidden_level.filter(|&hidden| hidden < level).or(is_hidden.then_some(level));
        hidden_level.is_none()
    };
    file.file.layers.iter().map(|layer| (&layer.flags, layer.child_level)).map(is_shown).collect()
}

/// Returns the user data of a frame's cels.
fn events(chunks: &[Chunk]) -> Vec<String> {
    let text = |pair: &[Chunk]| match pair {
        [Chunk::Cel(_) | Chunk::CelExtra(_), Chunk::UserData(data)] => data.text.map(String::from),
        _ => None,
    };
    chunks.windows(2).filter_map(text).collect()
}

fn slices(file: &AsepriteFile) -> Vec<(String, Vec<SliceKey>)> {
    let block = |x: i32, y: i32, w: u32, h: u32| PixelRect { x: x as i16, y: y as i16, w: w as u16, h: h as u16 };
    let slices = file.slices().iter().map(|slice| {
        let keys = slice.slice_keys.iter().map(|key| SliceKey {
            frame: key.frame_number as usize,
            bounds: block(key.x, key.y, key.width, key.height),
            center: key.nine_patch.map(|center| block(center.x, center.y, center.width, center.height)),
            pivot: key.pivot.map(|pivot| Point { x: pivot.x as f32, y: pivot.y as f32 }),
        });
        (slice.name.into(), keys.collect())
    });
    slices.collect()
}
