//! Loads a map's tile sets, and cuts their pictures into tiles.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, uvec2, vec2};
use moai_assets::Image;
use moai_sim::geometry::Rect;

use super::files::{Place, parse};
use super::schema::{self, Alignment, Map, Orientation, TilesetEntry};
use super::tiles::{Animation, Tile, Tiles};
use crate::{ReadFile, sheet};

pub(super) const MAX_TILES: u32 = 1 << 20;
/// For all the pictures of a map.
const MAX_PIXELS: u64 = 1 << 28;

pub(super) struct Tileset {
    pub first: u32,
    /// The file that has it, which may be the map's.
    pub path: String,
    pub own: schema::Tileset,
}

impl Tileset {
    pub fn load(read: ReadFile, owner: &str, entry: TilesetEntry) -> Result<Self, String> {
        let (place, first) = (Place(owner, entry.line), entry.firstgid);
        if !(1..MAX_TILES).contains(&first) {
            return Err(place.error(format_args!("firstgid should be from 1 to below {MAX_TILES}")));
        }
        if let Some(own) = entry.embedded {
            return Ok(Self { first, path: owner.into(), own });
        }
        let (path, bytes) = place.read(read, &entry.source.unwrap_or_default())?;
        Ok(Self { first, own: parse(&path, &bytes, "tileset")?, path })
    }

    /// Returns a tile's number in the map.
    pub fn number(&self, id: u32) -> u32 {
        self.first.saturating_add(id)
    }

    fn tile(&self, map: &Map, picture: usize, corner: UVec2, size: UVec2) -> Tile {
        let (own, size, cell) = (&self.own, size.as_vec2(), vec2(map.tilewidth.into(), map.tileheight.into()));
        let box_size = if own.tilerendersize == "grid" { cell } else { size };
        let scale = box_size / size;
        let scale = if own.fillmode == "preserve-aspect-fit" { Vec2::splat(scale.min_element()) } else { scale };
        let alignment = match own.objectalignment {
            Alignment::Unspecified if map.orientation == Orientation::Isometric => Alignment::Bottom,
            Alignment::Unspecified => Alignment::BottomLeft,
            alignment => alignment,
        } as u8;
        Tile {
            picture: Some(picture),
            uvs: Rect { min: corner.as_vec2(), max: corner.as_vec2() + size },
            size,
            box_size,
            drawn_size: size * scale,
            offset: vec2(own.tileoffset.x, own.tileoffset.y) * scale,
            alignment: vec2((alignment % 3).into(), (alignment / 3).into()) / 2.0,
        }
    }
}

/// The pictures of a map, with premultiplied alpha.
#[derive(Default)]
pub(super) struct Pictures {
    pub all: Vec<Image>,
    pixels: u64,
}

impl Pictures {
    pub fn add(&mut self, place: Place, picture: Image) -> Result<usize, String> {
        self.pixels += picture.pixels().len() as u64;
        self.all.push(picture);
        if self.pixels > MAX_PIXELS {
            return Err(place.error(format_args!("the map's pictures have over {MAX_PIXELS} pixels")));
        }
        Ok(self.all.len() - 1)
    }
}

