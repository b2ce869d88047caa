use aseprite::{AsepriteFile, CelOptions, ColorMode, LayerOptions, LoopDirection, Pixels, UserData};
use glam::{Vec2, ivec2, uvec2};
use moai_import::atlas::{Atlas, Picture};
use serde_json::{Value, json};

fn parse(text: &str) -> Result<Atlas, String> {
    Atlas::parse("art/a.json", text.as_bytes()).map(|(atlas, _)| atlas)
}

fn described(atlas: &Atlas) -> Value {
    serde_json::to_value(atlas).unwrap()
}

fn frame(x: u32) -> Value {
    json!({ "frame": { "x": x, "y": 0, "w": 8, "h": 8 }, "duration": 50 })
}

#[test]
fn frames_by_name_keep_the_order_of_the_file_and_tags_have_their_directions() {
    let tag =
        |name, direction, repeat| json!({ "name": name, "from": 0, "to": 2, "direction": direction, "repeat": repeat });
    let tags = [tag("a", "reverse", "2"), tag("b", "pingpong", "0"), tag("c", "pingpong_reverse", "2")];
    let meta = json!({ "image": "a.png", "frameTags": tags });
    let text = format!(
        r#"{{ "frames": {{ "z 9": {}, "z 10": {}, "a": {} }}, "meta": {meta} }}"#,
        frame(0),
        frame(8),
        frame(16)
    );
    let atlas = described(&parse(&text).unwrap());
    assert_eq!([0, 1, 2].map(|at| atlas["frames"][at]["name"].clone()), ["z 9", "z 10", "a"]);
    let expected = json!({
        "a": { "frames": [3, 2, 1], "repeats": 2 }, "b": { "frames": [1, 2, 3, 2], "repeats": 0 },
        "c": { "frames": [3, 2, 1, 2, 3], "repeats": 1 },
    });
    assert_eq!(atlas["animations"], expected);
}

#[test]
fn a_trimmed_and_rotated_frame_is_upright_around_its_pivot() {
    let entry = json!({
        "filename": "a", "frame": { "x": 10, "y": 20, "w": 4, "h": 6 }, "rotated": true, "pivot": { "x": 0.5, "y": 1 },
        "spriteSourceSize": { "x": 1, "y": 2, "w": 4, "h": 6 }, "sourceSize": { "w": 8, "h": 10 },
    });
    let atlas = parse(&json!({ "frames": [entry], "meta": { "image": "a.png" } }).to_string()).unwrap();
    let sprite = atlas.sprites(uvec2(32, 32)).unwrap()[0];
    let pairs: Vec<_> = sprite.corners.0.iter().zip(sprite.uvs.0).map(|(&corner, uv)| (corner, uv * 32.0)).collect();
    // Turned clockwise, the upper left is at the upper right.
    assert!(pairs.contains(&(Vec2::new(-3.0, -8.0), Vec2::new(16.0, 20.0))), "{pairs:?}");
    assert!(pairs.contains(&(Vec2::new(1.0, -8.0), Vec2::new(16.0, 24.0))), "{pairs:?}");
    assert!(atlas.sprites(uvec2(15, 32)).unwrap_err().contains("'a' is not within its picture"));
}

#[test]
fn numbered_frames_make_animations() {
    let frames = json!({ "walk_10.png": frame(0), "walk_2.png": frame(8), "tree.png": frame(16) });
    let atlas = described(&parse(&json!({ "frames": frames, "meta": { "image": "a.png" } }).to_string()).unwrap());
    let name =
        |at: usize| &atlas["frames"][atlas["animations"]["walk"]["frames"][at].as_u64().unwrap() as usize - 1]["name"];
    assert_eq!([name(0), name(1)], ["walk_2.png", "walk_10.png"]);
    assert_eq!(atlas["animations"].as_object().unwrap().len(), 1);
}

#[test]
fn an_error_names_the_file_and_the_place() {
    let with_meta = |meta| json!({ "frames": [frame(0)], "meta": meta }).to_string();
    for (text, expected) in [
        (r#"{ "frames": [{ "frame": { "x": "1" } }] }"#.into(), "frames[0].frame.x: invalid type: string"),
        (with_meta(json!({ "image": "a.png", "version": "7.0" })), "meta.version: the version 7.0 is unknown"),
        (with_meta(json!({})), "meta: missing field `image`"),
        (with_meta(json!({ "image": "a", "frameTags": [{ "name": "a", "from": 0, "to": 1 }] })), "the tag 'a' goes"),
    ] {
        let error = parse(&text).err().unwrap();
        assert!(error.starts_with(&format!("art/a.json: {expected}")), "{error}");
    }
}

/// Has two frames of 2 x 1 pixels. The red one is under a half transparent blue cel, and a hidden group has green.
fn aseprite_file() -> Vec<u8> {
    let mut file = AsepriteFile::new(2, 1, ColorMode::Rgba);
    let pixel = |color: [u8; 4]| Pixels::new(color.into(), 1, 1, ColorMode::Rgba).unwrap();
    let (body, glass) = (file.add_layer("body"), file.add_layer("glass"));
    let hidden = file.add_group_with("hidden", LayerOptions { visible: false, ..LayerOptions::default() });
    let sketch = file.add_layer_in("sketch", hidden);
    let [first, second] = [100, 250].map(|milliseconds| file.add_frame(milliseconds));
    file.set_cel(body, first, pixel([255, 0, 0, 255]), 0, 0).unwrap();
    let cel = CelOptions { pixels: pixel([0, 0, 255, 255]), opacity: 128, ..CelOptions::default() };
    file.set_cel_with(glass, first, cel).unwrap();
    file.set_cel(sketch, first, pixel([0, 255, 0, 255]), 0, 0).unwrap();
    file.set_cel(body, second, pixel([255, 255, 255, 128]), 1, 0).unwrap();
    file.set_cel_user_data(body, second, UserData { text: Some("step".into()), color: None, properties: Vec::new() });
    file.add_tag("walk", first..=second, LoopDirection::Reverse).unwrap();
    let mut bytes = Vec::new();
    file.write_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn an_aseprite_file_is_flattened_and_has_its_timings_tags_and_events() {
    let Ok((atlas, Picture::Pixels(picture))) = Atlas::parse("a.aseprite", &aseprite_file()) else { panic!() };
    let sprites = atlas.sprites(picture.size()).unwrap();
    let pixel =
        |frame: usize, x| picture.get((sprites[frame].uvs.0[3] * picture.size().as_vec2()).as_ivec2() + ivec2(x, 0));
    assert_eq!([pixel(0, 0), pixel(0, 1), pixel(1, 1)], [[127, 0, 128, 255], [0; 4], [128; 4]]);
    let atlas = described(&atlas);
    assert_eq!([&atlas["frames"][1]["seconds"], &atlas["frames"][1]["events"]], [&json!(0.25), &json!(["step"])]);
    assert_eq!(atlas["animations"]["walk"]["frames"], json!([2, 1]));
}

#[test]
fn a_damaged_aseprite_file_is_read_or_refused() {
    let (whole, mut random) = (aseprite_file(), fastrand::Rng::with_seed(1));
    assert!((0..whole.len()).all(|length| Atlas::parse("a.ase", &whole[..length]).is_err()));
    let is_read = |_: &u32| {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = [0, 1, 127, 255][random.usize(..4)];
        Atlas::parse("a.ase", &bytes).is_ok()
    };
    assert!((500..2000).contains(&(0..2000).filter(is_read).count()));
}
