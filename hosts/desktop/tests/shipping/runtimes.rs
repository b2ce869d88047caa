//! Prebuilt runtimes. The stand-ins here spell out what `package` looks for in one, which older runtimes rely on.

use std::fs;

use sha2::{Digest, Sha256};

use crate::rig::*;

const STAMP: &[u8] = b"\xffmoai-host: this game's stamp\xfe\xfd\xfc\x01";

/// The part of a runtime that matters: an empty stamp, and the notices.
fn marks(program: &str, platform: &str, notices: &str) -> Vec<u8> {
    let version = env!("CARGO_PKG_VERSION");
    let record = format!("\u{1}moai-host notices 1 {program} {version} {platform} {}\n{notices}", notices.len());
    [STAMP, &[0; 287], record.as_bytes()].concat()
}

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
fn a_macs_signature_still_matches_its_pages() {
    // The stamp lies across two pages.
    let mut pages = [vec![1; 8192 - 50], marks("moai-host", "macos-arm", "its own")].concat();
    pages.resize(3 * 4096, 2);
    let signed = |pages: &[u8]| [pages, &pages.chunks(4096).flat_map(Sha256::digest).collect::<Vec<_>>()].concat();
    let game = package(&Studio::with(&[]), &signed(&pages), &[], "Demo-macos-arm/Demo");
    assert!(game == signed(&game[..pages.len()]));
}

/// A 64-bit console program with one section.
fn windows_program(section: &[u8]) -> Vec<u8> {
    let mut file = vec![0; 0x800];
    let mut put = |place: usize, bytes: &[u8]| file[place..][..bytes.len()].copy_from_slice(bytes);
    for (place, bytes) in [(0, &b"MZ"[..]), (0x40, b"PE"), (0x148, b".rdata"), (0x400, section)] {
        put(place, bytes);
    }
    let headers = [(0x3c, 0x40), (0x44, 0x1_8664), (0x54, 0x22_00f0), (0x58, 0x20b), (0x9c, 3), (0xc4, 16)];
    let sizes = [(0x78, 0x1000), (0x7c, 0x200), (0x90, 0x2000), (0x94, 0x400)];
    let section = [(0x150, 0x400), (0x154, 0x1000), (0x158, 0x400), (0x15c, 0x400)];
    for (place, number) in [&headers[..], &sizes, &section].concat() {
        put(place, &u32::to_le_bytes(number));
    }
    file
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
        (b"#!/bin/sh".to_vec(), 2, "it is not a moai-host"),
        (marks("moai-host", "linux-arm", ""), 2, "built without its third-party notices"),
        (marks("moai-server", "linux-arm", "text"), 2, "it is moai-server; to package that, add --server"),
        (marks("moai-host", "linux-arm", "text")[1..].to_vec(), 1, "no place for the game's key"),
        (marks("moai-host", "windows-arm", "text"), 1, "not a Windows program"),
        (fs::read(studio.program()).unwrap(), 1, "a packaged game already"),
    ] {
        fs::write(&path, runtime).unwrap();
        assert_fails(&studio.try_package(&["--runtime", path.to_str().unwrap()]), status, cause);
    }
    assert_eq!(names_in(&studio.path("dist")), ["Demo"]);
}
