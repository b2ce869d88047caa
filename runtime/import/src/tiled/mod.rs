//! Maps of the Tiled editor, as TMX or JSON.

mod cells;
mod collision;
mod files;
mod geometry;
mod objects;
mod properties;
mod schema;
pub mod tiles;
mod tilesets;
mod tmx;
mod upgrade;

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{IVec2, Vec2, ivec2, vec2};
use moai_assets::Image;
use serde::Serialize;
use serde_json::{Value, json};

use self::cells::{Chunk, MAX_CELLS};
pub use self::collision::Chain;
use self::files::{Place, parse};
pub use self::geometry::Geometry;
use self::objects::{MapContext, Object, Templates, TileInfo};
use self::properties::Properties;
use self::schema::{Color, LayerKind, Orientation};
use self::tiles::{ID_MASK, Placement, TileDeck, Tiles};
use self::tilesets::{Pictures, Tileset};
use crate::ReadFile;

/// Objects copy from their templates and tiles, so a small file can stand for a lot.
const MAX_OBJECT_BYTES: usize = 32 << 20;

pub struct Map {
    pub geometry: Geometry,
    /// In the order of drawing. A group comes before its layers.
    layers: Vec<Layer>,
    tiles: Rc<Tiles>,
    infos: BTreeMap<u32, TileInfo>,
    background: Option<Color>,
    parallax_origin: Vec2,
    properties: Properties,
}

/// A map, with the large parts that go into textures and grids.
pub struct Loaded {
    pub map: Map,
    /// With premultiplied alpha. Tile layers use the first.
    pub pictures: Vec<Image>,
    /// For each layer, the tiles of its grid. Only a tile layer has any.
    pub grids: Vec<Vec<u32>>,
}

#[derive(Serialize)]
struct Layer {
    kind: LayerKind,
    name: String,
    class: String,
    /// Its group's number among the layers, from 1, or else 0.
    parent: usize,
    visible: bool,
    /// Its tint and its opacity.
    color: [f32; 4],
    offset: [f32; 2],
    /// This and `total_offset` have those of its groups counted in.
    parallax: [f32; 2],
    #[serde(serialize_with = "as_list", rename = "totalOffset")]
    total_offset: Vec2,
    properties: Properties,
    objects: Vec<Object>,
    /// For an image layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<Value>,
}

fn as_list<S: serde::Serializer>(vector: &Vec2, serializer: S) -> Result<S::Ok, S::Error> {
    vector.to_array().serialize(serializer)
}

/// Lists layers with the number of their group.
fn flatten(layers: Vec<schema::Layer>, parent: usize, all: &mut Vec<(schema::Layer, usize)>) {
    for mut layer in layers {
        let inner = std::mem::take(&mut layer.layers);
        all.push((layer, parent));
        flatten(inner, all.len(), all);
    }
}

fn layer_error(path: &str, layer: &schema::Layer, cause: &str) -> String {
    Place(path, layer.line).error(format_args!("the layer '{}': {cause}", layer.name))
}

