//! Changes the files of a running game, and looks at what it then draws and says.
#![cfg(not(target_vendor = "apple"))]

mod support;

use std::fs;

use glam::ivec2;
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use moai_gl::Renderer;
use moai_host_window::offscreen_renderer;
use moai_script::AssetKind::{Atlas, Font, Map, Shader, Sound, Texture};
use moai_script::{AssetKind, AssetReload, Options, Runtime};
use tempfile::TempDir;

use crate::support::media::{encode, png, wav};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// `show` puts a prop in the left or the right half of the window.
const PRELUDE: &str = r#"
    MOAISim.openWindow("test", 64, 32)
    local viewport, layer = MOAIViewport.new(), MOAILayer.new()
    viewport:setSize(64, 32)
    viewport:setScale(64, 32)
    layer:setViewport(viewport)
    MOAIRenderMgr.setRenderTable { layer }
    function show(prop, half)
      prop:setLoc(half * 32 - 48, 0)
      layer:insertProp(prop)
      return prop
    end
    function sprite(texture, half)
      local deck, prop = MOAIGfxQuad2D.new(), MOAIProp.new()
      deck:setRect(-16, -16, 16, 16)
      deck:setTexture(texture)
      prop:setDeck(deck)
      return show(prop, half)
    end
    function label(font, text, size)
      local box = MOAITextBox.new()
      box:setFont(font)
      box:setTextSize(size)
      box:setRect(-16, -16, 200, 100)
      box:setString(text)
      return show(box, 1)
    end
    function width(box)
      local left, _, right = box:getStringBounds(1, 100)
      return right - left
    end
    function read(name)
      local file = assert(io.open(HERE .. name))
      return file:read "*a", file:close()
    end
    function shaded(vertex, fragment, half)
      local shader, image = MOAIShader.new(), MOAIImage.new()
      shader:load(vertex, fragment)
      shader:setVertexAttribute(1, "corner")
      shader:reserveUniforms(1)
      shader:declareUniformFloat(1, "one", 1)
      image:init(1, 1)
      sprite(image, half):setShader(shader)
    end
"#;

struct Game {
    runtime: Runtime,
    renderer: Renderer,
    folder: TempDir,
}

impl Game {
    fn new(files: &[(&str, &[u8])], script: &str) -> Self {
        Self::with(&Options { watch: true, virtual_time: true, ..Options::default() }, files, script)
    }

    fn with(options: &Options, files: &[(&str, &[u8])], script: &str) -> Self {
        let (runtime, renderer) = (Runtime::new(options).unwrap(), offscreen_renderer().unwrap());
        let mut game = Self { runtime, renderer, folder: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(name, bytes)| fs::write(game.folder.path().join(name), bytes).unwrap());
        game.run(&format!("HERE = [[{}/]] {PRELUDE} {script}", game.folder.path().display()));
        game.runtime.start();
        game.colors();
        game
    }

    #[track_caller]
    fn run(&mut self, code: &str) {
        self.runtime.run_code(code);
        assert!(!self.runtime.has_failed());
    }

