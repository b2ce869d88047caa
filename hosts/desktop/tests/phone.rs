//! `--phone`, which runs the window's code for Android on a real window with OpenGL ES 3.0.
#![cfg(target_os = "linux")]

mod support;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use image::RgbImage;
use support::display::Display;
use support::{ONLY_ES, Process, copy_of, eventually, example_folder, folder_with, host, run};

/// Stops all that moves after some steps. Frames are still drawn, and input still arrives.
const HOLD_STILL: &str = "
    local window = require 'moai.window'
    window.on('background', function() print('background', MOAISim.getMemoryUsage().texture) end)
    require('moai.input').on('press', function(key) if key == 'f12' then os.exit() end end)
    MOAICoroutine.new():run(function()
      for _ = 1, 30 do coroutine.yield() end
      stoppedActions = MOAIActionMgr.getRoot()
      MOAIActionMgr.setRoot(MOAIAction.new())
      -- A frame may run several steps, and is shown after them.
      MOAICoroutine.new():run(function()
        for _ = 1, 30 do coroutine.yield() end
        print('still', MOAISim.getMemoryUsage().texture > 0)
      end)
    end)
";

const GAME: &str = "
    local window, input = require 'moai.window', require 'moai.input'
    MOAISim.openWindow('phone', 480, 240)
    local steps, leftAt = 0, nil
    MOAICoroutine.new():run(function()
      while true do
        steps = steps + 1
        if steps == 3 then print('ready', input.lastDevice(), window.getSafeArea()) end
        coroutine.yield()
      end
    end)
    window.on('background', function()
      leftAt = steps
      require('moai.save').write('progress', { level = 7 })
      print 'background'
    end)
    window.on('foreground', function() print('foreground', steps - leftAt) end)
    MOAISim.setListener(MOAISim.EVENT_PAUSE, function() print 'pause' end)
    MOAISim.setListener(MOAISim.EVENT_RESUME, function() print 'resume' end)
    input.on('press', function(key) print('press', key) end)
    input.on('release', function(key)
      print('release', key)
      if key == 'q' then os.exit() end
    end)
";

struct Phone {
    game: Process,
    window: String,
    display: Display,
}

impl Phone {
    fn start(folder: &Path, title: &str, arguments: &[&str]) -> Self {
        let (display, mut command) = (Display::start(), host());
        command.current_dir(folder).args(["--phone", "--strict"]).arg("main.lua").args(arguments).envs(ONLY_ES);
        command.env("WINIT_X11_SCALE_FACTOR", "1").env("ALSA_CONFIG_PATH", "/dev/null");
        let (game, window) = display.open_with(&mut command, title);
        Self { game, window, display }
    }

    /// Takes the window's focus and its contents away, and waits until the game has noticed `count` times in all.
    fn leave(&self, count: usize) {
        self.display.xdotool(&format!("windowunmap --sync {}", self.window));
        eventually("the background", || (self.game.stdout().matches("background").count() == count).then_some(()));
        self.display.xdotool(&format!("windowmap --sync {}", self.window));
    }

    fn come_back(&self) {
        self.display.xdotool(&format!("windowfocus --sync {}", self.window));
    }

    fn picture(&self) -> RgbImage {
        self.display.picture(self.window.parse().unwrap())
    }

    /// Returns what the game has printed. It has no audio device, and must complain of nothing else.
    fn quit_with(self, key: &str) -> String {
        self.display.xdotool(&format!("key {key}"));
        let outcome = self.game.finish();
        let has_only_silence = outcome.stderr.lines().all(|line| line.contains("no sound"));
        assert!(outcome.status == Some(0) && has_only_silence, "{outcome:?}");
        outcome.stdout
    }
}

