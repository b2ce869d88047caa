//! `moai.window`, with a real window.
#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use support::display::Display;
use support::{Process, eventually, folder_with, host, run};
use tempfile::TempDir;

/// Shows stripes of one pixel. `on(key, action)` runs an action when a key is pressed, and prints its results.
const PRELUDE: &str = "
    local window, input = require 'moai.window', require 'moai.input'
    MOAISim.openWindow('stripes', 64, 32)
    local layer, viewport, image = MOAILayer.new(), MOAIViewport.new(), MOAIImage.new()
    local deck, prop = MOAIGfxQuad2D.new(), MOAIProp.new()
    viewport:setSize(64, 32) viewport:setScale(64, 32) layer:setViewport(viewport) layer:insertProp(prop)
    MOAIRenderMgr.setRenderTable { layer }
    image:init(64, 1)
    for x = 0, 63 do image:setRGBA(x, 0, x % 2, x % 2, x % 2, 1) end
    deck:setTexture(image) deck:setRect(-32, -16, 32, 16) prop:setDeck(deck)
    local function on(key, action)
      input.on('press', function(name) if name == key then print(key, action()) end end)
    end
    on('q', os.exit)
    MOAICoroutine.new():run(function() for _ = 1, 3 do coroutine.yield() end print 'ready' end)
";

struct Session {
    game: Process,
    window: String,
    folder: TempDir,
    display: Display,
}

impl Session {
    /// The game's `xdg-open` only writes its arguments to the file `opened`.
    fn start(script: &str, scale: &str) -> Self {
        let opener = b"#!/bin/sh\nprintf '%s\\n' \"$@\" >> \"${0%/*}/opened\"";
        let folder = folder_with(&[("main.lua", (PRELUDE.to_owned() + script).as_bytes()), ("xdg-open", opener)]);
        fs::set_permissions(folder.path().join("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
        let (display, mut command) = (Display::start(), host());
        command.current_dir(&folder).args(["--strict", "--record=run.rec"]).env("PATH", folder.path());
        command.env("WINIT_X11_SCALE_FACTOR", scale).env("LANGUAGE", "pt_BR:ja").env("LC_ALL", "C");
        let (mut game, window) = display.open_with(&mut command, "stripes");
        game.expect("ready");
        Self { game, window, folder, display }
    }

    fn press(&mut self, key: &str, printed: &str) {
        self.display.xdotool(&format!("key {key}"));
        self.game.expect(&format!("{key}{printed}\n"));
    }

    fn properties(&self) -> String {
        run(Command::new("xprop").args(["-display", &self.display.name, "-id", &self.window])).stdout
    }

    /// Waits until the window has a width, and returns the red of its middle row.
    fn row(&self, width: u32) -> Vec<u8> {
        let picture = eventually("the size", || {
            Some(self.display.picture(self.window.parse().unwrap())).filter(|it| it.width() == width)
        });
        (0..width).map(|x| picture.get_pixel(x, picture.height() / 2).0[0]).collect()
    }

    /// Ends the game, and checks that its recording prints the same with no window and in another language.
    fn finish(self) -> TempDir {
        self.display.xdotool("key q");
        let recorded = self.game.finish();
        assert_eq!((recorded.status, recorded.stderr.as_str()), (Some(0), ""));
        let replayed =
            run(host().current_dir(&self.folder).env("LANGUAGE", "de").args(["--headless", "--replay=run.rec"]));
        assert_eq!((replayed.status, replayed.stdout), (Some(0), recorded.stdout), "{}", replayed.stderr);
        self.folder
    }
}

#[test]
fn the_game_learns_its_pixels_its_displays_and_its_languages() {
    let script = "on('a', function()
          local displays, current = window.getDisplays()
          local languages = table.concat(window.getLocales(), ' ')
          return languages, #displays, displays[current].width, displays[1].scale, window.getScale(), window.getPixelSize()
        end)
        on('b', function()
          window.on('change', function() print('change', window.getPixelSize()) end)
          window.setSize(128, 64)
        end)";
    let mut session = Session::start(script, "1.25");
    session.press("a", "\tpt-BR ja\t1\t1280\t1.25\t1.25\t80\t40");
    session.press("b", "");
    session.game.expect("change\t160\t80");
    session.finish();
}

#[test]
fn the_title_the_frame_the_least_size_and_the_icon_reach_the_window_manager() {
    let script = "on('a', function()
          window.setMinSize(20, 10)
          window.setBorderless(true)
          window.setIcon(image)
          window.setCursorPicture(image, 3, 0)
          window.setVsync(false)
          window.setTitle 'new <title>'
        end)";
    let mut session = Session::start(script, "2");
    session.press("a", "");
    eventually("the least size", || session.properties().contains("minimum size: 40 by 20").then_some(()));
    let properties = session.properties();
    for part in ["new <title>", "Icon (64 x 1)", "_MOTIF_WM_HINTS(_MOTIF_WM_HINTS) = 0x2, 0x0, 0x0,"] {
        assert!(properties.contains(part), "{part} is not in {properties}");
    }
    session.finish();
}

