//! Which form of a cooked picture is drawn, and how close it comes.

use std::fs;

use moai_cook::Family::{self, Astc, Bc7, Etc2};
use tempfile::TempDir;

use crate::rig::{SIZE, Shown, cook, error, settings, show, test_card};
use crate::support::{folder_with, host, run};

const LOAD: &str = "texture:load 'a.png'";
const SHRINK: &str =
    "texture:load 'a.png' texture:setFilter(MOAITexture.GL_LINEAR_MIPMAP_LINEAR, MOAITexture.GL_LINEAR) scale = 0.3";
const UNCOMPRESSED: u32 = 4 * SIZE.0 * SIZE.1;
const BLOCKS: u32 = SIZE.0.div_ceil(4) * SIZE.1.div_ceil(4);

fn game(has_alpha: bool, families: &[Family]) -> TempDir {
    let folder = folder_with(&[("a.png", &test_card(has_alpha))]);
    cook(folder.path(), &settings(folder.path(), families));
    folder
}

/// The limits are those in docs/reference/performance.md.
#[test]
fn cooked_textures_draw_within_the_stated_error() {
    for has_alpha in [false, true] {
        let plain = game(has_alpha, &[]);
        let [whole, shrunk] = [LOAD, SHRINK].map(|load| show(plain.path(), load));
        assert_eq!(whole.bytes_on_gpu, UNCOMPRESSED);
        for (family, limit) in [(Bc7, 3.0), (Astc, 3.0), (Etc2, 16.0)] {
            let folder = game(has_alpha, &[family]);
            let [cooked, cooked_shrunk] = [LOAD, SHRINK].map(|load| show(folder.path(), load));
            assert_eq!((cooked.size, &*cooked.warnings), (SIZE, ""));
            assert_eq!(cooked.bytes_on_gpu, BLOCKS * if family == Etc2 && !has_alpha { 8 } else { 16 });
            assert!(cooked_shrunk.bytes_on_gpu > cooked.bytes_on_gpu * 4 / 3);
            let what = format!("{family}, {}", if has_alpha { "with alpha" } else { "opaque" });
            let errors = [
                error(&what, &cooked.picture, &whole.picture),
                error(&format!("{what}, shrunk"), &cooked_shrunk.picture, &shrunk.picture),
            ];
            assert!(errors[0] < limit && errors[1] < limit, "{what}: {errors:?}");
            if has_alpha {
                assert_eq!(cooked.picture[(2, 2)], whole.picture[(2, 2)], "{what}: what is transparent shows");
            }
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_first_family_that_the_gpu_samples_is_taken_and_then_the_source() {
    let extensions =
        ["GL_ARB_texture_compression_bptc", "GL_KHR_texture_compression_astc_ldr", "GL_ARB_ES3_compatibility"];
    let folder = game(false, &Family::ALL);
    for (count, families) in [&[Bc7][..], &[Astc], &[Etc2], &[]].into_iter().enumerate() {
        let (shown, expected) = (
            crate::rig::show_without(folder.path(), LOAD, &extensions[..count]),
            show(game(false, families).path(), LOAD),
        );
        assert!(shown.picture == expected.picture, "{families:?}");
        assert_eq!((shown.bytes_on_gpu, &*shown.warnings), (expected.bytes_on_gpu, ""));
    }
}

#[test]
fn scripts_see_the_size_of_the_source_under_a_cap() {
    let folder = game(true, &[]);
    let source = show(folder.path(), SHRINK);
    cook(folder.path(), &moai_cook::Settings { max_size: Some(64), ..settings(folder.path(), &[Bc7]) });
    let capped = show(folder.path(), LOAD);
    assert_eq!((capped.size, capped.bytes_on_gpu), (SIZE, 13 * 9 * 16));
    assert!(error("capped", &show(folder.path(), SHRINK).picture, &source.picture) < 4.0);

    let script = "local texture = MOAITexture.new() texture:load 'a.png' print(texture:getSize())";
    let outcome = run(host().current_dir(&folder).args(["--headless", "--frames", "1", "-s", script]));
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("101\t67\n", ""));
}

#[test]
fn a_load_that_a_sibling_does_not_fit_gets_the_source() {
    let (plain, cooked) = (game(true, &[]), game(true, &[Bc7]));
    for load in [
        "texture:load('a.png', 0)",
        "texture:load('a.png', MOAIImage.PREMULTIPLY_ALPHA + MOAIImage.POW_TWO)",
        "texture:load('a.png', MOAIImage.PREMULTIPLY_ALPHA + MOAIImage.QUANTIZE)",
        "local image = MOAIImage.new() image:load('a.png', MOAIImage.PREMULTIPLY_ALPHA) texture:load(image)",
    ] {
        let (shown, expected) = (show(cooked.path(), load), show(plain.path(), load));
        assert!(shown.picture == expected.picture && shown.warnings.is_empty(), "{load}");
    }
    assert_eq!(show(game(false, &[Bc7]).path(), "texture:load('a.png', 0)").bytes_on_gpu, 16 * BLOCKS);
}

#[test]
fn a_bad_sibling_warns_and_is_passed_over() {
    let folder = game(false, &[Bc7]);
    let (path, source) = (folder.path().join("a.png.bc7.ktx2"), show(game(false, &[]).path(), LOAD));
    let whole = fs::read(&path).unwrap();
    let (mut flipped, mut newer) = (whole.clone(), whole.clone());
    *flipped.last_mut().unwrap() ^= 1;
    let label = whole.windows(12).position(|bytes| bytes == b"moai.cooked\0").unwrap();
    newer[label + 12] = b'3';
    let stale = fs::read(game(true, &[Bc7]).path().join("a.png.bc7.ktx2")).unwrap();
    for (bytes, words) in [
        (&whole[..whole.len() / 2], "cut short"),
        (&[], "cut short"),
        (&flipped, "checksum"),
        (&newer, "cooking format 3"),
        (&stale, "another picture"),
    ] {
        fs::write(&path, bytes).unwrap();
        let shown = show(folder.path(), LOAD);
        assert!(shown.warnings.contains("a.png.bc7.ktx2") && shown.warnings.contains(words), "{}", shown.warnings);
        assert!(shown.picture == source.picture);
    }
}

/// Draws a picture without its sibling, and with it.
fn show_both(source: &[u8], sibling: &[u8]) -> [Shown; 2] {
    let files = [("a.png", source), ("a.png.bc7.ktx2", sibling)];
    [1, 2].map(|count| show(folder_with(&files[..count]).path(), LOAD))
}

#[test]
fn a_sibling_of_each_format_is_still_read() {
    for [expected, shown] in [
        show_both(include_bytes!("v1.png"), include_bytes!("v1.png.bc7.ktx2")),
        show_both(include_bytes!("grey.png"), include_bytes!("v2-grey.png.bc7.ktx2")),
    ] {
        assert_eq!((shown.bytes_on_gpu, &*shown.warnings), (expected.bytes_on_gpu / 4, ""));
        assert!(error("stored", &shown.picture, &expected.picture) < 5.0);
    }
}

#[test]
fn a_grey_or_turned_picture_draws_right_beside_a_sibling_of_format_1() {
    for [expected, shown] in [
        show_both(include_bytes!("grey.png"), include_bytes!("v1-grey.png.bc7.ktx2")),
        show_both(include_bytes!("turned.jpg"), include_bytes!("v1-turned.jpg.bc7.ktx2")),
    ] {
        assert!(shown.picture == expected.picture && shown.warnings.is_empty(), "{}", shown.warnings);
    }
}
