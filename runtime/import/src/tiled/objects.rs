//! Objects, with their templates applied and their shapes in the map's picture.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use serde::Serialize;
use serde_json::{Value, json};

use super::files::{Place, parse};
use super::geometry::Geometry;
use super::properties::{self, Properties};
use super::schema::{self, Color, Template};
use super::tiles::{ID_MASK, Tile, Tiles, to_index};
use super::tilesets::Tileset;
use crate::{ReadFile, path_beside};

/// The sides of the polygon that stands for an ellipse.
const ELLIPSE_SIDES: u8 = 16;
const UNIT_SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// The edge of a shape.
pub(super) struct Outline {
    pub class: String,
    pub points: Vec<Vec2>,
    pub is_closed: bool,
}

/// What a tile set says of one tile.
#[derive(Serialize)]
pub(super) struct TileInfo {
    pub class: String,
    pub properties: Properties,
    /// Its collision shapes, in pixels from its upper left.
    #[serde(skip)]
    pub outlines: Vec<Outline>,
}

#[derive(Serialize)]
pub(super) struct Object {
    id: u32,
    name: String,
    class: String,
    shape: &'static str,
    x: f32,
    pub y: f32,
    width: f32,
    height: f32,
    rotation: f32,
    visible: bool,
    opacity: f32,
    /// As x, y, x, y and so on.
    points: Vec<f32>,
    properties: Properties,
    /// For a tile: its index in a deck, its picture from 1, and its scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<(u32, usize, f32, f32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Value>,
    #[serde(skip)]
    pub outlines: Vec<Outline>,
    /// It shows a tile that has no collision shape, so its outline is only its box.
    #[serde(skip)]
    pub is_plain_tile: bool,
}

/// Returns the name of an object's shape, and its points from the object's location before any rotation.
fn shape_of(object: &schema::Object) -> (&'static str, Vec<Vec2>) {
    let size = vec2(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
    let listed = |points: &[schema::Point]| points.iter().map(|point| vec2(point.x, point.y)).collect();
    let on_ellipse = |side| (Vec2::from_angle(TAU * f32::from(side) / f32::from(ELLIPSE_SIDES)) + 1.0) * size / 2.0;
    match (&object.polygon, &object.polyline) {
        (Some(points), _) => ("polygon", listed(points)),
        (_, Some(points)) => ("polyline", listed(points)),
        _ if object.point => ("point", Vec::new()),
        _ if object.ellipse => ("ellipse", (0..ELLIPSE_SIDES).map(on_ellipse).collect()),
        _ => (if object.text.is_some() { "text" } else { "rect" }, UNIT_SQUARE.map(|corner| corner * size).into()),
    }
}

fn rotation_of(object: &schema::Object) -> Vec2 {
    Vec2::from_angle(object.rotation.unwrap_or(0.0).to_radians())
}

impl TileInfo {
    pub fn new(path: &str, tile: &schema::Tile) -> Result<Self, String> {
        let outline = |object: &schema::Object| {
            let (shape, points) = shape_of(object);
            let points = points.into_iter().map(|point| vec2(object.x, object.y) + rotation_of(object).rotate(point));
            let class = object.class.clone().filter(|class| !class.is_empty()).unwrap_or_else(|| tile.class.clone());
            Outline { class, points: points.collect(), is_closed: shape != "polyline" }
        };
        let outlines = tile.objectgroup.iter().flat_map(|group| &group.objects).map(outline).collect();
        Ok(Self { class: tile.class.clone(), properties: properties::convert(path, &tile.properties)?, outlines })
    }
}

/// The templates that have been read, by path, each with its properties.
#[derive(Default)]
pub(super) struct Templates(BTreeMap<String, (schema::Object, Properties)>);

impl Templates {
    fn get(
        &mut self,
        read: ReadFile,
        place: Place,
        name: &str,
        sets: &[Tileset],
    ) -> Result<&(schema::Object, Properties), String> {
        let key = path_beside(place.0, name);
        if !self.0.contains_key(&key) {
            let (path, bytes) = place.read(read, name)?;
            let Template { tileset, mut object } = parse(&path, &bytes, "template")?;
            if let Some((gid, entry)) = object.gid.as_mut().zip(tileset) {
                let source = path_beside(&path, &entry.source.unwrap_or_default());
                let set = sets.iter().find(|set| set.path == source);
                let set = set.ok_or_else(|| {
                    place.error(format_args!("'{path}' needs the tile set '{source}', which the map lacks"))
                })?;
                *gid = gid.wrapping_sub(entry.firstgid).wrapping_add(set.first);
            }
            let properties = properties::convert(&path, &object.properties)?;
            self.0.insert(key.clone(), (object, properties));
        }
        Ok(&self.0[&key])
    }

    /// Returns an object with what it takes from its template, and all its properties.
    pub fn apply(
        &mut self,
        read: ReadFile,
        path: &str,
        own: schema::Object,
        sets: &[Tileset],
    ) -> Result<(schema::Object, Properties), String> {
        let own_properties = properties::convert(path, &own.properties)?;
        let Some(name) = &own.template else { return Ok((own, own_properties)) };
        let (base, mut properties) = self.get(read, Place(path, own.line), name, sets)?.clone();
        properties.extend(own_properties);
        let object = schema::Object {
            name: own.name.or(base.name),
            class: own.class.or(base.class),
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            opacity: own.opacity.or(base.opacity),
            visible: own.visible.or(base.visible),
            gid: own.gid.or(base.gid),
            point: own.point || base.point,
            ellipse: own.ellipse || base.ellipse,
            polygon: own.polygon.or(base.polygon),
            polyline: own.polyline.or(base.polyline),
            text: own.text.or(base.text),
            ..own
        };
        Ok((object, properties))
    }
}

/// What objects need to know of their map.
pub(super) struct MapContext<'a> {
    pub path: &'a str,
    pub geometry: &'a Geometry,
    pub tiles: &'a Tiles,
    pub infos: &'a BTreeMap<u32, TileInfo>,
}

