//! Reads maps from files in memory. `hosts/desktop/tests/tiled.rs` compares their pictures with Tiled's own.

use glam::{IVec2, Vec2, ivec2, uvec2};
use moai_assets::Image;
use moai_import::tiled::{self, Loaded};
use serde_json::json;

/// Tile 1 is solid, tile 2 is a slope, and tile 3 has spikes in its lower half.
const TILESET: &str = r#"<tileset version="1.10" name="set" tilewidth="8" tileheight="8">
  <image source="..\art\tiles.png"/>
  <tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>
  <tile id="1"><objectgroup><object y="8"><polygon points="0,0 8,0 8,-8"/></object></objectgroup></tile>
  <tile id="2" type="spikes">
    <properties><property name="damage" type="int" value="3"/><property name="sound" value="ow"/></properties>
    <objectgroup><object y="4" width="8" height="4"/></objectgroup>
  </tile>
</tileset>"#;

const TEMPLATE: &str = r#"<template><tileset firstgid="7" source="set.tsx"/>
  <object name="trap" gid="9" width="16" height="8"><properties><property name="sound" value="eek"/></properties></object>
</template>"#;

fn load_bytes(map: &[u8]) -> Result<Loaded, String> {
    let read = &mut |path: &str| match path {
        "maps/a.tmx" => Ok(map.to_vec()),
        "maps/set.tsx" => Ok(TILESET.into()),
        "maps/trap.tx" => Ok(TEMPLATE.into()),
        "art/tiles.png" => Ok(Image::from_pixels(uvec2(32, 8), vec![[9; 4]; 256]).encode_png().unwrap()),
        _ => Err(format!("cannot find '{path}'")),
    };
    tiled::load(read, "maps/a.tmx")
}

