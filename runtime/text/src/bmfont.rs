//! AngelCode's BMFont files, in their text, XML and binary forms.
//!
//! The first two have the same tags and keys. Exporters add keys of their own, leave quotes unescaped and write
//! fractions, which the crates for this format reject. So this takes the keys that it needs and passes over the rest.

use glam::{Vec2, uvec2, vec2};
use moai_data::text::decode_lossy;
use moai_data::xml::{self, Element};

use crate::{Error, Glyph, GlyphTable, Place};

/// The format numbers its pages with a byte.
const MAX_PAGES: usize = 256;

#[derive(Debug, Default)]
pub struct BmFont {
    pub table: GlyphTable,
    /// The names of the pages' images, relative to the file.
    pub pages: Vec<String>,
}

impl BmFont {
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let mut font =
            if file.starts_with(b"BMF") { Self::from_binary(file) } else { Self::from_text(&decode_lossy(file)) }
                .map_err(Error::BmFont)?;
        let GlyphTable { size, line_height, glyphs, ascent, .. } = &mut font.table;
        // A negative size means that the exporter matched the height of the characters instead of the cell.
        *size = size.abs();
        // The file measures from the top of the line.
        glyphs.iter_mut().for_each(|(_, glyph)| glyph.offset.y -= *ascent);
        let needs = [("size", *size > 0.0), ("lineHeight", *line_height > 0.0), ("page", !font.pages.is_empty())];
        let missing = needs.into_iter().chain([("char", !glyphs.is_empty())]).find(|(_, is_there)| !is_there);
        missing.map_or(Ok(font), |(key, _)| Err(Error::BmFont(format!("it has no '{key}'"))))
    }

    fn from_binary(file: &[u8]) -> Result<Self, String> {
        let bmfont_rs::Font { info, common, pages, chars, kernings } =
            bmfont_rs::binary::from_bytes_ext(file, &bmfont_rs::LoadSettings::default().ignore_counts())
                .map_err(|cause| cause.to_string())?;
        let glyphs = chars.into_iter().filter_map(|it| {
            let place = Place { page: it.page.into(), corner: uvec2(it.x.into(), it.y.into()) };
            let (offset, size) = (vec2(it.xoffset.into(), it.yoffset.into()), vec2(it.width.into(), it.height.into()));
            Some((char::from_u32(it.id)?, Glyph::new(it.xadvance.into(), offset, size, Some(place))))
        });
        let kerning = kernings
            .into_iter()
            .filter_map(|it| Some((char::from_u32(it.first).zip(char::from_u32(it.second))?, it.amount.into())));
        let table = GlyphTable {
            size: info.size.into(),
            ascent: common.base.into(),
            line_height: common.line_height.into(),
            glyphs: glyphs.collect(),
            kerning: kerning.collect(),
        };
        (pages.len() <= MAX_PAGES).then_some(Self { table, pages }).ok_or_else(|| "it has too many pages".into())
    }

    fn from_text(text: &str) -> Result<Self, String> {
        let mut font = Self::default();
        match text.trim_start().chars().next() {
            Some('{') => return Err("it is JSON; export it as text, XML or binary".into()),
            Some('<') => {
                let root = xml::parse(text.as_bytes()).map_err(|cause| cause.to_string())?;
                let elements = root.children.iter().flat_map(|child| std::iter::once(child).chain(&child.children));
                for Element { name, attributes, .. } in elements {
                    let value = |key| {
                        attributes.iter().find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| &**value)
                    };
                    font.read(name, &Record(value)).map_err(|key| format!("a <{name}> has no valid '{key}'"))?;
                }
            }
            _ => {
                for (number, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
                    let tag = line.split_whitespace().next().unwrap_or_default();
                    font.read(tag, &Record(|key| value_in(line, key)))
                        .map_err(|key| format!("line {} has no valid '{key}'", number + 1))?;
                }
            }
        }
        Ok(font)
    }

    /// Reads one line or element. The error is the key that is missing or invalid.
    fn read<'a>(
        &mut self,
        tag: &str,
        record: &Record<impl Fn(&'static str) -> Option<&'a str>>,
    ) -> Result<(), &'static str> {
        let table = &mut self.table;
        match tag {
            "info" => table.size = record.number("size")?,
            "common" => (table.line_height, table.ascent) = (record.number("lineHeight")?, record.number("base")?),
            "page" if record.number("id")? != self.pages.len() as f32 || self.pages.len() == MAX_PAGES => {
                return Err("id");
            }
            "page" => self.pages.push(record.0("file").ok_or("file")?.into()),
            "char" => {
                let page = record.0("page").map_or(Ok(0.0), |_| record.number("page"))? as usize;
                let place = Place { page, corner: record.pair("x", "y")?.as_uvec2() };
                let offset = record.pair("xoffset", "yoffset")?;
                let glyph =
                    Glyph::new(record.number("xadvance")?, offset, record.pair("width", "height")?, Some(place));
                table.glyphs.extend(record.character("id")?.map(|character| (character, glyph)));
            }
            "kerning" => {
                let (pair, amount) =
                    (record.character("first")?.zip(record.character("second")?), record.number("amount")?);
                table.kerning.extend(pair.map(|pair| (pair, amount)));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Returns the value of a key in a line of `key=value` pairs.
fn value_in<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let mut rest = line;
    loop {
        let (before, after) = rest.split_once('=')?;
        let quoted = after.strip_prefix('"').map(|inside| inside.split_once('"').unwrap_or((inside, "")));
        if before.rsplit(char::is_whitespace).next().is_some_and(|name| name.eq_ignore_ascii_case(key)) {
            return quoted.map(|(value, _)| value).or_else(|| after.split_whitespace().next());
        }
        rest = quoted.map_or(after, |(_, rest)| rest);
    }
}

/// A function from a key to its value.
struct Record<F>(F);

impl<'a, F: Fn(&'static str) -> Option<&'a str>> Record<F> {
    fn number(&self, key: &'static str) -> Result<f32, &'static str> {
        self.0(key).and_then(|value| value.parse().ok()).filter(|number: &f32| number.is_finite()).ok_or(key)
    }

    fn pair(&self, x: &'static str, y: &'static str) -> Result<Vec2, &'static str> {
        Ok(vec2(self.number(x)?, self.number(y)?))
    }

    /// `None` for a number that is no character, such as the -1 of the sign for missing ones.
    fn character(&self, key: &'static str) -> Result<Option<char>, &'static str> {
        Ok(char::from_u32(self.number(key)? as i32 as u32))
    }
}
