//! Turns SIGINT and SIGTERM into a request to shut down in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// How long the main loop has to notice a signal.
const TIME_TO_NOTICE: Duration = Duration::from_secs(3);
/// How much longer the shutdown may take.
const TIME_TO_FINISH: Duration = Duration::from_secs(7);

#[derive(Clone, Default)]
pub(crate) struct Signals {
    has_arrived: Arc<AtomicBool>,
    is_shutting_down: Arc<AtomicBool>,
}

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        let signals = Self::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&signals.has_arrived))?;
        }
        let watched = signals.clone();
        thread::Builder::new().name("signals".into()).spawn(move || watched.end_if_ignored())?;
        Ok(signals)
    }

    pub(crate) fn has_arrived(&self) -> bool {
        self.has_arrived.load(Relaxed)
    }

    pub(crate) fn note_shutdown(&self) {
        self.is_shutting_down.store(true, Relaxed);
    }

    /// A script that never returns must not make the process unkillable. A second signal is no sign of that:
    /// supervisors often send one to the process and another to its group.
    fn end_if_ignored(&self) {
        while !self.has_arrived() {
            thread::sleep(WATCH_INTERVAL);
        }
        thread::sleep(TIME_TO_NOTICE);
        if self.is_shutting_down.load(Relaxed) {
            thread::sleep(TIME_TO_FINISH);
        }
        eprintln!("error: a script is stuck, so the program ends without shutting down");
        process::exit(1);
    }
}
