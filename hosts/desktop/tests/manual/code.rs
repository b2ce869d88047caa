//! Runs every block of Lua in the pages, under `moai-host test --strict`, where no warning may appear.
//!
//! - A block whose first line is a comment with a path in a `tests` folder is such a file: of that example, or else of
//!   the game that `new` makes.
//! - `pages/NAME.lua` has cases for the blocks of `NAME.md`, in whichever folder that page is. They supply what a
//!   block takes for granted, and check what it does.
//! - Any block that those have not asked for runs by itself, with the globals of `game/stage.lua`.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use moai_host_common::Project;
use serde_json::json;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::markdown::{Block, Page, pages, root};
use crate::support::{copy_folder, folder_with, host, media, run, tests_folder};

#[test]
fn every_block_of_lua_runs() {
    let failures: Vec<_> = pages().iter().flat_map(failures_in).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_new_block_is_run_with_no_help() {
    let failures = |code: &str| {
        let block = Block { language: "lua".into(), line: 7, code: code.into() };
        failures_in(&Page { name: "docs/new.md".into(), blocks: vec![block], ..Page::default() }).concat()
    };
    assert_eq!(failures("prop:moveLoc(1, 2, 3)"), "");
    assert!(failures("prop:setDeck(layer)").contains("docs/new.md:8: MOAIProp:setDeck"));
}

#[test]
fn each_file_of_cases_has_its_page() {
    let pages = pages();
    for entry in fs::read_dir(tests_folder().join("manual/pages")).unwrap() {
        let cases = entry.unwrap().path();
        let owners = pages.iter().filter(|page| Path::new(&page.name).file_stem() == cases.file_stem());
        assert_eq!(owners.count(), 1, "{} needs exactly one page of its name", cases.display());
    }
}

#[test]
fn the_readmes_program_is_the_example_hello() {
    let hello = fs::read_to_string(root().join("examples/hello/main.lua")).unwrap();
    assert_eq!(pages()[0].blocks_in("lua").next().unwrap().code, hello);
}

#[test]
fn toml_is_a_project_file_and_json_parses() {
    for page in pages() {
        for Block { line, code, .. } in page.blocks_in("toml") {
            assert_eq!(Project::parse(code.as_bytes(), "game").err(), None, "{}:{line}", page.name);
        }
        for Block { line, code, .. } in page.blocks_in("json") {
            assert!(serde_json::from_str::<serde_json::Value>(code).is_ok(), "{}:{line}", page.name);
        }
    }
}

fn failures_in(page: &Page) -> Vec<String> {
    let mut outcomes = Vec::new();
    let mut rest = Vec::new();
    for block in page.blocks_in("lua") {
        match block.code.lines().next().and_then(|line| line.strip_prefix("-- ")?.split_once("tests/")) {
            Some((example, _)) => outcomes.push(run_as_test_file(block, example)),
            None => rest.push(block.clone()),
        }
    }
    let cases = tests_folder().join("manual/pages").join(Path::new(&page.name).file_name().unwrap());
    if let Ok(cases) = fs::read(cases.with_extension("lua")) {
        let outcome = run_cases(&game(&page.name, &page.blocks), &cases);
        let (Ok(printed) | Err(printed)) = &outcome;
        rest.retain(|block| !printed.contains(&format!("[takes line {}]", block.line)));
        outcomes.push(outcome);
    }
    if !rest.is_empty() {
        outcomes.push(run_cases(&game(&page.name, &rest), b"require('page').runEachAlone()"));
    }
    outcomes.into_iter().filter_map(Result::err).map(|printed| format!("{}:\n{printed}", page.name)).collect()
}

/// `example` is its folder, or empty.
fn run_as_test_file(block: &Block, example: &str) -> Result<String, String> {
    let folder = folder_with(&[]);
    if example.is_empty() {
        assert_eq!(run(host().arg("new").arg(folder.path())).status, Some(0));
    } else {
        copy_folder(&root().join(example), folder.path());
    }
    run_cases(&folder, block.code.as_bytes())
}

/// Either way it gives what was printed.
fn run_cases(game: &TempDir, cases: &[u8]) -> Result<String, String> {
    fs::create_dir_all(game.path().join("tests")).unwrap();
    fs::write(game.path().join("tests/cases.lua"), cases).unwrap();
    let flags = ["test", "tests/cases.lua", "--strict", "--verbose", "--accept", "--timeout=110"];
    let outcome = run(host().current_dir(game).args(flags));
    let printed = outcome.stdout + &outcome.stderr;
    if outcome.status == Some(0) && !printed.contains("warning:") { Ok(printed) } else { Err(printed) }
}

/// A game that runs these blocks, with the files that the pages load.
fn game(page: &str, blocks: &[Block]) -> TempDir {
    let mut levels = ZipWriter::new(Cursor::new(Vec::new()));
    levels.start_file("cave.lua", SimpleFileOptions::default()).unwrap();
    levels.write_all(b"return { bats = 3 }").unwrap();
    let folder = folder_with(&[
        ("page.json", json!({ "name": page, "blocks": blocks }).to_string().as_bytes()),
        ("look.lua", &fs::read(root().join("examples/arena/look.lua")).unwrap()),
        ("levels.zip", levels.finish().unwrap().get_ref()),
    ]);
    for sound in ["battle.ogg", "pop.wav", "town.ogg"] {
        fs::write(folder.path().join(sound), media::wav(8000, 1)).unwrap();
    }
    for font in ["emoji.ttf", "japanese.ttf", "title.ttf"] {
        fs::write(folder.path().join(font), dejavu::sans_mono::regular()).unwrap();
    }
    for picture in ["balloon.png", "bird.png", "sky.png", "tiles.png"] {
        fs::write(folder.path().join(picture), media::png(16, [255, 0, 0])).unwrap();
    }
    if ["stage.md", "maps.md", "menus.md"].iter().any(|name| page.ends_with(name)) {
        copy_folder(&root().join("examples/lantern/art"), folder.path());
    }
    fs::copy(root().join("tests/assets/knight.glb"), folder.path().join("knight.glb")).unwrap();
    let shaders = pages().into_iter().find(|page| page.name.ends_with("shaders.md")).unwrap();
    fs::write(folder.path().join("flash.frag"), &shaders.blocks_in("glsl").next().unwrap().code).unwrap();
    copy_folder(&tests_folder().join("manual/game"), folder.path());
    folder
}
