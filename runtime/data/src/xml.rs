//! XML as Moai reads it: names keep their prefixes, and white space in text is condensed.
//!
//! Games' files have the faults that Moai accepted, so these are accepted too: a declaration that is not first, dashes
//! in a comment, a bare `&`, a `<` in an attribute, no space between attributes, and NULs at the end.

use std::borrow::Cow;
use std::error::Error;

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::text;

/// Converting an element to Lua and dropping it both recurse, so the depth must fit the stack.
const MAX_DEPTH: usize = 200;
/// This many take about a gibibyte as Lua tables.
const MAX_ELEMENTS: usize = 1 << 22;
/// For one element.
const MAX_ATTRIBUTES: usize = 1024;
/// A text that has one of these character references keeps its white space.
const WHITE_SPACE_REFERENCES: [&str; 8] = ["&#10;", "&#13;", "&#9;", "&#32;", "&#xA;", "&#xa;", "&#x0A;", "&#x20;"];

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text before the first child or comment.
    pub text: Option<String>,
    /// Where it begins, from 1.
    pub line: u32,
}

/// Returns the root element. A syntax error ends with its line and column.
pub fn parse(bytes: &[u8]) -> Result<Element, String> {
    parse_with(bytes, condensed)
}

/// Like [`parse`], but text keeps its white space.
pub fn parse_verbatim(bytes: &[u8]) -> Result<Element, String> {
    parse_with(bytes, |_, text| Some(text.into()))
}

/// Makes an element's text from its source and from that source with its references replaced.
type TextRule = fn(&str, &str) -> Option<String>;

fn parse_with(bytes: &[u8], text_rule: TextRule) -> Result<Element, String> {
    let source = text::decode(bytes).or_else(|problem| decode_as_declared(bytes).ok_or_else(|| problem.to_string()))?;
    // Moai does not expand entities either, and a small file can expand them to any size.
    if source.contains("<!DOCTYPE") && source.contains("<!ENTITY") {
        return Err("it declares entities, which are not supported".into());
    }
    let source = source.trim_start_matches('\u{feff}').trim_end_matches('\0').replace("\r\n", "\n");
    let mut position = 0;
    read_root(&source, &mut position, text_rule).map_err(|cause| {
        let before = &source[..position];
        let column = 1 + before.chars().rev().take_while(|&character| character != '\n').count();
        format!("{cause} at {}:{column}", 1 + before.matches('\n').count())
    })
}

/// Decodes a file that is not UTF-8 as its declaration says.
fn decode_as_declared(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = text::decode_lossy(bytes);
    let declaration = text.split_once("<?xml")?.1.split('>').next()?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    let encoding = Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())?;
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}

/// Keeps `position` at the start of the tag or text that is being read.
fn read_root(source: &str, position: &mut usize, text_rule: TextRule) -> Fallible<Element> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut root, mut count) = (Vec::<Element>::new(), None, 0);
    // Where the innermost element's content begins, while that content has been only text.
    let (mut text_start, mut text) = (None, String::new());
    let mut line = 1;
    loop {
        let read = &source.as_bytes()[*position..reader.buffer_position() as usize];
        line += read.iter().filter(|&&byte| byte == b'\n').count() as u32;
        *position = reader.buffer_position() as usize;
        let event = reader.read_event()?;
        let written = &source[*position..reader.buffer_position() as usize];
        if written.contains(|character| character < ' ' && !matches!(character, '\t' | '\n' | '\r')) {
            return Err("a control character".into());
        }
        if !matches!(event, Event::Text(_) | Event::GeneralRef(_) | Event::CData(_))
            && let Some((start, element)) = text_start.take().zip(open.last_mut())
        {
            element.text = text_rule(&source[start..*position], &text);
        }
        match event {
            Event::Start(_) if root.is_some() => return Err("a second root element".into()),
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(format!("its elements are nested more than {MAX_DEPTH} deep").into());
            }
            Event::Start(_) if count == MAX_ELEMENTS => return Err("the limit on elements is reached".into()),
            Event::Start(tag) => {
                open.push(element(&tag, line)?);
                (count, text_start, text) = (count + 1, Some(reader.buffer_position() as usize), String::new());
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (element, Some(parent)) => parent.children.extend(element),
                (element, None) => root = element,
            },
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) if open.is_empty() => {
                written.trim_ascii().is_empty().then_some(()).ok_or("text outside the root element")?;
            }
            Event::Text(_) | Event::GeneralRef(_) => text += &unescape(&written.replace('\r', "\n"))?,
            Event::CData(data) => text += &data.decode()?.replace('\r', "\n"),
            Event::Eof => return Ok(root.ok_or("the root element is missing or not closed")?),
            _ => {}
        }
    }
}

