//! The error screen and the overlay, as they appear on a display.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::support::display::Display;
use crate::support::{Process, eventually, folder_with, host, run};
use crate::{await_log, game};

/// The whole window is green, and `steps` counts.
const GREEN_GAME: &str = "MOAISim.openWindow('green', 640, 480)
    MOAIGfxDevice.getFrameBuffer():setClearColor(0, 1, 0, 1)
    MOAIInputMgr.device.keyboard:setCallback(function(code, down)
      if down then print('key', code) end
      if down and code == 101 then error('a key is wrong ' .. steps) end
      if down and code == 113 then os.exit() end
    end)
    steps = 0
    MOAICoroutine.new():run(function() while true do steps = steps + 1 coroutine.yield() end end)";
const GREEN: [u8; 3] = [0, 255, 0];
/// The band behind the line that has failed.
const FAILED_LINE: [u8; 3] = [92, 30, 38];
const BANNER: [u8; 3] = [250, 200, 70];

struct Window<'a> {
    display: &'a Display,
    game: Process,
}

impl<'a> Window<'a> {
    fn open(display: &'a Display, folder: &Path, title: &str, flags: &[&str]) -> Self {
        let game = Process::start_fed(host().args(flags).arg(folder).env("DISPLAY", &display.name));
        display.focus(title);
        Self { display, game }
    }

    /// Those of the display's upper left corner, where the window is.
    fn pixels(&self) -> Vec<[u8; 3]> {
        let (connection, screen) = x11rb::connect(Some(&self.display.name)).unwrap();
        let root = connection.setup().roots[screen].root;
        let image = connection.get_image(ImageFormat::Z_PIXMAP, root, 0, 0, 640, 480, !0).unwrap().reply().unwrap();
        image.data.chunks_exact(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    fn await_picture(&self, what: &str, matches: impl Fn(&[[u8; 3]]) -> bool) {
        eventually(what, || matches(&self.pixels()).then_some(()));
    }

    fn await_error(&self) {
        self.await_picture("the error screen", |pixels| pixels.contains(&FAILED_LINE) && !pixels.contains(&GREEN));
    }

    fn await_game(&self) {
        self.await_picture("the game alone", |pixels| pixels.iter().all(|&pixel| pixel == GREEN));
    }

    fn press(&self, keys: &str) {
        self.display.xdotool(&format!("key {keys}"));
    }

    fn ask(&mut self, expression: &str) -> String {
        let before = self.game.stdout().len();
        self.game.feed(&format!("print('=', {expression})\n"));
        eventually(expression, || Some(self.game.stdout()[before..].split_once("=\t")?.1.split_once('\n')?.0.into()))
    }
}

#[test]
fn an_error_is_shown_once_over_a_game_that_goes_on() {
    let (display, folder) = (Display::start(), game(GREEN_GAME));
    let mut window = Window::open(&display, folder.path(), "green", &["--console"]);
    window.await_game();
    window.press("e");
    window.await_error();
    assert_ne!(window.ask("steps"), window.ask("steps"));
    window.press("Escape");
    window.await_game();

    window.press("e");
    await_log(&window.game, "main.lua:5: a key is wrong", 2);
    window.ask("steps");
    window.await_game();
    window.press("q");
    let outcome = window.game.finish();
    assert!(outcome.status == Some(1) && !outcome.stdout.contains("key\t27"), "{outcome:?}");
}

#[test]
fn under_watch_the_game_stands_still_for_an_error() {
    let (display, folder) = (Display::start(), game(GREEN_GAME));
    let mut window = Window::open(&display, folder.path(), "green", &["--console", "--watch"]);
    window.await_game();
    window.press("e");
    window.await_error();
    let counts = "steps, MOAISim.getElapsedFrames()";
    let before = window.ask(counts);
    window.press("q");
    assert_eq!(window.ask(counts), before);
    window.press("Escape");
    window.await_game();
    assert_ne!(window.ask(counts), before);
}

#[test]
fn a_failed_restart_is_a_banner_over_a_game_that_goes_on() {
    let (display, folder) = (Display::start(), game(GREEN_GAME));
    let mut window = Window::open(&display, folder.path(), "green", &["--console", "--watch"]);
    window.await_game();
    std::fs::write(folder.path().join("main.lua"), "local = 1").unwrap();
    window.press("F5");
    window.await_picture("the banner", |pixels| pixels[0] == BANNER && pixels[pixels.len() - 1] == GREEN);
    assert_ne!(window.ask("steps"), window.ask("steps"));
    std::fs::write(folder.path().join("main.lua"), GREEN_GAME).unwrap();
    window.press("F5");
    window.await_game();
}

#[test]
fn an_error_that_the_game_reports_itself_has_no_screen() {
    let (display, folder) = (Display::start(), game(&format!("{GREEN_GAME} MOAISim.setTraceback(print)")));
    let mut window = Window::open(&display, folder.path(), "green", &["--console"]);
    window.await_game();
    window.press("e");
    window.game.expect("a key is wrong");
    window.ask("steps");
    window.await_game();
}

#[test]
fn a_game_that_fails_before_it_opens_its_window_gets_one_and_a_tool_does_not() {
    let display = Display::start();
    let folder = folder_with(&[
        ("main.lua", b"MOAICoroutine.new():run(print, 'stepped') require 'lib.broken' require 'lib.game'"),
        ("lib/broken.lua", b"local a = 1\nlocal = 2"),
        ("lib/game.lua", GREEN_GAME.as_bytes()),
        ("tool.lua", b"require 'lib.broken'"),
    ]);
    let window = Window::open(&display, folder.path(), "Error", &[]);
    window.await_error();
    window.press("Escape");
    let shown = window.game.finish();
    let without_display = run(host().arg(folder.path()));
    let tool = run(host().arg(folder.path().join("tool.lua")).env("DISPLAY", &display.name));
    assert_eq!(shown.stderr, without_display.stderr);
    for outcome in [shown, without_display, tool] {
        assert!(outcome.status == Some(1) && outcome.stdout.is_empty(), "{outcome:?}");
    }
}

#[test]
fn the_overlay_comes_and_goes_and_neither_the_game_nor_a_screenshot_has_it() {
    let (display, folder) = (Display::start(), game(GREEN_GAME));
    let screenshot = folder.path().join("last.png");
    let mut window =
        Window::open(&display, folder.path(), "green", &["--console", "--screenshot", screenshot.to_str().unwrap()]);
    let await_overlay = |window: &Window| {
        window.await_picture("the overlay", |pixels| pixels[0] != GREEN && pixels[pixels.len() - 1] == GREEN);
    };
    let seen = "collectgarbage() and MOAISim.getLuaObjectCount(), MOAIRenderMgr.getPerformanceDrawCount()";
    window.await_game();
    window.ask(seen);
    let before = window.ask(seen);
    window.press("F3");
    await_overlay(&window);
    assert_eq!(window.ask(seen), before);
    window.press("F3");
    window.await_game();

    window.press("F3");
    await_overlay(&window);
    window.press("e");
    window.await_error();
    window.press("q");
    window.game.finish();
    assert!(image::open(screenshot).unwrap().to_rgb8().pixels().all(|pixel| pixel.0 == GREEN));
}
