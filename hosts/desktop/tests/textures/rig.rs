use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use image::{ImageFormat, RgbImage, Rgba, RgbaImage};
use moai_cook::{Family, Picture, Settings};

use crate::support::{host, media, pictures, run};

/// Neither side is a multiple of a block's.
pub const SIZE: (u32, u32) = (101, 67);

/// Gradients, hard-edged shapes and grain. With alpha, it fades out to a corner that is transparent and white.
pub fn test_card(has_alpha: bool) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let grain = (x * 79 + y * 113).pow(2) % 101 % 9;
        let [r, g, b] = match (x, y) {
            _ if (x as f32 - 30.0).hypot(y as f32 - 30.0) < 17.0 => [230, 190 - y, 40],
            (60..=90, 10..=24) if (x + y) % 9 < 4 => [20, 20, 70],
            (_, 50..) => [90 + grain * 2, 130 + grain * 2, 60 + grain],
            _ => [40 + x, 80 + y * 2, 240 - x],
        };
        let alpha = if has_alpha { ((x + y) * 6).saturating_sub(160).min(255) } else { 255 };
        Rgba(if alpha == 0 { [255, 255, 255, 0] } else { [r, g, b, alpha].map(|channel| channel as u8) })
    };
    media::encode(RgbaImage::from_fn(SIZE.0, SIZE.1, pixel), ImageFormat::Png)
}

pub fn settings(folder: &Path, families: &[Family]) -> Settings {
    let (families, threads) = (families.iter().copied().collect(), NonZeroUsize::new(2).unwrap());
    Settings { families, max_size: None, cache: folder.join("cache"), threads }
}

pub fn picture(folder: &Path, name: &str) -> Picture {
    Picture { name: name.into(), path: folder.join(name), is_named_as_normal_map: false }
}

/// Puts the siblings of `a.png` beside it.
pub fn cook(folder: &Path, settings: &Settings) {
    for (name, cached) in moai_cook::cook(&[picture(folder, "a.png")], settings, |_| {}).unwrap().siblings {
        fs::copy(cached, folder.join(name)).unwrap();
    }
}

/// Fills a grey window with `texture`, which is loaded by the code that comes before.
pub const SHOW: &str = r#"
    local width, height = texture:getSize()
    print(width, height)
    width, height = math.max(1, math.floor(width * (scale or 1))), math.max(1, math.floor(height * (scale or 1)))
    MOAISim.openWindow("test", width, height)
    MOAIGfxDevice.getFrameBuffer():setClearColor(0.5, 0.5, 0.5, 1)
    local viewport, layer, deck, prop = MOAIViewport.new(), MOAILayer.new(), MOAIGfxQuad2D.new(), MOAIProp.new()
    viewport:setSize(width, height)
    viewport:setScale(2, 2)
    layer:setViewport(viewport)
    deck:setRect(-1, -1, 1, 1)
    deck:setTexture(texture)
    prop:setDeck(deck)
    layer:insertProp(prop)
    MOAIRenderMgr.setRenderTable { layer }
    MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print(MOAISim.getMemoryUsage().texture) end)
"#;

pub struct Shown {
    pub picture: RgbImage,
    /// As the script sees it.
    pub size: (u32, u32),
    pub bytes_on_gpu: u32,
    pub warnings: String,
}

/// Draws a texture on a GPU that lacks some extensions. Only Mesa can pretend that.
pub fn show_without(folder: &Path, load: &str, extensions: &[&str]) -> Shown {
    fs::write(folder.join("main.lua"), format!("texture = MOAITexture.new() {load} {SHOW}")).unwrap();
    let hidden: Vec<_> = extensions.iter().map(|name| format!("-{name}")).collect();
    let mut command = host();
    command.current_dir(folder).args(["--offscreen", "--frames", "1", "--screenshot", "shot.png"]);
    let outcome = run(command.env("MESA_EXTENSION_OVERRIDE", hidden.join(" ")).env("LIBGL_ALWAYS_SOFTWARE", "1"));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let numbers: Vec<u32> = outcome.stdout.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let picture = pictures::open(&folder.join("shot.png"));
    Shown { picture, size: (numbers[0], numbers[1]), bytes_on_gpu: numbers[2], warnings: outcome.stderr }
}

pub fn show(folder: &Path, load: &str) -> Shown {
    show_without(folder, load, &[])
}

/// The root mean square of the channels' differences, out of 255. `--nocapture` shows it with the largest.
pub fn error(what: &str, actual: &RgbImage, expected: &RgbImage) -> f64 {
    assert_eq!(actual.dimensions(), expected.dimensions());
    let differences = || actual.iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b));
    let mean = (differences().map(|it| f64::from(it).powi(2)).sum::<f64>() / actual.len() as f64).sqrt();
    println!("{what}: {mean:.2} RMS, {} at most", differences().max().unwrap());
    mean
}
