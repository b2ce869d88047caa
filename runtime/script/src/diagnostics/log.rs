//! The runtime's own messages.

use std::fs::File;
use std::io::Write;

use moai_vm::Warning;
use rustc_hash::{FxHashMap, FxHashSet};

use super::problems::Problems;
use super::throttle::Throttle;

/// The most warnings that are remembered as reported. Generated code could have any number of call sites.
const MAX_REMEMBERED_SITES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    None,
    Error,
    Warning,
    Status,
}

/// The warnings that a game can reword with `MOAILogMgr.registerLogMessage`, by their numbers there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    BadCast = 0,
    FileNotFound = 1,
    FileUnreadable = 2,
    NothingReserved = 4,
    IndexOutOfRange = 5,
    TypeMismatch = 8,
    VertexCount = 10,
    BodyGone = 11,
    FixtureGone = 12,
    JointGone = 13,
    WorldLocked = 14,
    AttributeNotFound = 17,
}

impl From<Message> for u32 {
    fn from(message: Message) -> Self {
        message as Self
    }
}

pub(crate) struct Log {
    pub(crate) level: Level,
    /// Warnings are raised as errors.
    pub(crate) strict: bool,
    pub(crate) checks_types: bool,
    /// A log file, which is used in place of standard error.
    pub(crate) file: Option<File>,
    /// A game's own wording and level for a message. Empty wording turns the message off.
    pub(crate) rewordings: FxHashMap<u32, (String, Level)>,
    /// The game is catching up, so only errors and new warnings are shown.
    pub(crate) is_muted: bool,
    /// While this is `Some`, errors are collected here and are not logged.
    pub(crate) held_errors: Option<Vec<String>>,
    pub(crate) problems: Problems,
    /// How many errors have gone uncaught.
    pub(crate) errors: u64,
    warned: FxHashSet<String>,
    /// Limits the rate of reports from the limits on time and memory.
    pub(crate) stops: Throttle,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            level: Level::Status,
            strict: false,
            checks_types: true,
            file: None,
            rewordings: FxHashMap::default(),
            is_muted: false,
            held_errors: None,
            problems: Problems::default(),
            errors: 0,
            warned: FxHashSet::default(),
            stops: Throttle::default(),
        }
    }
}

impl Log {
    /// Reports an uncaught error, whatever the level. An empty text has been reported by the game itself.
    pub(crate) fn error(&mut self, text: &str) {
        self.errors += 1;
        if let Some(held) = &mut self.held_errors {
            return held.push(if text.is_empty() { "an error that the game has reported itself" } else { text }.into());
        }
        // While catching up, a listener that fails does so thousands of times.
        if text.is_empty() || (self.is_muted && !self.warned.insert(text.into())) {
            return;
        }
        self.problems.note_error(text);
        let line = entry(&format!("error: {text}"));
        if self.file.is_some() {
            self.write(&line);
        }
        moai_journal::log::write(&line);
    }

    /// Mutes the log, and keeps it from repeating an earlier run's warnings.
    pub(crate) fn mute_after(&mut self, earlier: &Self) {
        self.is_muted = true;
        self.warned.clone_from(&earlier.warned);
    }

    /// Reports a warning, unless the same has come from `site` before.
    pub(crate) fn warn(&mut self, site: &str, warning: &Warning) {
        let rewording = warning.code.and_then(|code| self.rewordings.get(&code));
        let (text, level) = match rewording {
            Some((format, level)) => (fill_in(format, &warning.details), *level),
            None => (warning.text.clone(), Level::Warning),
        };
        if self.warned.len() >= MAX_REMEMBERED_SITES {
            self.warned.clear();
        }
        if level <= self.level
            && self.level > Level::None
            && !text.is_empty()
            && self.warned.insert(identity(warning, site))
        {
            let is_muted = std::mem::take(&mut self.is_muted);
            self.write(&entry(&format!("warning: {site}{text}")));
            self.is_muted = is_muted;
        }
    }

    /// Reports a warning that no call can raise. Under `--strict` it counts as an uncaught error.
    pub(crate) fn warn_or_fail(&mut self, site: &str, warning: &Warning) {
        if self.strict { self.error(&format!("{site}{}", warning.text)) } else { self.warn(site, warning) }
    }

    pub(crate) fn status(&mut self, text: &str) {
        if self.level >= Level::Status {
            self.write(&entry(text));
        }
    }

    /// Writes text as it is. A failure is ignored, since there is nowhere to report it.
    pub(crate) fn write(&mut self, text: &str) {
        match &mut self.file {
            Some(file) => _ = file.write_all(text.as_bytes()),
            None if self.is_muted => {}
            None => moai_journal::log::write(text),
        }
    }
}

/// Returns the key by which repeated warnings are recognised. Warnings from one site that differ only in their numbers
/// count as one, but each missing file counts by itself.
fn identity(warning: &Warning, site: &str) -> String {
    if let Some(subject) = &warning.subject {
        return subject.clone();
    }
    let is_about_a_file =
        [Message::FileNotFound, Message::FileUnreadable].map(|code| Some(code.into())).contains(&warning.code);
    site.chars().chain(warning.text.chars().filter(|c| is_about_a_file || !c.is_ascii_digit())).collect()
}

/// Formats a message for the log. It may quote what a player has sent, which must not control a terminal or pass for
/// another message. So control characters are escaped, and further lines are indented.
fn entry(text: &str) -> String {
    let mut entry = String::with_capacity(text.len() + 1);
    for (number, line) in text.split('\n').enumerate() {
        if number > 0 && !line.is_empty() && !line.starts_with(['\t', ' ']) && line != "stack traceback:" {
            entry.push('\t');
        }
        for character in line.chars() {
            if character != '\t' && moai_net::is_unprintable(character) {
                entry.extend(character.escape_unicode());
            } else {
                entry.push(character);
            }
        }
        entry.push('\n');
    }
    entry
}

/// Replaces each conversion of a `printf` format with the next detail.
fn fill_in(format: &str, details: &[String]) -> String {
    let (mut text, mut details, mut characters) = (String::new(), details.iter(), format.chars());
    while let Some(character) = characters.next() {
        if character != '%' {
            text.push(character);
        } else if characters.find(|c| *c == '%' || (c.is_ascii_alphabetic() && *c != 'l')) == Some('%') {
            text.push('%');
        } else {
            text.push_str(details.next().map_or("?", String::as_str));
        }
    }
    text
}
