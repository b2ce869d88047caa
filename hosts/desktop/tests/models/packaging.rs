//! What `package` makes of models, and which form the runtime then loads.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

use crate::asset;
use crate::support::{Outcome, folder_with, host, pictures, run};

const GAME: &[u8] = br#"
    MOAISim.openWindow("test", 96, 96)
    local layer, viewport, camera = MOAILayer.new(), MOAIViewport.new(), MOAICamera.new()
    viewport:setSize(96, 96)
    viewport:setScale(96, 96)
    camera:setLoc(0, 1, 2.2)
    layer:setViewport(viewport)
    layer:setCamera(camera)
    MOAIRenderMgr.setRenderTable { layer }
    local model = require("moai.model").load "art/knight.glb"
    local near, far = model:instantiate(), model:instantiate()
    far:setLoc(0, 0, -900)
    near:play "run"
    layer:insertProp(near)
    camera:forceUpdate()
    far:find("body"):forceUpdate()
    print(model:isCooked(), require("moai.lod").levelOf(far, layer) > 0)
"#;

/// Returns a game's folder after it has been packaged, and what `package` has printed.
fn packaged(flags: &[&str], more: &[(&str, &[u8])]) -> (TempDir, Outcome) {
    let knight = asset("knight.glb");
    let usual: [(&str, &[u8]); 3] =
        [("moai.toml", b"[game]\nname = 'Demo'\n"), ("main.lua", GAME), ("art/knight.glb", &knight)];
    let game = folder_with(&[&usual, more].concat());
    let outcome = run(host().current_dir(&game).arg("package").args(flags));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    (game, outcome)
}

fn pak_of(game: &TempDir) -> zip::ZipArchive<File> {
    zip::ZipArchive::new(File::open(game.path().join("dist/Demo/Demo.pak")).unwrap()).unwrap()
}

#[test]
fn a_packaged_game_draws_the_cooked_model_as_it_drew_the_source() {
    let (game, outcome) = packaged(&[], &[("bad.glb", b"glTF"), ("other.png", &crate::support::media::png(8, [1; 3]))]);
    assert!(outcome.stderr.contains("'bad.glb' is packed as it is"), "{outcome:?}");
    let names: Vec<_> = pak_of(&game).file_names().map(|name| name.unwrap().into_owned()).collect();
    let has = |name: &str| names.iter().any(|known| known == name);
    assert!(has("art/knight.glb.cooked") && has("art/knight.glb.0.png.bc7.ktx2") && !has("other.png.bc7.ktx2"));

    let picture = |command: &mut Command, printed: &str| {
        let path = game.path().join("picture.png");
        command.current_dir(&game).env("HOME", game.path()).env_remove("XDG_DATA_HOME").env_remove("XDG_CACHE_HOME");
        let outcome = run(command.args(["--offscreen", "--frames=10", "--screenshot"]).arg(&path));
        assert_eq!((&*outcome.stdout, &*outcome.stderr), (printed, ""));
        pictures::open(&path)
    };
    let source = picture(host().arg("main.lua"), "false\tfalse\n");
    let cooked = picture(&mut Command::new(game.path().join("dist/Demo/Demo")), "true\ttrue\n");
    assert!(source.pixels().filter(|pixel| pixel[2] > 60).count() > 500);
    assert!(pictures::difference(&cooked, &source, 0) < 0.01);
}

#[test]
fn a_cooked_form_that_is_damaged_or_stale_gives_way_to_the_source() {
    let (game, _) = packaged(&[], &[]);
    let loose = folder_with(&[]);
    pak_of(&game).extract(loose.path()).unwrap();
    let play = || run(host().current_dir(&loose).args(["--headless", "--frames=1", "main.lua"]));
    let [source, cooked] = ["art/knight.glb", "art/knight.glb.cooked"].map(|name| loose.path().join(name));
    assert_eq!(play().stdout, "true\ttrue\n");

    fs::write(&source, [asset("knight.glb"), vec![0]].concat()).unwrap();
    let stale = play();
    assert!(stale.stdout == "false\tfalse\n" && stale.stderr.contains("another version"), "{stale:?}");

    fs::write(&cooked, &fs::read(&cooked).unwrap()[..100]).unwrap();
    let damaged = play();
    assert!(damaged.stdout == "false\tfalse\n" && damaged.stderr.contains("passed over: it is damaged"), "{damaged:?}");

    fs::remove_file(source).unwrap();
    let lost = play();
    assert!(lost.status == Some(1) && lost.stderr.contains("'art/knight.glb.cooked': it is damaged"), "{lost:?}");
}
