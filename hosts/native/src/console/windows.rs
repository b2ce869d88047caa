//! Reads entries from a Windows console, which does the editing and keeps the history itself.
//!
//! Reading begins only when a key is pressed between two frames, so a game that asks for input first gets all of it.

use std::ffi::c_int;
use std::io::{self, IsTerminal, stdin};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, TryLockError};
use std::thread;

use moai_script::{is_unfinished_lua, log_line};

use super::{EntrySender, GREETING, PROMPT};

#[allow(unsafe_code)]
// SAFETY: this is the function's signature in conio.h. It only looks at the console's queue of keys.
unsafe extern "C" {
    safe fn _kbhit() -> c_int;
}

/// The game wants to read the console, so no further line is begun.
static GAME_WANTS_TERMINAL: AtomicBool = AtomicBool::new(false);
/// Is locked while a line is being read.
static READING: Mutex<()> = Mutex::new(());

pub(super) struct Editor {
    keys: SyncSender<()>,
}

impl Editor {
    pub(super) fn start(sender: EntrySender) -> io::Result<Self> {
        let (keys, pressed) = mpsc::sync_channel(0);
        let read_entries = move || pressed.iter().try_for_each(|()| read_until_end_of_input(&sender));
        thread::Builder::new().name("console".into()).spawn(read_entries)?;
        log_line!("{GREETING}");
        Ok(Self { keys })
    }

    pub(super) fn poll(&self) {
        // While a read is in progress, the C library would wait for it.
        if READING.try_lock().is_ok_and(|_| _kbhit() != 0) {
            _ = self.keys.try_send(());
        }
    }
}

pub(super) fn is_available() -> bool {
    stdin().is_terminal()
}

/// The console's modes are never changed, so there is nothing to restore.
pub(crate) fn release() {}

/// Hands the console to the game. A read cannot be cancelled, so this waits for the read to end.
pub(super) fn yield_to_game() {
    GAME_WANTS_TERMINAL.store(true, SeqCst);
    if let Err(TryLockError::WouldBlock) = READING.try_lock() {
        log_line!("console: the game wants to read the terminal; press Enter to let it");
        drop(READING.lock());
    }
}

/// Returns `None` if no more entries are wanted.
fn read_until_end_of_input(sender: &EntrySender) -> Option<()> {
    let mut entry = String::new();
    loop {
        let reading = READING.lock().ok().filter(|_| !GAME_WANTS_TERMINAL.load(SeqCst))?;
        moai_script::log::write(if entry.is_empty() { PROMPT } else { "  " });
        let length = stdin().read_line(&mut entry).ok()?;
        drop(reading);
        if length == 0 {
            return Some(());
        } else if entry.trim().is_empty() {
            entry.clear();
        } else if !is_unfinished_lua(&entry) {
            sender.submit(std::mem::take(&mut entry).trim_end().replace('\r', ""))?;
        }
    }
}
