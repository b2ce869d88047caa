//! SIGINT, SIGTERM and SIGHUP.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;

use nix::libc;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag::register;

use super::Signals;

pub(super) fn catch(signals: &Signals) -> io::Result<()> {
    register(SIGINT, Arc::clone(&signals.interrupt))?;
    register(SIGTERM, Arc::clone(&signals.terminate))?;
    if !is_ignored(SIGHUP) {
        register(SIGHUP, Arc::clone(&signals.terminate))?;
    }
    Ok(())
}

/// Whether whoever has started the process wants it to ignore a signal, as `nohup` does for SIGHUP.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With no new action, the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}
