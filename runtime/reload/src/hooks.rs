//! What is added to a file's source under `--watch`. Every line stays where it was.
//!
//! Each run of a file gets a table, `__run`, that all its functions share as their first upvalue. It has:
//!
//! - for each file-level local, a function whose only upvalue is that local;
//! - for each stretch of the top level that was reached, a function with the environment that held there;
//! - `true` under the mark of each function that has been called;
//! - `result`, the table that the file returned, if it was written in the `return` itself.
//!
//! `lua/boot/patching.lua` is the other half.

use std::fmt;
use std::ops::Range;

use crate::Script;

pub(crate) const RUN: &str = "__run";
pub(crate) const RESULT: &str = "__run.result";

/// Names a function through all the versions of its file. As text it is the function's first constant, by which
/// its closures are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(u64);

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "(watched {})", self.0)
    }
}

impl Mark {
    pub fn from_text(text: &str) -> Option<Self> {
        text.strip_prefix("(watched ")?.strip_suffix(')')?.parse().ok().map(Self)
    }
}

#[derive(Default)]
pub struct Marks(u64);

impl Marks {
    pub(crate) fn fresh(&mut self) -> Mark {
        self.0 += 1;
        Mark(self.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Run,
    Call { function: usize },
    Local { variable: usize },
    Stretch(u32),
    BeforeResult,
    AfterResult,
}

impl Script {
    /// The source to run in place of the file's own.
    pub fn hooked_source(&self) -> Vec<u8> {
        self.with_hooks(0..self.outline.source.len(), |_| true)
    }

    /// A part of the source that holds no statement of the top level.
    pub(crate) fn hooked_expression(&self, range: Range<usize>) -> Vec<u8> {
        self.with_hooks(range, |hook| matches!(hook, Hook::Call { .. }))
    }

    fn with_hooks(&self, range: Range<usize>, is_wanted: impl Fn(Hook) -> bool) -> Vec<u8> {
        let (source, hooks) = (&self.outline.source, &self.outline.hooks);
        let first = hooks.partition_point(|&(position, _)| position < range.start);
        let within = hooks[first..].iter().take_while(|&&(position, _)| position <= range.end);
        let (mut hooked, mut copied) = (Vec::new(), range.start);
        for &(position, hook) in within.filter(|&&(_, hook)| is_wanted(hook)) {
            hooked.extend_from_slice(&source[copied..position]);
            hooked.extend_from_slice(self.code_of(hook).as_bytes());
            copied = position;
        }
        hooked.extend_from_slice(&source[copied..range.end]);
        hooked
    }

    fn code_of(&self, hook: Hook) -> String {
        match hook {
            // It is reached through a string, since the code may have no globals.
            Hook::Run => format!("local {RUN}=(\"{}\"):__beginRun()", self.mark()),
            // A function that has been through `string.dump` has lost its upvalues.
            Hook::Call { function } => format!(" if {RUN} then {RUN}[\"{}\"]=true end ", self.marks[function]),
            Hook::Local { variable } => {
                let variable = &self.outline.variables[variable];
                format!(" {RUN}[\"{}\"]=function()return {} end ", variable.key.as_deref().unwrap_or(""), variable.name)
            }
            Hook::Stretch(number) => format!(" {RUN}[{number}]=function()end "),
            Hook::BeforeResult => format!(" {RUN}("),
            Hook::AfterResult => ")".into(),
        }
    }
}
