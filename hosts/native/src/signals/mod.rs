//! Turns Ctrl+C and the system's requests to end into a clean shutdown, and interrupts a stuck script.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, process, thread};

use moai_script::{Interrupter, log_line};

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How long the main loop has to notice Ctrl+C. It is short, because a user is waiting.
const TIME_TO_NOTICE_CTRL_C: Duration = Duration::from_secs(1);
/// How long the main loop has to notice any signal.
const TIME_TO_NOTICE: Duration = Duration::from_secs(3);
/// How much longer the shutdown may take.
const TIME_TO_FINISH: Duration = Duration::from_secs(7);
/// How long an interrupt has to take effect. It has no effect in a finalizer, or in a call that blocks.
const TIME_TO_UNWIND: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Signals {
    pub(crate) interrupter: Interrupter,
    /// The signal handlers set these two flags. They are cleared once the interrupter has been told.
    interrupt: Arc<AtomicBool>,
    terminate: Arc<AtomicBool>,
    is_shutting_down: Arc<AtomicBool>,
}

impl Signals {
    /// With `is_watching`, the process lives on after Ctrl+C has interrupted a stuck script, to wait for a fix.
    pub fn catch(is_watching: bool) -> io::Result<Self> {
        let signals = Self { interrupter: Interrupter::new(is_watching), ..Self::default() };
        system::catch(&signals)?;
        let watched = signals.clone();
        thread::Builder::new().name("signals".into()).spawn(move || watched.watch())?;
        Ok(signals)
    }

    /// Takes the end of standard input as a request to end.
    pub(crate) fn end_with_input(&self) {
        let terminate = self.terminate.clone();
        thread::spawn(move || {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            terminate.store(true, Relaxed);
        });
    }

    pub fn has_arrived(&self) -> bool {
        self.interrupt.load(Relaxed) || self.terminate.load(Relaxed) || self.interrupter.is_asked()
    }

    pub(crate) fn note_shutdown(&self) {
        self.is_shutting_down.store(true, Relaxed);
    }

    /// Interrupts a script that does not return after a signal, and ends the process if that fails. A second signal
    /// does not shorten the wait, since supervisors often send one to the process and another to its group.
    fn watch(&self) {
        // The wait is counted in iterations, so it leaves out any time for which the whole process was stopped.
        let (mut waited, mut is_ctrl_c) = (None::<Duration>, false);
        loop {
            thread::sleep(WATCH_INTERVAL);
            waited = waited.filter(|_| self.interrupter.is_asked()).map(|waited| waited + WATCH_INTERVAL);
            for (flag, is_interrupt) in [(&self.interrupt, true), (&self.terminate, false)] {
                if flag.load(Relaxed) {
                    is_ctrl_c = is_interrupt || (is_ctrl_c && waited.is_some());
                    self.interrupter.ask(!is_interrupt || waited.is_some());
                    waited.get_or_insert_default();
                    flag.store(false, Relaxed);
                }
            }
            let Some(waited) = waited else { continue };
            let (break_after, limit) = match self.is_shutting_down.load(Relaxed) {
                true => (TIME_TO_NOTICE + TIME_TO_FINISH - TIME_TO_UNWIND, TIME_TO_NOTICE + TIME_TO_FINISH),
                false if is_ctrl_c => (TIME_TO_NOTICE_CTRL_C, TIME_TO_NOTICE),
                false => (TIME_TO_NOTICE - TIME_TO_UNWIND, TIME_TO_NOTICE),
            };
            if waited >= limit {
                crate::console::release_terminal();
                log_line!("error: a script is stuck, so the program ends without shutting down");
                process::exit(1);
            } else if waited >= break_after {
                self.interrupter.break_in();
            }
        }
    }
}
