//! Draws `examples/hello` and `examples/breaker`. The tests in an example's own folder play it.

mod support;

use support::{example, host, pictures};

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
fn breaker_draws_without_a_warning() {
    example("breaker", host().args(["--offscreen", "--touch-controls", "--frames", "5"]));
}
