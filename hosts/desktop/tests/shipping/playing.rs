//! Packaged games, in the hands of a player.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use crate::rig::*;
use crate::support::{folder_with, host, run, suites_folder};

#[test]
fn a_new_game_is_tested_and_packaged_and_plays_without_its_sources() {
    let studio = Studio::with(&[]);
    let (sources, installed) = (studio.path("Fresh"), studio.home.path().join("Games"));
    for (folder, command) in
        [(studio.game.path(), &["new", "Fresh"][..]), (&sources, &["test"]), (&sources, &["package"])]
    {
        let outcome = run(host().current_dir(folder).args(command));
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
    }
    let ignored = fs::read_to_string(sources.join(".gitignore")).unwrap();
    assert!(ignored.contains("\n*.key\n") && ignored.contains("\ndist/\n") && sources.join("signing.key").exists());
    let picture = |mut command: Command| {
        command.args(["--strict", "--offscreen", "--frames=30", "--screenshot=shot.png"]);
        assert_prints(&run(&mut command), "");
        image::open(studio.home.path().join("shot.png")).unwrap().into_rgba8()
    };
    let mut from_sources = studio.as_player(host());
    from_sources.arg(&sources);
    let expected = picture(from_sources);
    assert!(expected.pixels().any(|pixel| pixel != expected.get_pixel(0, 0)));

    fs::rename(sources.join("dist/Fresh"), &installed).unwrap();
    fs::remove_dir_all(&sources).unwrap();
    fs::remove_file(studio.home.path().join("shot.png")).unwrap();
    assert!(picture(studio.as_player(Command::new(installed.join("Fresh")))) == expected);
}

#[test]
fn everything_is_read_from_the_pak_and_what_is_written_is_kept() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("bonus.lua", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    zip.write_all(b"return 'bonus'").unwrap();
    let studio = Studio::with(&[
        ("main.lua", include_bytes!("in_a_pak.lua")),
        ("lib/rules.lua", b"return 'rules'"),
        ("lib/init.lua", b"return 'init'"),
        ("data/level.txt", b"one\ntwo\n"),
        ("data/extra.zip", &zip.finish().unwrap().into_inner()),
        ("art/tiles.png", ICON),
        ("art/font.ttf", dejavu::sans_mono::regular()),
        ("art/tones.ogg", include_bytes!("../../../../runtime/audio/tests/sounds/tones.ogg")),
    ]);
    fs::create_dir(studio.path("empty")).unwrap();
    studio.package(&[]);
    let mut through_the_host = studio.as_player(host());
    through_the_host.arg(studio.pak());
    for (number, mut command) in (1..).zip([studio.as_player(Command::new(studio.program())), through_the_host]) {
        let outcome = run(command.args(["--headless", "--frames=2", "--", "hard"]));
        assert_eq!(
            (outcome.status, outcome.stdout),
            (Some(0), format!("run {number}\tmain.lua\thard\n")),
            "{}",
            outcome.stderr
        );
        let warnings: Vec<_> = outcome.stderr.lines().collect();
        assert!(matches!(warnings[..], [only] if only.contains("is really called")), "{warnings:?}");
    }
    assert_eq!(names_in(&studio.path("dist/Demo")).len(), 4);
    #[cfg(target_os = "linux")]
    assert!(studio.home.path().join("XDG_DATA_HOME/org.example.demo/Working/runs.txt").is_file());
}

#[test]
fn files_on_the_disk_do_not_stand_in_for_those_of_the_pak() {
    let main = b"print(require 'rules', require 'Rules', require 'lib', #MOAIFileSystem.listFiles())";
    let studio =
        Studio::with(&[("main.lua", main), ("rules.lua", b"return 'ours'"), ("lib/init.lua", b"return 'ours'")]);
    studio.package(&[]);
    let theirs = &b"return 'theirs'"[..];
    let folder =
        folder_with(&[("main.lua", theirs), ("rules.lua", theirs), ("Rules.lua", theirs), ("lib/init.lua", theirs)]);
    let outcome = studio.play(&["--dir", folder.path().to_str().unwrap()]);
    assert_eq!(outcome.stdout, "ours\tours\tours\t3\n", "{outcome:?}");
}

#[test]
fn a_module_on_the_disk_comes_first_only_where_the_game_says_so() {
    let main = b"package.path = 'mods/?.lua;' .. package.path .. ';lib/?.lua'
        print(require 'ui', require 'json', require 'skin', require 'settings')";
    let (ours, theirs) = (&b"return 'ours'"[..], &b"return 'theirs'"[..]);
    let studio = Studio::with(&[("main.lua", main), ("ui/init.lua", ours), ("lib/json.lua", ours), ("skin.lua", ours)]);
    studio.package(&[]);
    let folder = folder_with(&["ui.lua", "json/init.lua", "mods/skin.lua", "settings.lua"].map(|name| (name, theirs)));
    assert_prints(&studio.play(&["--dir", folder.path().to_str().unwrap()]), "ours\tours\ttheirs\ttheirs\n");
}

