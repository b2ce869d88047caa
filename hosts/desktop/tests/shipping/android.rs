//! `--target android`. Android's own tools check the APK.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use zip::ZipArchive;

use crate::rig::*;
use crate::stand_ins::*;
use crate::support::{Outcome, host, run};
use crate::targets::Release;

const TARGET: &str = "--target=android";
const APK: &str = "dist/Demo-android/Demo.apk";
const LIST_MANIFEST: &str = "aapt dump xmltree {} AndroidManifest.xml";
const KEY_OF_FORMAT_1: &str = include_str!("android-format-1.key");

fn release() -> Release {
    let release = Release::new();
    release.put("android/arm64-v8a/libmoai.so", &marks("moai-android", "android-aarch64", "its own"));
    release
}

fn studio_with(project: &str, files: &[(&str, &[u8])]) -> Studio {
    Studio::with(&[&[("moai.toml", project.as_bytes())], files].concat())
}

/// `{}` in the command stands for the APK.
fn inspect(command: &str, apk: &Path) -> Outcome {
    let mut words = command.split(' ').map(|word| if word == "{}" { apk.as_os_str() } else { word.as_ref() });
    run(Command::new(words.next().unwrap()).args(words))
}

#[track_caller]
fn assert_says(command: &str, apk: &Path, parts: &[&str]) {
    let outcome = inspect(command, apk);
    let missing: Vec<_> = parts.iter().filter(|part| !outcome.stdout.contains(**part)).collect();
    assert!(outcome.status == Some(0) && missing.is_empty(), "{command} lacks {missing:?}: {outcome:?}");
}

fn entry(apk: &Path, name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    ZipArchive::new(File::open(apk).unwrap()).unwrap().by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

fn cooked_copies(pak: Vec<u8>) -> Vec<String> {
    let zip = ZipArchive::new(Cursor::new(pak)).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).filter(|name| name.ends_with(".ktx2")).collect()
}

#[test]
fn the_apk_is_aligned_and_signed_and_says_what_the_project_file_does() {
    let project = "[game]\nname = 'Étoile 星'\nid = 'org.example.star-catcher'\nversion = '1.2.3-beta'\n\
        icon = 'icon.png'\n[android]\norientation = 'portrait'";
    // The signature covers the file in chunks of 1 MiB.
    let noise: Vec<_> = std::iter::repeat_with(|| fastrand::u8(..)).take(3 << 20).collect();
    let (release, studio) = (release(), studio_with(project, &[("icon.png", ICON), ("noise.ogg", &noise)]));
    release.put("android/x86_64/libmoai.so", &marks("moai-android", "android-x86_64", "its own"));
    release.package(&studio, &[TARGET]);
    let folder = studio.path("dist/Étoile 星-android");
    assert_eq!(names_in(&folder), ["LICENSE-moai-host.txt", "THIRD_PARTY_NOTICES.md", "Étoile 星.apk"]);
    let apk = studio.home.path().join("game.apk");
    fs::copy(folder.join("Étoile 星.apk"), &apk).unwrap();

    assert_says("apksigner verify --verbose {}", &apk, &["(APK Signature Scheme v2): true"]);
    assert_says("zipalign -c -v -p 4 {}", &apk, &["Verification succes"]);
    let badging = [
        "package: name='org.example.star_catcher' versionCode='1002003' versionName='1.2.3-beta'",
        "sdkVersion:'28'",
        "application: label='Étoile 星' icon='res/icon.png'",
        "launchable-activity: name='android.app.NativeActivity'",
        "uses-permission: name='android.permission.INTERNET'",
        "uses-gl-es: '0x30000'",
        "native-code: 'arm64-v8a' 'x86_64'",
    ];
    assert_says("aapt dump badging {}", &apk, &badging);
    assert_says(LIST_MANIFEST, &apk, &["screenOrientation(0x0101001e)=(type 0x10)0xc"]);
    assert_eq!(image::load_from_memory(&entry(&apk, "res/icon.png")).unwrap().width(), 192);

    let pak_key = entry(&apk, "assets/game.pak")[12..44].to_vec();
    let mut zip = ZipArchive::new(File::open(&apk).unwrap()).unwrap();
    for library in ["lib/arm64-v8a/libmoai.so", "lib/x86_64/libmoai.so"] {
        assert!(entry(&apk, library).starts_with(&[STAMP, &pak_key].concat()));
        assert_eq!(zip.by_name(library).unwrap().data_start().unwrap() % (16 << 10), 0);
    }

    let play = || run(studio.as_player(host()).arg(&apk));
    assert_prints(&play(), "played\n");
    let mut altered = fs::read(&apk).unwrap();
    altered[2 << 20] ^= 1;
    fs::write(&apk, &altered).unwrap();
    assert_ne!(inspect("apksigner verify {}", &apk).status, Some(0));
    assert_fails(&play(), 1, "it is damaged or has been altered");
    fs::write(&apk, &altered[..1 << 20]).unwrap();
    assert_fails(&play(), 1, "it is damaged, or is not a game's APK");
}

