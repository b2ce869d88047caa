//! The reference of the `moai.*` modules, from the LuaLS annotations in their sources.

use crate::modules::{MODULES, Module};

const INTRODUCTION: &str = "\
\n## Modules

A script gets these with `require`. Unlike the classes, they raise an error for a bad argument.
The [manual](README.md) lists their guides.";

/// The annotations that come before one line of code.
#[derive(Default)]
struct Block<'a> {
    doc: Vec<&'a str>,
    class: Option<&'a str>,
    fields: Vec<&'a str>,
    parameters: Vec<String>,
    results: Vec<String>,
}

pub(super) fn contents_row() -> String {
    let links: Vec<_> =
        MODULES.iter().map(|Module { name, .. }| format!("[{name}](#{})", name.replace('.', ""))).collect();
    format!("| Modules | {} |", links.join(", "))
}

pub(super) fn describe_modules(lines: &mut Vec<String>) {
    lines.push(INTRODUCTION.into());
    let sources = MODULES
        .iter()
        .flat_map(|module| [module.source].into_iter().chain(module.public_parts().map(|part| part.source)));
    for source in sources {
        let mut block = Block::default();
        for line in source.lines() {
            match line.strip_prefix("---") {
                Some(annotation) => block.add(annotation),
                None => std::mem::take(&mut block).describe(line, lines),
            }
        }
    }
}

impl<'a> Block<'a> {
    fn add(&mut self, annotation: &'a str) {
        match annotation.split_once(' ') {
            Some(("@class", name)) => self.class = Some(name),
            Some(("@field", field)) if !field.starts_with(['[']) && !field.starts_with("package ") => {
                self.fields.push(field);
            }
            Some(("@param", parameter)) => self.parameters.push(parameter.replacen(' ', ": ", 1)),
            Some(("@return", result)) => {
                self.results.extend(result.rsplit_once(' ').map(|(kind, name)| format!("{name}: {kind}")));
            }
            _ if annotation.starts_with('@') => {}
            _ => self.doc.push(annotation),
        }
    }

    /// Adds the block to the reference. A block with no description is private, and is skipped.
    fn describe(self, code: &str, lines: &mut Vec<String>) {
        if self.doc.is_empty() {
            return;
        }
        let doc = self.doc.join(" ");
        if let Some(class) = self.class {
            lines.push(format!("\n### {class}\n\n{doc}\n\n| Member | Type or results | |\n|---|---|---|"));
            for field in self.fields {
                let (declaration, doc) = field.split_once(" # ").unwrap_or((field, ""));
                let (name, kind) = declaration.split_once(' ').unwrap_or((declaration, ""));
                lines.push(row(name, kind, doc));
            }
        } else if let Some((name, _)) = code.strip_prefix("function ").and_then(|code| code.split_once('(')) {
            let name = name.trim_start_matches(char::is_alphanumeric);
            lines.push(row(&format!("{name}({})", self.parameters.join(", ")), &self.results.join(", "), &doc));
        }
    }
}

fn row(member: &str, kind: &str, doc: &str) -> String {
    let code = |text: &str| if text.is_empty() { String::new() } else { format!("`{}`", text.replace('|', "\\|")) };
    format!("| {} | {} | {doc} |", code(member), code(kind))
}
