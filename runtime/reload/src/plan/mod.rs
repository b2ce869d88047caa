//! From two versions of some files to the changes that make the running one the new one.

mod definitions;
mod functions;
mod moves;
mod readers;
mod snippets;

use rustc_hash::FxHashSet;

use self::definitions::Comparison;
use crate::{Mark, Script};

/// What the running game has done with its functions.
#[derive(Default)]
pub struct History {
    /// Called while the game started, and not since.
    pub start_up_only: FxHashSet<Mark>,
    /// A coroutine is waiting in them.
    pub suspended: FxHashSet<Mark>,
    /// The top levels that have run since the game started, other than as modules.
    pub late_files: FxHashSet<Mark>,
}

#[derive(Default)]
pub struct Patch {
    pub files: Vec<FilePatch>,
    /// In the order in which to make them.
    pub assignments: Vec<Assignment>,
    /// What the user has edited, by name.
    pub summary: Vec<String>,
    /// Why the game, though it can be patched, would still show traces of the old code.
    pub caveat: Option<String>,
}

pub struct FilePatch {
    pub name: String,
    pub mark: Mark,
    /// To compile, and not to run.
    pub source: Vec<u8>,
    /// Their code is the same, though their lines and the functions within them may not be.
    pub kept: Vec<Mark>,
    pub replaced: Vec<Replacement>,
    /// With their names. They must have no closures left.
    pub deleted: Vec<(Mark, String)>,
}

pub struct Replacement {
    pub mark: Mark,
    pub name: String,
    pub upvalues: Vec<(String, Upvalue)>,
}

/// Where a new closure gets one of its upvalues.
#[derive(Debug, PartialEq, Eq)]
pub enum Upvalue {
    /// The file-level local with this key.
    File(String),
    /// The old closure's upvalue of the same name.
    Inherited,
    /// It is a local of a call that has ended, and the old closure did not keep it.
    Lost,
}

/// Made in each run of a file that has reached a stretch of the top level.
pub struct Assignment {
    pub file: Mark,
    pub name: String,
    /// What is assigned to, for messages.
    pub title: String,
    pub stretch: u32,
    /// Stores its argument. Returns what was there and, for a field, the table that it is in.
    pub swap: Snippet,
    pub value: Snippet,
}

/// A chunk that returns a function, whose upvalues stand for file-level locals.
pub struct Snippet {
    pub source: Vec<u8>,
    /// Names and keys.
    pub locals: Vec<(String, String)>,
}

/// Takes each running script, with its new version if it has one, whose marks are made to follow on from the old.
/// The error says why only a restart will do.
pub fn plan(scripts: &mut [(&Script, Option<&mut Script>)], history: &History) -> Result<Patch, String> {
    let mut patch = Patch::default();
    let mut comparisons = Vec::new();
    for (old, new) in scripts {
        comparisons.push(match new {
            None => Comparison::unchanged(old),
            Some(new) => {
                let (changes, pairs) = definitions::compare(old, new, history)?;
                functions::follow(old, new, &pairs, history, &mut patch)?;
                Comparison { old, new, changes }
            }
        });
    }
    moves::refuse_rivals(&comparisons)?;
    readers::assign(&comparisons, history, &mut patch)?;
    Ok(patch)
}
