//! Reads a journal turn by turn, and notices where the game diverges from it.

use std::collections::{BTreeMap, VecDeque};

use moai_sim::input::InputEvent;
use serde::de::DeserializeOwned;

use crate::format::{Call, Entry, Reader, Source};

/// Longer than any frame, and short enough that running a frame's steps comes to an end.
const MAX_INTERVAL_SECONDS: f64 = 1e7;

/// The subject of the reading that says whether a message could be sent.
pub(crate) const SEND: &str = "send";

pub(crate) struct Player {
    reader: Reader,
    /// The next turn, and the microseconds until it.
    next: Option<(Call, u64)>,
    /// Where `next` begins.
    pub(crate) position: usize,
    /// The input events that come before `next`.
    pub(crate) inputs: Vec<InputEvent>,
    /// The readings of this turn that the game has not asked for yet.
    readings: BTreeMap<(Source, String), VecDeque<Vec<u8>>>,
    /// The turn under way is the last of a run that ended in good order, so none of its readings is lost.
    is_finishing: bool,
    /// The revision of the runtime that made the journal.
    pub(crate) revision: u32,
    /// A run of revision 0 collected in an earlier turn, at a point where no runtime asks any more.
    pub(crate) owes_collection: bool,
    /// A run of revision 0 has recorded snapshots among its messages, so what is sent can no longer be compared.
    pub(crate) has_snapshots: bool,
}

impl Player {
    pub(crate) fn new(reader: Reader) -> Self {
        let (next, position, inputs, readings, is_finishing, revision, owes_collection, has_snapshots) =
            Default::default();
        let mut player =
            Self { reader, next, position, inputs, readings, is_finishing, revision, owes_collection, has_snapshots };
        player.take_turn();
        player.revision = player.reading_if(Source::Revision, |_| true).unwrap_or(0);
        player
    }

    pub(crate) fn next_call(&self) -> Option<Call> {
        self.next.map(|(call, _)| call)
    }

    /// Whether the game has no more to do than to shut down.
    pub(crate) fn is_over(&self) -> bool {
        matches!(self.next_call(), None | Some(Call::LeaveNetwork | Call::Finish))
    }

    /// Whether this turn has all its readings. The one in which a process died may not.
    pub(crate) fn is_whole(&self) -> bool {
        self.next.is_some() || self.is_finishing
    }

    /// Moves on to the next turn, and returns it.
    pub(crate) fn take_turn(&mut self) -> Option<(Call, u64)> {
        while let Some(has_collected) = self.reading_if::<bool>(Source::Collector, |_| true) {
            self.owes_collection |= has_collected;
        }
        self.readings.clear();
        self.is_finishing = self.next_call() == Some(Call::Finish);
        let following = loop {
            self.position = self.reader.position;
            match self.reader.read() {
                Ok(Entry::Input(event)) => self.inputs.push(event),
                Ok(Entry::Reading(source, subject, answer)) => {
                    self.readings.entry((source, subject)).or_default().push_back(answer);
                }
                Ok(Entry::Original(..)) => {}
                Ok(Entry::Turn(Call::Advance { interval }, _)) if !(0.0..MAX_INTERVAL_SECONDS).contains(&interval) => {
                    break None;
                }
                Ok(Entry::Turn(call, microseconds)) => break Some((call, microseconds)),
                Err(_) => break None,
            }
        };
        std::mem::replace(&mut self.next, following)
    }

    pub(crate) fn reading(&mut self, source: Source, subject: &str) -> Option<Vec<u8>> {
        self.readings.get_mut(&(source, subject.to_owned()))?.pop_front()
    }

    /// The next reading that has no subject, if there is one and it is wanted. Its absence is no divergence.
    pub(crate) fn reading_if<T: DeserializeOwned>(
        &mut self,
        source: Source,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Option<T> {
        let answers = self.readings.get_mut(&(source, String::new()))?;
        let answer = postcard::from_bytes(answers.front()?).ok().filter(is_wanted)?;
        answers.pop_front();
        Some(answer)
    }

    /// Whether this run may ask for a reading more or less often than the recorded run did.
    pub(crate) fn is_uncounted(&self, source: Source, subject: &str) -> bool {
        self.has_snapshots && (source, subject) == (Source::Network, SEND)
    }

    /// Describes a reading of this turn that the recorded run asked for and this run has not, if there is one.
    pub(crate) fn unread(&self) -> Option<String> {
        // An edited script may make fewer objects, and so never reach the moment of a native collection.
        let is_optional =
            |source| source == Source::NativeCollection || (source == Source::Collector && self.revision == 0);
        let mut left = self.readings.iter().filter(|(_, answers)| !answers.is_empty()).map(|(key, _)| key);
        let (source, subject) =
            left.find(|(source, subject)| !is_optional(*source) && !self.is_uncounted(*source, subject))?;
        Some(describe(*source, subject))
    }

    /// Leaves the rest unplayed.
    pub(crate) fn abandon(&mut self) {
        (self.next, self.is_finishing) = (None, false);
        self.readings.clear();
    }
}

/// Describes how a game gets a reading, in words that can follow "it did".
pub(crate) fn describe(source: Source, subject: &str) -> String {
    match source {
        Source::DeviceClock | Source::DateClock | Source::ProcessorClock => "read a clock".into(),
        Source::Budget | Source::Check | Source::Revision => "take a step".into(),
        Source::Collector | Source::NativeCollection => "ask for a collection".into(),
        Source::Jobs | Source::JobOutcome => "wait for a task".into(),
        Source::File => format!("look at '{subject}'"),
        Source::Folder => "list a folder".into(),
        Source::Picture => "grab a frame".into(),
        Source::Function => format!("call {subject}"),
        Source::Network => "use the network".into(),
        Source::Online => "make a request or a query".into(),
    }
}