#[test]
fn pixel_art_is_even_at_a_fractional_scale() {
    let script =
        "on('d', function() window.setScaling 'direct' end) on('i', function() window.setScaling 'integer' end)";
    let mut session = Session::start(script, "1.25");
    let is_pure = |row: &[u8]| row.iter().all(|level| matches!(level, 0 | 255));
    // Five pixels show two light stripes. Drawn directly, one of the four stripes there is twice as wide.
    let light = session.row(80)[..5].iter().map(|&level| f32::from(level) / 255.0).sum::<f32>();
    assert!((light - 2.5).abs() < 0.1, "{light}");
    session.press("d", "");
    eventually("whole pixels", || is_pure(&session.row(80)).then_some(()));
    session.press("i", "");
    eventually("even stripes", || (session.row(64) == [0, 255].repeat(32)).then_some(()));
    session.finish();
}

#[test]
fn the_clipboard_is_shared_with_other_programs() {
    let mut session =
        Session::start("on('c', function() return window.setClipboard 'é日' end) on('v', window.getClipboard)", "1");
    let xclip = || {
        let mut command = Command::new("xclip");
        command.args(["-display", &session.display.name, "-selection", "clipboard"]);
        command
    };
    let (mut paste, mut copy) = (xclip(), xclip());
    session.press("v", "\t");
    session.press("c", "\ttrue");
    assert_eq!(run(paste.arg("-out")).stdout, "é日");
    fs::write(session.folder.path().join("text"), "pasted").unwrap();
    let _owner = Process::start(copy.arg("-quiet").arg(session.folder.path().join("text")));
    eventually("the new owner", || (run(&mut paste).stdout == "pasted").then_some(()));
    session.press("v", "\tpasted");
    session.finish();
}

#[test]
fn an_address_is_opened_as_one_argument_and_not_again_in_a_replay() {
    let script =
        "on('o', function() return window.openURL 'https://example.com/a b;$(x)', window.openURL 'mailto:a' end)";
    let mut session = Session::start(script, "1");
    session.press("o", "\ttrue\tnil\tcannot open the URL: another was opened less than a second ago");
    let folder = session.finish();
    let opened =
        eventually("the opener", || fs::read_to_string(folder.path().join("opened")).ok().filter(|it| !it.is_empty()));
    assert_eq!(opened, "https://example.com/a%20b;$(x)\n");
}

#[test]
fn a_locked_pointer_gives_motion_and_stays_in_the_window() {
    let script = "on('l', function() window.setPointerLock(not window.isPointerLocked()) end)
        window.on('change', function() print('locked', window.isPointerLocked()) end)
        window.on('motion', function(...) print('motion', ...) end)";
    let mut session = Session::start(script, "1");
    session.press("l", "");
    session.game.expect("locked\ttrue");
    session.display.xdotool("mousemove_relative 500 3");
    session.game.expect("motion\t500\t3");
    assert!(session.display.xdotool("getmouselocation").starts_with("x:63 "));
    session.press("l", "");
    session.game.expect("locked\tfalse");
    session.finish();
}

#[test]
fn frames_between_steps_record_and_replay() {
    let script = "window.setInterpolation(true)
        local seen, script = {}, MOAIScriptDeck.new()
        script:setRect(-1, -1, 1, 1)
        script:setDrawCallback(function() seen[prop:getWorldLoc() % 1] = true end)
        prop:setDeck(script)
        MOAICoroutine.new():run(function()
          for step = 1, 60 do prop:setLoc(step % 2, 0) coroutine.yield() end
          local count = 0
          for _ in pairs(seen) do count = count + 1 end
          print(count, count > 10 and 'between', prop:getWorldLoc())
        end)";
    let mut session = Session::start(script, "1");
    session.game.expect("between\t0\t0");
    session.finish();
}
