//! Takes the text a paragraph at a time, and finds its directions, fonts, glyphs and line breaks.
//!
//! A paragraph of [plain](is_plain) characters needs none of that, and goes straight to the typesetter.

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use icu_properties::props::Script;
use icu_segmenter::options::LineBreakOptions;
use icu_segmenter::{GraphemeClusterSegmenter, LineSegmenter};
use moai_sim::World;
use smallvec::SmallVec;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::typesetter::{Progress, Typesetter};
use super::{Run, Typeface};
use crate::markup::Span;
use crate::unicode::{is_emoji, is_invisible, is_plain, needs_shaping, script_of};

/// A longer paragraph is taken in parts, so that a page costs only what is on it.
const MAX_PART_BYTES: usize = 2048;
/// How much further a part goes on to end with a whole word.
const MAX_WORD_BYTES: usize = 256;

/// Bytes of the string that have one style.
type Piece = (Range<usize>, Run);

pub(super) fn set_spans(
    setter: &mut Typesetter,
    world: &mut World,
    text: &[u8],
    spans: impl IntoIterator<Item = Span<Typeface>>,
    mut direction: Option<Level>,
) -> Progress {
    let (mut pieces, mut room) = (SmallVec::<[Piece; 2]>::new(), MAX_PART_BYTES);
    for span in spans {
        let (Some(run), mut bytes) = (Run::of(world, &span, setter.glyph_scale()), span.bytes) else { continue };
        while let Some(length) = end_of_part(&text[bytes.clone()], room) {
            pieces.push((bytes.start..bytes.start + length, run.clone()));
            (bytes.start, room) = (bytes.start + length, MAX_PART_BYTES);
            let level = set_part(setter, world, text, &pieces, direction)?;
            direction = (!text[..bytes.start].ends_with(b"\n")).then_some(level);
            pieces.clear();
        }
        room -= bytes.len();
        pieces.push((bytes, run));
    }
    // The empty line after a last line feed keeps the direction of the paragraph before it.
    if pieces.iter().all(|(bytes, _)| bytes.is_empty()) && setter.is_right_to_left() {
        direction = Some(Level::rtl());
    }
    set_part(setter, world, text, &pieces, direction).map_continue(drop)
}

/// Returns how many of these bytes complete a part that has `room` left, unless the part goes on beyond them.
fn end_of_part(bytes: &[u8], room: usize) -> Option<usize> {
    if let Some(line_feed) = bytes.iter().take(room).position(|&byte| byte == b'\n') {
        return Some(line_feed + 1);
    }
    let beyond = bytes.get(room..).filter(|beyond| !beyond.is_empty())?;
    let window = &bytes[..room + beyond.len().min(MAX_WORD_BYTES)];
    let after_word = window[room..].iter().position(|byte| b" \n".contains(byte)).map(|at| room + at + 1);
    let after_cluster = || {
        let text = window.utf8_chunks().next()?.valid();
        GraphemeClusterSegmenter::new().segment_str(text).find(|&at| at >= room)
    };
    after_word.or_else(after_cluster).or(Some(room))
}

/// Each character with its position in the string. Bytes that are not UTF-8 give the replacement character.
fn characters(text: &[u8], mut bytes: Range<usize>) -> impl Iterator<Item = (usize, char)> {
    std::iter::from_fn(move || {
        let position = bytes.start;
        if let Some(&byte) = text[bytes.clone()].first().filter(|byte| byte.is_ascii()) {
            bytes.start += 1;
            return Some((position, byte.into()));
        }
        // `utf8_chunks` checks all that it is given, which must not be the rest of a book.
        let chunk = text[position..bytes.end.min(position + char::MAX.len_utf8())].utf8_chunks().next()?;
        let character = chunk.valid().chars().next();
        bytes.start += character.map_or(chunk.invalid().len(), char::len_utf8);
        Some((position, character.unwrap_or(char::REPLACEMENT_CHARACTER)))
    })
}

/// `direction` is that of the paragraph, if this is not its first part. Returns the direction.
fn set_part(
    setter: &mut Typesetter,
    world: &mut World,
    text: &[u8],
    pieces: &[Piece],
    direction: Option<Level>,
) -> std::ops::ControlFlow<usize, Level> {
    let is_plain = |(bytes, _): &Piece| {
        text[bytes.clone()].is_ascii() || characters(text, bytes.clone()).all(|(_, character)| is_plain(character))
    };
    if direction.is_none_or(|level| level.is_ltr()) && pieces.iter().all(is_plain) {
        setter.set_direction(Level::ltr());
        for (bytes, run) in pieces {
            setter.set_characters(
                world,
                run,
                characters(text, bytes.clone()).map(|(byte, character)| (byte, character, false)),
            )?;
        }
        return Continue(Level::ltr());
    }
    let paragraph = Paragraph::new(text, pieces);
    let bidi = ParagraphBidiInfo::new(&paragraph.text, direction);
    setter.set_direction(bidi.paragraph_level);
    for item in paragraph.items(world, pieces, &bidi.levels) {
        paragraph.set_item(setter, world, &item)?;
    }
    Continue(bidi.paragraph_level)
}

