//! Sound with and without an audio device. ALSA is given a configuration of its own, so no real device is touched.
#![cfg(target_os = "linux")]

mod support;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use support::display::Display;
use support::{Process, eventually, folder_with, host, tests_folder};
use tempfile::TempDir;

/// Loops 441 Hz, and prints what it sees of a sound of 0.1 s. It exits when the file `done` appears.
const GAME: &str = r#"
MOAISim.openWindow("sound", 64, 64)
local function tone(frames)
  local buffer, sound, data = MOAIUntzSampleBuffer.new(), MOAIUntzSound.new(), {}
  for frame = 1, frames do data[frame] = 0.5 * math.sin(2 * math.pi * frame / 100) end
  buffer:prepareBuffer(1, frames, 44100)
  buffer:setData(data, 1)
  sound:load(buffer)
  return sound
end
hum, blip = tone(1000), tone(4410)
hum:setLooping(true)
hum:play()
blip:setVolume(0)
MOAICoroutine.new():run(function()
  coroutine.yield()
  blip:play()
  local steps = 0
  while blip:isPlaying() do
    steps = steps + 1
    coroutine.yield()
  end
  print(("%d steps, at %.4f"):format(steps, hum:getPosition()))
  while not io.open "done" do coroutine.yield() end
  os.exit()
end)
"#;

const PRINTED: &str = "6 steps, at 0.0093\n";

/// A library of this name in the game's folder is loaded ahead of ALSA's.
const PRELOAD: &str = "preload.so";

/// Writes 16-bit stereo at 48 kHz to `heard`, as fast as that takes it.
const RECORDER: &str = r#"pcm.!default {
  type plug
  slave { pcm { type file; file "heard"; format "raw"; slave.pcm { type null } } format S16_LE; rate 48000; channels 2 }
}"#;

/// The game's process, in a folder and on a display of its own.
struct Session {
    game: Process,
    folder: TempDir,
    display: Display,
}

impl Session {
    fn start(script: &str, alsa: &str, flags: &[&str], prepare: impl FnOnce(&Path)) -> Self {
        let display = Display::start();
        let folder = folder_with(&[("main.lua", script.as_bytes()), ("alsa.conf", alsa.as_bytes())]);
        prepare(folder.path());
        let mut command = host();
        command.current_dir(&folder).args(flags).env("DISPLAY", &display.name);
        command.envs(folder.path().join(PRELOAD).canonicalize().map(|library| ("LD_PRELOAD", library)));
        let game = Process::start(command.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf")));
        Self { game, folder, display }
    }

    /// Opens the recorder's pipe, and returns it with a second from after the sound has begun.
    fn listen(&self) -> (File, Vec<u8>) {
        let path = self.folder.path().join("heard");
        let listener = std::thread::spawn(move || {
            let (mut pipe, mut second) = (File::open(&path).unwrap(), vec![0; 4 * 48_000]);
            while second.iter().all(|&byte| byte == 0) {
                // The pipe ends when a device that has failed is closed.
                if pipe.read_exact(&mut second).is_err() {
                    pipe = File::open(&path).unwrap();
                }
            }
            pipe.read_exact(&mut second).unwrap();
            (pipe, second)
        });
        eventually("a sound", || listener.is_finished().then_some(()));
        listener.join().unwrap()
    }

    /// Returns what went to standard error.
    fn finish(self) -> String {
        end(self.folder.path());
        let outcome = self.game.finish();
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), PRINTED), "{}", outcome.stderr);
        outcome.stderr
    }
}

fn make_pipe(folder: &Path) {
    assert!(Command::new("mkfifo").arg(folder.join("heard")).status().unwrap().success());
}

fn end(folder: &Path) {
    fs::write(folder.join("done"), "").unwrap();
}

#[test]
fn the_device_plays_a_loop_at_its_pitch_with_no_gap() {
    let session = Session::start(GAME, RECORDER, &[], make_pipe);
    // The pipe stays open and unread from here on, like a device that has stalled. That must not hold the game up.
    let (_pipe, second) = session.listen();
    assert_eq!(session.finish(), "");

    let left: Vec<_> =
        second.chunks(4).map(|frame| f32::from(i16::from_le_bytes([frame[0], frame[1]])) / 32768.0).collect();
    let rises = left.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    let largest_jump = left.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert!(rises.abs_diff(441) <= 1, "{rises} Hz");
    assert!((0.028..0.03).contains(&largest_jump), "{largest_jump}");
}

#[test]
fn in_the_background_the_device_is_closed_and_afterwards_the_music_goes_on() {
    let mut session = Session::start(GAME, RECORDER, &["--phone"], make_pipe);
    let window = session.display.focus("sound");
    session.game.expect(PRINTED);
    let (mut pipe, _) = session.listen();
    session.display.xdotool(&format!("windowunmap --sync {window}"));
    let drain = std::thread::spawn(move || std::io::copy(&mut pipe, &mut std::io::sink()));
    eventually("the device to close", || drain.is_finished().then_some(()));
    session.display.xdotool(&format!("windowmap --sync {window} windowfocus --sync {window}"));
    let (_pipe, second) = session.listen();
    assert!(second.iter().any(|&byte| byte != 0));
    assert_eq!(session.finish(), "");
}

#[test]
fn a_device_that_fails_is_opened_again_and_the_music_goes_on() {
    let session = Session::start(GAME, RECORDER, &[], |folder| {
        make_pipe(folder);
        let source = tests_folder().join("unplugged_speaker.c");
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o"]).arg(folder.join(PRELOAD)).arg(source).arg("-ldl");
        assert!(compiler.status().unwrap().success());
    });
    let (_pipe, second) = session.listen();
    assert!(second.iter().any(|&byte| byte != 0));
    let stderr = session.finish();
    assert!(stderr.starts_with("warning: the audio device has failed") && stderr.lines().count() == 1, "{stderr}");
}

#[test]
fn a_device_that_is_missing_at_first_is_used_when_it_comes() {
    let session = Session::start(GAME, "", &[], make_pipe);
    eventually("the warning", || session.game.stderr().contains("there is no sound").then_some(()));
    // ALSA reads its configuration again if another file has taken its place.
    let folder = session.folder.path();
    fs::write(folder.join("new.conf"), RECORDER).unwrap();
    fs::rename(folder.join("new.conf"), folder.join("alsa.conf")).unwrap();
    let (_pipe, second) = session.listen();
    assert!(second.iter().any(|&byte| byte != 0));
    assert_eq!(session.finish().lines().count(), 1);
}

#[test]
fn with_no_device_one_line_says_so_and_scripts_see_the_same() {
    let session = Session::start(GAME, "", &[], |_| {});
    eventually("the warning", || session.game.stderr().contains("there is no sound").then_some(()));
    let stderr = session.finish();
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
}

#[test]
fn the_device_is_left_alone_with_no_window_or_in_virtual_time() {
    for flags in [&["--headless"][..], &["--offscreen"], &["--frames", "100"]] {
        assert_eq!(Session::start(GAME, "", flags, end).finish(), "", "{flags:?}");
    }
}

#[test]
fn the_device_is_left_alone_by_a_game_with_no_sound() {
    let script = format!(
        "MOAISim.openWindow('quiet', 64, 64)
        MOAICoroutine.new():run(function() for _ = 1, 30 do coroutine.yield() end io.write({PRINTED:?}) os.exit() end)"
    );
    assert_eq!(Session::start(&script, "", &[], |_| {}).finish(), "");
}
