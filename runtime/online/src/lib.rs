//! What a game asks of online services, and what they answer, as plain data. Nothing here does I/O.
//!
//! A host implements [`OnlineServices`]. The runtime gives it each [`Call`] with a [`Responder`], and takes the
//! [`Event`]s at the start of a step. Events go into recordings, so their types may gain variants at their end, and
//! must change in no other way.

pub mod http;
pub mod sql;
pub mod ticket;

use std::sync::mpsc::Sender;

use serde::{Deserialize, Serialize};

/// Identifies a call among all those of the process.
pub type CallId = u64;

/// Runs calls without blocking the game. Dropping it cancels HTTP requests, and waits for the statements that
/// databases have been given.
pub trait OnlineServices {
    /// The call may wait for [`flush`](Self::flush).
    fn begin(&mut self, call: Call, responder: Responder);

    /// Stops an HTTP request, if it is still under way.
    fn cancel(&mut self, id: CallId);

    /// Passes on the calls so far. It is called at the end of each frame, so that a frame wakes another thread only once.
    fn flush(&mut self) {}

    /// Rolls back the transactions that are open, after the batches that they have been given.
    fn roll_back_transactions(&mut self) {}

    /// Whether answers can arrive while the game's thread waits for them. In a browser they cannot.
    fn runs_in_parallel(&self) -> bool {
        true
    }
}

pub enum Call {
    Http(Box<http::Request>),
    Sql(sql::Batch),
    /// Closes a database's connections, after the statements that it has been given.
    CloseDatabase(sql::Database),
    HashPassword {
        password: Vec<u8>,
    },
    VerifyPassword {
        hash: String,
        password: Vec<u8>,
    },
}

/// What happens to a call. Every event but `Progress` is its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// How many bytes of a reply's body have come, and how many there are in all, if that is known.
    Progress(u64, Option<u64>),
    /// The reason is for the game, and has no password in it.
    Failed(String),
    /// A transaction has been rolled back because of another, and may succeed if it is run again.
    Conflict(String),
    Reply(http::Reply),
    Rows(sql::Rows),
    Text(String),
    Flag(bool),
}

impl Event {
    pub fn is_last(&self) -> bool {
        !matches!(self, Self::Progress(..))
    }
}

/// Sends a call's events to the game, from any thread. If it is dropped without an answer, the call fails.
pub struct Responder {
    id: CallId,
    /// `None` once the call has been answered.
    events: Option<Sender<(CallId, Event)>>,
}

impl Responder {
    pub fn new(id: CallId, events: Sender<(CallId, Event)>) -> Self {
        Self { id, events: Some(events) }
    }

    pub fn id(&self) -> CallId {
        self.id
    }

    pub fn report_progress(&self, received: u64, total: Option<u64>) {
        self.events.iter().for_each(|events| _ = events.send((self.id, Event::Progress(received, total))));
    }

    pub fn answer(mut self, event: Event) {
        if let Some(events) = self.events.take() {
            _ = events.send((self.id, event));
        }
    }

    pub fn fail(self, reason: impl Into<String>) {
        self.answer(Event::Failed(reason.into()));
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        if let Some(events) = &self.events {
            _ = events.send((self.id, Event::Failed("the call was stopped before it had an answer".into())));
        }
    }
}

/// Returns a size as "16 MiB" or "100 bytes".
pub fn describe_size(bytes: u64) -> String {
    if bytes > 0 && bytes.is_multiple_of(1 << 20) { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
}
