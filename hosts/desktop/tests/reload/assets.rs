//! The watcher's part in reloading assets. `assets_in_place.rs` has each kind of them.

use crate::rig::Watched;
use crate::support::media::{png, wav};
use crate::support::{eventually, folder_with};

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

fn start(files: &[(&str, &[u8])], script: &str, first: &str) -> Watched {
    let (main, red) = (format!("{SPRITE}{script}"), png(2, [255, 0, 0]));
    let usual: [(&str, &[u8]); 2] = [("main.lua", main.as_bytes()), ("art/a.png", &red)];
    Watched::in_folder(folder_with(&[&usual, files].concat()), &["--offscreen"], first)
}

#[test]
fn a_shader_that_does_not_compile_keeps_its_program() {
    let script = "
        local function read(name) return assert(io.open(name)):read '*a' end
        local shader = MOAIShader.new()
        shader:load('attribute vec4 corner; void main() { gl_Position = corner; }', read 'a.fsh')
        shader:setVertexAttribute(1, 'corner')
        prop:setShader(shader)";
    let mut game = start(&[("a.fsh", b"void main() {\n  gl_FragColor = vec4(0, 1, 0, 1);\n}\n")], script, "2 0 1 0 1");
    let line = game.edit("a.fsh", &[("0, 1, 0", "0, 1, oops")]);
    assert!(line.contains("a.fsh is not reloaded") && line.contains("line 2"), "{line}");
    eventually("the shader's line", || game.process.stderr().ends_with("oops, 1);\n").then_some(()));
    assert_eq!(game.edit("a.fsh", &[("oops", "1")]), "reloaded the shader a.fsh");
    game.shows("2 0 1 1 1");
}

#[test]
fn a_font_and_a_sound_are_reloaded() {
    let script = "
        local font, box, sound = MOAIFont.new(), MOAITextBox.new(), MOAIUntzSound.new()
        font:load 'a.ttf'
        box:setFont(font)
        box:setTextSize(20)
        box:setRect(0, 0, 200, 50)
        box:setString 'iiii'
        sound:load 'a.wav'
        function probe() return select(3, box:getStringBounds(1, 4)) > 35, sound:getLength() end";
    let mut game = start(&[("a.ttf", dejavu::sans::regular()), ("a.wav", &wav(8000, 1))], script, "false 1");
    assert_eq!(game.save("a.ttf", dejavu::sans_mono::bold()), "reloaded the font a.ttf");
    assert_eq!(game.save("a.wav", wav(8000, 2)), "reloaded the sound a.wav");
    game.shows("true 2");
}

#[test]
fn an_image_and_a_missing_picture_restart_the_game_and_are_followed_after_that() {
    let script = "
        local image, texture = MOAIImage.new(), MOAITexture.new()
        image:load 'art/a.png'
        texture:load 'art/b.png'
        function probe() return image:getSize(), (texture:getSize()) end";
    let mut game = start(&[], script, "2 0");
    let line = game.save("art/b.png", png(5, [0; 3]));
    assert!(line.starts_with("restarted, because art/b.png has changed"), "{line}");
    game.shows("2 5");
    let line = game.save("art/a.png", png(3, [0; 3]));
    assert!(line.starts_with("restarted, because art/a.png has changed"), "{line}");
    assert_eq!(game.save("art/b.png", png(6, [0; 3])), "reloaded the texture art/b.png");
    game.shows("3 6");
}
