//! The app for macOS.

use std::fs;

use object::read::macho::{CodeSignature, FatArch, MachOFatFile32, MachOFile64};
use object::{LittleEndian, macho};
use plist::Value;
use sha2::{Digest, Sha256};

use crate::rig::*;
use crate::stand_ins::*;

/// Checks that a program's signature ends the file and covers each page, and returns the digests of its special slots.
fn check_signature(program: &[u8]) -> Vec<Vec<u8>> {
    let mut commands = MachOFile64::<LittleEndian>::parse(program).unwrap().macho_load_commands().unwrap();
    let command = commands.find(|command| command.unwrap().cmd() == macho::LC_CODE_SIGNATURE).unwrap().unwrap();
    let command: &macho::LinkeditDataCommand<LittleEndian> = command.data().unwrap();
    let (code, signature) = program.split_at(command.dataoff.get(LittleEndian) as usize);
    assert_eq!(signature.len(), command.datasize.get(LittleEndian) as usize);
    assert!(String::from_utf8_lossy(signature).contains("<key>com.apple.security.cs.allow-jit</key>"));

    let blob = CodeSignature::parse(signature).unwrap().blobs().next().unwrap().unwrap();
    let directory = blob.code_directory().unwrap().unwrap();
    assert_eq!(directory.code_limit(), code.len() as u64);
    for (page, number) in code.chunks(4096).zip(0..) {
        assert_eq!(directory.code_hash(number).unwrap(), &Sha256::digest(page)[..]);
    }
    (1..=7).map(|slot| directory.special_hash(macho::CsSlot(slot)).unwrap().to_vec()).collect()
}

#[test]
fn an_app_is_signed_for_each_processor_and_the_signature_covers_its_files() {
    let project = "[game]\nname = 'Thé & <Co>'\nid = 'org.example.tea_time'\nversion = '2.1-beta'\nicon = 'icon.png'";
    let studio = Studio::with(&[("moai.toml", project.as_bytes()), ("icon.png", ICON)]);
    let runtime = studio.home.path().join("moai-host");
    fs::write(&runtime, universal_program("moai-host")).unwrap();
    studio.package(&["--runtime", runtime.to_str().unwrap()]);
    let contents = studio.path("dist/Thé & Co-macos-universal/Thé & Co.app/Contents");
    let read = |name: &str| fs::read(contents.join(name)).unwrap();
    let dictionary = |name| Value::from_file(contents.join(name)).unwrap().into_dictionary().unwrap();

    let info = dictionary("Info.plist");
    let text = |key| info[key].as_string().unwrap();
    let keys = ["CFBundleName", "CFBundleIdentifier", "CFBundleShortVersionString"];
    assert_eq!(keys.map(text), ["Thé & <Co>", "org.example.tea-time", "2.1.0"]);
    assert!(read(&format!("Resources/{}", text("CFBundleIconFile"))).starts_with(b"icns"));

    let sealed = dictionary("_CodeSignature/CodeResources")["files2"].clone().into_dictionary().unwrap();
    assert_eq!(sealed.len(), names_in(&contents.join("Resources")).len());
    assert!(sealed.contains_key("Resources/Game.pak"));
    for (name, entry) in &sealed {
        assert_eq!(entry.as_dictionary().unwrap()["hash2"].as_data().unwrap(), &Sha256::digest(read(name))[..]);
    }

    let executable = read(&format!("MacOS/{}", text("CFBundleExecutable")));
    let parts = MachOFatFile32::parse(&*executable).unwrap().arches();
    assert_eq!(parts.len(), 2);
    for program in parts.iter().map(|part| part.data(&*executable).unwrap()) {
        assert!(String::from_utf8_lossy(program).contains("../Resources/Game.pak\0"));
        let slots = check_signature(program);
        assert_eq!(slots[0], &Sha256::digest(read("Info.plist"))[..]);
        assert_eq!(slots[2], &Sha256::digest(read("_CodeSignature/CodeResources"))[..]);
    }
}

#[test]
fn a_server_is_a_plain_signed_program() {
    let studio = Studio::with(&[]);
    let runtime = studio.home.path().join("moai-server");
    fs::write(&runtime, macos_program(0x100_000c, &marks("moai-server", "macos-arm", "its own"))).unwrap();
    studio.package(&["--server", "--runtime", runtime.to_str().unwrap()]);
    let slots = check_signature(&fs::read(studio.path("dist/Demo-server-macos-arm/Demo-server")).unwrap());
    assert_eq!(slots[0], [0; 32]);
}
