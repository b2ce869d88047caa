//! The outside world as a game sees it, and the journal of that. It has no Lua.
//!
//! A run is a function of its scripts and its journal. The journal holds the host's calls into the runtime (*turns*),
//! the input, and every answer that a clock, a file or the network has given (*readings*).
//!
//! `--record` writes the journal to a file and `--replay` plays it *exactly*: all that could differ is in it, and a
//! game that asks for anything else has diverged. `--watch` keeps it in memory, for edited scripts to *catch up*
//! with. That journal leaves out what the edit may have changed, such as files, and whatever it lacks is made up or
//! read afresh.

mod checks;
mod clocks;
mod disk_log;
mod files;
mod format;
mod held_input;
mod history;
pub mod log;
mod network;
mod online;
mod outside;
mod overlay;
mod player;
mod private_disk;
mod replay;
mod restart;
mod revision;
mod secret_file;
mod writer;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use moai_sim::input::InputEvent;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::checks::Digests;
pub use self::clocks::Clock;
use self::clocks::Clocks;
pub use self::disk_log::DiskLog;
pub use self::format::{Call, Recording, Source};
use self::format::{Entry, Header, encode};
use self::held_input::HeldInput;
pub use self::outside::{Outside, Setup};
pub use self::overlay::private_temporary_folder;
use self::player::{Player, describe};
pub use self::private_disk::PrivateDisk;
pub use self::restart::Handover;
pub use self::secret_file::create_secret_file;
use self::writer::JournalWriter;

const DIVERGES: &str = "the replay diverges";
const HAS_CHANGED: &str = "has changed since the recording was made";
/// A line of a replay's log has one of these if the replay may differ from the recorded run.
pub const REPLAY_WARNINGS: [&str; 2] = [DIVERGES, HAS_CHANGED];

/// A handle to the journal, which does nothing in a run that has no journal.
#[derive(Clone, Default)]
pub struct Journal(Option<Rc<RefCell<JournalState>>>);

struct JournalState {
    header: Header,
    is_exact: bool,
    mode: Mode,
    clocks: Clocks,
    held_input: HeldInput,
    digests: Digests,
    /// How many steps have begun, including Moai's first.
    steps: u64,
    /// In a journal that is kept in memory, where the last entry of an online service ends.
    online_end: usize,
    /// The host is asking, and not the game, so nothing is recorded or recalled.
    is_suspended: bool,
    has_diverged: bool,
    has_printed_otherwise: bool,
}

enum Mode {
    Writing(JournalWriter),
    Playing(Player),
}

impl JournalState {
    fn player(&mut self) -> Option<&mut Player> {
        if let Mode::Playing(player) = &mut self.mode { Some(player) } else { None }
    }

    fn writer(&mut self) -> Option<&mut JournalWriter> {
        if let Mode::Writing(writer) = &mut self.mode { Some(writer) } else { None }
    }

    fn take_turn(&mut self) -> Option<Call> {
        if let Some(action) = self.is_exact.then(|| self.player()?.unread()).flatten() {
            self.diverge(&format!("it did not {action} where the recorded run did"));
        }
        let (call, microseconds) = self.player()?.take_turn()?;
        self.clocks.pass(microseconds);
        Some(call)
    }

    /// Reports a divergence. Only the first is reported, since the rest follow from it.
    fn diverge(&mut self, how: &str) {
        let is_judged = self.is_exact && self.player().is_some_and(|player| player.is_whole());
        if is_judged && !std::mem::replace(&mut self.has_diverged, true) {
            self.report(how);
        }
    }

    fn report(&self, how: &str) {
        crate::log_line!("error: {DIVERGES} at step {}: {how}", self.steps.saturating_sub(1));
    }
}

impl Journal {
    fn new(header: Header, is_exact: bool, mode: Mode) -> Self {
        Self(Some(Rc::new(RefCell::new(JournalState {
            clocks: Clocks::new(header.date),
            header,
            is_exact,
            mode,
            held_input: HeldInput::default(),
            digests: Digests::default(),
            steps: 0,
            online_end: 0,
            is_suspended: false,
            has_diverged: false,
            has_printed_otherwise: false,
        }))))
    }

