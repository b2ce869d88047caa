//! Plays `examples/hello` and `examples/breaker`.

mod support;

use support::{example, host, pictures};

/// Serves every second, and prints each new heading. `aim(ballX)` says where to put the pointer.
const PLAYER: &str = r#"
local device, steps, texts = MOAIInputMgr.device, 0, MOAITextBox.getInterfaceTable()
local setString, movePointer, ball, last = texts.setString, nil, nil, nil
function device.keyboard:keyDown(key) return key == 32 and steps % 60 == 59 end
function device.pointer:setCallback(callback) movePointer = callback end
function texts:setString(text)
  if text ~= last and (text:find "^Level" or text == "Game over") then io.write("[", text, "]") last = text end
  setString(self, text)
end
-- Only the ball has a child.
local props = MOAIProp2D.getInterfaceTable()
local setParent = props.setParent
function props:setParent(parent) ball = parent setParent(self, parent) end
MOAICoroutine.new():run(function()
  while true do
    steps = steps + 1
    movePointer(400 + aim(ball:getLoc()), 0)
    coroutine.yield()
  end
end)
"#;

fn headings(aim: &str, frames: &str) -> String {
    let player = format!("function aim(x) return {aim} end {PLAYER}");
    example("breaker", host().args(["--headless", "--frames", frames, "-s", &player]))
}

#[test]
fn hello_draws_a_square_that_turns() {
    let folder = tempfile::tempdir().unwrap();
    let corner_and_middle = |frames| {
        let screenshot = folder.path().join("hello.png");
        example("hello", host().args(["--offscreen", "--frames", frames, "--screenshot"]).arg(&screenshot));
        let picture = pictures::open(&screenshot);
        [(245, 165), (320, 240)].map(|(x, y)| picture.get_pixel(x, y).0 == [255; 3])
    };
    assert_eq!(corner_and_middle("1"), [true, true]);
    assert_eq!(corner_and_middle("60"), [false, true]);
}

#[test]
fn a_breaker_player_who_follows_the_ball_clears_the_wall() {
    let seen = headings("x + math.random(-40, 40)", "20000");
    assert!(seen.starts_with("[Level 2]"), "{seen}");
}

#[test]
fn a_breaker_player_who_dodges_the_ball_loses() {
    assert_eq!(headings("x > 0 and -400 or 400", "1500"), "[Game over]");
}