    fn save(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> AssetReload {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        self.runtime.reload_asset(&path)
    }

    fn picture(&mut self) -> moai_assets::Image {
        self.runtime.step();
        self.runtime.draw(Some(&mut self.renderer));
        self.renderer.picture().unwrap().unwrap()
    }

    /// In the middle of each half.
    fn colors(&mut self) -> [[u8; 3]; 2] {
        let picture = self.picture();
        [16, 48].map(|x| *picture.get(ivec2(x, 16)).first_chunk().unwrap())
    }
}

fn reloaded(kind: AssetKind, objects: usize) -> AssetReload {
    AssetReload::Reloaded { kind, objects }
}

#[track_caller]
fn assert_fails(outcome: AssetReload, words: &str) {
    assert!(matches!(&outcome, AssetReload::Failed(cause) if cause.contains(words)), "{outcome:?}");
}

#[track_caller]
fn assert_restarts(outcome: AssetReload, words: &str) {
    assert!(matches!(&outcome, AssetReload::NeedsRestart(reason) if reason.contains(words)), "{outcome:?}");
}

#[test]
fn a_texture_takes_a_picture_of_another_size_and_keeps_it_through_a_bad_one() {
    let script =
        "texture = MOAITexture.new() texture:load(HERE .. 'a.png') sprite(texture, 1) sprite(HERE .. 'A.PNG', 2)";
    let mut game = Game::new(&[("a.png", &png(4, RED))], script);
    assert_eq!(game.colors(), [RED, RED]);
    assert_eq!(game.save("a.png", png(9, GREEN)), reloaded(Texture, 2));
    assert_eq!(game.colors(), [GREEN, GREEN]);

    let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 37) as u8, (y * 91) as u8]));
    let jpeg = encode(noise, ImageFormat::Jpeg);
    assert_fails(game.save("a.png", &png(5, BLUE)[..50]), "");
    assert_fails(game.save("a.png", &jpeg[..jpeg.len() - 300]), "cut short");
    assert_fails(game.save("a.png", ""), "not a PNG");
    game.run("assert(texture:softRelease() and texture:getSize() == 9)");
    assert_eq!(game.colors(), [GREEN, GREEN]);
    assert_eq!(game.save("a.png", png(2, BLUE)), reloaded(Texture, 2));
    assert_eq!(game.colors(), [BLUE, BLUE]);
}

#[test]
fn a_texture_is_reloaded_with_its_flags_and_only_while_it_shows_the_file() {
    let script = "
        padded, moved, released = MOAITexture.new(), MOAITexture.new(), MOAITexture.new()
        padded:load(HERE .. 'a.png', MOAIImage.POW_TWO)
        moved:load(HERE .. 'a.png')
        moved:load(HERE .. 'b.png')
        released:load(HERE .. 'a.png')
        released:release()";
    let mut game = Game::new(&[("a.png", &png(4, RED)), ("b.png", &png(3, RED))], script);
    assert_eq!(game.save("a.png", png(9, GREEN)), reloaded(Texture, 1));
    game.run("assert(padded:getSize() == 16 and moved:getSize() == 3 and released:getSize() == 0)");
    game.run("padded = nil MOAISim.forceGarbageCollection()");
    game.runtime.step();
    assert_eq!(game.save("a.png", png(4, RED)), AssetReload::Unused);
    assert_eq!(game.save("other.png", png(4, RED)), AssetReload::Unused);
}

#[test]
fn what_a_reload_cannot_follow_needs_a_restart() {
    let script = "
        MOAIImage.new():load(HERE .. 'image.png')
        sprite(HERE .. 'image.png', 1)
        sprite(HERE .. 'missing.png', 2)
        read 'io.txt'
        for _ in io.lines(HERE .. 'lines.txt') do end
        io.open(HERE .. 'absent.txt')
        MOAIFileStream.new():open(HERE .. 'stream.txt')
        MOAIDataBuffer.new():load(HERE .. 'buffer.txt')
        local queue = MOAITaskThread.new()
        MOAIDataBuffer.new():loadAsync(HERE .. 'async.txt', queue)
        MOAIXmlParser.parseFile(HERE .. 'xml.txt')";
    let (picture, texts) = (png(4, RED), ["io.txt", "lines.txt", "stream.txt", "buffer.txt", "async.txt", "xml.txt"]);
    let files: Vec<_> = texts.iter().map(|&name| (name, &b"<a/>"[..])).chain([("image.png", &picture[..])]).collect();
    let mut game = Game::new(&files, script);
    for name in texts.into_iter().chain(["absent.txt"]) {
        assert_restarts(game.save(name, "<b/>"), "as data");
    }
    assert_fails(game.save("image.png", "half"), "not a PNG");
    assert_fails(game.save("missing.png", "half"), "not a PNG");
    assert_restarts(game.save("missing.png", png(4, GREEN)), "failed to load");
    assert_restarts(game.save("image.png", png(4, GREEN)), "pixels");
    assert_eq!(game.colors()[0], GREEN);
}