impl Object {
    /// `offset` is that of its layer, with the groups that the layer is in.
    pub fn new(
        map: &MapContext,
        (own, properties): (schema::Object, Properties),
        offset: Vec2,
    ) -> Result<Self, String> {
        let (location, turn) = (vec2(own.x, own.y), rotation_of(&own));
        let (origin, (shape, points)) = (map.geometry.project(location), shape_of(&own));
        let placed = |point: Vec2| offset + origin + turn.rotate(point);
        // Text is upright even in an isometric map.
        let projected = |point| if shape == "text" { point } else { map.geometry.project(location + point) - origin };
        let mut points: Vec<_> = points.into_iter().map(projected).map(placed).collect();
        let mut this = Self {
            id: own.id,
            name: own.name.unwrap_or_default(),
            class: own.class.unwrap_or_default(),
            shape,
            x: offset.x + origin.x,
            y: offset.y + origin.y,
            width: own.width.unwrap_or(0.0),
            height: own.height.unwrap_or(0.0),
            rotation: own.rotation.unwrap_or(0.0),
            visible: own.visible.unwrap_or(true),
            opacity: own.opacity.unwrap_or(1.0),
            points: Vec::new(),
            properties,
            drawing: None,
            text: own.text.map(describe_text),
            outlines: Vec::new(),
            is_plain_tile: false,
        };
        if let Some(index) = own.gid.map(to_index).filter(|&index| index != 0) {
            let missing = || format!("the object {} has the tile {}, which is in no tile set", own.id, index & ID_MASK);
            let tile = map.tiles.get(index).ok_or_else(|| Place(map.path, own.line).error(missing()))?;
            points = this.show_tile(tile, index, map.infos.get(&(index & ID_MASK)), placed);
        }
        this.points = points.iter().flat_map(Vec2::to_array).collect();
        let numbers = [this.x, this.y, this.width, this.height, this.rotation, this.opacity];
        if !numbers.iter().chain(&this.points).all(|number| number.is_finite()) {
            return Err(Place(map.path, own.line).error(format_args!("a number of the object {} is too large", own.id)));
        }
        this.is_plain_tile = this.drawing.is_some() && this.outlines.is_empty();
        if this.outlines.is_empty() && shape != "text" {
            this.outlines.push(Outline { class: this.class.clone(), points, is_closed: shape != "polyline" });
        }
        Ok(this)
    }

    /// Whether a game may want to tell its collisions from those of others, as with a door.
    pub fn has_own_chains(&self) -> bool {
        self.drawing.is_some() || !self.name.is_empty()
    }

    /// Returns about how long it is as text.
    pub fn size_in_bytes(&self) -> usize {
        let points: usize = self.outlines.iter().map(|outline| 1 + outline.points.len()).sum();
        serde_json::to_vec(self).map_or(0, |text| text.len()) + size_of::<Vec2>() * points
    }

    /// Takes on a tile's look, class, properties and collision shapes. Returns its corners.
    fn show_tile(
        &mut self,
        tile: &Tile,
        index: u32,
        info: Option<&TileInfo>,
        placed: impl Fn(Vec2) -> Vec2,
    ) -> Vec<Vec2> {
        let size = vec2(self.width, self.height);
        let size = Vec2::select(size.cmpeq(Vec2::ZERO), tile.size, size);
        let scale = size / tile.size;
        (self.shape, self.width, self.height) = ("tile", size.x, size.y);
        self.drawing = tile.picture.map(|picture| (index, picture + 1, scale.x, scale.y));
        let within = |fraction: Vec2| placed(tile.offset * scale + (fraction - tile.alignment) * size);
        if let Some(info) = info {
            if self.class.is_empty() {
                self.class.clone_from(&info.class);
            }
            for (name, value) in &info.properties {
                self.properties.entry(name).or_insert_with(|| value.clone());
            }
            let point = |point: &Vec2| within(Tile::flipped(index, false, point / tile.size - 0.5) + 0.5);
            let outlines = info.outlines.iter().map(|outline| Outline {
                class: if outline.class == info.class { &self.class } else { &outline.class }.clone(),
                points: outline.points.iter().map(point).collect(),
                is_closed: outline.is_closed,
            });
            self.outlines = outlines.collect();
        }
        UNIT_SQUARE.map(within).into()
    }
}

fn describe_text(text: schema::Text) -> Value {
    json!({
        "text": text.text,
        "size": text.pixelsize.unwrap_or(16.0),
        "color": text.color.unwrap_or(Color([0, 0, 0, u8::MAX])).channels(),
        "wraps": text.wrap,
        "align": text.halign.as_deref().unwrap_or("left"),
        "valign": text.valign.as_deref().unwrap_or("top"),
    })
}