#[test]
fn dir_keeps_all_that_is_written_in_one_folder() {
    let main = b"io.open('log', 'w'):close() io.open(MOAIEnvironment.documentDirectory .. '/slot', 'w'):close()";
    let studio = Studio::with(&[("main.lua", main)]);
    studio.package(&[]);
    assert_prints(&studio.play(&["--dir=portable"]), "");
    assert_eq!(names_in(studio.home.path()), ["portable"]);
    assert!(["log", "Saved/slot"].iter().all(|name| studio.home.path().join("portable").join(name).is_file()));

    #[cfg(target_os = "linux")]
    {
        fs::write(studio.home.path().join("XDG_DATA_HOME"), "a file where the folder should be").unwrap();
        assert_fails(&studio.play(&[]), 0, "warning: this user has no data folder");
        assert!(studio.home.path().join("Saved/slot").is_file());
    }
}

#[test]
fn a_packaged_game_runs_only_itself() {
    let studio = Studio::with(&[]);
    studio.package(&[]);
    fs::write(studio.home.path().join("other.lua"), "print 'other'").unwrap();
    for arguments in [&["other.lua"][..], &["new", "game"], &["package"], &[studio.pak().to_str().unwrap()]] {
        assert_fails(&studio.play(arguments), 2, "a packaged game runs only itself");
    }
    for flag in [&["-s", "print 'other'"][..], &["--watch"], &["--replay", "other.lua"], &["--console"]] {
        assert_fails(&studio.play(flag), 2, &format!("a packaged game does not take {}", flag[0]));
    }
    for flag in [&["--profile", "profile.json"][..], &["--memory-report"]] {
        assert_fails(&studio.play(flag), 2, &format!("a packaged game does not take {}", flag[0]));
    }
    let help = studio.play(&["--help"]).stdout;
    assert!(help.starts_with("Runs Demo\n") && help.contains("--connect") && !help.contains("SCRIPT"), "{help}");
    assert_fails(&run(studio.as_player(host()).arg("other.lua").arg(studio.pak())), 2, "a pak runs by itself");
    assert_fails(&run(studio.as_player(host()).arg("--watch").arg(studio.pak())), 2, "a pak cannot change");
}

#[test]
fn a_players_recording_replays_from_the_pak_on_another_machine() {
    let main = b"local save = require 'moai.save'
        local runs = (save.read 'progress' or { 0 })[1] + 1
        assert(save.write('progress', { runs }))
        print(runs, math.random(1e9), io.open('level.txt'):read '*a', arg[1])";
    let studio = Studio::with(&[("main.lua", main), ("level.txt", b"cave")]);
    studio.package(&[]);
    studio.play(&[]);
    let played = studio.play(&["--record=bug.rec", "--", "hard"]);
    assert!(played.stdout.starts_with("2\t") && played.stdout.ends_with("\tcave\thard\n"), "{played:?}");
    let mut developers = Studio::with(&[]);
    developers.game = studio.game;
    let mut replay = developers.as_player(host());
    assert_prints(
        &run(replay.arg("--replay").arg(studio.home.path().join("bug.rec")).arg(developers.pak())),
        &played.stdout,
    );
}

#[test]
#[cfg(unix)]
fn it_finds_its_pak_through_a_link_and_under_another_name() {
    let studio = Studio::with(&[]);
    studio.package(&[]);
    let (renamed, link) = (studio.path("dist/Demo/play"), studio.home.path().join("shortcut"));
    fs::rename(studio.program(), &renamed).unwrap();
    std::os::unix::fs::symlink(renamed, &link).unwrap();
    assert_prints(&run(&mut studio.as_player(Command::new(link))), "played\n");
}

#[test]
fn a_pak_of_format_1_runs() {
    let pak = suites_folder().join(Path::new("fixtures/format-1.pak"));
    assert_prints(&run(Studio::with(&[]).as_player(host()).arg(pak)), "format 1\tstored\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_window_has_the_name_id_and_icon_of_the_project_file() {
    use crate::support::display::Display;
    let project = format!("{PROJECT}icon = 'icon.png'");
    let main = b"MOAISim.openWindow('', 200, 100)";
    let studio = Studio::with(&[("moai.toml", project.as_bytes()), ("icon.png", ICON), ("main.lua", main)]);
    studio.package(&[]);
    let display = Display::start();
    let mut command = studio.as_player(Command::new(studio.program()));
    let game = crate::support::Process::start(command.env("DISPLAY", &display.name));
    let find = || display.xdotool("search --onlyvisible --name ^Demo$").lines().next().map(str::to_owned);
    let window = crate::support::eventually("the window", find);
    let properties = ["-notype", "-f", "_NET_WM_ICON", "32c", " $0 $1", "WM_CLASS", "_NET_WM_ICON"];
    let shown = run(Command::new("xprop").args(["-display", &display.name, "-id", &window]).args(properties)).stdout;
    assert!(shown.contains("\"org.example.demo\"") && shown.contains("_NET_WM_ICON 128 128"), "{shown}");
    assert_eq!(game.stderr(), "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_player_needs_no_keyboard_to_leave_the_error_screen() {
    use crate::support::display::Display;
    let studio = Studio::with(&[("main.lua", b"error 'too soon' MOAISim.openWindow('', 200, 100)")]);
    studio.package(&[]);
    let display = Display::start();
    let (game, _) = display.open_with(&mut studio.as_player(Command::new(studio.program())), "Error");
    display.xdotool("mousemove 50 50 click 1");
    assert_fails(&game.finish(), 1, "main.lua:1: too soon");
}
