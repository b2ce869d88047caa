//! Breaks into running Lua code from another thread.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::hook::HookHandle;
use super::{Cx, Embedder, Vm};

/// A handle that interrupts the newest of the living [`Vm`]s that were given it.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    /// The process outlives an interrupt of a script, to wait for a fix.
    awaits_fixes: bool,
    is_asked: AtomicBool,
    is_final: AtomicBool,
    /// `break_in` has been called, and the hook has not answered yet.
    is_breaking: AtomicBool,
    /// The Lua states, oldest first. There are two during a restart, which may fail.
    targets: Mutex<Vec<HookHandle>>,
}

impl Interrupter {
    pub fn new(awaits_fixes: bool) -> Self {
        Self(Arc::new(Inner { awaits_fixes, ..Inner::default() }))
    }

    /// Records a request to stop. A final request ends the process, whichever code is interrupted.
    pub fn ask(&self, is_final: bool) {
        self.0.is_final.fetch_or(is_final, SeqCst);
        self.0.is_asked.store(true, SeqCst);
    }

    /// Whether a request to stop is pending. An interrupt that the process outlives clears the request.
    pub fn is_asked(&self) -> bool {
        self.0.is_asked.load(SeqCst) || self.0.is_final.load(SeqCst)
    }

    /// Ends the Lua code that is running, or the next to run, with an error that says where it was.
    pub fn break_in(&self) {
        if let Some(handle) = self.targets().last() {
            self.0.is_breaking.store(true, SeqCst);
            // SAFETY: the state is open while the lock is held.
            unsafe { handle.arm() };
        }
    }

    /// Has running Lua code call [`Embedder::wake`], and then go on.
    pub fn wake(&self) {
        if let Some(handle) = self.targets().last() {
            // SAFETY: the state is open while the lock is held.
            unsafe { handle.arm() };
        }
    }

    /// Whether the process goes on after an interrupt. `is_typed` says that the code was typed at a console.
    pub fn may_be_survived(&self, is_typed: bool) -> bool {
        (is_typed || self.0.awaits_fixes) && !self.0.is_final.load(SeqCst)
    }

    pub(super) fn cancel_break(&self) {
        self.0.is_breaking.store(false, SeqCst);
    }

    fn targets(&self) -> MutexGuard<'_, Vec<HookHandle>> {
        self.0.targets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Embedder> Vm<S> {
    pub(super) fn attach_interrupter(&mut self) {
        self.main_context().interrupter().targets().push(HookHandle::new::<S>(self.main_thread));
    }

    pub(super) fn detach_interrupter(&mut self) {
        self.main_context().interrupter().targets().retain(|handle| handle.lua != self.main_thread);
    }
}

impl<S: Embedder> Cx<S> {
    pub fn interrupter(&self) -> &Interrupter {
        &self.control().interrupter
    }

    /// Whether Lua code is being unwound after an interrupt, which has been reported already.
    pub fn is_interrupting(&self) -> bool {
        self.control().is_interrupting
    }

    /// Reports a new interrupt. Returns whether the next instruction must raise an error.
    pub(super) fn poll_interrupter(&mut self) -> bool {
        let is_new = self.interrupter().0.is_breaking.swap(false, SeqCst) && self.interrupter().is_asked();
        if is_new && !self.is_interrupting() {
            let traceback = S::traceback(self);
            let report = format!("{}interrupted: the script was stuck here{traceback}", self.call_site());
            S::report_interrupt(self, report);
            self.control_mut().is_interrupting = self.exit_status().is_none();
        }
        is_new || self.is_interrupting()
    }

    /// Ends an interrupt once the outermost call into Lua has returned. Returns whether there was one.
    #[inline]
    pub(super) fn finish_interrupt(&mut self) -> bool {
        let was_interrupting = self.is_interrupting();
        if was_interrupting && self.function.is_none() && self.control().call_depth == 0 {
            self.control_mut().is_interrupting = false;
            self.interrupter().0.is_asked.store(false, SeqCst);
        }
        was_interrupting
    }
}