#[test]
fn only_android_gets_the_textures_of_phones() {
    let (release, studio) = (release(), Studio::with(&[("tiles.png", ICON)]));
    for (flags, for_windows) in [(&[][..], &[][..]), (&["--cook-textures=bc7"], &["tiles.png.bc7.ktx2"])] {
        release.package(&studio, &[&["--target=android,windows"], flags].concat());
        let for_android = cooked_copies(entry(&studio.path(APK), "assets/game.pak"));
        assert_eq!(for_android, ["tiles.png.astc.ktx2", "tiles.png.etc2.ktx2"]);
        assert_eq!(cooked_copies(fs::read(studio.path("dist/Demo-windows-x86_64/Demo.pak")).unwrap()), for_windows);
    }
    assert_says("aapt dump badging {}", &studio.path(APK), &["label='Demo' icon=''"]);
    assert_says(LIST_MANIFEST, &studio.path(APK), &["screenOrientation(0x0101001e)=(type 0x10)0xb"]);
}

#[test]
fn the_key_is_made_once_and_is_private_and_never_ships() {
    let (release, studio) = (release(), Studio::with(&[]));
    let package = || release.run("moai-host", &studio, &[TARGET]).stdout;
    assert!(package().contains("Made android.key"));
    let key = fs::read(studio.path("android.key")).unwrap();
    assert_eq!(fs::metadata(studio.path("android.key")).unwrap().permissions().mode() & 0o777, 0o600);
    fs::write(studio.path("notes.txt"), &key).unwrap();
    fs::copy(studio.path(APK), studio.path("old.bin")).unwrap();

    assert!(package().starts_with("Leaving out android.key, dist/, notes.txt, old.bin, signing.key\nPictures"));
    assert!(fs::read(studio.path("android.key")).unwrap() == key);
    let pak = ZipArchive::new(Cursor::new(entry(&studio.path(APK), "assets/game.pak"))).unwrap();
    assert_eq!(pak.file_names().map(|name| name.unwrap().into_owned()).collect::<Vec<_>>(), ["main.lua", "moai.toml"]);
}

#[test]
fn a_key_of_format_1_still_signs_with_its_certificate() {
    // Git may give the file the line ends of Windows.
    let (release, key) = (release(), KEY_OF_FORMAT_1.replace('\n', "\r\n"));
    let studio = Studio::with(&[("keys/release.key", key.as_bytes())]);
    release.package(&studio, &[TARGET, "--android-key=keys/release.key"]);
    let fingerprint = format!("certificate SHA-256 digest: {}", key.split_whitespace().nth(2).unwrap());
    assert_says("apksigner verify --print-certs {}", &studio.path(APK), &[&fingerprint]);
    assert!(!studio.path("android.key").exists());
}

