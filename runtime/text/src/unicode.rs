//! Which characters need more than one glyph each, placed from left to right.

use icu_properties::props::{DefaultIgnorableCodePoint, EmojiPresentation, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Whether a paragraph of such characters is laid out as Moai did it, with breaks at spaces alone. They are the Latin,
/// Greek and Cyrillic letters, with their punctuation and common signs.
pub(crate) fn is_plain(character: char) -> bool {
    matches!(
        u32::from(character),
        ..0x300 | 0x370..0x483 | 0x48a..0x530 | 0x1e00..0x2000 | 0x2010..0x2028 | 0x202f..0x205f | 0x2070..0x20d0
            | 0x2100..0x2300 | 0x2500..0x25fd | 0xe000..0xf900 | 0xfffd
    )
}

/// Whether a character may look different among its neighbours. Chinese, Japanese and Korean ones never do.
pub(crate) fn needs_shaping(character: char) -> bool {
    let is_ideographic = matches!(
        u32::from(character),
        0x3000..0x302a | 0x3030..0x3099 | 0x309b..0xa000 | 0xac00..0xd7a4 | 0xff00..0xfff0
    );
    !is_plain(character) && !is_ideographic
}

/// Whether a line can break at this character, which then takes no room.
#[inline]
pub(crate) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\u{2000}'..='\u{2006}' | '\u{2008}'..='\u{200a}' | '\u{3000}')
}

/// Whether a character needs no glyph, as a joiner or a mark of direction does not.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control() || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// Whether a grapheme is to be drawn as a colour emoji, where a font has it in both forms.
pub(crate) fn is_emoji(grapheme: &str) -> bool {
    const AS_TEXT: char = '\u{fe0e}';
    const AS_EMOJI: char = '\u{fe0f}';
    let is_emoji =
        |character| character == AS_EMOJI || CodePointSetData::new::<EmojiPresentation>().contains(character);
    grapheme.contains(is_emoji) && !grapheme.contains(AS_TEXT)
}

/// Returns `None` for a grapheme that all scripts share.
pub(crate) fn script_of(grapheme: &str) -> Option<Script> {
    let mut scripts = grapheme.chars().map(|character| CodePointMapData::<Script>::new().get(character));
    scripts.find(|&script| ![Script::Common, Script::Inherited, Script::Unknown].contains(&script))
}
