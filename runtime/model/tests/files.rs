//! Reads `tests/assets/flag.gltf`, as it is and with faults, and its cooked form.

use moai_model::data::{Content, LightKind, Opacity, Primitive, Vertex};
use moai_model::levels::Request;
use moai_model::{Budget, Model, cooked, gltf};
use serde_json::{Value, json};

const FLAG: &[u8] = include_bytes!("../../../tests/assets/flag.gltf");
const KNIGHT: &[u8] = include_bytes!("../../../tests/assets/knight.glb");
/// What `package` made of the flag when the format was new. Never make it again.
const FORMAT_1: &[u8] = include_bytes!("flag-format-1.cooked");

fn read(file: &[u8]) -> Result<Model, String> {
    gltf::read(file, &mut |name| Err(format!("no '{name}'")), Budget::of_mib(16))
}

/// Reads the flag with one value replaced or added.
fn read_with(pointer: &str, value: Value) -> Result<Model, String> {
    let mut file: Value = serde_json::from_slice(FLAG).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match file.pointer_mut(parent).unwrap() {
        Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
        object => object[key] = value,
    }
    read(file.to_string().as_bytes())
}

/// Each triangle with all the data of its corners. Cooking may change which corner is first.
fn triangles_in_order(model: &Model) -> Vec<Vec<String>> {
    let primitive = &model.primitives[0];
    let corner = |&index: &u32| {
        let at = index as usize;
        let data = (primitive.vertices[at], primitive.extras.get(at), primitive.influences[at]);
        format!("{data:?} {:?}", primitive.displacements[at])
    };
    let triangles = primitive.levels[0].indices.chunks(3).map(|corners| {
        let mut corners: Vec<_> = corners.iter().map(corner).collect();
        let first = (0..3).min_by_key(|&position| corners[position].clone()).unwrap();
        corners.rotate_left(first);
        corners
    });
    triangles.collect()
}

/// The same, in an order that cooking cannot change.
fn triangles(model: &Model) -> Vec<Vec<String>> {
    let mut triangles = triangles_in_order(model);
    triangles.sort();
    triangles
}

#[test]
fn a_file_gives_its_nodes_meshes_and_clips() {
    let flag = read(FLAG).unwrap();
    let nodes: Vec<_> = flag.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("cloth", None), ("foot", None), ("top", Some(1)), ("lamp", None)]);
    assert!(matches!(flag.nodes[3].content, Content::Light { light, .. } if light.kind == LightKind::Point));
    assert_eq!((flag.triangle_count(), &flag.meshes[0].targets[..]), (4, &["gust".to_owned()][..]));
    assert_eq!(flag.clips.iter().map(|clip| (clip.name.as_str(), clip.seconds)).next_back(), Some(("rise", 1.0)));
    // The sparse morph target moves one corner to the right.
    assert_eq!(flag.rest_bounds().max.to_array(), [2.0, 2.0, 0.0]);
}

#[test]
fn each_fault_is_named() {
    let primitive = |key: &str| format!("/meshes/0/primitives/0/{key}");
    for (pointer, value, words) in [
        ("/asset/version".into(), json!("1.0"), "it is glTF 1.0"),
        (
            "/extensionsRequired".into(),
            json!(["KHR_draco_mesh_compression"]),
            "the extension KHR_draco_mesh_compression",
        ),
        ("/nodes".into(), json!(3), "not valid glTF"),
        ("/nodes/0/mesh".into(), json!(7), "nodes[0].mesh is an index out of range"),
        ("/nodes/2/children".into(), json!([1]), "its own ancestor"),
        ("/nodes/3/children".into(), json!([2]), "nodes[2] has two parents"),
        ("/skins/0/joints".into(), json!([1]), "joint 1 is out of range"),
        ("/skins/0/joints".into(), json!([1, 2, 3]), "only 2 inverse bind matrices"),
        (primitive("attributes/POSITION"), json!(99), "meshes[0]: accessor 99 is out of range"),
        (primitive("attributes/NORMAL"), json!(2), "accessors[2]: its elements have 2 numbers, and should have 3"),
        (primitive("indices"), json!(0), "accessors[0]: it should have unsigned integers"),
        (primitive("mode"), json!(1), "points or lines"),
        ("/accessors/0/count".into(), json!(0), "accessors[0]: it is empty"),
        ("/accessors/0/count".into(), json!(u32::MAX), "accessors[0]: it reaches beyond bufferViews[1]"),
        ("/accessors/1/count".into(), json!(5), "accessors[1] has 5 elements for 6 vertices"),
        ("/accessors/6/bufferView".into(), json!(1), "is out of range: there are 6"),
        ("/accessors/7/count".into(), json!(1 << 30), "more than 16 MiB"),
        ("/accessors/7/sparse/count".into(), json!(0), "its sparse part is empty"),
        ("/accessors/7/sparse/indices/bufferView".into(), json!(0), "its sparse index 137 is out of range"),
        ("/bufferViews/1/byteStride".into(), json!(4), "only 4 apart"),
        ("/bufferViews/1/byteOffset".into(), json!(u32::MAX), "bufferViews[1] reaches beyond its buffer"),
        ("/buffers/0/byteLength".into(), json!(1 << 20), "buffers[0]: it is cut short"),
        ("/buffers/0/uri".into(), json!("a%20b.bin"), "buffers[0]: no 'a b.bin'"),
        ("/buffers/0/uri".into(), json!("data:;base64,!"), "its base64 is damaged"),
        ("/images/0".into(), json!({}), "images[0]: it has neither"),
        ("/animations/0/channels/0/target/node".into(), json!(9), "channels[0]: node 9 is out of range"),
        ("/animations/0/samplers/0/interpolation".into(), json!("CUBICSPLINE"), "8 numbers for 2 keys"),
    ] {
        let cause = read_with(&pointer, value).err().unwrap_or_default();
        assert!(cause.contains(words), "{pointer}: {cause}");
    }
}