    fn state(&self) -> Option<RefMut<'_, JournalState>> {
        self.0.as_ref().map(|state| state.borrow_mut())
    }

    /// Whether this run has a journal at all.
    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    /// Whether the run is being recorded to a file, or replayed from one.
    pub fn is_exact(&self) -> bool {
        self.state().is_some_and(|state| state.is_exact)
    }

    pub fn is_playing(&self) -> bool {
        self.state().is_some_and(|mut state| state.player().is_some())
    }

    pub(crate) fn is_catching_up(&self) -> bool {
        self.is_playing() && !self.is_exact()
    }

    /// The answer that the recorded run got, if this one is played from a journal that has it.
    pub fn recall<T: DeserializeOwned>(&self, source: Source, subject: &str) -> Option<T> {
        let mut state = self.state().filter(|state| !state.is_suspended)?;
        let answer = state.player()?.reading(source, subject).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        if answer.is_none() && state.is_exact && !state.player()?.is_uncounted(source, subject) {
            state.diverge(&format!("it did {} where the recorded run did not", describe(source, subject)));
        }
        answer
    }

    /// Records an answer from the outside.
    pub fn note(&self, source: Source, subject: &str, answer: &impl Serialize) {
        let Some(mut state) = self.state().filter(|state| !state.is_suspended) else { return };
        let Some(writer) = state.writer() else { return };
        writer.write(&Entry::Reading(source, subject.into(), encode(answer)));
        if let (Source::Online, JournalWriter::Memory(bytes)) = (source, writer) {
            state.online_end = bytes.len();
        }
    }

    /// Returns the recorded answer if there is one. Otherwise calls `ask`, and records its answer.
    pub fn read<T: Serialize + DeserializeOwned>(&self, source: Source, subject: &str, ask: impl FnOnce() -> T) -> T {
        self.recall(source, subject).unwrap_or_else(|| {
            let answer = ask();
            self.note(source, subject, &answer);
            answer
        })
    }

    /// Like `read`, but only for a recording. Edited scripts that catch up get a fresh answer.
    pub fn read_exactly<T: Serialize + DeserializeOwned>(
        &self,
        source: Source,
        subject: &str,
        ask: impl FnOnce() -> T,
    ) -> T {
        if self.is_exact() { self.read(source, subject, ask) } else { ask() }
    }

    /// Runs `ask` with the journal off. It is for the host's own queries, which another run would not repeat.
    pub fn suspended<T>(&self, ask: impl FnOnce() -> T) -> T {
        let set = |is_suspended| {
            self.state().is_some_and(|mut state| std::mem::replace(&mut state.is_suspended, is_suspended))
        };
        let before = set(true);
        let answer = ask();
        set(before);
        answer
    }

    /// Records an event from the host. Returns false if the game must not get it, because a journal is being played.
    pub fn admit(&self, event: &InputEvent) -> bool {
        let Some(mut state) = self.state() else { return true };
        let Some(writer) = state.writer() else { return false };
        writer.write(&Entry::Input(event.clone()));
        state.held_input.note(event);
        true
    }

    /// Begins a step.
    pub fn count_step(&self) {
        if let Some(mut state) = self.state() {
            state.steps += 1;
        }
    }

    /// Writes all entries so far to the file, so that a crash does not lose them.
    pub fn flush(&self) {
        if let Some(writer) = self.state().as_mut().and_then(|state| state.writer()) {
            writer.flush();
        }
    }

    /// Ends the journal. Returns false if a recording is incomplete, or a replay has diverged.
    pub fn finish(&self) -> bool {
        let Some(mut state) = self.state().filter(|state| state.is_exact) else { return true };
        let Some(writer) = state.writer() else { return !state.has_diverged && !state.has_printed_otherwise };
        writer.finish();
        let is_whole = !matches!(writer, JournalWriter::Stopped(_));
        *writer = JournalWriter::Stopped("the game has ended".into());
        is_whole
    }
}
