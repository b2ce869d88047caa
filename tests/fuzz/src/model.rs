//! glTF, GLB and cooked models. One that is accepted is cooked, and an instance of it plays its clips.

use moai_assets::compressed::checksum;
use moai_model::levels::Request;
use moai_model::scene::{ATTR_WEIGHT, Asset, Instance, Playback};
use moai_model::{Budget, Model, cooked, gltf};
use moai_sim::graph::Value;

use crate::fixture;
use crate::stage::Stage;

const BUDGET_MIB: u64 = 4;
/// Where a cooked file's checksum is.
const CHECKSUM: std::ops::Range<usize> = 12..16;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut json = fixture("assets/flag.gltf");
    json.resize(json.len().next_multiple_of(4), b' ');
    let [version, total, length] = [2, json.len() + 20, json.len()].map(|number| (number as u32).to_le_bytes());
    let glb = [&b"glTF"[..], &version, &total, &length, b"JSON", &json].concat();
    let cooked = cooked::cook(read(&json).unwrap(), "flag.gltf").unwrap().bytes;
    vec![json, glb, cooked]
}

fn read(input: &[u8]) -> Result<Model, String> {
    if !input.starts_with(cooked::MAGIC) || input.len() < CHECKSUM.end {
        return gltf::read(input, &mut |_| Ok(input.into()), Budget::of_mib(BUDGET_MIB));
    }
    // A wrong checksum would keep the fuzzer out of all that follows it.
    let mut file = input.to_vec();
    file[CHECKSUM].copy_from_slice(&checksum([&input[CHECKSUM.end..]]).to_le_bytes());
    cooked::read(&file, Budget::of_mib(BUDGET_MIB))
}

pub fn check(input: &[u8]) -> bool {
    let Ok(mut model) = read(input) else { return false };
    if !input.starts_with(cooked::MAGIC) {
        cooked::cook(model.clone(), "a.glb").expect("a model that has been read can be cooked");
    }
    model.set_levels(&[Request { coverage: 0.1, ratio: 0.5 }]).expect("a small model has room for a level");

    let mut stage = Stage::default();
    let (asset, instance, clips) = (stage.0.create(), stage.0.create(), model.clips.len());
    let nodes = model.nodes.iter().map(|_| stage.0.create()).collect();
    stage.0.add(asset, Asset::from(model));
    Instance::add_to(&mut stage.0, instance, asset, nodes);
    for clip in 0..clips {
        let playback = stage.0.create();
        Playback::add_to(&mut stage.0, playback, instance, clip);
        stage.0.set_attr(playback, ATTR_WEIGHT, Value::Number(0.7));
        stage.0.get_mut::<moai_sim::action::Timer>(playback).unwrap().set_time(0.4);
    }
    moai_sim::step(&mut stage, 0.1);
    true
}