/// The text of the pieces, without the escapes between them.
struct Paragraph {
    text: String,
    /// For each byte of the text, where its character begins in the box's string.
    origins: Vec<usize>,
    /// For each byte of the text, whether a line can break before it.
    breaks: Vec<bool>,
}

/// A part of a paragraph's text that is shaped as one.
struct Item {
    bytes: Range<usize>,
    run: Run,
    script: Option<Script>,
    needs_shaping: bool,
}

impl Paragraph {
    fn new(string: &[u8], pieces: &[Piece]) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        let all = pieces.iter().flat_map(|(bytes, _)| characters(string, bytes.clone()));
        for (byte, character) in all.filter(|(_, character)| !matches!(character, '\0' | '\t' | '\r')) {
            text.push(character);
            origins.resize(text.len(), byte);
        }
        let mut breaks = vec![false; text.len() + 1];
        LineSegmenter::new_lstm(LineBreakOptions::default()).segment_str(&text).for_each(|at| breaks[at] = true);
        Self { text, origins, breaks }
    }

    fn items(&self, world: &mut World, pieces: &[Piece], levels: &[Level]) -> Vec<Item> {
        let (mut items, mut start) = (Vec::<Item>::new(), 0);
        for end in GraphemeClusterSegmenter::new().segment_str(&self.text).skip(1) {
            let bytes = std::mem::replace(&mut start, end)..end;
            let (grapheme, level) = (&self.text[bytes.clone()], levels[bytes.start]);
            let (_, own) = &pieces[pieces.partition_point(|(piece, _)| piece.end <= self.origins[bytes.start])];
            let (run, script) = (Run { level, ..font_for(world, own, grapheme) }, script_of(grapheme));
            // Brackets are mirrored from right to left, which shaping does.
            let needs_shaping = grapheme != "\n" && (level.is_rtl() || grapheme.contains(needs_shaping));
            match items.last_mut() {
                Some(last)
                    if last.run.is_like(&run)
                        && last.needs_shaping == needs_shaping
                        && last.script.zip(script).is_none_or(|(before, now)| before == now) =>
                {
                    (last.bytes.end, last.script) = (end, last.script.or(script));
                }
                _ => items.push(Item { bytes, run, script, needs_shaping }),
            }
        }
        items
    }

    fn set_item(
        &self,
        setter: &mut Typesetter,
        world: &mut World,
        Item { bytes, run, needs_shaping, .. }: &Item,
    ) -> Progress {
        let Some(scaler) = run.set.scaler(world, run.font).filter(|_| *needs_shaping) else {
            let characters =
                self.text[bytes.clone()].char_indices().map(|(at, character)| (bytes.start + at, character));
            let characters = characters.map(|(at, character)| (self.origins[at], character, self.breaks[at]));
            return setter.set_characters(world, run, characters);
        };
        let glyphs = scaler.shape(&self.text, bytes.clone(), run.level.is_rtl());
        let mut clusters: Vec<_> = glyphs.chunk_by(|a, b| a.cluster == b.cluster).collect();
        clusters.sort_by_key(|cluster| cluster[0].cluster);
        // An invisible character, such as a zero-width space, is merged into a neighbour's cluster or left out.
        let mut unchecked = bytes.start;
        for cluster in clusters {
            let at = cluster[0].cluster;
            if self.breaks[std::mem::replace(&mut unchecked, at + 1).min(at)..=at].contains(&true) {
                setter.end_word();
            }
            let character = self.text[at..].chars().next().unwrap_or_default();
            setter.set_shaped(world, run, (self.origins[at], character), cluster)?;
        }
        Continue(())
    }
}

/// Returns the run in the first font that has all of a grapheme. An emoji prefers a font that has colours.
fn font_for(world: &mut World, own: &Run, grapheme: &str) -> Run {
    let has =
        |world: &World, run: &Run| grapheme.chars().all(|it| run.set.has(world, run.font, it) || is_invisible(it));
    let has_in_color = |world: &World, run: &Run| {
        run.set.scaler(world, run.font).is_some_and(|it| it.face.has_color) && has(world, run)
    };
    let mut first = |suits: &dyn Fn(&World, &Run) -> bool| {
        suits(world, own).then(|| own.clone()).or_else(|| own.fallback(world, suits))
    };
    is_emoji(grapheme).then(|| first(&has_in_color)).flatten().or_else(|| first(&has)).unwrap_or_else(|| own.clone())
}