/// Reads an opening tag. As in Moai, an attribute keeps its line feeds and tabs.
fn element(tag: &BytesStart, line: u32) -> Fallible<Element> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        if attributes.len() == MAX_ATTRIBUTES {
            return Err(format!("an element has more than {MAX_ATTRIBUTES} attributes").into());
        }
        let attribute = attribute?;
        attributes.push((name(attribute.key.0)?, unescape(&str::from_utf8(&attribute.value)?.replace('\r', " "))?));
    }
    Ok(Element { name: name(tag.name().0)?, attributes, children: Vec::new(), text: None, line })
}

/// Checks a name, which `quick_xml` does not.
fn name(bytes: &[u8]) -> Fallible<String> {
    let is_allowed = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"_:-.".contains(byte);
    let is_valid = !matches!(bytes, [] | [b'0'..=b'9' | b'-' | b'.', ..]) && bytes.iter().all(is_allowed);
    if is_valid { Ok(str::from_utf8(bytes)?.into()) } else { Err("an invalid name".into()) }
}

/// Replaces character references and the five predefined entities. Any other `&` stands for itself.
fn unescape(written: &str) -> Fallible<String> {
    let mut pieces = written.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once(';').unwrap_or_default();
        if piece.starts_with('#') {
            text.push(BytesRef::new(name).resolve_char_ref()?.ok_or("a character reference with no ';'")?);
            text += rest;
        } else {
            text.extend(resolve_xml_entity(name).map_or(["&", piece], |entity| [entity, rest]));
        }
    }
    Ok(text)
}

