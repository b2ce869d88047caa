//! The escapes in a text box's string, and the layout of what they leave.

use glam::vec2;
use moai_sim::geometry::Rect;
use moai_text::{Align, Format, Glyph, GlyphTable, Style, TextBox, WordBreak};

use crate::stage::Stage;

fn table() -> GlyphTable {
    let glyph = |(character, width)| (character, Glyph::new(width, vec2(0.0, -8.0), vec2(width, 8.0), None));
    let glyphs = [(' ', 4.0), ('a', 6.0), ('b', 50.0), ('<', 5.0), ('é', 0.0), ('\u{fffd}', 9.0)].map(glyph).into();
    let kerning = [(('a', 'b'), -9.0)].into_iter().collect();
    GlyphTable { size: 10.0, ascent: 8.0, line_height: 10.0, glyphs, kerning }
}

pub fn check(input: &[u8]) -> bool {
    let [width, height, flags, ref text @ ..] = *input else { return false };
    let format = Format {
        frame: Rect::new(0.0, 0.0, width.into(), height.into()),
        horizontal: Some([Align::Start, Align::Center, Align::End][usize::from(flags / 2 % 3)]),
        word_break: if flags % 2 == 0 { WordBreak::BetweenWords } else { WordBreak::Anywhere },
        ..Format::default()
    };
    let mut stage = Stage::default();
    let (font, style) = (stage.font_of(table()), stage.0.create());
    let id = stage.text_box(font, format, text);
    let mut large = Style::default();
    large.scale = 3.0;
    stage.0.add(style, large);
    TextBox::set_style(&mut stage.0, id, b"big".into(), Some(style));
    let bounds = stage.leaf_through(id, 0..text.len());
    assert!(bounds.iter().all(|rect| rect.min.is_finite() && rect.max.is_finite()), "{bounds:?}");

    let text_box = stage.0.get_mut::<TextBox>(id).unwrap();
    let mut rest = text.iter();
    assert!(text_box.plain_text().iter().all(|byte| rest.any(|other| other == byte)), "text has been made up");
    // This is how a game shows what a player has typed.
    let escaped = text.split(|&byte| byte == b'<').collect::<Vec<_>>().join(&b"<<"[..]);
    text_box.set_text([b"<c:f00>", &escaped[..], b"</>"].concat());
    assert_eq!(text_box.plain_text(), text, "escaped text does not stay text");
    !bounds.is_empty()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let texts =
        ["a <big>ab<c:f80>a</> é</> a<<a\n\nb a", "<c:8>a<c:1234567>a <c:11223344>b<>a</big> <no such> <c:xy>a<"];
    texts.iter().zip([[100, 40, 0], [60, 25, 3]]).map(|(text, format)| [&format, text.as_bytes()].concat()).collect()
}
