//! A process that is killed, or that runs out of room, leaves the old file or the new one.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use crate::support::{Process, folder_with, host, run};

const KEY_FILE: &str = "Saved/Net/server_identity.key";
const FILES: [&str; 5] = ["Saved/slot.save", "buffer", "copy", "serialized.lua", "picture.png"];
/// `write` saves in each way that replaces a file in one go, and `check` reads them all back.
const WRITER: &str = r#"
local save = require "moai.save"
local function text(size) return "<" .. ("x"):rep(size) .. ">" end

function write(size)
  local buffer, image = MOAIDataBuffer.new(), MOAIImage.new()
  buffer:setString(text(size))
  image:init(size / 100, 1)
  for x = 0, size / 100 - 1 do image:setRGBA(x, 0, math.random(), math.random(), math.random(), 1) end
  print(save.write("slot", { text(size) }))
  buffer:save "buffer"
  MOAIFileSystem.copy("source" .. size, "copy")
  MOAISerializer.serializeToFile("serialized.lua", { text(size) })
  image:writePNG "picture.png"
end

function check()
  local image = MOAIImage.new()
  image:load "picture.png"
  assert(image:getSize() > 0)
  for _, whole in ipairs { assert(save.read "slot")[1], io.open "buffer":read "*a", io.open "copy":read "*a", dofile "serialized.lua"[1] } do
    assert(whole == text(100) or whole == text(200000))
  end
end"#;

fn game() -> tempfile::TempDir {
    let [small, large] = [100, 200_000].map(|size| format!("<{}>", "x".repeat(size)));
    let files = [("writer.lua", WRITER), ("source100", &small), ("source200000", &large)];
    let folder = folder_with(&files.map(|(name, text)| (name, text.as_bytes())));
    play(folder.path(), "write(100) check()");
    folder
}

fn play(folder: &Path, code: &str) {
    let outcome = run(host().current_dir(folder).args(["--strict", "-s", "dofile 'writer.lua'", "-s", code]));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
}

/// A write beyond so many blocks fails as on a full disk. If it `is_fatal`, the system kills the process at that
/// write instead. Output goes to pipes, which have no such limit.
fn run_out_of_room(folder: &Path, blocks: u32, is_fatal: bool, flags: &[&str]) -> Output {
    let trap = if is_fatal { "" } else { "trap '' XFSZ;" };
    let script = format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$@\"");
    Command::new("sh")
        .args(["-c", &script, "sh"])
        .arg(host().get_program())
        .args(flags)
        .current_dir(folder)
        .output()
        .unwrap()
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files() {
    let folder = game();
    for round in 0..12 {
        let code = "dofile 'writer.lua' print 'writing' while true do write(200000) write(100) end";
        let mut writer = Process::start(host().current_dir(&folder).args(["-s", code]));
        writer.expect("writing");
        // This only moves the moment; any is as good.
        std::thread::sleep(Duration::from_millis(7 * round));
        drop(writer);
        play(folder.path(), "check()");
    }
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let folder = game();
    let read_all = || FILES.map(|name| fs::read(folder.path().join(name)).unwrap());
    let count_all = || ["", "Saved"].map(|name| fs::read_dir(folder.path().join(name)).unwrap().count());
    let (contents, counts, flags) = (read_all(), count_all(), ["-s", "dofile 'writer.lua' write(200000)"]);

    let Output { status, stdout, stderr } = run_out_of_room(folder.path(), 2, false, &flags);
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success() && stdout.starts_with("nil\tcannot write '"), "{stdout}{stderr}");
    assert_eq!(stderr.matches("File too large").count(), FILES.len() - 1, "{stderr}");
    assert!(read_all() == contents && count_all() == counts);

    assert_eq!(run_out_of_room(folder.path(), 2, true, &flags).status.code(), None);
    assert!(read_all() == contents);
}

#[test]
fn a_servers_key_is_whole_or_absent() {
    let (folder, flags) = (folder_with(&[]), ["--server", "--bind=127.0.0.1", "--port=0", "-s", "os.exit()"]);
    let refused = run_out_of_room(folder.path(), 0, false, &flags);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("cannot save the server's key"), "{refused:?}");
    assert_eq!(run_out_of_room(folder.path(), 0, true, &flags).status.code(), None);
    assert!(!folder.path().join(KEY_FILE).exists());

    assert_eq!(run(host().current_dir(&folder).args(flags)).status, Some(0));
    assert!(run_out_of_room(folder.path(), 0, true, &flags).status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_runs_with_its_log_on_a_full_disk() {
    let (folder, full) = (folder_with(&[]), fs::File::create("/dev/full").unwrap());
    let flags = ["--server", "--bind=127.0.0.1", "--port=0", "--health-port=0", "--frames=2", "-s", "print 'up'"];
    let output = host().current_dir(&folder).args(flags).stderr(full).output().unwrap();
    assert!(output.status.success() && output.stdout == b"up\n", "{output:?}");
}
