//! Sprite sheets: frames in one picture, with their animations and slices.

mod aseprite;
mod json;

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2, ivec2, uvec2};
use moai_assets::Image;
use moai_sim::geometry::{Quad, Rect};
use moai_sim::scene::deck::Sprite;
use serde::Serialize;

pub const MAX_FRAMES: usize = 1 << 16;
/// Bounds the frames of all animations together, since tags may overlap.
const MAX_ANIMATED_FRAMES: usize = 1 << 20;
/// For files that give no timings.
const DEFAULT_SECONDS: f32 = 0.1;

pub enum Picture {
    /// With its path.
    File(String),
    /// With premultiplied alpha.
    Pixels(Image),
}

/// Scripts get the fields that are serialized. A reload may change the others in place.
#[derive(Default, Serialize)]
pub struct Atlas {
    /// The file's own frames, and then one for each slice.
    frames: Vec<Frame>,
    animations: BTreeMap<String, Animation>,
    slices: BTreeMap<String, Vec<SliceKey>>,
}

#[derive(Clone, Default, Serialize)]
struct Frame {
    name: String,
    /// Before trimming.
    size: [i32; 2],
    /// The point that is put at a sprite's location, from the upper left.
    pivot: [f32; 2],
    seconds: f32,
    events: Vec<String>,
    /// The left, top, right and bottom borders of a nine-patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    borders: Option<[i32; 4]>,
    /// It is neither trimmed nor rotated.
    #[serde(rename = "isWhole")]
    is_whole: bool,
    /// Where it is in the picture.
    #[serde(skip)]
    corner: IVec2,
    /// What is left of it after trimming.
    #[serde(skip)]
    kept: PixelRect,
    /// It lies in the picture turned clockwise by a quarter.
    #[serde(skip)]
    is_rotated: bool,
}

#[derive(Clone, Copy, Default, Serialize, serde::Deserialize)]
struct PixelRect {
    x: i16,
    y: i16,
    w: u16,
    h: u16,
}

impl PixelRect {
    fn of_size(size: UVec2) -> Self {
        Self { x: 0, y: 0, w: size.x as u16, h: size.y as u16 }
    }

    fn corner(self) -> IVec2 {
        ivec2(self.x.into(), self.y.into())
    }

    fn size(self) -> IVec2 {
        ivec2(self.w.into(), self.h.into())
    }

    /// Returns the borders that this block leaves as the centre of something of a size.
    fn borders_within(self, size: IVec2) -> [i32; 4] {
        let end = size - self.corner() - self.size();
        [self.x.into(), self.y.into(), end.x, end.y]
    }
}

#[derive(Serialize)]
struct Animation {
    /// Numbered from 1.
    frames: Vec<usize>,
    /// How many times it plays, where 0 is for ever.
    repeats: u16,
}

#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

/// Where a slice is, from one frame until its next key.
#[derive(Serialize, serde::Deserialize)]
struct SliceKey {
    /// From 0.
    frame: usize,
    bounds: PixelRect,
    /// These are relative to the bounds.
    #[serde(skip_serializing)]
    center: Option<PixelRect>,
    #[serde(skip_serializing)]
    pivot: Option<Point>,
}

#[derive(Clone, Copy, serde::Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

impl Frame {
    fn whole(name: String, corner: UVec2, size: UVec2) -> Self {
        Self {
            name,
            size: size.as_ivec2().into(),
            // A whole number keeps pixel art on whole pixels.
            pivot: (size / 2).as_vec2().into(),
            seconds: DEFAULT_SECONDS,
            corner: corner.as_ivec2(),
            kept: PixelRect::of_size(size),
            is_whole: true,
            ..Self::default()
        }
    }

    /// Returns the part of the frame that a slice covers.
    fn slice(&self, name: &str, key: &SliceKey) -> Self {
        let (bounds, kept) = (key.bounds, self.kept);
        let first = bounds.corner().max(kept.corner());
        let size = ((bounds.corner() + bounds.size()).min(kept.corner() + kept.size()) - first).max(IVec2::ZERO);
        let (within, whole) =
            (first - bounds.corner(), Self::whole(name.into(), UVec2::ZERO, bounds.size().as_uvec2()));
        Self {
            pivot: key.pivot.map_or(whole.pivot, |Point { x, y }| [x, y]),
            borders: key.center.map(|center| center.borders_within(bounds.size())),
            is_whole: size == bounds.size(),
            corner: self.corner + (first - kept.corner()).min(kept.size()),
            kept: PixelRect { x: within.x as i16, y: within.y as i16, ..PixelRect::of_size(size.as_uvec2()) },
            ..whole
        }
    }

