//! Draws `examples/firefly`.

mod support;

use support::{example, host, pictures};

#[test]
fn the_title_draws_its_text_the_rock_and_the_lights() {
    let folder = tempfile::tempdir().unwrap();
    let screenshot = folder.path().join("title.png");
    example("firefly", host().args(["--offscreen", "--frames", "60", "--screenshot"]).arg(&screenshot));
    let picture = pictures::open(&screenshot);
    assert_eq!(picture.dimensions(), (960, 540));

    let count = |[left, top, right, bottom]: [u32; 4], is_wanted: fn([u8; 3]) -> bool| {
        let inside =
            picture.enumerate_pixels().filter(|(x, y, _)| (left..right).contains(x) && (top..bottom).contains(y));
        inside.filter(|(_, _, pixel)| is_wanted(pixel.0)).count()
    };
    let is_warm = |[red, _, blue]: [u8; 3]| red > 60 && red > blue;
    let is_cold = |[red, _, blue]: [u8; 3]| blue > 35 && blue / 2 > red;
    assert!(count([300, 60, 660, 170], |color| color == [255, 222, 102]) > 3000, "the heading");
    assert!(count([160, 20, 320, 80], is_warm) > 3000, "the rock that the shader lights");
    assert!(count([760, 0, 960, 60], is_cold) > 3000, "the rock that it does not");
    assert!(count([60, 220, 200, 340], is_warm) > 100, "the trail of sparks");
}