#[test]
fn nothing_is_kept_unless_the_game_is_watched() {
    let mut game =
        Game::with(&Options::default(), &[("a.png", &png(4, RED))], "sprite(HERE .. 'a.png', 1) read 'a.png'");
    assert_eq!(game.runtime.asset_paths().len(), 0);
    assert_eq!(game.save("a.png", png(4, GREEN)), AssetReload::Unused);
}

#[test]
fn text_looks_as_if_the_game_had_started_with_the_new_font() {
    let (old, new) = (dejavu::sans::regular(), dejavu::sans_mono::bold());
    let script = "font = MOAIFont.new() font:loadFromTTF(HERE .. 'a.ttf', 'xyz', 14) box = label(font, 'Willi', 14)";
    let (mut game, expected) = (Game::new(&[("a.ttf", old)], script), {
        // A thread has one context at a time.
        std::thread::spawn(move || Game::new(&[("a.ttf", new)], script).picture()).join().unwrap()
    });
    assert!(game.picture() != expected);
    game.run("before = width(box)");
    assert_eq!(game.save("a.ttf", new), reloaded(Font, 1));
    game.run("assert(width(box) > before)");
    assert!(game.picture() == expected);
    assert_fails(game.save("a.ttf", &old[..5000]), "TrueType");
    assert!(game.picture() == expected);

    game.run("font:setReader(nil)");
    assert_restarts(game.save("a.ttf", old), "reader");
}

#[test]
fn a_bmfont_follows_its_file_and_its_pages() {
    let fnt = |page: &str, side: u32| {
        format!(
            "info size=16\ncommon lineHeight=20 base=16\npage id=0 file=\"{page}\"\n\
             char id=97 x=0 y=0 width={side} height={side} xoffset=0 yoffset=0 xadvance={side}"
        )
    };
    let script = "
        local font = MOAIFont.new()
        font:loadFromBMFont(HERE .. 'a.fnt')
        box = label(font, 'a', 16)
        box:setShader(MOAIShaderMgr.getShader(MOAIShaderMgr.DECK2D_SHADER))";
    let mut game = Game::new(&[("a.fnt", fnt("a.png", 24).as_bytes()), ("a.png", &png(32, RED))], script);
    assert_eq!(game.colors()[0], RED);
    assert_eq!(game.save("a.png", png(32, GREEN)), reloaded(Texture, 1));
    assert_eq!(game.colors()[0], GREEN);

    assert_fails(game.save("a.fnt", "info size="), "BMFont");
    assert_fails(game.save("a.fnt", fnt("b.png", 30)), "its page 'b.png'");
    game.run("assert(width(box) == 24)");
    assert_eq!(game.save("b.png", png(32, BLUE)), reloaded(Font, 1));
    game.run("assert(width(box) == 30)");
    assert_eq!(game.colors()[0], BLUE);
    assert_eq!(game.save("a.png", png(32, GREEN)), AssetReload::Unused);
    assert_eq!(game.save("b.png", png(32, RED)), reloaded(Texture, 1));
}

#[test]
fn a_bitmap_font_is_cut_out_again() {
    let sheet = |ink_width: u32| {
        let pixel = |x: u32, y: u32| match (x, y) {
            (0, 12) | (2 | 20, 1..=17) | (2..=20, 1 | 17) => Rgba([255, 0, 255, 255]),
            (_, 3..=14) if (4..4 + ink_width).contains(&x) => Rgba([255; 4]),
            _ => Rgba([0; 4]),
        };
        encode(RgbaImage::from_fn(32, 20, pixel), ImageFormat::Png)
    };
    let script = "
        local font, reader = MOAIFont.new(), MOAIBitmapFontReader.new()
        reader:loadPage(HERE .. 'a.png', 'a', 20)
        font:setReader(reader)
        box = label(font, 'a', 20)";
    let mut game = Game::new(&[("a.png", &sheet(6))], script);
    game.run("assert(width(box) == 6)");
    assert_eq!(game.save("a.png", sheet(11)), reloaded(Font, 1));
    assert_fails(game.save("a.png", png(8, RED)), "guide lines");
    game.run("assert(width(box) == 11)");
}

