//! XML as Moai presents it: names keep their prefixes, and the white space in text is condensed.

use std::borrow::Cow;

use roxmltree::{Document, Node, ParsingOptions};

use crate::text;

const MAX_DEPTH: usize = 200;

#[derive(Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text before the first child.
    pub text: Option<String>,
}

pub fn parse(bytes: &[u8]) -> Result<Element, String> {
    let source = text::decode(bytes).or_else(|problem| declared_latin1(bytes).map(Cow::from).ok_or(problem))?;
    // Moai has none either, and a small file can expand them to any size.
    if source.contains("<!DOCTYPE") && source.contains("<!ENTITY") {
        return Err("it declares entities, which are not supported".into());
    }
    // A long string in a script often has blanks before its declaration, and a C program leaves a NUL at the end.
    let source = Some(source.trim_start()).filter(|rest| rest.starts_with("<?xml")).unwrap_or(&source);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(source.trim_end_matches('\0'), options);
    element(document.map_err(|cause| cause.to_string())?.root_element(), 1)
}

fn declared_latin1(bytes: &[u8]) -> Option<String> {
    let declaration = String::from_utf8_lossy(bytes.split(|&byte| byte == b'>').next()?).to_lowercase();
    let is_latin1 = declaration.split(['"', '\'']).any(|word| matches!(word, "iso-8859-1" | "latin1"));
    is_latin1.then(|| bytes.iter().copied().map(char::from).collect())
}

fn element(node: Node<'_, '_>, depth: usize) -> Result<Element, String> {
    if depth > MAX_DEPTH {
        return Err(format!("its elements are nested more than {MAX_DEPTH} deep"));
    }
    let source = node.document().input_text();
    let name_at = |start: usize| {
        let mut words = source[start..].split(|c: char| c.is_ascii_whitespace() || "/>=".contains(c));
        words.next().unwrap_or_default().to_owned()
    };
    let is_inherited = |namespace: &&_| node.parent().is_some_and(|up| up.namespaces().any(|old| old == *namespace));
    let declarations = node.namespaces().filter(|namespace| !is_inherited(namespace)).map(|namespace| {
        (namespace.name().map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}")), namespace.uri().into())
    });
    let attributes = node.attributes().map(|attribute| (name_at(attribute.range().start), attribute.value().into()));
    let children = node.children().filter(Node::is_element).map(|child| element(child, depth + 1));
    Ok(Element {
        name: name_at(node.range().start + 1),
        attributes: declarations.chain(attributes).collect(),
        children: children.collect::<Result<_, _>>()?,
        text: node.first_child().filter(Node::is_text).and_then(text_of),
    })
}

fn text_of(node: Node<'_, '_>) -> Option<String> {
    let source = node.document().input_text()[node.range().start..].trim_start();
    if let Some((verbatim, _)) = source.strip_prefix("<![CDATA[").and_then(|rest| rest.split_once("]]>")) {
        return Some(verbatim.replace("\r\n", "\n").replace('\r', "\n"));
    }
    let text = node.text()?;
    // White space that is written as a character reference is meant.
    let written = source.split('<').next().unwrap_or_default();
    if ["&#10;", "&#13;", "&#9;", "&#32;", "&#xA;", "&#xa;", "&#x0A;", "&#x20;"]
        .iter()
        .any(|blank| written.contains(blank))
    {
        return Some(text.trim_ascii().to_owned());
    }
    Some(text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
