//! The table of connections as the two threads share it, and one task's entry in it.

use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use moai_net::TokenBucket;

use super::protocol::{ConnectionId, Connections, Limits, Refusal, Violation};

/// The time for all that comes before the first datagram: TLS or QUIC, and the HTTP request.
pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
const IDLE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The lock is never held during I/O.
#[derive(Clone)]
pub(super) struct SharedConnections(Arc<Mutex<Connections>>);

impl SharedConnections {
    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(Connections::new(Instant::now()))))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Connections> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn begin(&self, client: Option<IpAddr>) -> Result<Connection, Refusal> {
        let id = self.lock().begin(Instant::now(), client)?;
        Ok(Connection { table: self.clone(), id })
    }
}

/// Dropping it closes the entry, however its task has ended.
pub(super) struct Connection {
    table: SharedConnections,
    id: ConnectionId,
}

impl Connection {
    pub(super) fn open(&self, client: IpAddr) -> Result<(), Refusal> {
        self.table.lock().open(Instant::now(), self.id, client)
    }

    pub(super) fn receive(&self, datagram: &[u8]) -> Result<(), Violation> {
        self.table.lock().receive(Instant::now(), self.id, datagram)
    }

    pub(super) fn count_received(&self, length: usize) -> Result<(), Violation> {
        self.table.lock().count_received(Instant::now(), self.id, length)
    }

    /// Returns a rate limit for the bytes on the wire, which include frames that a transport never passes on.
    pub(super) fn wire_rate_limit(&self) -> TokenBucket {
        TokenBucket::new(Instant::now(), self.table.lock().limits().max_rate, Limits::BURST)
    }

    /// Waits for a datagram to send. Returns `None` when the connection is to close.
    pub(super) async fn next_outgoing(&self) -> Option<Vec<u8>> {
        poll_fn(|context| self.table.lock().poll_outgoing(self.id, context.waker())).await
    }

    /// Runs all of a connection's work. An eviction drops `work`, and with it the socket, whatever it is waiting for.
    pub(super) async fn unless_evicted(&self, work: impl Future<Output = Option<()>>) -> Option<()> {
        tokio::select! {
            biased;
            () = poll_fn(|context| self.table.lock().poll_evicted(self.id, context.waker())) => None,
            outcome = work => outcome,
        }
    }

    pub(super) async fn until_idle(&self) {
        while !self.table.lock().is_idle(Instant::now(), self.id) {
            tokio::time::sleep(IDLE_CHECK_INTERVAL).await;
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.table.lock().close(self.id);
    }
}
