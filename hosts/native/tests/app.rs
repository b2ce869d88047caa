//! Starts a game as Android does. A game changes the working folder, so this is the only test in its process.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;

use moai_host_common::pak::PakWriter;
use moai_host_native::{Cli, PAK_IN_APK, shut_down, try_load_and_run};
use moai_net::signing::SigningKey;
use moai_script::UserFolders;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const GAME: &str = "
    local function write(path)
      local file = assert(io.open(path, 'w'))
      file:write(io.open('data.txt'):read '*a')
      file:close()
    end
    write 'here.txt'
    write(MOAIEnvironment.documentDirectory .. '/kept.txt')
    write(MOAIEnvironment.cacheDirectory .. '/cached.txt')
    print 'played'
";

fn write_apk(path: &Path, name: &str, method: CompressionMethod) {
    let (mut writer, mut pak) = (PakWriter::new(Cursor::new(Vec::new())), Vec::new());
    for (name, text) in [("main.lua", GAME), ("data.txt", "data"), ("moai.toml", "[game]\nname = 'Demo'")] {
        writer.add_file(name, text.as_bytes()).unwrap();
    }
    writer.finish(&SigningKey::generate(), &mut pak, |_| {}).unwrap();
    let mut apk = ZipWriter::new(File::create(path).unwrap());
    apk.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
    apk.write_all(&pak).unwrap();
    apk.finish().unwrap();
}

#[test]
fn an_app_runs_the_pak_in_its_apk_and_writes_only_in_its_own_folders() {
    let phone = tempfile::tempdir().unwrap();
    let [apk, documents, cache] = ["base.apk", "files", "cache"].map(|name| phone.path().join(name));
    [&documents, &cache].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    let cli = Cli::for_app(apk.clone(), UserFolders { documents, cache });
    let start = || try_load_and_run(&cli, None, |game| shut_down(game, Ok(())));

    for (name, method, cause) in [
        ("assets/other.pak", CompressionMethod::Stored, "it has no assets/game.pak"),
        (PAK_IN_APK, CompressionMethod::Deflated, "its pak has been compressed"),
    ] {
        write_apk(&apk, name, method);
        let failure = start().unwrap_err();
        assert!(failure.text().contains(cause), "{failure:?}");
    }

    write_apk(&apk, PAK_IN_APK, CompressionMethod::Stored);
    start().unwrap();
    let read = |name: &str| fs::read_to_string(phone.path().join(name)).unwrap();
    assert_eq!(["files/Working/here.txt", "files/kept.txt", "cache/cached.txt"].map(read), ["data"; 3]);
    assert!(read("files/Logs/log.txt").ends_with("played\n"));
}