/// Condenses an element's `text`, whose source is `written`. A leading CDATA section is returned unchanged instead.
fn condensed(written: &str, text: &str) -> Option<String> {
    if let Some((data, _)) = written.trim_start().strip_prefix("<![CDATA[").and_then(|rest| rest.split_once("]]>")) {
        return Some(data.replace('\r', "\n"));
    }
    let before_cdata = written.split('<').next().unwrap_or_default();
    if WHITE_SPACE_REFERENCES.iter().any(|reference| before_cdata.contains(reference)) {
        return Some(text.trim_ascii().to_owned());
    }
    Some(text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root(source: &str) -> Element {
        parse(source.as_bytes()).unwrap()
    }

    fn error(source: &str) -> String {
        parse(source.as_bytes()).unwrap_err()
    }

    fn attributes(element: &Element) -> Vec<(&str, &str)> {
        element.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }

    #[test]
    fn children_keep_their_order_and_names_keep_their_prefixes() {
        let world =
            root("<!DOCTYPE w SYSTEM 'w.dtd'><g:w xmlns:g='urn:g' g:name='cats &amp; dogs'><b><c/></b><g:a/></g:w>\n");
        assert_eq!(
            (world.name.as_str(), attributes(&world)),
            ("g:w", vec![("xmlns:g", "urn:g"), ("g:name", "cats & dogs")])
        );
        let children: Vec<_> = world.children.iter().map(|child| (child.name.as_str(), child.children.len())).collect();
        assert_eq!(children, [("b", 1), ("g:a", 0)]);
    }

    #[test]
    fn only_the_leading_text_is_kept_and_it_is_condensed() {
        for (content, text) in [
            (" red\n\t green <b>no</b> blue", Some("red green")),
            ("1 &lt; 2 &#x41;&#66;", Some("1 < 2 AB")),
            (" é&#10; è ", Some("é\n è")),
            ("\r\n<![CDATA[ &amp;\r\n<b> ]]> more", Some(" &amp;\n<b> ")),
            ("one <![CDATA[ & ]]> two", Some("one & two")),
            ("<!-- note -->late", None),
            (" \n ", None),
        ] {
            assert_eq!(root(&format!("<a>{content}</a>")).text.as_deref(), text, "{content}");
        }
    }

    #[test]
    fn the_faults_that_moai_accepted_are_accepted() {
        let element = root(
            " <!-- -- ---> <?xml version='1.0'?><a q='Q&A; &gt;'if=\"a < 'b' >\" s='x\r\n\ty'>this & &nbsp;&</a>\0\0",
        );
        assert_eq!(attributes(&element), [("q", "Q&A; >"), ("if", "a < 'b' >"), ("s", "x\n\ty")]);
        assert_eq!(element.text.unwrap(), "this & &nbsp;&");
    }

    #[test]
    fn the_encoding_comes_from_the_byte_order_mark_or_the_declaration() {
        let utf16: Vec<u8> = "\u{feff}<a>é</a>".encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>";
        for bytes in [&utf16[..], latin, "\u{feff}\u{feff}<a>é</a>".as_bytes()] {
            assert_eq!(parse(bytes).unwrap().text.unwrap(), "é");
        }
        assert!(parse(b"<a>\xe9</a>").unwrap_err().contains("not UTF-8"));
    }

    #[test]
    fn malformed_documents_are_refused() {
        for source in [
            "",
            "x = 1",
            "<a>",
            "</a>",
            "<a/><b/>",
            "<a/>x",
            "<1/>",
            "<a b/>",
            "<a b=c/>",
            "<a b='/>",
            "<a b='' b=''/>",
        ] {
            assert!(parse(source.as_bytes()).is_err(), "{source}");
        }
        for content in ["&#;", "&#65", "&#xD800;", "\u{1}", "<!-- ", "<![CDATA["] {
            assert!(parse(format!("<a>{content}</a>").as_bytes()).is_err(), "{content}");
        }
    }

    #[test]
    fn an_error_gives_its_line_and_column() {
        assert!(error("<a b='\r\n'>\n</c>").ends_with(" at 3:1"));
        assert!(error("<a>é</b>").ends_with(" at 1:5"));
    }

    #[test]
    fn depth_attributes_and_entities_are_limited() {
        let nested = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
        assert_eq!(root(&nested(MAX_DEPTH)).children.len(), 1);
        assert!(error(&nested(MAX_DEPTH + 1)).contains("nested more than"));
        let wide = |count| format!("<a {}/>", (0..count).map(|number| format!("a{number}='' ")).collect::<String>());
        assert_eq!(root(&wide(MAX_ATTRIBUTES)).attributes.len(), MAX_ATTRIBUTES);
        assert!(error(&wide(MAX_ATTRIBUTES + 1)).contains("1024 attributes"));
        assert!(error("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>").contains("entities"));
    }

    #[test]
    fn random_edits_never_cause_a_panic() {
        let pieces = [
            "<",
            ">",
            "&",
            ";",
            "é",
            "'",
            "<!--",
            "-->",
            "<![CDATA[",
            "]]>",
            "<?",
            "?>",
            "<!DOCTYPE é",
            "</",
            "\r",
            "&#",
        ];
        let (mut random, mut accepted) = (crate::Sfmt::new(1), 0);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        for _ in 0..20_000 {
            let mut parts = vec!["<a", " b='", "é", "'", ">", "é", "<c", "/>", "&lt;", "</a", ">"];
            for _ in 0..=below(4) {
                parts.insert(below(parts.len() + 1), pieces[below(pieces.len())]);
            }
            accepted += usize::from(parse(parts.concat().as_bytes()).is_ok());
        }
        assert!((1..20_000).contains(&accepted));
    }
}
