//! `--runtime`, and what a runtime needs of the system.

use std::fs;

use crate::rig::*;
use crate::stand_ins::*;

/// Packages a runtime, and returns the game's executable after checking its stamp.
fn package(studio: &Studio, runtime: &[u8], flags: &[&str], executable: &str) -> Vec<u8> {
    let path = studio.home.path().join(if flags.contains(&"--server") { "moai-server" } else { "moai-host" });
    fs::write(path, runtime).unwrap();
    let outcome = studio.package(&[&["--runtime", studio.home.path().to_str().unwrap()], flags].concat());
    assert_eq!(outcome.stderr, "");
    let executable = studio.path("dist").join(executable);
    assert_eq!(fs::read_to_string(executable.with_file_name("THIRD_PARTY_NOTICES.md")).unwrap(), "its own");
    let (pak, game) = (executable.with_extension("pak"), fs::read(&executable).unwrap());
    let stamp = [STAMP, &fs::read(&pak).unwrap()[12..44], pak.file_name().unwrap().as_encoded_bytes(), b"\0"].concat();
    assert!(game.windows(stamp.len()).any(|bytes| bytes == stamp));
    game
}

#[test]
fn a_server_for_another_processor_gets_a_folder_of_its_own() {
    let runtime = marks("moai-server", "linux-riscv64", "its own");
    package(&Studio::with(&[]), &runtime, &["--server"], "Demo-server-linux-riscv64/Demo-server");
}

#[test]
fn a_windows_game_gets_its_icon_and_version_and_no_console() {
    let studio = Studio::with(&[("moai.toml", format!("{PROJECT}icon = 'icon.png'").as_bytes()), ("icon.png", ICON)]);
    let runtime = windows_program(&marks("moai-host", "windows-arm", "its own"));
    let game = editpe::Image::parse(package(&studio, &runtime, &[], "Demo-windows-arm/Demo.exe")).unwrap();
    assert_eq!(game.subsystem(), editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let resources = game.resource_directory().unwrap();
    assert_eq!(image::load_from_memory(resources.get_main_icon().unwrap().unwrap()).unwrap().width(), 256);
    let version = resources.get_version_info().unwrap().unwrap();
    assert_eq!(version.strings[0].strings["ProductName"], "Demo");
    assert_eq!(version.info.file_version, editpe::types::VersionU32 { major: 0x1_0002, minor: 0x3_0000 });
}

#[test]
fn what_is_not_the_right_runtime_with_its_notices_is_refused() {
    let studio = Studio::with(&[]);
    studio.package(&[]);
    let path = studio.home.path().join("runtime");
    for (runtime, status, cause) in [
        (b"#!/bin/sh".to_vec(), 2, "is not a moai-host"),
        (marks("moai-host", "linux-arm", ""), 2, "built without its third-party notices"),
        (marks("moai-server", "linux-arm", "text"), 2, "it is moai-server; to package that, add --server"),
        (marks("moai-host", "linux-arm", "text")[1..].to_vec(), 1, "no place for the game's key"),
        (marks("moai-host", "windows-arm", "text"), 1, "not a Windows program"),
        (marks("moai-host", "macos-arm", "text"), 1, "not a whole macOS program"),
        (windows_program(&marks("moai-host", "windows-arm", "text"))[..0x700].to_vec(), 2, "truncated or damaged"),
        (fs::read(studio.program()).unwrap(), 1, "a packaged game already"),
    ] {
        fs::write(&path, runtime).unwrap();
        assert_fails(&studio.try_package(&["--runtime", path.to_str().unwrap()]), status, cause);
    }
    assert_eq!(names_in(&studio.path("dist")), ["Demo"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_program_starts_with_only_the_c_library() {
    let listing =
        crate::support::run(std::process::Command::new("readelf").args(["-d", env!("CARGO_BIN_EXE_moai-host")]));
    let needed = listing.stdout.lines().filter_map(|line| line.split_once("Shared library: [")).map(|(_, name)| name);
    let others: Vec<_> =
        needed.filter(|name| !["libc.", "libm.", "libgcc_s.", "ld-"].iter().any(|it| name.starts_with(it))).collect();
    assert!(listing.stdout.contains("libc.so") && others.is_empty(), "{others:?}");
}