pub fn load(read: ReadFile, path: &str) -> Result<Loaded, String> {
    let mut own: schema::Map = parse(path, &read(path)?, "map")?;
    let sets = std::mem::take(&mut own.tilesets).into_iter().map(|entry| Tileset::load(read, path, entry));
    let mut sets = sets.collect::<Result<Vec<_>, _>>()?;
    sets.sort_by_key(|set| set.first);
    let (mut layers, mut cells_left) = (Vec::new(), MAX_CELLS);
    flatten(std::mem::take(&mut own.layers), 0, &mut layers);
    let decode = |(layer, _): &(_, _)| {
        cells::decode(layer, own.infinite, &mut cells_left).map_err(|cause| layer_error(path, layer, &cause))
    };
    let chunks = layers.iter().map(decode).collect::<Result<Vec<_>, _>>()?;

    let is_in_a_layer = |position: usize| {
        let numbers = sets[position].first..sets.get(position + 1).map_or(u32::MAX, |next| next.first);
        chunks.iter().flatten().flat_map(|chunk| &chunk.indices).any(|index| numbers.contains(&(index & ID_MASK)))
    };
    let (tiles, mut pictures) = tilesets::cut(read, (path, &own), &sets, is_in_a_layer)?;
    let geometry = geometry_of(&own, &chunks, &tiles).map_err(|cause| Place(path, None).error(cause))?;
    let grids = fill_grids(path, &layers, chunks, &geometry, &tiles)?;

    let mut infos = BTreeMap::new();
    // A tile set may have grown into the numbers of the next one since the map was saved.
    for set in &sets {
        infos.split_off(&set.first);
        for tile in &set.own.tiles {
            infos.insert(set.number(tile.id), TileInfo::new(&set.path, tile)?);
        }
    }
    let layers = place_layers(
        read,
        &MapContext { path, geometry: &geometry, tiles: &tiles, infos: &infos },
        layers,
        &sets,
        &mut pictures,
    )?;
    let map = Map {
        layers,
        tiles: Rc::new(tiles),
        infos,
        background: own.backgroundcolor,
        parallax_origin: geometry.to_picture(vec2(own.parallaxoriginx, own.parallaxoriginy)),
        properties: properties::convert(path, &own.properties)?,
        geometry,
    };
    Ok(Loaded { map, pictures: pictures.all, grids })
}

fn geometry_of(map: &schema::Map, chunks: &[Vec<Chunk>], tiles: &Tiles) -> Result<Geometry, String> {
    let cells = if map.infinite {
        cells::extent(chunks.iter().flatten())
    } else {
        IVec2::ZERO..ivec2(map.width.into(), map.height.into())
    };
    let cell = vec2(map.tilewidth.into(), map.tileheight.into());
    let mut in_layers = tiles.all.iter().filter(|tile| tile.picture == Some(0));
    Geometry::new(map, cells, in_layers.any(|tile| tile.box_size != cell || tile.offset != Vec2::ZERO))
}

fn fill_grids(
    path: &str,
    layers: &[(schema::Layer, usize)],
    chunks: Vec<Vec<Chunk>>,
    geometry: &Geometry,
    tiles: &Tiles,
) -> Result<Vec<Vec<u32>>, String> {
    let size = geometry.space().cell_count();
    if layers.iter().filter(|(layer, _)| layer.kind == LayerKind::Tiles).count() as u64 * size as u64 > MAX_CELLS {
        return Err(Place(path, None).error(format_args!("its layers have over {MAX_CELLS} cells")));
    }
    let fill = |((layer, _), chunks): (&(schema::Layer, _), Vec<Chunk>)| {
        let mut grid = vec![0; if layer.kind == LayerKind::Tiles { size } else { 0 }];
        for chunk in chunks {
            chunk.cells().try_for_each(|(cell, index)| {
                if tiles.get(index).is_none() {
                    let cause = format!("the tile {} at {}, {} is in no tile set", index & ID_MASK, cell.x, cell.y);
                    return Err(layer_error(path, layer, &cause));
                }
                geometry
                    .address(cell)
                    .and_then(|address| grid.get_mut(address))
                    .into_iter()
                    .for_each(|tile| *tile = index);
                Ok(())
            })?;
        }
        Ok(grid)
    };
    layers.iter().zip(chunks).map(fill).collect()
}

