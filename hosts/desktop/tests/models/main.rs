//! `moai.model` in the whole program. The readers' own tests are in `runtime/model`.
#![cfg(target_os = "linux")]

mod packaging;
mod reloading;
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use support::{copy_of, host, run, suites_folder, tests_folder};

fn asset(name: &str) -> Vec<u8> {
    fs::read(suites_folder().join("assets").join(name)).unwrap()
}

fn passes_its_cases(environment: &[(&str, &str)]) {
    let game = copy_of(&tests_folder().join("models/game"));
    ["flag.gltf", "knight.glb"].into_iter().for_each(|name| fs::write(game.path().join(name), asset(name)).unwrap());
    let mut command = host();
    let outcome =
        run(command.envs(environment.iter().copied()).args(["test", "--strict", "--timeout=100"]).arg(game.path()));
    assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_cases_pass() {
    passes_its_cases(&[]);
}

#[test]
fn the_cases_pass_on_opengl_es() {
    passes_its_cases(&[("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")]);
}

#[test]
fn a_link_does_not_lead_a_model_out_of_the_games_folder() {
    let file = br#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "a.bin", "byteLength": 1 }] }"#;
    let folder = support::folder_with(&[
        ("game/main.lua", b"require('moai.model').load 'a.gltf'"),
        ("game/a.gltf", file),
        ("outside.bin", b"1"),
    ]);
    std::os::unix::fs::symlink("../outside.bin", folder.path().join("game/a.bin")).unwrap();
    let outcome = run(host().args(["--headless", "--frames=1"]).arg(folder.path().join("game")));
    assert!(outcome.stderr.contains("'a.bin', a link out of the game's folder"), "{outcome:?}");
}