fn draws_as_before(example: &str) {
    let folder = copy_of(&example_folder(example));
    fs::write(folder.path().join("hold_still.lua"), HOLD_STILL).unwrap();
    let mut phone = Phone::start(folder.path(), example, &["hold_still.lua"]);
    phone.game.expect("still\ttrue");
    let mut last = phone.picture();
    let before = eventually("a still picture", || {
        std::thread::sleep(Duration::from_millis(300));
        (std::mem::replace(&mut last, phone.picture()) == last).then(|| last.clone())
    });
    assert!(before.pixels().collect::<HashSet<_>>().len() > 20, "it draws next to nothing");
    for count in 1..=2 {
        phone.leave(count);
        assert!(phone.picture() != before, "the old picture is still there");
        phone.come_back();
        eventually("the same picture", || (phone.picture() == before).then_some(()));
    }
    assert_eq!(phone.quit_with("F12").matches("background\t0\n").count(), 2, "textures have stayed on the GPU");
}

#[test]
fn tiles_text_particles_and_shaders_draw_as_before_in_a_new_context() {
    draws_as_before("firefly");
}

#[test]
fn a_stage_with_effects_and_menus_draws_as_before_in_a_new_context() {
    draws_as_before("lantern");
}

#[test]
fn meshes_draw_as_before_in_a_new_context() {
    draws_as_before("belt");
}

#[test]
fn in_the_background_a_game_saves_and_stands_still_and_that_replays() {
    let folder = folder_with(&[("main.lua", GAME.as_bytes())]);
    let mut phone = Phone::start(folder.path(), "phone", &["--record=run.rec"]);
    phone.game.expect("ready");
    phone.display.xdotool("keydown a");
    phone.game.expect("press\ta");
    phone.leave(1);
    phone.display.xdotool("keyup a");
    std::thread::sleep(Duration::from_millis(600));
    assert!(fs::read_to_string(folder.path().join("Saved/progress.save")).unwrap().contains('7'));
    phone.come_back();
    phone.game.expect("resume");
    phone.display.xdotool("key XF86Back");

    let printed = phone.quit_with("q");
    let expected = "ready\ttouch\t48\t0\t480\t216\npress\ta\nrelease\ta\nbackground\npause\nforeground\t1\nresume\n\
        press\tescape\nrelease\tescape\npress\tq\nrelease\tq\n";
    assert_eq!(printed, expected);
    let replay = run(host().current_dir(&folder).args(["--replay=run.rec", "--headless"]));
    assert_eq!((replay.status, replay.stdout.as_str()), (Some(0), expected), "{}", replay.stderr);
}

#[test]
fn a_game_that_stops_its_timer_on_leaving_comes_back() {
    let script = format!("{GAME} window.on('background', function() MOAISim.pauseTimer(true) end)");
    let folder = folder_with(&[("main.lua", script.as_bytes())]);
    let mut phone = Phone::start(folder.path(), "phone", &[]);
    phone.game.expect("ready");
    phone.leave(1);
    phone.come_back();
    phone.game.expect("foreground\t1");
}

#[test]
fn a_game_in_the_background_still_ends_in_good_order() {
    let script = format!("{GAME} MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print 'finalized' end)");
    let folder = folder_with(&[("main.lua", script.as_bytes())]);
    let mut phone = Phone::start(folder.path(), "phone", &[]);
    phone.game.expect("ready");
    phone.leave(1);
    phone.game.signal("TERM");
    let outcome = phone.game.finish();
    assert!(outcome.status == Some(0) && outcome.stdout.ends_with("pause\nfinalized\n"), "{outcome:?}");
}

#[test]
fn a_game_with_a_network_role_runs_on_in_the_background() {
    let host = "assert(require('moai.net').listen { port = 0, bind = '127.0.0.1' })
        MOAICoroutine.new():run(function()
          repeat coroutine.yield() until leftAt and steps > leftAt + 30
          print 'still running'
        end)";
    let folder = folder_with(&[("main.lua", [GAME, host].concat().as_bytes())]);
    let mut phone = Phone::start(folder.path(), "phone", &[]);
    phone.game.expect("ready");
    phone.leave(1);
    phone.game.expect("pause\nstill running\n");
}
