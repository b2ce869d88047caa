//! The one thread on which the listeners and all their connections run.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use quinn::Endpoint;
use tokio::runtime::Runtime;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::connection::SharedConnections;

/// How long connections get to send their last datagrams and close.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(200);
const CLOSE_CHECK_INTERVAL: Duration = Duration::from_millis(2);

/// Dropping it stops the thread and waits for it, so that the ports are free afterwards.
pub(in crate::network) struct WebThread {
    stop: Arc<Notify>,
    thread: Option<JoinHandle<()>>,
}

impl WebThread {
    /// Runs the tasks of `runtime` until `stop` is notified.
    pub(super) fn start(
        runtime: Runtime,
        connections: SharedConnections,
        quic: Option<Endpoint>,
        stop: Arc<Notify>,
    ) -> io::Result<Self> {
        let stopped = Arc::clone(&stop);
        let thread = thread::Builder::new().name("web".into()).spawn(move || {
            runtime.block_on(async move {
                stopped.notified().await;
                close(&connections, quic).await;
            });
            // This drops the tasks, and does not wait for a certificate file that is being read.
            runtime.shutdown_background();
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

async fn close(connections: &SharedConnections, quic: Option<Endpoint>) {
    connections.lock().stop();
    let all_closed = async {
        while connections.lock().has_open_connections() {
            sleep(CLOSE_CHECK_INTERVAL).await;
        }
    };
    _ = timeout(CLOSE_TIMEOUT, all_closed).await;
    if let Some(quic) = quic {
        quic.close(0_u32.into(), b"");
        // Other tasks send the close frames.
        sleep(CLOSE_CHECK_INTERVAL).await;
    }
}

impl Drop for WebThread {
    fn drop(&mut self) {
        self.stop.notify_one();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