/// Makes the tiles of tile sets that are sorted by their first numbers. All that a tile layer can show go into the
/// first picture. The pictures of a collection that only objects use stay apart, since they may be large.
pub(super) fn cut(
    read: ReadFile,
    (path, map): (&str, &Map),
    sets: &[Tileset],
    is_in_a_layer: impl Fn(usize) -> bool,
) -> Result<(Tiles, Pictures), String> {
    let (mut tiles, mut loaded, mut is_packed) = (Tiles::default(), Pictures::default(), Vec::new());
    for (position, set) in sets.iter().enumerate() {
        let end = sets.get(position + 1).map_or(MAX_TILES, |next| next.first);
        add_tiles(read, map, set, end, &mut tiles.all, &mut loaded)?;
        let is_animated = set.own.tiles.iter().any(|tile| !tile.animation.is_empty());
        is_packed.resize(loaded.all.len(), set.own.image.is_some() || is_animated || is_in_a_layer(position));
        add_animations(set, end, &mut tiles)?;
    }
    tiles.animations.sort_by_key(|animation| animation.tile);

    let (packed, apart): (Vec<_>, Vec<_>) = loaded.all.into_iter().enumerate().partition(|&(old, _)| is_packed[old]);
    let (packed_numbers, packed): (Vec<_>, Vec<_>) = packed.into_iter().unzip();
    let (sheet, corners) = sheet::pack(packed).map_err(|cause| Place(path, None).error(cause))?;
    let mut moves: BTreeMap<_, _> =
        packed_numbers.into_iter().zip(corners.into_iter().map(|corner| (0, corner))).collect();
    loaded.all = vec![sheet];
    for (old, picture) in apart {
        moves.insert(old, (loaded.all.len(), UVec2::ZERO));
        loaded.all.push(picture);
    }
    for tile in &mut tiles.all {
        let Some(&(picture, corner)) = tile.picture.and_then(|old| moves.get(&old)) else { continue };
        let [min, max] =
            [tile.uvs.min, tile.uvs.max].map(|at| (at + corner.as_vec2()) / loaded.all[picture].size().as_vec2());
        (tile.picture, tile.uvs) = (Some(picture), Rect { min, max });
    }
    Ok((tiles, loaded))
}

/// Adds the tiles of a set whose numbers are below `end`, with their UVs in pixels.
fn add_tiles(
    read: ReadFile,
    map: &Map,
    set: &Tileset,
    end: u32,
    all: &mut Vec<Tile>,
    pictures: &mut Pictures,
) -> Result<(), String> {
    let (own, place) = (&set.own, Place(&set.path, set.own.line));
    let mut put = |id: u32, tile: Tile| {
        let number = set.number(id) as usize;
        all.resize(all.len().max(number + 1), Tile::default());
        all[number] = tile;
    };
    if let Some(name) = &own.image {
        let (size, margin) = (uvec2(own.tilewidth.into(), own.tileheight.into()), u32::from(own.margin));
        if size.min_element() == 0 {
            return Err(place.error(format_args!("the tiles of '{}' have no size", own.name)));
        }
        let (picture, pitch) = (place.picture(read, name, own.transparentcolor)?, size + u32::from(own.spacing));
        let cells = (picture.size() + u32::from(own.spacing)).saturating_sub(UVec2::splat(margin)) / pitch;
        let picture = pictures.add(place, picture)?;
        for id in 0..cells.element_product().min(end - set.first) {
            put(id, set.tile(map, picture, margin + uvec2(id % cells.x, id / cells.x) * pitch, size));
        }
        return Ok(());
    }
    let mut by_name = BTreeMap::new();
    for (tile, name) in own.tiles.iter().filter_map(|tile| Some((tile, tile.image.as_ref()?))) {
        let place = Place(&set.path, tile.line);
        if set.number(tile.id) >= MAX_TILES {
            return Err(place.error(format_args!("the tile {} has a number over {MAX_TILES}", tile.id)));
        }
        let picture = match by_name.get(name) {
            Some(&known) => known,
            None => *by_name.entry(name).or_insert(pictures.add(place, place.picture(read, name, None)?)?),
        };
        let (corner, whole) = (uvec2(tile.x.into(), tile.y.into()), pictures.all[picture].size());
        let size = uvec2(tile.width.map_or(whole.x, u32::from), tile.height.map_or(whole.y, u32::from));
        put(
            tile.id,
            set.tile(map, picture, corner.min(whole - 1), size.min(whole.saturating_sub(corner)).max(UVec2::ONE)),
        );
    }
    Ok(())
}

fn add_animations(set: &Tileset, end: u32, tiles: &mut Tiles) -> Result<(), String> {
    for tile in set.own.tiles.iter().filter(|tile| !tile.animation.is_empty() && set.number(tile.id) < end) {
        let (mut frames, mut time) = (Vec::new(), 0);
        for frame in &tile.animation {
            let number = set.number(frame.tileid);
            if number >= MAX_TILES || tiles.get(number).is_none() {
                let text = format!("the animation of tile {} shows tile {}, which is missing", tile.id, frame.tileid);
                return Err(Place(&set.path, tile.line).error(text));
            }
            time += u64::from(frame.duration);
            frames.push((number, time));
        }
        tiles.animations.push(Animation { tile: set.number(tile.id), frames });
    }
    Ok(())
}
