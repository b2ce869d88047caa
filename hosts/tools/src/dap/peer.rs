//! The connection to a game or a replay.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::thread;

use moai_host_native::debugging::wire;
use serde_json::{Value, json};

use super::Input;

pub(super) fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Dropping it closes the connection. A game then goes on, and a replay ends.
pub(super) struct Peer {
    pub(super) id: u64,
    stream: TcpStream,
    last_sequence: u64,
    /// By the number under which each was sent. Only the editor's requests have a `type`.
    unanswered: BTreeMap<u64, Value>,
}

impl Peer {
    pub(super) fn new(stream: TcpStream, inputs: SyncSender<Input>) -> Option<Self> {
        let (id, mut reader) = (new_id(), BufReader::new(stream.try_clone().ok()?));
        thread::spawn(move || {
            while let Some(Ok(message)) = wire::read(&mut reader) {
                _ = inputs.send(Input::Peer(id, Some(message)));
            }
            _ = inputs.send(Input::Peer(id, None));
        });
        Some(Self { id, stream, last_sequence: 0, unanswered: BTreeMap::new() })
    }

    /// Sends a request. If that fails, the reading thread reports the end of the connection.
    pub(super) fn forward(&mut self, request: &Value) {
        self.last_sequence += 1;
        let message =
            json!({ "seq": self.last_sequence, "command": request["command"], "arguments": request["arguments"] });
        if wire::write(&mut self.stream, &message).is_err() {
            _ = self.stream.shutdown(Shutdown::Both);
        }
        self.unanswered.insert(self.last_sequence, request.clone());
    }

    /// Sends a request of the adapter's own.
    pub(super) fn ask(&mut self, command: &str, arguments: Value) {
        self.forward(&json!({ "command": command, "arguments": arguments }));
    }

    pub(super) fn take_request(&mut self, response: &Value) -> Option<Value> {
        self.unanswered.remove(&response["request_seq"].as_u64()?)
    }

    /// Returns the editor's requests that will now never be answered.
    pub(super) fn into_unanswered(mut self) -> Vec<Value> {
        std::mem::take(&mut self.unanswered).into_values().filter(|request| request["type"] == "request").collect()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }
}
