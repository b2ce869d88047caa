//! `--target` and `--zip`.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

use crate::rig::*;
use crate::stand_ins::*;
use crate::support::{Outcome, run};

const ALL: [&str; 2] = ["--target", "windows,macos,linux"];

/// An unpacked release, whose runtime for Linux is real.
pub struct Release(TempDir);

impl Release {
    pub fn new() -> Self {
        // A hard link must be on the same disk as its file.
        let release = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        release.put("windows/moai-host.exe", &windows_program(&marks("moai-host", "windows-x86_64", "its own")));
        release.put("macos/moai-host", &universal_program("moai-host"));
        release.put("linux/moai-server", &marks("moai-server", "linux-x86_64", "its own"));
        for name in ["moai-host", "runtimes/linux/moai-host"] {
            fs::hard_link(env!("CARGO_BIN_EXE_moai-host"), release.0.path().join(name)).unwrap();
        }
        release
    }

    pub fn put(&self, name: &str, runtime: &[u8]) {
        let path = self.0.path().join("runtimes").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, runtime).unwrap();
    }

    pub fn run(&self, program: &str, studio: &Studio, flags: &[&str]) -> Outcome {
        run(Command::new(self.0.path().join(program)).current_dir(&studio.game).arg("package").args(flags))
    }

    #[track_caller]
    pub fn package(&self, studio: &Studio, flags: &[&str]) {
        let outcome = self.run("moai-host", studio, flags);
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
    }
}

fn linux_folder() -> String {
    format!("dist/Demo-linux-{}", std::env::consts::ARCH)
}

#[test]
fn one_command_makes_a_zipped_package_for_each_system() {
    let (release, studio) = (Release::new(), Studio::with(&[]));
    release.package(&studio, &ALL);
    fs::write(studio.path("dist/Demo-macos-universal/Read me.txt"), "Have fun").unwrap();
    release.package(&studio, &[ALL[0], ALL[1], "--zip"]);

    let mut zip = zip::ZipArchive::new(File::open(studio.path("dist/Demo-macos-universal.zip")).unwrap()).unwrap();
    let modes = ["Demo.app/Contents/MacOS/Demo", "Demo.app/Contents/Resources/Demo.pak", "Read me.txt"];
    assert_eq!(modes.map(|name| zip.by_name(name).unwrap().unix_mode().unwrap() & 0o777), [0o755, 0o644, 0o644]);
    let paks = ["Demo-windows-x86_64/Demo.pak", "Demo-macos-universal/Demo.app/Contents/Resources/Demo.pak"];
    let pak = fs::read(studio.path(&linux_folder()).join("Demo.pak")).unwrap();
    assert!(paks.iter().all(|other| fs::read(studio.path("dist").join(other)).unwrap() == pak));

    let unpacked = studio.home.path().join("game");
    zip::ZipArchive::new(File::open(studio.path(&(linux_folder() + ".zip"))).unwrap())
        .unwrap()
        .extract(&unpacked)
        .unwrap();
    assert_prints(&run(&mut studio.as_player(Command::new(unpacked.join("Demo")))), "played\n");

    // A runtime finds the others too, and makes the same bytes.
    let first = fs::read(studio.path("dist/Demo-macos-universal.zip")).unwrap();
    assert_eq!(release.run("runtimes/linux/moai-host", &studio, &["--target=macos", "--zip"]).status, Some(0));
    assert!(fs::read(studio.path("dist/Demo-macos-universal.zip")).unwrap() == first);
}

#[test]
fn a_servers_zip_file_does_not_go_to_players() {
    let (release, studio) = (Release::new(), Studio::with(&[("server/rules.lua", b"")]));
    release.package(&studio, &["--server", "--target=linux", "--zip", "--out=deploy"]);
    assert_eq!(names_in(&studio.path("deploy")), ["Demo-server-linux-x86_64", "Demo-server-linux-x86_64.zip"]);
    studio.package(&[]);
    assert_eq!(studio.shipped(), ["main.lua", "moai.toml"]);
}

#[test]
fn a_bad_runtime_for_one_target_leaves_all_packages_as_they_were() {
    let (release, studio) = (Release::new(), Studio::with(&[]));
    release.package(&studio, &ALL);
    let state =
        || (names_in(&studio.path("dist")), fs::read(studio.path("dist/Demo-windows-x86_64/Demo.pak")).unwrap());
    let before = state();
    fs::write(studio.path("main.lua"), "print 'changed'").unwrap();
    let mut older = universal_program("moai-host");
    let version = older.windows(10).position(|bytes| bytes == b"1 moai-hos").unwrap() + "1 moai-host ".len();
    older[version] = b'9';
    for (runtime, status, cause) in [
        (marks("moai-host", "linux-x86_64", "text"), 2, "is a runtime for linux-x86_64, and not for macos"),
        (older, 2, "is version 9."),
        (universal_program("moai-server"), 2, "it is moai-server"),
        (universal_program("moai-host")[..40_000].to_vec(), 1, "not a whole macOS program"),
    ] {
        release.put("macos/moai-host", &runtime);
        assert_fails(&release.run("moai-host", &studio, &ALL), status, cause);
    }
    assert_fails(&release.run("moai-host", &studio, &["--server", "--target=windows"]), 2, "scripts/runtimes windows");
    assert_fails(&release.run("moai-host", &studio, &["--target=amiga"]), 2, "windows, macos, linux");
    assert!(state() == before);
}

#[test]
fn names_that_a_system_forbids_are_all_listed() {
    let names = ["aux.lua", "art/a:b.png", "art/Hero.png", "art/hero.png", "notes./a", "fine.txt"];
    let (release, studio) = (Release::new(), Studio::with(&names.map(|name| (name, &b""[..]))));
    let outcome = release.run("moai-host", &studio, &ALL);
    for cause in ["'aux.lua' has the name of a device", "'art/a:b.png' contains ':'", "'notes.' ends in a dot"] {
        assert_fails(&outcome, 1, cause);
    }
    let outcome = release.run("moai-host", &studio, &["--target=macos"]);
    assert_fails(&outcome, 1, "'art/hero.png' differs from 'art/Hero.png' only in case");
    assert!(!outcome.stderr.contains("aux") && !studio.path("dist").exists());
    release.package(&studio, &["--target=linux"]);
}

#[test]
fn zipping_neither_replaces_another_file_nor_takes_a_key() {
    let studio = Studio::with(&[("dist/Demo.zip", b"a backup")]);
    assert_fails(&studio.try_package(&["--zip"]), 2, "Demo.zip' is in the way");
    fs::remove_file(studio.path("dist/Demo.zip")).unwrap();
    studio.package(&[]);
    for name in ["dist/Demo/certificate.pfx", "dist/Demo/notes.txt"] {
        fs::copy(studio.path("signing.key"), studio.path(name)).unwrap();
        assert_fails(&studio.try_package(&["--zip"]), 2, "must not go to players");
        fs::remove_file(studio.path(name)).unwrap();
    }
    assert_eq!(names_in(&studio.path("dist")), ["Demo"]);
}