    fn sprite(&self, picture: UVec2) -> Result<Sprite, String> {
        let size = self.kept.size();
        let end = self.corner + if self.is_rotated { ivec2(size.y, size.x) } else { size };
        if size.min_element() > 0 && (self.corner.min_element() < 0 || end.as_uvec2().cmpgt(picture).any()) {
            return Err(format!(
                "the frame '{}' is not within its picture of {} x {}",
                self.name, picture.x, picture.y
            ));
        }
        let min = self.kept.corner().as_vec2() - Vec2::from(self.pivot);
        let mut uvs = Quad::from(Rect { min: self.corner.as_vec2(), max: end.as_vec2() });
        uvs.0.rotate_right(usize::from(self.is_rotated));
        Ok(Sprite {
            corners: Rect { min, max: min + size.as_vec2() }.into(),
            uvs: uvs.map(|uv| uv / picture.as_vec2()),
        })
    }
}

impl Atlas {
    /// Returns whether a file's name is that of an atlas, and not of a plain picture.
    pub fn has_name(path: &str) -> bool {
        [".json", ".ase", ".aseprite"].iter().any(|ending| path.to_lowercase().ends_with(ending))
    }

    /// Reads Aseprite's own format, or the JSON of Aseprite or TexturePacker.
    pub fn parse(path: &str, bytes: &[u8]) -> Result<(Self, Picture), String> {
        let parsed =
            if path.to_lowercase().ends_with(".json") { json::parse(path, bytes) } else { aseprite::parse(bytes) };
        parsed.map_err(|cause| format!("{path}: {cause}"))
    }

    /// Cuts a picture into equal frames, row by row.
    pub fn of_grid(picture: UVec2, cells: UVec2) -> Result<Self, String> {
        let count = cells.as_u64vec2().element_product();
        if !(1..=MAX_FRAMES as u64).contains(&count) || picture % cells != UVec2::ZERO {
            let [UVec2 { x, y }, UVec2 { x: columns, y: rows }] = [picture, cells];
            return Err(format!("a picture of {x} x {y} cannot be cut into {columns} columns and {rows} rows"));
        }
        let size = picture / cells;
        let frame = |at: u32| Frame::whole((at + 1).to_string(), uvec2(at % cells.x, at / cells.x) * size, size);
        Ok(Self { frames: (0..count as u32).map(frame).collect(), ..Self::default() })
    }

    /// Moves the pivot of each frame to a fraction of its size.
    pub fn set_anchor(&mut self, anchor: Vec2) {
        self.frames
            .iter_mut()
            .for_each(|frame| frame.pivot = (IVec2::from(frame.size).as_vec2() * anchor).floor().into());
    }

    /// Returns a quad for each frame, around its pivot.
    pub fn sprites(&self, picture: UVec2) -> Result<Vec<Sprite>, String> {
        self.frames.iter().map(|frame| frame.sprite(picture)).collect()
    }

    /// Adds Aseprite's tags, each with its name, its first and last frame from 0, its direction and its repeats.
    fn add_tags(&mut self, tags: impl Iterator<Item = (String, [usize; 2], Direction, u16)>) -> Result<(), String> {
        let mut total = 0;
        for (name, [from, to], direction, mut repeats) in tags {
            if from > to || to >= self.frames.len() {
                let count = self.frames.len();
                return Err(format!("the tag '{name}' goes from frame {from} to {to}, and there are {count} frames"));
            }
            let mut frames: Vec<_> = (from + 1..=to + 1).collect();
            if matches!(direction, Direction::Reverse | Direction::PingpongReverse) {
                frames.reverse();
            }
            if matches!(direction, Direction::Pingpong | Direction::PingpongReverse) && to > from {
                frames.extend(frames.clone()[1..to - from].iter().rev());
                // Aseprite counts each way as a repeat.
                if repeats > 0 {
                    let length = (1 + usize::from(repeats) * (to - from)).min(MAX_ANIMATED_FRAMES + 1);
                    (frames, repeats) = (frames.into_iter().cycle().take(length).collect(), 1);
                }
            }
            total += frames.len();
            if total > MAX_ANIMATED_FRAMES {
                return Err(format!("its tags have over {MAX_ANIMATED_FRAMES} frames in all"));
            }
            self.animations.entry(name).or_insert(Animation { frames, repeats });
        }
        Ok(())
    }

    /// Adds Aseprite's slices, after all frames and tags. The one called `pivot` gives the frames their pivots.
    fn add_slices(&mut self, slices: Vec<(String, Vec<SliceKey>)>) {
        let (count, is_alone) = (self.frames.len(), slices.len() == 1);
        let pivots = slices.iter().find(|(name, _)| is_alone || name == "pivot").map_or(&[][..], |(_, keys)| keys);
        for (number, frame) in self.frames.iter_mut().enumerate() {
            let key = pivots.get(pivots.partition_point(|key| key.frame <= number).saturating_sub(1));
            if let Some(SliceKey { bounds, pivot: Some(Point { x, y }), .. }) = key {
                frame.pivot = [f32::from(bounds.x) + x, f32::from(bounds.y) + y];
            }
        }
        for (name, keys) in slices {
            let first = keys.first().filter(|key| key.frame < count);
            self.frames.extend(first.map(|key| self.frames[key.frame].slice(&name, key)));
            self.slices.entry(name).or_insert(keys);
        }
    }
}
