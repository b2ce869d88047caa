//! Each example is played in a window with real input, and its recording is replayed to the same picture.

use std::fs;
use std::path::Path;

use crate::support::display::Display;
use crate::support::{Process, copy_of, eventually, example_folder, pictures};
use crate::{RECORDING, assert_repeats, host_in, replay};

const REPLAYS: usize = 10;
/// Tells how far the game has got, and that the keys have reached it. An enlarged window is drawn with more pixels than
/// a replay has, so the window gets the game's own size.
const OBSERVER: &str = "local observer, stages = MOAICoroutine.new(), require 'moai.stage'
local open = stages.open
function stages.open(options)
  local stage = open(options)
  observer:attach(stage.persistent)
  return stage
end
observer:run(function()
  require('moai.window').setSize(MOAIGfxDevice.getViewSize())
  local keyboard, net = MOAIInputMgr.device.keyboard, require 'moai.net'
  repeat coroutine.yield() until net.role() ~= 'client' or net.peers()[1]
  print 'begun'
  repeat coroutine.yield() until keyboard:keyDown(113)
  for _ = 1, 20 do coroutine.yield() end
  print 'played'
end)";
/// It means something to most games: a drag, a serve, steering and typing.
const PLAY: &str = "mousemove 190 420 sleep 0.05 mousedown 1 sleep 0.05 mousemove 120 450 sleep 0.05 mouseup 1 \
    key space keydown Right keydown d sleep 0.2 keyup Right keyup d key Return keydown Up key q";

fn play_and_replay(example: &Path, role: &[&str], display: &Display) {
    let folder = copy_of(example);
    let mut command = host_in(&folder, &["--record", RECORDING, "--screenshot=played.png"]);
    command.args(role);
    command.args(["-s", OBSERVER, "main.lua"]).env("DISPLAY", &display.name).env("WINIT_X11_SCALE_FACTOR", "1");
    let mut game = Process::start(&mut command);
    game.expect("begun");
    let find = format!("search --onlyvisible --pid {}", game.child.id());
    let window = eventually("the window", || display.xdotool(&find).lines().next().map(str::to_owned));
    display.xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window} {PLAY}"));
    game.expect("played");
    game.signal("TERM");
    let played = game.finish();
    display.xdotool("keyup Up");
    assert_eq!(played.status, Some(0), "{example:?}: {played:?}");

    let picture = pictures::open(&folder.path().join("played.png"));
    for turn in 1..=REPLAYS {
        let name = format!("{turn}.png");
        assert_repeats(&replay(&folder, &["--offscreen", "--screenshot", &name, "-s", OBSERVER, "main.lua"]), &played);
        assert!(pictures::open(&folder.path().join(name)) == picture, "{example:?} differs in replay {turn}");
    }
    assert_repeats(&replay(&folder, &["--headless", "-s", OBSERVER, "main.lua"]), &played);
}

/// The player is a client on a poor link, and the server's recording is replayed too.
fn play_and_replay_together(example: &Path, display: &Display) {
    let folder = copy_of(example);
    let flags = ["--server", "--bind=127.0.0.1", "--port=0", "--record", RECORDING];
    let mut server = Process::start(&mut host_in(&folder, &flags));
    let address = server.logged("listening on ");
    play_and_replay(example, &["--connect", &address, "--net-sim=latency=20ms,jitter=10ms,loss=5%"], display);
    server.signal("TERM");
    let served = server.finish();
    assert_repeats(&replay(&folder, &[]), &served);
}

#[test]
fn each_example_replays_to_the_same_picture_ten_times() {
    let display = Display::start();
    let examples = fs::read_dir(example_folder("")).unwrap().map(|entry| entry.unwrap().path());
    // The matchmaker chooses its own servers, so `--connect` cannot lead it to ours.
    let examples: Vec<_> = examples.filter(|it| it.join("main.lua").is_file() && !it.ends_with("matchmaker")).collect();
    assert!(examples.len() >= 5);
    for example in &examples {
        if fs::read_to_string(example.join("main.lua")).unwrap().contains("moai.net") {
            play_and_replay_together(example, &display);
        } else {
            play_and_replay(example, &[], &display);
        }
    }
}
