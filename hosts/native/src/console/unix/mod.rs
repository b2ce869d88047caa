//! Reads entries from a terminal, with editing and history.
//!
//! Nothing reads the terminal until a key is pressed between two frames. So a game that asks for input gets all of
//! it, and the output of a run in which nobody types has no prompts in it.

mod output;
mod terminal;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;
use std::{io, thread};

use moai_script::{is_unfinished_lua, log_line};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, Config, Helper};
use signal_hook::consts::SIGINT;

pub(super) use self::terminal::is_available;
pub(crate) use self::terminal::release;
use super::{EntrySender, PROMPT};

const DEFAULT_COLUMNS: usize = 80;

/// The game wants to read the terminal, so no further entry is begun.
static GAME_WANTS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Dropping it leaves the terminal as it was found.
pub(super) struct Editor {
    keys: SyncSender<()>,
}

impl Editor {
    pub(super) fn start(sender: EntrySender) -> io::Result<Self> {
        // The text being typed is reported only to a highlighter, which needs colours to be on.
        let config = Config::builder().behavior(Behavior::PreferTerm).color_mode(ColorMode::Forced);
        let config = config.auto_add_history(true).enable_signals(true).build();
        let editor = keeping_signal_handlers(|| rustyline::Editor::with_history(config, MemHistory::new()))?;
        let mut editor = editor.map_err(io::Error::other)?;
        editor.set_helper(Some(LuaEntry));
        terminal::open()?;
        let (keys, pressed) = mpsc::sync_channel(0);
        let started = Self { keys };
        thread::Builder::new().name("console".into()).spawn(move || read_entries(editor, &pressed, &sender))?;
        Ok(started)
    }

    pub(super) fn poll(&self) {
        if terminal::poll_keys() {
            _ = self.keys.try_send(());
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        terminal::release();
    }
}

/// Calls `make`, and then restores the signal handlers. A new editor takes SIGINT for itself, and installs a SIGWINCH
/// handler that would interrupt the game's reads.
fn keeping_signal_handlers<T>(make: impl FnOnce() -> T) -> io::Result<T> {
    #[allow(unsafe_code)]
    // SAFETY: it only gets an action with no handler, and those that were in force before.
    let swap = |signal, action: &SigAction| unsafe { sigaction(signal, action) };
    let mut kept = Vec::new();
    for signal in [Signal::SIGINT, Signal::SIGWINCH] {
        let action = swap(signal, &SigAction::new(SigHandler::SigIgn, SaFlags::empty(), SigSet::empty()))?;
        // The editor puts back what it finds when it is dropped.
        swap(signal, &action)?;
        kept.push((signal, action));
    }
    let made = make();
    kept.iter().try_for_each(|(signal, action)| swap(*signal, action).map(drop))?;
    Ok(made)
}

/// Hands the terminal to the game. The editor's read cannot be cancelled, so this waits for the read to end.
pub(super) fn yield_to_game() {
    GAME_WANTS_TERMINAL.store(true, SeqCst);
    if terminal::has_draft() {
        log_line!("console: the game wants to read the terminal; press Enter to let it");
    }
    while terminal::has_draft() {
        thread::sleep(Duration::from_millis(10));
    }
    terminal::release();
}

fn read_entries(
    mut editor: rustyline::Editor<LuaEntry, MemHistory>,
    pressed: &Receiver<()>,
    sender: &EntrySender,
) -> Option<()> {
    loop {
        pressed.recv().ok()?;
        loop {
            terminal::begin_draft(editor.dimensions().map_or(DEFAULT_COLUMNS, |(columns, _)| columns.into()))?;
            let entry = (!GAME_WANTS_TERMINAL.load(SeqCst)).then(|| editor.readline(PROMPT));
            let had_text = terminal::end_draft();
            match entry? {
                Ok(entry) if entry.trim().is_empty() => {}
                Ok(entry) => sender.submit(entry)?,
                Err(ReadlineError::Interrupted) if had_text => {}
                Err(ReadlineError::Interrupted) => {
                    _ = signal_hook::low_level::raise(SIGINT);
                    break;
                }
                Err(ReadlineError::Eof) => break,
                Err(cause) => {
                    log_line!("console: {cause}");
                    break;
                }
            }
        }
    }
}

/// Makes Enter begin a new line while the Lua is unfinished, and tells the terminal what is on the screen.
struct LuaEntry;

impl Validator for LuaEntry {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = is_unfinished_lua(context.input()) && !GAME_WANTS_TERMINAL.load(SeqCst);
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for LuaEntry {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        terminal::note_draft(text, cursor);
        text.into()
    }

    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        true
    }
}

impl Completer for LuaEntry {
    type Candidate = String;
}

impl Hinter for LuaEntry {
    type Hint = String;
}

impl Helper for LuaEntry {}
