//! Tiled's JSON format. A TMX file is converted to it first.
//!
//! The `tiled` crate does not serve: it reads no JSON, knows no rotated hexagons, and its errors give no line.

use serde::Deserialize;
use serde_json::Value;

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: Orientation,
    #[serde(default)]
    pub renderorder: RenderOrder,
    pub width: u16,
    pub height: u16,
    pub tilewidth: u16,
    pub tileheight: u16,
    #[serde(default)]
    pub hexsidelength: u16,
    pub staggeraxis: Option<Axis>,
    pub staggerindex: Option<Parity>,
    #[serde(default)]
    pub infinite: bool,
    pub backgroundcolor: Option<Color>,
    #[serde(default)]
    pub parallaxoriginx: f32,
    #[serde(default)]
    pub parallaxoriginy: f32,
    #[serde(default)]
    pub tilesets: Vec<TilesetEntry>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RenderOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Parity {
    Odd,
    Even,
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Color(pub [u8; 4]);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim_start_matches('#');
        match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
            (Ok([_, r, g, b]), 6) => Ok(Self([r, g, b, u8::MAX])),
            (Ok([a, r, g, b]), 8) => Ok(Self([r, g, b, a])),
            _ => Err(format!("'{text}' is not a colour such as #rrggbb")),
        }
    }
}

impl Color {
    pub fn channels(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

/// A tile set of a map or a template, which is either in a file of its own or `embedded`.
#[derive(Deserialize)]
pub(super) struct TilesetEntry {
    pub line: Option<u32>,
    pub firstgid: u32,
    pub source: Option<String>,
    pub embedded: Option<Tileset>,
}

#[derive(Deserialize)]
pub(super) struct Tileset {
    pub line: Option<u32>,
    #[serde(default)]
    pub name: String,
    pub tilewidth: u16,
    pub tileheight: u16,
    #[serde(default)]
    pub margin: u16,
    #[serde(default)]
    pub spacing: u16,
    pub image: Option<String>,
    pub transparentcolor: Option<Color>,
    #[serde(default)]
    pub tileoffset: Point,
    #[serde(default)]
    pub objectalignment: Alignment,
    #[serde(default)]
    pub tilerendersize: String,
    #[serde(default)]
    pub fillmode: String,
    #[serde(default)]
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Alignment {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    #[default]
    Unspecified,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub line: Option<u32>,
    pub id: u32,
    #[serde(default, rename = "type", alias = "class")]
    pub class: String,
    pub image: Option<String>,
    /// The part of that picture.
    #[serde(default)]
    pub x: u16,
    #[serde(default)]
    pub y: u16,
    pub width: Option<u16>,
    pub height: Option<u16>,
    #[serde(default)]
    pub animation: Vec<AnimationFrame>,
    pub objectgroup: Option<ObjectGroup>,
    #[serde(default)]
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
pub(super) struct AnimationFrame {
    pub tileid: u32,
    /// In milliseconds.
    pub duration: u32,
}

#[derive(Deserialize)]
pub(super) struct ObjectGroup {
    #[serde(default)]
    pub objects: Vec<Object>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, serde::Serialize)]
pub(super) enum LayerKind {
    #[serde(rename(deserialize = "tilelayer", serialize = "tiles"))]
    Tiles,
    #[serde(rename(deserialize = "objectgroup", serialize = "objects"))]
    Objects,
    #[serde(rename(deserialize = "imagelayer", serialize = "image"))]
    Image,
    #[serde(rename = "group")]
    Group,
}

#[derive(Deserialize)]
pub(super) struct Layer {
    pub line: Option<u32>,
    #[serde(rename = "type")]
    pub kind: LayerKind,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub class: String,
    #[serde(default = "yes")]
    pub visible: bool,
    #[serde(default = "one")]
    pub opacity: f32,
    pub tintcolor: Option<Color>,
    #[serde(default)]
    pub offsetx: f32,
    #[serde(default)]
    pub offsety: f32,
    #[serde(default = "one")]
    pub parallaxx: f32,
    #[serde(default = "one")]
    pub parallaxy: f32,
    #[serde(default)]
    pub properties: Vec<Property>,

    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    #[serde(default)]
    pub width: u16,
    #[serde(default)]
    pub height: u16,
    #[serde(default)]
    pub encoding: String,
    #[serde(default)]
    pub compression: String,
    /// A list of numbers, or a string.
    pub data: Option<Value>,
    #[serde(default)]
    pub chunks: Vec<Chunk>,

    #[serde(default)]
    pub objects: Vec<Object>,
    #[serde(default)]
    pub draworder: String,

    #[serde(default)]
    pub image: String,
    pub transparentcolor: Option<Color>,
    #[serde(default)]
    pub repeatx: bool,
    #[serde(default)]
    pub repeaty: bool,

    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i16,
    pub y: i16,
    pub width: u16,
    pub height: u16,
    pub data: Value,
}

/// What an object leaves out, it takes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub line: Option<u32>,
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type", alias = "class")]
    pub class: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Text>,
    pub properties: Vec<Property>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub text: String,
    pub pixelsize: Option<f32>,
    pub color: Option<Color>,
    pub wrap: bool,
    pub halign: Option<String>,
    pub valign: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<TilesetEntry>,
    pub object: Object,
}

#[derive(Clone, Deserialize)]
pub(super) struct Property {
    pub line: Option<u32>,
    #[serde(default)]
    pub name: String,
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub value: Value,
    /// In a TMX file, these are the members of a class or the items of a list.
    #[serde(default)]
    pub properties: Vec<Property>,
}