const VERTEX: &str = "attribute vec4 corner;\nvoid main() { gl_Position = corner; }\n";

fn fragment(color: &str) -> String {
    format!("uniform float one;\r\nvoid main() {{\r\n  gl_FragColor = vec4({color}, 1.0);\r\n}}\r\n")
}

#[test]
fn a_shader_keeps_its_uniforms_and_its_last_good_program() {
    let script = "vertex, fragment = read 'a.vsh', read 'a.fsh' shaded(vertex, fragment, 1)";
    let mut game = Game::new(&[("a.vsh", VERTEX.as_bytes()), ("a.fsh", fragment("one, 0, 0").as_bytes())], script);
    assert_eq!(game.colors()[0], RED);
    assert_eq!(game.save("a.fsh", fragment("0, one, 0")), reloaded(Shader, 1));
    assert_fails(game.save("a.fsh", fragment("0, two, 0")), "line 3");
    assert_fails(game.save("a.fsh", ""), "");
    assert_eq!(game.colors()[0], GREEN);
    assert_eq!(game.save("a.fsh", fragment("one, one, 0")), reloaded(Shader, 1));

    // Neither half of this change links without the other.
    let vertex =
        |kind| format!("varying {kind} ink; {}", VERTEX.replace("corner; }", &format!("corner; ink = {kind}(1); }}")));
    assert_eq!(game.save("a.vsh", vertex("float")), reloaded(Shader, 1));
    assert_fails(game.save("a.fsh", format!("varying vec2 ink;\n{}", fragment("0, 0, ink.y"))), "link");
    assert_eq!(game.save("a.vsh", vertex("vec2")), reloaded(Shader, 1));
    // The script still has the strings that it read at the start.
    game.run("shaded(vertex, fragment, 2)");
    assert_eq!(game.colors(), [BLUE, BLUE]);
}

#[test]
fn files_are_followed_through_concatenation_and_told_apart_when_equal() {
    let script = "
        local head = read 'head.glsl'
        for half, name in ipairs { 'a.fsh', 'b.fsh' } do shaded(read 'a.vsh', '// made up\\n' .. head .. read(name), half) end";
    let (head, body) = ("const vec3 INK = vec3(1, 0, 0);", fragment("INK"));
    let files = [("a.vsh", VERTEX), ("head.glsl", head), ("a.fsh", &body), ("b.fsh", &body)];
    let mut game = Game::new(&files.map(|(name, text)| (name, text.as_bytes())), script);
    assert_eq!(game.save("head.glsl", "#define INK vec3(0, 1, 0)\n"), reloaded(Shader, 2));
    assert_eq!(game.save("b.fsh", fragment("INK.rbg")), reloaded(Shader, 1));
    assert_eq!(game.colors(), [GREEN, BLUE]);
}

#[test]
fn a_shader_file_that_cannot_be_followed_needs_a_restart() {
    let script = "
        local vertex, twin, text = read 'a.vsh', read 'b.vsh', read 'a.fsh'
        shaded(vertex, text, 1)
        shaded(twin, (text:gsub('one, 0', '0, one')), 2)";
    let text = fragment("one, 0, 0");
    let files = [("a.vsh", VERTEX), ("b.vsh", VERTEX), ("a.fsh", &text)];
    let mut game = Game::new(&files.map(|(name, text)| (name, text.as_bytes())), script);
    assert_eq!(game.colors(), [RED, GREEN]);
    assert_restarts(game.save("a.fsh", fragment("one, 0, one")), "changes the text");
    assert_restarts(game.save("b.vsh", format!("{VERTEX}\n// more")), "same text");
}

