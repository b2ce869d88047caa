//! Draws maps of every orientation, and compares them with what Tiled's own `tmxrasterizer` draws.
#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};
use support::{folder_with, host, pictures, run};

/// Tiles of the map's size, larger ones with an offset, and a collection with a gap in its numbers.
const TILESETS: &str = r#"
  <tileset firstgid="1" name="a" tilewidth="24" tileheight="16" margin="2" spacing="1">
    <image source="a.png" trans="ff00ff"/></tileset>
  <tileset firstgid="7" name="b" tilewidth="32" tileheight="40">
    <tileoffset x="-3" y="5"/><image source="b.png" trans="ff00ff"/></tileset>
  <tileset firstgid="9" name="c" tilewidth="20" tileheight="30" objectalignment="center">
    <tile id="0"><image source="c.png"/></tile><tile id="4"><image source="d.png"/></tile></tileset>"#;

const OBJECTS: &str = r#"
  <objectgroup><object id="1" gid="7" x="64" y="64" width="32" height="40"/>
    <object id="2" gid="2147483657" x="96" y="48" width="20" height="30"/>
    <object id="3" gid="2" x="32" y="80" width="24" height="16" rotation="90"/></objectgroup>
  <imagelayer offsetx="30" offsety="20" opacity="0.7"><image source="c.png"/></imagelayer>"#;

fn write_pictures(folder: &Path, random: &mut fastrand::Rng) {
    for (name, width, height) in [("a", 77, 36), ("b", 64, 40), ("c", 20, 30), ("d", 10, 12)] {
        let pixel =
            |_, _| Rgba(if random.bool() { [255, 0, 255, 255] } else { [random.u8(..), random.u8(1..), 0, 255] });
        RgbaImage::from_fn(width, height, pixel).save(folder.join(format!("{name}.png"))).unwrap();
    }
}

fn assert_agrees(attributes: &str, is_infinite: bool) {
    let (folder, mut random) = (folder_with(&[]), fastrand::Rng::with_seed(1));
    write_pictures(folder.path(), &mut random);
    // Turned hexagons are filtered, which no two renderers do alike.
    let flag_shift = if attributes.contains("hexagonal") { 30 } else { 29 };
    let mut tiles = |count| {
        let tile = |_| [0, 0, 1, 2, 6, 7, 8, 9, 13][random.usize(..9)];
        let tiles: Vec<u32> = (0..count).map(tile).collect();
        let flipped = |tile: u32| (if tile == 0 { 0 } else { tile | random.u32(..) << flag_shift }).to_string();
        tiles.into_iter().map(flipped).collect::<Vec<_>>().join(",")
    };
    let [plain, tinted] = [(); 2].map(|()| {
        let mut chunk = |(x, y)| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, tiles(256));
        let data = if is_infinite { [(-16, -16), (0, 0), (16, -16)].map(&mut chunk).concat() } else { tiles(63) };
        format!(r#"<layer width="9" height="7"><data encoding="csv">{data}</data></layer>"#)
    });
    let map = format!(
        r##"<map version="1.8" orientation={attributes} width="9" height="7" tilewidth="24" tileheight="16"
        infinite="{}">{TILESETS}{plain}<group opacity="0.5" tintcolor="#ffff80">{tinted}</group>{OBJECTS}</map>"##,
        u8::from(is_infinite)
    );
    fs::write(folder.path().join("map.tmx"), map).unwrap();
    let arguments = ["-platform", "offscreen", "map.tmx", "theirs.png"];
    assert_eq!(run(Command::new("tmxrasterizer").current_dir(&folder).args(arguments)).status, Some(0));
    let theirs = image::open(folder.path().join("theirs.png")).unwrap().into_rgba8();

    let (width, height) = theirs.dimensions();
    let script = format!("require('moai.stage').open {{ width = {width}, height = {height} }}:map 'map.tmx'");
    let flags = ["--strict", "--offscreen", "--frames=1", "--screenshot=ours.png", "-s", &script];
    let outcome = run(host().current_dir(&folder).args(flags));
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let ours = pictures::open(&folder.path().join("ours.png"));
    for (x, y, &Rgba([red, green, blue, alpha])) in theirs.enumerate_pixels() {
        let over_black = [red, green, blue].map(|channel| (u32::from(channel) * u32::from(alpha) / 255) as u8);
        let is_alike = ours.get_pixel(x, y).0.iter().zip(over_black).all(|(a, b)| a.abs_diff(b) <= 4);
        assert!(is_alike, "{attributes}, {is_infinite}: at {x}, {y}: {:?} for {over_black:?}", ours.get_pixel(x, y));
    }
}

#[test]
fn orthogonal_maps_in_each_render_order() {
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        [false, true].into_iter().for_each(|it| assert_agrees(&format!(r#""orthogonal" renderorder="{order}""#), it));
    }
}

/// `tmxrasterizer` cuts the right of an infinite one off.
#[test]
fn an_isometric_map() {
    assert_agrees(r#""isometric""#, false);
}

#[test]
fn staggered_and_hexagonal_maps() {
    for (kind, axis) in [("staggered", "x"), ("staggered", "y"), ("hexagonal", "x"), ("hexagonal", "y")] {
        for (index, is_infinite) in [("odd", false), ("even", false), ("odd", true), ("even", true)] {
            assert_agrees(
                &format!(r#""{kind}" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}""#),
                is_infinite,
            );
        }
    }
}
