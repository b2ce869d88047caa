//! What `lua/library/utf8.lua` needs from Rust.

use crate::bind::prelude::*;

/// Returns the character that begins at an index from 1, if one does.
fn character_at(bytes: &[u8], index: usize) -> Option<char> {
    let rest = bytes.get(index.checked_sub(1)?..)?;
    rest[..rest.len().min(char::MAX.len_utf8())].utf8_chunks().next()?.valid().chars().next()
}

/// The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not name it.
#[class(hidden, singleton)]
impl Native {
    /// Returns the code point at an index and the index after it, or nothing if no character begins there.
    fn decode(cx: &mut Cx, text: Local, index: f64) -> Option<(u32, usize)> {
        character_at(cx.bytes(text)?, index as usize)
            .map(|character| (character.into(), index as usize + character.len_utf8()))
    }

    /// Returns a code point as UTF-8, if it is a character.
    fn encode(code: f64) -> Option<String> {
        char::from_u32(u32::try_from(code as i64).ok()?).map(String::from)
    }

    /// Counts the characters that begin from one index to another, or returns nil and the index of the first bad byte.
    fn count(cx: &mut Cx, text: Local, first: f64, last: f64) -> (OrNil<usize>, Option<usize>) {
        let (bytes, mut index, mut count) = (cx.bytes(text).unwrap_or_default(), first as usize, 0);
        while index <= last as usize {
            let Some(character) = character_at(bytes, index) else { return (OrNil(None), Some(index)) };
            (index, count) = (index + character.len_utf8(), count + 1);
        }
        (OrNil(Some(count)), None)
    }
}