fn tmx(attributes: &str, body: &str) -> String {
    let orientation = if attributes.contains("orientation") { "" } else { r#"orientation="orthogonal""# };
    format!(
        "<map {orientation} {attributes} width=\"3\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n\
         <tileset firstgid=\"1\" source=\"set.tsx\"/>\n{body}</map>"
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!(r#"<layer name="ground" width="3" height="2"><data {attributes}>{data}</data></layer>"#)
}

fn load(body: &str) -> Loaded {
    load_bytes(tmx("", body).as_bytes()).unwrap()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let bytes: Vec<_> = [1u32, 0, 2, 3, 0, 4].iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let base64 = |bytes: &[u8]| String::from_utf8(moai_data::encoding::to_base64(bytes).unwrap()).unwrap();
    let packed = |wrapping| base64(&moai_data::deflate::deflate(&bytes, 6, wrapping).unwrap());
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (attributes, data) in [
        (r#"encoding="csv""#, "\r\n1,0,2,\r\n3,0,4\r\n".into()),
        ("", r#"<tile gid="1"/><tile/><tile gid="2"/><tile gid="3"/><tile/><tile gid="4"/>"#.into()),
        (r#"encoding="base64""#, format!("\n  {}\n", base64(&bytes))),
        (r#"encoding="base64" compression="zlib""#, packed(moai_data::deflate::Wrapping::Zlib)),
        (r#"encoding="base64" compression="gzip""#, packed(moai_data::deflate::Wrapping::Gzip)),
        (r#"encoding="base64" compression="zstd""#, base64(&zstd)),
    ] {
        assert_eq!(load(&layer(attributes, &data)).grids, [[1, 0, 2, 3, 0, 4]], "{attributes}");
    }
}

fn json_map() -> serde_json::Value {
    json!({
        "type": "map", "version": "1.10", "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8,
        "tileheight": 8, "tilesets": [{ "firstgid": 1, "source": "set.tsx" }],
        "layers": [{ "type": "tilelayer", "name": "ground", "width": 3, "height": 2, "data": [1, 0, 2, 3, 0, 4] }],
    })
}

#[test]
fn json_and_the_ways_that_windows_saves_give_the_same_map() {
    let xml = tmx("", &layer(r#"encoding="csv""#, "1,0,2,\n3,0,4"));
    let expected = load_bytes(xml.as_bytes()).unwrap();
    for text in [xml, format!("{:#}", json_map())] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in
            [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes(), text.into_bytes()]
        {
            let loaded = load_bytes(&bytes).unwrap();
            assert_eq!((loaded.map.describe(), loaded.grids), (expected.map.describe(), expected.grids.clone()));
        }
    }
}

#[test]
fn old_json_has_its_properties_by_name() {
    let mut map = json_map();
    (map["properties"], map["propertytypes"]) = (json!({ "tint": "#ff0000" }), json!({ "tint": "color" }));
    let described = load_bytes(map.to_string().as_bytes()).unwrap().map.describe();
    assert_eq!(described["properties"], json!({ "tint": [1.0, 0.0, 0.0, 1.0] }));
}

#[test]
fn an_object_takes_from_its_template_and_its_tile_and_has_typed_properties() {
    let body = r##"<group offsetx="100"><objectgroup><object id="4" template="trap.tx" x="10" y="20" height="4">
      <properties>
        <property name="on" type="bool" value="true"/><property name="tint" type="color" value="#00ff0000"/>
        <property name="art" type="file" value="../art/a.png"/><property name="unset" type="object" value="0"/>
        <property name="story">one
  two</property>
        <property name="loot" type="class"><properties><property name="gold" type="float" value="1.5"/></properties></property>
      </properties></object></objectgroup></group>"##;
    let object = &load(body).map.describe()["layers"][1]["objects"][0];
    let fields = ["name", "class", "shape", "x", "y", "width", "height"].map(|name| object[name].clone());
    assert_eq!(json!(fields), json!(["trap", "spikes", "tile", 110.0, 20.0, 16.0, 4.0]));
    let expected = json!({
        "on": true, "tint": [1.0, 0.0, 0.0, 0.0], "art": "art/a.png", "story": "one\n  two", "loot": { "gold": 1.5 },
        "sound": "eek", "unset": null, "damage": 3.0,
    });
    assert_eq!(object["properties"], expected);
}

/// Returns each outline's class and its corners in sorted order.
fn outlines(Loaded { map, grids, .. }: &Loaded, is_solid: bool) -> Vec<(String, Vec<[i32; 2]>)> {
    let outlines = map.chains(grids.iter().map(Vec::as_slice).enumerate(), is_solid);
    let corners = |points: Vec<Vec2>| {
        let mut corners: Vec<_> = points.iter().map(|point| point.as_ivec2().to_array()).collect();
        corners.sort_unstable();
        corners
    };
    outlines.into_iter().map(|outline| (outline.class, corners(outline.points))).collect()
}

#[test]
fn shapes_of_one_class_merge_across_tiles_and_layers() {
    let flipped_slope = 0x8000_0002u32;
    let body = layer(r#"encoding="csv""#, &format!("2,{flipped_slope},3,1,1,4"))
        + r#"<objectgroup><object x="16" y="12" width="30" height="4"/></objectgroup>"#;
    let ground = vec![[0, 8], [0, 16], [8, 0], [16, 8], [16, 12], [46, 12], [46, 16]];
    let spikes = vec![[16, 4], [16, 8], [24, 4], [24, 8]];
    assert_eq!(outlines(&load(&body), false), [(String::new(), ground), ("spikes".into(), spikes)]);
    let plain = load(&layer(r#"encoding="csv""#, "4,4,4,4,4,4"));
    assert_eq!(outlines(&plain, false), []);
    assert_eq!(outlines(&plain, true), [(String::new(), vec![[0, 0], [0, 16], [24, 0], [24, 16]])]);
}

#[test]
fn in_every_orientation_a_cell_has_its_centre_and_the_cells_merge_into_one_shape() {
    let staggers = ["staggered", "hexagonal"].into_iter().flat_map(|kind| {
        ["x", "y"].into_iter().flat_map(move |axis| {
            ["odd", "even"]
                .map(|index| format!(r#""{kind}" hexsidelength="4" staggeraxis="{axis}" staggerindex="{index}""#))
        })
    });
    for orientation in staggers.chain([r#""orthogonal""#.into(), r#""isometric""#.into()]) {
        let text = tmx(&format!("orientation={orientation}"), &layer(r#"encoding="csv""#, "4,4,4,4,4,4"));
        let loaded = load_bytes(text.as_bytes()).unwrap();
        let geometry = &loaded.map.geometry;
        for cell in (0..25).map(|index| ivec2(index % 5, index / 5) - IVec2::ONE) {
            assert_eq!(geometry.cell_at(geometry.center(cell) + 1.5), cell, "{orientation}");
        }
        let holes = usize::from(orientation.contains("staggered"));
        assert!((1..=1 + holes).contains(&outlines(&loaded, true).len()), "{orientation}");
    }
}

#[test]
fn an_error_names_the_file_and_the_place() {
    let csv = |data| layer(r#"encoding="csv""#, data);
    let mut json = json_map();
    json["layers"][0]["opacity"] = json!("half");
    for (map, expected) in [
        (tmx(r#"version="2.0""#, ""), "maps/a.tmx:1: the version 2.0 of Tiled's format is unknown"),
        (tmx(r#"orientation="round""#, ""), "maps/a.tmx:1: orientation: unknown variant `round`"),
        (
            tmx("", "\n<objectgroup>\n<object x=\"left\"/></objectgroup>"),
            "maps/a.tmx:5: x: invalid type: string \"left\"",
        ),
        (tmx("", r#"<imagelayer><image source="sky.png"/></imagelayer>"#), "maps/a.tmx:3: cannot find 'maps/sky.png'"),
        (tmx("", &csv("1,2")), "maps/a.tmx:3: the layer 'ground': it should have 6 tiles, and has 2"),
        (tmx("", &csv("1,2,3,4,5,1")), "maps/a.tmx:3: the layer 'ground': the tile 5 at 1, 1 is in no tile set"),
        (tmx("", "<group>"), "maps/a.tmx: ill-formed document"),
        (TILESET.into(), "maps/a.tmx:1: it is a tileset, and not a map"),
        (json.to_string(), "maps/a.tmx: layers[0].opacity: invalid type"),
    ] {
        let error = load_bytes(map.as_bytes()).err().unwrap();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn no_change_to_a_map_causes_a_panic() {
    let chunk = r#"<layer><data encoding="csv"><chunk x="-2" y="4" width="2" height="1">2,3</chunk></data></layer>"#;
    let objects = r#"<objectgroup><object template="trap.tx" x="1" rotation="5"/><object x="2" width="3" height="4"><ellipse/>
        </object><object><polyline points="0,0 1,2"/></object></objectgroup>"#;
    let attributes = r#"orientation="hexagonal" hexsidelength="4" staggeraxis="x" infinite="1""#;
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    let seeds = [tmx(attributes, &format!("{chunk}{objects}")), tmx("", objects), json_map().to_string()];
    for seed in seeds.iter().cycle().take(3000) {
        let digits: Vec<_> = seed.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        let (mut text, at) = (seed.clone(), digits[random.usize(..digits.len())]);
        text.replace_range(at..=at, ["0", "-1", "65535", "-32768", "4294967295", "1e38", "0.5", ""][random.usize(..8)]);
        if let Ok(map) = load_bytes(text.as_bytes()) {
            outlines(&map, true);
            map.map.layer_deck();
            loaded += 1;
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn a_tile_set_that_has_grown_leaves_the_next_one_alone() {
    let second = r#"<tileset firstgid="3" tilewidth="8" tileheight="8"><image source="../art/tiles.png"/></tileset>"#;
    assert_eq!(load(second).map.describe()["tiles"], json!([]));
}
