//! The process's log: standard error, and a second destination that a host can add, such as a player's log file.

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

static COPY: OnceLock<Mutex<Box<dyn Write + Send>>> = OnceLock::new();

/// Like `eprintln!`, but does not panic when standard error is a full disk or a closed pipe.
#[macro_export]
macro_rules! log_line {
    ($($format:tt)*) => {
        $crate::log::write(&(format!($($format)*) + "\n"))
    };
}

/// Writes to both destinations. A failure is ignored, since there is nowhere to report it.
pub fn write(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
    copy(text.as_bytes());
}

/// Sets the second destination. It gets the log, and all that games which load later print. Only the first call counts.
pub fn copy_to(destination: impl Write + Send + 'static) {
    _ = COPY.set(Mutex::new(Box::new(destination)));
}

pub fn is_copied() -> bool {
    COPY.get().is_some()
}

/// Writes to the second destination alone, if there is one.
pub fn copy(bytes: &[u8]) {
    if let Some(destination) = COPY.get() {
        _ = destination.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes);
    }
}
