//! What can go wrong in a binding.

use std::io;

use super::Cx;

pub(crate) type Fallible<T = ()> = Result<T, Fault>;

#[derive(Debug)]
pub(crate) enum Fault {
    /// The call returns nothing and the script goes on, as Moai games expect.
    Warning(Box<Warning>),
    /// Is raised in the script.
    Error(String),
}

impl Fault {
    pub(crate) fn into_text(self) -> String {
        match self {
            Self::Warning(warning) => warning.text,
            Self::Error(text) => text,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Warning::new(cause).into()
    }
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

#[derive(Debug)]
pub(crate) struct Warning {
    pub(crate) text: String,
    pub(crate) message: Option<Message>,
    /// What a game's own wording is filled in with.
    pub(crate) details: Vec<String>,
    /// Warnings about the same thing count as one, wherever they come from.
    subject: Option<String>,
}

impl Warning {
    pub(crate) fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), message: None, details: Vec::new(), subject: None }
    }

    pub(crate) fn once_for(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub(crate) fn known_as(self, message: Message, details: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { message: Some(message), details: details.into_iter().map(|detail| detail.to_string()).collect(), ..self }
    }

    /// Warnings from one site that differ only in their numbers count as one. Each missing file counts by itself.
    pub(crate) fn identity(&self, site: &str) -> String {
        if let Some(subject) = &self.subject {
            return subject.clone();
        }
        let is_significant = |c: &char| {
            matches!(self.message, Some(Message::FileNotFound | Message::FileUnreadable)) || !c.is_ascii_digit()
        };
        site.chars().chain(self.text.chars().filter(is_significant)).collect()
    }
}

impl From<Warning> for Fault {
    fn from(warning: Warning) -> Self {
        Self::Warning(Box::new(warning))
    }
}

impl Cx {
    /// Reports a warning against the calling line, or fails under `--strict`.
    #[cold]
    pub(crate) fn warn(&mut self, mut warning: Warning) -> Fallible {
        if let Some(function) = self.function().filter(|function| function.owner != crate::vm::NATIVE_CLASS) {
            warning.text = format!("{}: {}", function.full_name(), warning.text);
        }
        if self.log.strict {
            return Err(Fault::Error(warning.text));
        }
        let site = self.call_site();
        self.log.warn(&site, &warning);
        Ok(())
    }

    /// Goes on after a warning, for a call that has more to do or something to return.
    pub(crate) fn tolerate<T>(&mut self, result: Fallible<T>) -> Fallible<Option<T>> {
        match result {
            Err(Fault::Warning(warning)) => self.warn(*warning).map(|()| None),
            other => other.map(Some),
        }
    }
}
