use std::fs;

use moai_host_common::Project;

use crate::support::{folder_with, host, run};

#[test]
fn a_new_game_has_its_name_and_runs_and_passes_its_tests() {
    let parent = folder_with(&[]);
    let folder = parent.path().join("games/Étoile's GAME_ID 2");
    assert_eq!(run(host().arg("new").arg(&folder)).status, Some(0));
    let project = Project::load(&folder).unwrap();
    assert_eq!([project.name, project.id], ["Étoile's GAME_ID 2", "local.c9-toile-s-game-id-2"]);
    let played = run(host().args(["--strict", "--headless", "--frames", "60"]).arg(&folder));
    assert!(played.status == Some(0) && played.stderr.is_empty(), "{played:?}");
    crate::testing::assert_passes(&folder);
}

#[test]
fn the_other_templates_draw_and_pass_their_tests() {
    for template in ["platformer", "multiplayer"] {
        let folder = folder_with(&[]);
        assert_eq!(run(host().args(["new", "--template", template]).arg(folder.path())).status, Some(0));
        let played = run(host().args(["--strict", "--offscreen", "--frames", "5"]).arg(folder.path()));
        assert!(played.status == Some(0) && played.stderr.is_empty(), "{played:?}");
        crate::testing::assert_passes(folder.path());
    }
}

#[test]
fn nothing_is_written_if_any_file_is_in_the_way() {
    let parent = folder_with(&[("game/.luarc.json", b"mine"), ("file", b"mine")]);
    for (name, problem) in [("game", ".luarc.json' exists"), ("file", "is not a folder")] {
        let outcome = run(host().current_dir(&parent).args(["new", name]));
        assert!(outcome.status == Some(2) && outcome.stderr.contains(problem), "{outcome:?}");
    }
    assert_eq!(fs::read_dir(parent.path().join("game")).unwrap().count(), 1);
    assert_eq!(fs::read(parent.path().join("game/.luarc.json")).unwrap(), b"mine");
}

#[test]
fn a_failure_half_way_leaves_nothing_behind() {
    let folder = folder_with(&[(".moai", b"a file where a folder must go")]);
    let outcome = run(host().current_dir(&folder).args(["new", "."]));
    assert!(outcome.status == Some(1) && outcome.stderr.contains("cannot write"), "{outcome:?}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_game_that_exists_gets_only_the_annotations_that_it_lacks() {
    let folder = folder_with(&[(".luarc.json", b"{}"), (".moai/annotations/classes.lua", b"old")]);
    let said = run(host().current_dir(&folder).args(["new", "--editor", "."])).stdout;
    assert!(said.contains(".luarc.json was kept") && said.contains("from another version"), "{said}");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read(".luarc.json"), read(".moai/annotations/classes.lua")], ["{}", "old"]);
    assert!(read(".moai/annotations/moai/net.lua").contains("---@class moai.net\n"));
    assert!(!folder.path().join("main.lua").exists());
}
