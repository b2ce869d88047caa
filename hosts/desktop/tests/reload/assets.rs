//! The watcher's part in reloading assets. `assets_in_place.rs` has each kind of them.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use crate::rig::Watched;
use crate::support::folder_with;

/// The probe gives the texture's width, and the colour in the middle of the frame.
const SPRITE: &str = r#"
MOAISim.openWindow("sprite", 16, 16)
local viewport, layer, deck, prop = MOAIViewport.new(), MOAILayer2D.new(), MOAIGfxQuad2D.new(), MOAIProp2D.new()
viewport:setSize(16, 16)
viewport:setScale(1, 1)
layer:setViewport(viewport)
MOAIRenderMgr.setRenderTable { layer }
local texture, frame = deck:setTexture "art/a.png", MOAIImage.new()
prop:setDeck(deck)
layer:insertProp(prop)
function probe()
  MOAIRenderMgr.grabNextFrame(frame, function() end)
  return texture:getSize(), frame:getRGBA(8, 8)
end"#;

fn png(side: u32, color: [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(side, side, Rgb(color)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_texture_is_overwritten_by_one_of_another_size_and_then_by_a_truncated_file() {
    let folder = folder_with(&[("main.lua", SPRITE.as_bytes()), ("art/a.png", &png(4, [255, 0, 0]))]);
    let mut game = Watched::in_folder(folder, &["--offscreen"], "4 1 0 0 1");
    assert_eq!(game.save("art/a.png", png(9, [0, 255, 0])), "reloaded the texture art/a.png");
    game.shows("9 0 1 0 1");
    let line = game.save("art/a.png", &png(5, [0, 0, 255])[..50]);
    assert!(line.starts_with("warning: art/a.png is not reloaded, and the last good one stays: "), "{line}");
    game.patch(&[("return texture", "return 'later', texture")], "later 9 0 1 0 1");
    game.save("art/a.png", png(5, [0, 0, 255]));
    game.shows("later 5 0 0 1 1");
}
