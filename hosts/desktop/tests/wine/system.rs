//! What Windows does to a running game.

use crate::rig::*;
use crate::support::{Process, eventually, folder_with};

const TICKER: &str = "
    MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print 'finalized' end)
    MOAICoroutine.new():run(function() while true do coroutine.yield() print 'step' end end)
";

fn wait_for_steps(game: &Process, what: &str) {
    let steps = || game.stdout().lines().count();
    let before = steps();
    eventually(what, || (steps() > before + 60).then_some(()));
}

#[test]
#[ignore = "needs Wine"]
fn steps_go_on_while_the_window_is_dragged_resized_held_or_minimised() {
    let folder = folder_with(&[("main.lua", format!("MOAISim.openWindow('ticker', 300, 200) {TICKER}").as_bytes())]);
    let (game, window) = Window::of(windows_host().arg(folder.path()), "ticker");
    wait_for_steps(&game, "the first steps");
    let [left, top, width, height] = window.bounds();
    for (what, x, y, bounds) in [
        ("dragging", 100, -14, [left + 40, top + 40, width, height]),
        ("resizing", 302, 202, [left + 40, top + 40, width + 40, height + 40]),
    ] {
        window.point_at(x, y);
        window.send("mousedown 1");
        wait_for_steps(&game, what);
        window.send("mousemove_relative 20 20 sleep 0.2 mousemove_relative 20 20");
        wait_for_steps(&game, what);
        window.send("mouseup 1");
        eventually(what, || window.bounds().iter().zip(bounds).all(|(a, b)| a.abs_diff(b) < 5).then_some(()));
    }
    window.point_at_button(2);
    window.send("mousedown 1");
    wait_for_steps(&game, "steps while a button is held");
    window.send("mouseup 1");
    eventually("the window to shrink", || (window.bounds()[3] < 100).then_some(()));
    wait_for_steps(&game, "steps while the window is minimised");
    succeed(wine("taskkill").args(["/im", "moai-host.exe"]));
    assert!(game.finish().stdout.ends_with("finalized\n"));
}

#[test]
#[ignore = "needs Wine"]
fn a_server_shuts_down_at_ctrl_c_and_when_the_user_logs_off() {
    let folder = folder_with(&[("main.lua", TICKER.as_bytes())]);
    let endings: [fn(&Process); 2] =
        [|server| server.signal("INT"), |_| drop(succeed(wine("wineboot").arg("--end-session")))];
    for end in endings {
        let mut command = wine(runtimes().join("moai-server.exe"));
        let server = Process::start(command.args(["--bind=127.0.0.1", "--port=0"]).arg(folder.path()));
        wait_for_steps(&server, "the first steps");
        end(&server);
        let outcome = server.finish();
        assert!(outcome.status == Some(0) && outcome.stdout.ends_with("finalized\n"), "{outcome:?}");
    }
}
