//! Models under `--watch`, and after the GPU's copies have been lost.

use std::fs;

use moai_render::draw_list::{Command, Geometry};
use moai_render::{Backend, DrawList, Drawn};
use moai_script::{AssetKind, AssetReload, Options, Runtime};
use tempfile::TempDir;

use crate::asset;
use crate::support::folder_with;

const SCRIPT: &str = r#"
    MOAISim.openWindow("test", 8, 8)
    local layer, viewport = MOAILayer.new(), MOAIViewport.new()
    viewport:setSize(8, 8)
    layer:setViewport(viewport)
    MOAIRenderMgr.setRenderTable { layer }
    flag = require("moai.model").load(FILE):instantiate()
    layer:insertProp(flag)
    flag:find("foot"):setLoc(0.5, 0, 0)
    bend = flag:play "bend"
"#;

struct Game {
    runtime: Runtime,
    folder: TempDir,
}

impl Game {
    fn new() -> Self {
        let runtime = Runtime::new(&Options { watch: true, virtual_time: true, ..Options::default() }).unwrap();
        let mut game = Self { runtime, folder: folder_with(&[("flag.gltf", &asset("flag.gltf"))]) };
        game.run(&format!("FILE = [[{}/flag.gltf]] {SCRIPT}", game.folder.path().display()));
        game.runtime.start();
        game
    }

    #[track_caller]
    fn run(&mut self, code: &str) {
        self.runtime.run_code(code);
        assert!(!self.runtime.has_failed());
    }

    /// Saves the flag with one edit.
    fn save(&mut self, old: &str, new: &str) -> AssetReload {
        let (path, text) = (self.folder.path().join("flag.gltf"), String::from_utf8(asset("flag.gltf")).unwrap());
        assert!(text.contains(old));
        fs::write(&path, text.replace(old, new)).unwrap();
        let outcome = self.runtime.reload_asset(&path);
        self.runtime.step();
        outcome
    }

    /// Draws a frame, and returns how many primitives and textures it has uploaded.
    fn uploads(&mut self) -> usize {
        let mut counter = Counter(0);
        self.runtime.draw(Some(&mut counter));
        counter.0
    }
}

struct Counter(usize);

impl Backend for Counter {
    fn draw(&mut self, list: &DrawList) -> Drawn {
        for command in &list.commands {
            if let Command::Draw(_, Geometry::Model(draw)) = command {
                self.0 += usize::from(draw.primitive.pending.take().is_some());
                self.0 += draw.textures.iter().flatten().filter_map(|bound| bound.upload.pending.take()).count();
            }
        }
        Drawn::default()
    }
}

#[test]
fn an_edit_reaches_the_instances_and_keeps_what_the_script_has_set() {
    let mut game = Game::new();
    assert_eq!([game.uploads(), game.uploads()], [2, 0]);
    let outcome = game.save(r#""translation": [0, 1, 0]"#, r#""translation": [0, 1.5, 0]"#);
    assert_eq!(outcome, AssetReload::Reloaded { kind: AssetKind::Model, objects: 1 });
    game.run("local x, y = flag:find('top'):getWorldLoc() assert(x == 0.5 and y == 1.5 and bend:isBusy())");
    assert_eq!(game.uploads(), 2);
}

#[test]
fn a_damaged_file_changes_nothing_and_other_nodes_need_a_restart() {
    let mut game = Game::new();
    let outcome = game.save(r#""mesh": 0"#, r#""mesh": 5"#);
    assert!(matches!(&outcome, AssetReload::Failed(cause) if cause.contains("nodes[0].mesh")), "{outcome:?}");
    assert_eq!(game.uploads(), 2);
    let outcome = game.save(r#""top""#, r#""tip""#);
    assert!(matches!(&outcome, AssetReload::NeedsRestart(reason) if reason.contains("nodes")), "{outcome:?}");
}

#[test]
fn mending_a_file_that_had_failed_to_load_restarts_the_game() {
    let mut game = Game::new();
    let path = game.folder.path().join("other.gltf");
    fs::write(&path, "{").unwrap();
    game.run("assert(not pcall(require('moai.model').load, (FILE:gsub('flag%.', 'other.')))) collectgarbage()");
    game.runtime.step();
    fs::write(&path, asset("flag.gltf")).unwrap();
    let outcome = game.runtime.reload_asset(&path);
    assert!(matches!(&outcome, AssetReload::NeedsRestart(reason) if reason.contains("had failed")), "{outcome:?}");
}

#[test]
fn a_model_is_uploaded_again_after_the_gpu_has_been_released() {
    let mut game = Game::new();
    game.uploads();
    game.runtime.release_gpu();
    assert_eq!([game.uploads(), game.uploads()], [2, 0]);
}