fn place_layers(
    read: ReadFile,
    map: &MapContext,
    layers: Vec<(schema::Layer, usize)>,
    sets: &[Tileset],
    pictures: &mut Pictures,
) -> Result<Vec<Layer>, String> {
    let (mut placed, mut templates, mut object_bytes) = (Vec::<Layer>::new(), Templates::default(), 0);
    for (own, parent) in layers {
        let (group, offset) = (parent.checked_sub(1).map(|position| &placed[position]), vec2(own.offsetx, own.offsety));
        let total_offset = offset + group.map_or(Vec2::ZERO, |group| group.total_offset);
        let parallax = vec2(own.parallaxx, own.parallaxy) * group.map_or(Vec2::ONE, |group| group.parallax.into());
        if !(total_offset.is_finite()
            && parallax.is_finite()
            && vec2(own.x, own.y).is_finite()
            && own.opacity.is_finite())
        {
            return Err(layer_error(map.path, &own, "one of its numbers is too large"));
        }
        let object = |object| {
            let object = Object::new(map, templates.apply(read, map.path, object, sets)?, total_offset)?;
            object_bytes += object.size_in_bytes();
            let too_large =
                || Place(map.path, None).error(format_args!("its objects take over {} MiB", MAX_OBJECT_BYTES >> 20));
            (object_bytes <= MAX_OBJECT_BYTES).then_some(object).ok_or_else(too_large)
        };
        let mut objects = own.objects.into_iter().map(object).collect::<Result<Vec<_>, _>>()?;
        if own.draworder != "index" {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        let mut image = None;
        if !own.image.is_empty() {
            let place = Place(map.path, own.line);
            let picture = pictures.add(place, place.picture(read, &own.image, own.transparentcolor)?)?;
            let (corner, size) = (map.geometry.to_picture(vec2(own.x, own.y)), pictures.all[picture].size());
            let repeats = [own.repeatx, own.repeaty];
            image = Some(
                json!({ "picture": picture + 1, "corner": corner.to_array(), "size": size.to_array(), "repeats": repeats }),
            );
        }
        let [r, g, b, a] = own.tintcolor.map_or([1.0; 4], Color::channels);
        placed.push(Layer {
            kind: own.kind,
            name: own.name,
            class: own.class,
            parent,
            visible: own.visible,
            color: [r, g, b, a * own.opacity],
            offset: offset.into(),
            parallax: parallax.into(),
            total_offset,
            properties: properties::convert(map.path, &own.properties)?,
            objects,
            image,
        });
    }
    Ok(placed)
}

impl Map {
    /// Returns all that scripts see of the map, except for its pictures and the tiles of its layers.
    pub fn describe(&self) -> Value {
        let Geometry { cells, picture_size, tile_size, .. } = &self.geometry;
        let infos = self.infos.iter().filter(|(_, info)| !(info.class.is_empty() && info.properties.is_empty()));
        let mut value = json!({
            "size": picture_size.to_array(),
            "tileSize": tile_size.to_array(),
            "cells": [cells.start.x, cells.start.y, cells.end.x - 1, cells.end.y - 1],
            "gridScale": self.geometry.grid_scale().to_array(),
            "parallaxOrigin": self.parallax_origin.to_array(),
            "isAnimated": !self.tiles.animations.is_empty(),
            "properties": self.properties,
            "layers": self.layers,
            "tiles": infos.collect::<Vec<_>>(),
        });
        self.background.into_iter().for_each(|color| value["background"] = json!(color.channels()));
        value
    }

    /// Returns whether a tile layer can show the tile with this number.
    pub fn has_tile(&self, number: u32) -> bool {
        number <= ID_MASK && self.tiles.get(number).is_some_and(|tile| tile.picture == Some(0))
    }

    /// Returns a deck for the grids of tile layers.
    pub fn layer_deck(&self) -> TileDeck {
        let (size, scale) = (self.geometry.tile_size, self.geometry.grid_scale());
        let is_hexagonal = self.geometry.orientation == Orientation::Hexagonal;
        TileDeck::new(&self.tiles, Placement::Cell { size, scale, is_hexagonal })
    }

    /// Returns a deck for the objects that show a tile.
    pub fn object_deck(&self) -> TileDeck {
        TileDeck::new(&self.tiles, Placement::Object)
    }
}
