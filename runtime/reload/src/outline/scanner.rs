//! The state of a walk over a syntax tree, which goes in the order that Lua compiles it.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use full_moon::ast::{Block, FunctionBody, Parameter};
use full_moon::tokenizer::TokenReference;

use super::top_level::Progress;
use super::{Digest, Function, Mention, Name, Outline, TOP_LEVEL, Usage, Variable};
use crate::hooks::Hook;

/// How much of the code before a function makes its label.
const MAX_LABEL_BYTES: usize = 200;

/// A function that is being read.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) function: usize,
    /// Its code so far, in one spelling.
    pub(super) code: Vec<u8>,
    /// Where in that the innermost statement or named field begins.
    pub(super) label_start: usize,
    pub(super) is_repeated: bool,
}

#[derive(Default)]
pub(super) struct Scanner {
    pub(super) outline: Outline,
    pub(super) frame: Frame,
    outer_functions: Vec<usize>,
    /// The variables that are in scope, the innermost last.
    visible: Vec<usize>,
    /// Where the last token ends, and its line. The parser's own ranges leave some closing brackets out.
    pub(super) end: usize,
    pub(super) line: usize,
    pub(super) depth: usize,
    pub(super) is_too_deep: bool,
    pub(super) progress: Progress,
}

pub(super) fn span(token: &TokenReference) -> Range<usize> {
    token.token().start_position().bytes()..token.token().end_position().bytes()
}

fn digest(code: &[u8]) -> Digest {
    let mut hasher = DefaultHasher::new();
    hasher.write(code);
    hasher.finish()
}

impl Scanner {
    pub(super) fn new(source: &[u8]) -> Self {
        let outline = Outline { source: source.into(), functions: vec![Function::default()], ..Outline::default() };
        Self { outline, ..Self::default() }
    }

    pub(super) fn file(mut self, block: &Block, start: usize) -> Result<Outline, String> {
        self.end = start;
        self.hook(Hook::Run);
        self.top_block(block);
        self.outline.functions[TOP_LEVEL].code = self.digest_from(0);
        if self.is_too_deep { Err("an expression in it is too long".into()) } else { Ok(self.outline) }
    }

    pub(super) fn hook(&mut self, hook: Hook) {
        self.outline.hooks.push((self.end, hook));
    }

    pub(super) fn word(&mut self, word: &str) {
        self.frame.code.extend_from_slice(word.as_bytes());
        self.frame.code.push(b' ');
    }

    pub(super) fn token(&mut self, token: &TokenReference) {
        self.frame.code.extend_from_slice(&self.outline.source[span(token)]);
        self.frame.code.push(b' ');
        (self.end, self.line) = (span(token).end, token.token().start_position().line());
    }

    pub(super) fn text(&self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.outline.source[range]).into_owned()
    }

    pub(super) fn digest_from(&self, start: usize) -> Digest {
        digest(&self.frame.code[start..])
    }

    pub(super) fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let count = self.visible.len();
        body(self);
        self.visible.truncate(count);
    }

    /// Makes a variable that is not in scope yet.
    pub(super) fn new_variable(&mut self, name: String) -> usize {
        let (index, owner) = (self.outline.variables.len(), self.frame.function);
        self.outline.variables.push(Variable { name, owner, key: None, is_captured: false });
        self.outline.functions[owner].locals.push(index);
        index
    }

    pub(super) fn declare(&mut self, name: &TokenReference) -> usize {
        self.token(name);
        self.new_variable(self.text(span(name)))
    }

    pub(super) fn bind(&mut self, variables: impl IntoIterator<Item = usize>) {
        self.visible.extend(variables);
    }

    pub(super) fn find_local(&self, name: &TokenReference) -> Option<usize> {
        let name = &self.outline.source[span(name)];
        self.visible.iter().copied().rfind(|&variable| self.outline.variables[variable].name.as_bytes() == name)
    }

    /// Reads a variable's name, and makes it an upvalue of each function between here and its owner.
    pub(super) fn resolve(&mut self, name: &TokenReference) -> Name {
        self.token(name);
        let Some(index) = self.find_local(name) else { return Name::Key(self.text(span(name))) };
        let variable = &mut self.outline.variables[index];
        let functions = self.outer_functions.iter().chain([&self.frame.function]);
        for &function in functions.filter(|&&function| function > variable.owner) {
            variable.is_captured = true;
            let upvalues = &mut self.outline.functions[function].upvalues;
            if !upvalues.contains(&index) {
                upvalues.push(index);
            }
        }
        Name::Local(index)
    }

    pub(super) fn field_name(&mut self, name: &TokenReference) -> Name {
        self.token(name);
        Name::Key(self.text(span(name)))
    }

    pub(super) fn mention(&mut self, name: Name, usage: Usage) {
        let Frame { function, is_repeated, .. } = self.frame;
        self.outline.mentions.push(Mention { name, usage, function, line: self.line, is_repeated });
    }

    pub(super) fn function(&mut self, body: &FunctionBody, name: Option<String>, is_method: bool) {
        let (index, (open, close)) = (self.outline.functions.len(), body.parameters_parentheses().tokens());
        let label = self.digest_from(self.frame.label_start.max(self.frame.code.len().saturating_sub(MAX_LABEL_BYTES)));
        let line = open.token().start_position().line();
        self.word("function");
        self.outline.functions[self.frame.function].children.push(index);
        self.outline.functions.push(Function { name, line, label, ..Function::default() });
        self.outer_functions.push(self.frame.function);
        let outer = std::mem::replace(&mut self.frame, Frame { function: index, ..Frame::default() });
        self.scoped(|scanner| {
            if is_method {
                scanner.word("self");
                let variable = scanner.new_variable("self".into());
                scanner.bind([variable]);
            }
            for parameter in body.parameters() {
                if let Parameter::Name(name) = parameter {
                    let variable = scanner.declare(name);
                    scanner.bind([variable]);
                } else {
                    scanner.word("...");
                }
            }
            scanner.token(close);
            scanner.hook(Hook::Call { function: index });
            scanner.statements(body.block());
            scanner.token(body.end_token());
        });
        self.outline.functions[index].code = self.digest_from(0);
        self.frame = outer;
        self.outer_functions.pop();
    }
}
