//! The JSON that Aseprite and TexturePacker export, with its frames in a list or by name.

use std::collections::BTreeMap;
use std::fmt;

use glam::{Vec2, ivec2, uvec2};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Animation, Atlas, Direction, Frame, MAX_FRAMES, Picture, PixelRect, Point, SliceKey};
use crate::{is_known_version, path_beside};

#[derive(Deserialize)]
struct File {
    frames: Option<Frames>,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    app: Option<String>,
    version: Option<String>,
    image: Option<String>,
    #[serde(default)]
    frame_tags: Vec<Tag>,
    #[serde(default)]
    slices: Vec<Slice>,
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: Direction,
    repeat: Option<String>,
}

#[derive(Deserialize)]
struct Slice {
    name: String,
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct Layer {
    #[serde(default)]
    cels: Vec<Cel>,
}

#[derive(Deserialize)]
struct Cel {
    frame: usize,
    data: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    filename: String,
    /// Its size is that before any rotation.
    frame: PixelRect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<PixelRect>,
    source_size: Option<Size>,
    /// As a fraction of the size.
    #[serde(alias = "anchor")]
    pivot: Option<Point>,
    /// In milliseconds.
    duration: Option<u32>,
    scale9_borders: Option<PixelRect>,
}

#[derive(Deserialize)]
struct Size {
    w: u16,
    h: u16,
}

/// In the order of the file, which is the order that tags count in.
struct Frames(Vec<Entry>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of frames, or frames by name")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element()? {
            self.0.push(entry);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((filename, entry)) = map.next_entry()? {
            self.0.push(Entry { filename, ..entry });
        }
        Ok(self)
    }
}

impl From<Entry> for Frame {
    fn from(entry: Entry) -> Self {
        let Entry { frame, .. } = entry;
        let size = entry.source_size.map_or(frame.size().as_uvec2(), |Size { w, h }| uvec2(w.into(), h.into()));
        let (whole, trimmed) =
            (Self::whole(entry.filename, uvec2(0, 0), size), entry.sprite_source_size.unwrap_or_default());
        // Tools round the fraction, and a pivot that was on a whole pixel should stay there.
        let in_pixels = |Point { x, y }| ((Vec2::new(x, y) * size.as_vec2() * 64.0).round() / 64.0).into();
        Self {
            pivot: entry.pivot.map_or(whole.pivot, in_pixels),
            seconds: entry.duration.map_or(whole.seconds, |milliseconds| milliseconds as f32 / 1000.0),
            borders: entry.scale9_borders.map(|center| center.borders_within(size.as_ivec2())),
            corner: ivec2(frame.x.into(), frame.y.into()),
            kept: PixelRect { x: trimmed.x, y: trimmed.y, ..frame },
            is_rotated: entry.rotated,
            is_whole: !entry.rotated && frame.size() == size.as_ivec2(),
            ..whole
        }
    }
}

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<(Atlas, Picture), String> {
    let text = moai_data::text::decode(bytes).map_err(|cause| cause.to_string())?;
    let File { frames, animations, meta } =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
            .map_err(|cause| cause.to_string())?;
    let frames = frames.filter(|frames| (1..=MAX_FRAMES).contains(&frames.0.len())).ok_or_else(|| {
        format!("it should have from 1 to {MAX_FRAMES} 'frames'; export it as JSON (Hash) or JSON (Array)")
    })?;
    // Other tools write this format too, with version numbers of their own.
    let is_own = meta.app.is_none_or(|app| ["aseprite", "texturepacker"].iter().any(|name| app.contains(name)));
    if let Some(version) = meta.version.filter(|version| is_own && !is_known_version(version)) {
        return Err(format!("meta.version: the version {version} is unknown"));
    }
    let picture = Picture::File(path_beside(path, &meta.image.ok_or("meta: missing field `image`")?));

    let mut atlas = Atlas { frames: frames.0.into_iter().map(Frame::from).collect(), ..Atlas::default() };
    for Cel { frame, data } in meta.layers.into_iter().flat_map(|layer| layer.cels) {
        atlas
            .frames
            .get_mut(frame)
            .ok_or_else(|| format!("meta.layers: there is no frame {frame}"))?
            .events
            .extend(data);
    }
    let tags = meta.frame_tags.into_iter().map(|Tag { name, from, to, direction, repeat }| {
        (name, [from, to], direction, repeat.and_then(|count| count.parse().ok()).unwrap_or(0))
    });
    atlas.add_tags(tags)?;
    add_listed_animations(&mut atlas, animations)?;
    if atlas.animations.is_empty() {
        add_numbered_animations(&mut atlas);
    }
    atlas.add_slices(meta.slices.into_iter().map(|Slice { name, keys }| (name, keys)).collect());
    Ok((atlas, picture))
}

fn add_listed_animations(atlas: &mut Atlas, lists: BTreeMap<String, Vec<String>>) -> Result<(), String> {
    let numbers: BTreeMap<_, _> = atlas.frames.iter().map(|frame| &frame.name).zip(1..).collect();
    for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        let number =
            |frame| numbers.get(frame).copied().ok_or(format!("animations.{name}: there is no frame '{frame}'"));
        let frames = list.iter().map(number).collect::<Result<_, _>>()?;
        atlas.animations.insert(name, Animation { frames, repeats: 0 });
    }
    Ok(())
}

/// Frames such as `walk_1.png` and `walk_2.png` make the animation `walk`.
fn add_numbered_animations(atlas: &mut Atlas) {
    let mut numbered = Vec::new();
    for (frame, position) in atlas.frames.iter().zip(1..) {
        let stem = frame.name.rsplit_once('.').map_or(&*frame.name, |(stem, _)| stem);
        let name = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = stem[name.len()..].parse::<u64>().ok();
        numbered.extend(number.map(|number| (name.trim_end_matches([' ', '_', '-', '/']), number, position)));
    }
    numbered.sort_unstable();
    for frames in numbered.chunk_by(|a, b| a.0 == b.0) {
        let animation = Animation { frames: frames.iter().map(|frame| frame.2).collect(), repeats: 0 };
        atlas.animations.insert(frames[0].0.into(), animation);
    }
}
