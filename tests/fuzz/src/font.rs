//! BMFont and TrueType files, fonts drawn in an image, and translations. The first byte says which.

use std::rc::Rc;

use glam::uvec2;
use moai_assets::Image;
use moai_sim::Id;
use moai_sim::geometry::Rect;
use moai_text::{BmFont, Bundle, Face, Font, Format, GlyphCache, Reader, Sheet};

use crate::fixture;
use crate::stage::Stage;

const BMFONT: u8 = 0;
const TRUETYPE: u8 = 1;
const SHEET: u8 = 2;
const BUNDLE: u8 = 3;

const TEXT: &str = "ab !\"\ncd#é";

pub fn check(input: &[u8]) -> bool {
    let Some((kind, file)) = input.split_first() else { return false };
    let mut stage = Stage::default();
    let font = match kind % 4 {
        BMFONT => BmFont::parse(file).ok().map(|font| stage.font_of(font.table)),
        TRUETYPE => Face::parse(file.to_vec()).ok().map(|face| drawn_font(&mut stage, Reader::Outlines, Some(face))),
        SHEET => sheet(file).map(|sheet| drawn_font(&mut stage, Reader::Sheets(vec![Rc::new(sheet)]), None)),
        _ => return Bundle::parse(file.into()).is_ok_and(|bundle| bundle.translation(b"a").is_some()),
    };
    let Some(font) = font else { return false };
    let format = Format { frame: Rect::new(0.0, 0.0, 60.0, 40.0), ..Format::default() };
    let text_box = stage.text_box(font, format, TEXT.as_bytes());
    let is_shown = !stage.leaf_through(text_box, 0..TEXT.len()).is_empty();
    // A font is saved in this form.
    stage.0.get::<Font>(font).unwrap().tables().for_each(drop);
    is_shown
}

fn drawn_font(Stage(world): &mut Stage, reader: Reader, face: Option<Face>) -> Id {
    let (id, mut font) = (world.create(), Font::default());
    face.into_iter().for_each(|face| font.set_face(face));
    world.add(id, font);
    world.add(id, reader);
    world.add(id, GlyphCache::dynamic());
    Font::set_reader(world, id, Some(id));
    Font::set_cache(world, id, Some(id));
    id
}

/// From a width, and a byte for each pixel.
fn sheet(file: &[u8]) -> Option<Sheet> {
    let (&width, pixels) = file.split_first()?;
    let size = uvec2(width.into(), (pixels.len() as u32).checked_div(width.into())?);
    let pixels = pixels[..size.element_product() as usize].iter().map(|&pixel| [pixel % 4, 0, 0, pixel % 4 * 85]);
    Sheet::new(Image::from_pixels(size, pixels.collect()), TEXT, 16.0).ok()
}

/// A font with only its first glyphs, so that most changes to it matter.
fn abridged(font: &[u8]) -> Vec<u8> {
    const GLYPHS: u8 = 8;
    let word = |bytes: &[u8]| u32::from_be_bytes(*bytes.first_chunk().unwrap()) as usize;
    let (mut directory, mut tables) = (font[..12 + 16 * usize::from(font[5])].to_vec(), Vec::new());
    let directory_length = directory.len();
    for record in directory[12..].as_chunks_mut::<16>().0 {
        let mut table = font[word(&record[8..])..][..word(&record[12..])].to_vec();
        match &record[..4] {
            b"maxp" => table[4..6].copy_from_slice(&[0, GLYPHS]),
            b"hhea" => table[34..36].copy_from_slice(&[0, 4]),
            // The first characters, in order.
            b"cmap" => {
                table = b"\0\0\0\x01\0\x03\0\x01\0\0\0\x0c\0\x06\0\x12\0\0\0\x20\0\x04\0\x03\0\x04\0\x05\0\x06".into()
            }
            b"kern" => table = b"\0\0\0\x01\0\0\0\x14\0\x01\0\x01\0\x06\0\0\0\0\0\x04\0\x05\xff\0".into(),
            b"glyf" => table.truncate(1024),
            b"head" | b"OS/2" | b"cvt " | b"fpgm" | b"prep" => {}
            _ => table.truncate(40),
        }
        record[8..12].copy_from_slice(&((directory_length + tables.len()) as u32).to_be_bytes());
        record[12..].copy_from_slice(&(table.len() as u32).to_be_bytes());
        tables.extend(table);
    }
    [directory, tables].concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let kerned = [fixture("conformance/assets/tiles.fnt"), b"kerning first=97 second=98 amount=-2\n".into()].concat();
    let sheet = [&[8][..], b"00000000", b"01111111", b"01220121", b"11020101", b"01111111"].concat();
    let words = [0x9504_12de_u32, 0, 1, 20, 28, 1, 36, 1, 38].map(u32::to_le_bytes);
    let files = [
        (BMFONT, kerned),
        (TRUETYPE, abridged(dejavu::sans::regular())),
        (TRUETYPE, abridged(dejavu::sans_mono::regular())),
        (SHEET, sheet),
        (BUNDLE, [words.as_flattened(), b"a\0b\0"].concat()),
    ];
    files.map(|(kind, file)| [vec![kind], file].concat()).into()
}