#[test]
fn a_sound_plays_on_from_the_same_moment() {
    let script = "
        sound = MOAIUntzSound.new()
        sound:load(HERE .. 'a.wav')
        sound:setVolume(0.5)
        sound:setLooping(true)
        sound:play()
        sound:setPosition(0.9)
        MOAIUntzSampleBuffer.new():load(HERE .. 'b.wav')";
    let mut game = Game::new(&[("a.wav", &wav(8000, 1)), ("b.wav", &wav(8000, 1))], script);
    assert_eq!(game.save("a.wav", wav(4000, 3)), reloaded(Sound, 1));
    assert_fails(game.save("a.wav", &wav(4000, 2)[..30]), "");
    (0..30).for_each(|_| game.runtime.step());
    game.run(
        "assert(sound:getLength() == 3 and sound:getVolume() == 0.5 and sound:isLooping() and sound:isPlaying())
         assert(math.abs(sound:getPosition() - 1.4) < 0.05, sound:getPosition())",
    );
    assert_restarts(game.save("b.wav", wav(8000, 2)), "samples");
}

const STAGE: &str = "stage = require('moai.stage').open { width = 64, height = 32 }";

#[test]
fn a_map_takes_new_tiles_and_pictures_in_place_and_restarts_for_new_objects() {
    let map = |tiles: &str, objects: &str| {
        format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="32" tileheight="32">
            <tileset firstgid="1" tilewidth="32" tileheight="32"><image source="a.png"/></tileset>
            <layer name="a" width="2" height="1"><data encoding="csv">{tiles}</data></layer>{objects}</map>"#
        )
    };
    let script = format!("{STAGE} map = stage:map(HERE .. 'a.tmx') world = MOAIBox2DWorld.new()");
    let mut game = Game::new(&[("a.png", &png(32, RED)), ("a.tmx", map("1,0", "").as_bytes())], &script);
    game.run("map:addCollisions(world, { solid = true }) assert(not world:getRayCast(48, -9, 48, 9))");
    assert_eq!(game.colors(), [RED, [0; 3]]);
    assert_eq!(game.save("a.tmx", map("0,1", "")), reloaded(Map, 1));
    assert_eq!(game.save("a.png", png(32, GREEN)), reloaded(Map, 1));
    game.run("assert(world:getRayCast(48, -9, 48, 9) and not world:getRayCast(16, -9, 16, 9))");
    assert_fails(game.save("a.tmx", map("1", "")), "a.tmx:3: the layer 'a'");
    assert_eq!(game.colors(), [[0; 3], GREEN]);
    assert_eq!(game.save("a.tmx", map("1,1", "")), reloaded(Map, 1));
    assert_restarts(game.save("a.tmx", map("1,1", "<objectgroup/>")), "more than the map's tiles");
    game.run("map:layer('a'):getTile(0, 0)");
    assert_restarts(game.save("a.tmx", map("1,0", "")), "has read or set its tiles");
}

#[test]
fn an_atlas_takes_moved_frames_in_place_and_restarts_for_new_ones() {
    let atlas = |name: &str, x: u32| {
        format!(
            r#"{{"frames": {{"{name}": {{"frame": {{"x": {x}, "y": 0, "w": 8, "h": 8}}}}}}, "meta": {{"image": "a.png"}}}}"#
        )
    };
    let picture = encode(RgbImage::from_fn(16, 8, |x, _| Rgb(if x < 8 { RED } else { BLUE })), ImageFormat::Png);
    let script = format!(
        "{STAGE} stage:sprite(HERE .. 'a.json', {{ x = 16, y = 16 }})
        stage:patch(HERE .. 'a.json', {{ x = 32, width = 32, height = 32 }})"
    );
    let mut game = Game::new(&[("a.png", &picture), ("a.json", atlas("a", 0).as_bytes())], &script);
    assert_eq!(game.save("a.json", atlas("a", 8)), reloaded(Atlas, 1));
    assert_fails(game.save("a.json", atlas("a", 9)), "not within its picture");
    assert_eq!(game.colors(), [BLUE, BLUE]);
    assert_restarts(game.save("a.json", atlas("b", 0)), "more than the atlas's pictures");
}