#[test]
fn a_bad_key_is_an_error_and_stays_as_it_is() {
    let (release, studio) = (release(), Studio::with(&[]));
    release.package(&studio, &[TARGET]);
    let (apk, own) = (fs::read(studio.path(APK)).unwrap(), fs::read_to_string(studio.path("android.key")).unwrap());
    let blocks = |key: &str| key.split_inclusive("KEY-----\n").map(String::from).collect::<Vec<_>>();
    let (own, mut mixed) = (blocks(&own), blocks(KEY_OF_FORMAT_1));
    mixed[1].clone_from(&own[1]);
    for (key, cause) in [
        ("", "it is not a key that `package` has made for Android"),
        (&KEY_OF_FORMAT_1[..400], "it is damaged"),
        (&mixed.concat(), "it is damaged"),
        (&KEY_OF_FORMAT_1.replacen("key 1 ", "key 1 0", 1), "it is damaged"),
        (&KEY_OF_FORMAT_1.replacen("key 1 ", "key 2 ", 1), "it is of format 2, which needs a newer moai-host"),
    ] {
        fs::write(studio.path("android.key"), key).unwrap();
        assert_fails(&release.run("moai-host", &studio, &[TARGET]), 1, cause);
        assert_eq!(fs::read_to_string(studio.path("android.key")).unwrap(), key);
    }
    let mistyped = release.run("moai-host", &studio, &[TARGET, "--android-key=andriod.key"]);
    assert_fails(&mistyped, 1, "cannot read the Android key 'andriod.key'");
    assert!(!studio.path("andriod.key").exists() && fs::read(studio.path(APK)).unwrap() == apk);
}

#[test]
fn what_android_cannot_take_is_refused_before_anything_is_written() {
    let release = release();
    for (project, cause) in [
        ("[game]\nid = 'com.example.2048'", "Android refuses the id com.example.2048"),
        ("[game]\nid = 'a.b'\nversion = '1.1000'", "Set `version_code` under [android]"),
        ("[game]\nid = 'a.b'\nversion = '1.0.0.1'", "the version 1.0.0.1 has no code"),
        ("[game]\nid = 'a.b'\nversion = '20270102'", "the version 20270102 has no code"),
        ("[game]\nid = 'a.b'\nversion = '0'", "the version 0 has no code"),
        ("[android]\nid = 'com.my-game'", "moai.toml:2: Android's `id` must be"),
        ("[android]\nversion_code = 0", "moai.toml:2: `version_code` must be a whole number from 1"),
        ("[android]\norientation = 'wide'", "expected one of `landscape`, `portrait`, `any`"),
    ] {
        let studio = studio_with(project, &[]);
        assert_fails(&release.run("moai-host", &studio, &[TARGET]), 2, cause);
        assert_eq!(names_in(studio.game.path()), ["main.lua", "moai.toml"]);
    }
    let own = "[android]\nid = 'com.example.g2048'\nversion_code = 7";
    let studio = studio_with(&format!("[game]\nname = 'Demo'\nid = 'com.2048'\nversion = '20270102'\n{own}"), &[]);
    release.package(&studio, &[TARGET]);
    assert_says("aapt dump badging {}", &studio.path(APK), &["name='com.example.g2048' versionCode='7'"]);
}

#[test]
fn a_wrong_runtime_or_flag_is_refused() {
    let (release, studio) = (Release::new(), Studio::with(&[]));
    let package = |flags: &[&str]| release.run("moai-host", &studio, flags);
    assert_fails(&package(&[TARGET]), 2, "scripts/runtimes android");
    assert_fails(&package(&[TARGET, "--server"]), 2, "there is no server for Android");
    assert_fails(&package(&["--android-key=android.key"]), 2, "--android-key needs --target android");
    let library = marks("moai-android", "android-aarch64", "its own");
    ["arm64-v8a", "x86_64"].iter().for_each(|folder| release.put(&format!("android/{folder}/libmoai.so"), &library));
    assert_fails(&package(&[TARGET]), 2, "is a runtime for android-aarch64, and not for android-x86_64");
    assert!(!studio.path("dist/Demo-android").exists());
}