#[test]
fn a_glb_that_is_cut_short_or_has_a_false_length_is_refused() {
    assert!(read(&KNIGHT[..KNIGHT.len() - 1]).unwrap_err().contains("cut short"));
    assert!(read(&[&KNIGHT[..8], &[0; 4], &KNIGHT[12..]].concat()).unwrap_err().contains("header is damaged"));
    assert!((0..40).all(|length| read(&KNIGHT[..length]).is_err()));
}

#[test]
fn a_skinned_mesh_above_its_own_joints_moves_to_a_node_of_its_own() {
    let flag = read_with("/nodes/0/children", json!([1])).unwrap();
    let mesh = flag.nodes.iter().position(|node| matches!(node.content, Content::Mesh { .. })).unwrap();
    assert_eq!((flag.nodes[mesh].name.as_str(), flag.clips[1].tracks[1].node), ("cloth.mesh", mesh));
}

#[test]
fn cooking_keeps_every_triangle_and_adds_levels() {
    let source = read(KNIGHT).unwrap();
    let made = cooked::cook(source.clone(), "knight.glb").unwrap();
    let model = cooked::read(&made.bytes, Budget::default()).unwrap();
    assert!(triangles(&model) == triangles(&source) && model.keys == source.keys);
    let levels = &model.primitives[0].levels;
    assert!(
        levels.len() > 1 && levels.is_sorted_by(|a, b| a.indices.len() > b.indices.len() && a.coverage >= b.coverage)
    );
    assert_eq!(made.pictures[1].reference, "knight.glb.1.png");
    assert_eq!(made.pictures[1].extracted.as_ref(), Some(&source.pictures[1].embedded));
    assert!(made.bytes == cooked::cook(source, "knight.glb").unwrap().bytes);
}

#[test]
fn levels_are_chosen_by_coverage() {
    let mut knight = read(KNIGHT).unwrap();
    knight.set_levels(&[Request { coverage: 0.2, ratio: 0.5 }, Request { coverage: 0.1, ratio: 0.25 }]).unwrap();
    let primitive = &knight.primitives[0];
    assert_eq!([0.3, 0.15, 0.05].map(|coverage| primitive.level_at(coverage)), [0, 1, 2]);
    assert!(primitive.levels[2].indices.len() * 3 < primitive.levels[0].indices.len());
}

/// The flag, with a flat disc in place of its cloth. The disc is a fan around vertex 0.
fn disc(triangles: u32) -> Model {
    let mut model = read(FLAG).unwrap();
    let angle = |corner| corner as f32 / triangles as f32 * std::f32::consts::TAU;
    let rim = (0..triangles).map(|corner| [angle(corner).cos(), angle(corner).sin(), 0.0]);
    let vertices: Vec<_> =
        [[0.0; 3]].into_iter().chain(rim).map(|position| Vertex { position, ..Vertex::default() }).collect();
    let mut levels = model.primitives[0].levels.clone();
    levels[0].indices = (0..triangles).flat_map(|corner| [0, corner + 1, (corner + 1) % triangles + 1]).collect();
    model.primitives[0] = Primitive { vertices, levels, ..Primitive::default() };
    model
}

#[test]
fn a_primitive_with_a_crowded_point_is_not_simplified() {
    let mut model = disc(300_000);
    model.set_levels(&[Request { coverage: 0.1, ratio: 0.1 }]).unwrap();
    assert!(model.primitives[0].levels[1].indices == model.primitives[0].levels[0].indices);
}

#[test]
fn cooking_keeps_the_order_of_blended_triangles() {
    let mut source = read(KNIGHT).unwrap();
    source.materials.iter_mut().for_each(|material| material.opacity = Opacity::Blend);
    let model = cooked::read(&cooked::cook(source.clone(), "a.glb").unwrap().bytes, Budget::default()).unwrap();
    assert!(triangles_in_order(&model) == triangles_in_order(&source));
}

#[test]
fn format_1_still_reads() {
    let (old, source) = (cooked::read(FORMAT_1, Budget::default()).unwrap(), read(FLAG).unwrap());
    assert_eq!(triangles(&old), triangles(&source));
    let rest = |it: &Model| format!("{:?}", (&it.nodes, &it.meshes, &it.materials, &it.skins, &it.clips, &it.keys));
    assert_eq!(rest(&old), rest(&source));
}

#[test]
fn a_cooked_file_that_is_damaged_or_newer_is_refused() {
    let changed = |position: usize| {
        let mut file = FORMAT_1.to_vec();
        file[position] ^= 3;
        cooked::read(&file, Budget::default()).unwrap_err()
    };
    assert!(changed(8).contains("it has format 2") && changed(FORMAT_1.len() - 1).contains("checksum"));
    assert!((0..FORMAT_1.len()).all(|length| cooked::read(&FORMAT_1[..length], Budget::default()).is_err()));
}
