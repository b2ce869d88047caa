//! Switches the terminal's modes for the console, and restores them whenever the process ends or is suspended.

use std::fs::File;
use std::io::{self, Write, stdin};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::termios::{self, LocalFlags, SetArg, SpecialCharacterIndices as Special, Termios};
use nix::unistd::{getpgrp, tcgetpgrp};
use signal_hook::consts::{SIGQUIT, SIGTSTP};
use signal_hook::iterator::Signals;

use super::output::Redirect;
use crate::console::{GREETING, PROMPT};

const ERASE_BELOW: &str = "\r\x1b[J";
const BRACKETED_PASTE: [&str; 2] = ["\x1b[?2004l", "\x1b[?2004h"];

/// There is one terminal, and the threads that end the process must reach it too.
static TERMINAL: Mutex<Option<Terminal>> = Mutex::new(None);

struct Terminal {
    device: File,
    /// The modes to restore. It is set while the console's modes are in force.
    original_modes: Option<Termios>,
    /// The console's modes. It is set while the process is suspended or in the background.
    own_modes: Option<Termios>,
    /// It is set while the editor is reading an entry.
    draft: Option<Draft>,
    redirect: Option<Redirect>,
}

/// The entry that is being typed, as the editor shows it.
struct Draft {
    /// The text before and after the cursor, once the editor has drawn it.
    text: Option<(String, String)>,
    columns: usize,
}

fn lock() -> MutexGuard<'static, Option<Terminal>> {
    TERMINAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether standard input is this process's own terminal, and one that can move its cursor.
pub(crate) fn is_available() -> bool {
    let is_dumb = std::env::var("TERM").is_ok_and(|name| ["dumb", "cons25", "emacs"].contains(&name.as_str()));
    tcgetpgrp(stdin()).is_ok() && !is_dumb
}

fn is_in_foreground() -> bool {
    tcgetpgrp(stdin()) == Ok(getpgrp())
}

pub(super) fn open() -> io::Result<()> {
    let device = File::options().write(true).open("/dev/tty")?;
    let mut signals = Signals::new([SIGTSTP, SIGQUIT])?;
    thread::Builder::new().name("terminal".into()).spawn(move || {
        for signal in signals.forever() {
            // The lock is held while the process is stopped, so that no other thread takes the terminal back first.
            let mut terminal = lock();
            terminal.iter_mut().for_each(Terminal::restore_modes);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    *lock() = Some(Terminal { device, original_modes: None, own_modes: None, draft: None, redirect: None });
    Ok(())
}

/// Restores the terminal's modes, and never takes the terminal again.
pub(crate) fn release() {
    end_redirect();
    if let Some(mut terminal) = lock().take() {
        terminal.restore_modes();
    }
}

/// Takes the terminal if the process is in the foreground, and returns whether a key is waiting for an idle editor.
pub(super) fn poll_keys() -> bool {
    let mut terminal = lock();
    let Some(terminal) = terminal.as_mut().filter(|_| is_in_foreground()) else { return false };
    if terminal.original_modes.is_none() {
        terminal.take_over();
    }
    let input = stdin();
    let mut keys = [PollFd::new(input.as_fd(), PollFlags::POLLIN)];
    terminal.draft.is_none() && poll(&mut keys, PollTimeout::ZERO) == Ok(1)
}

/// Until [`end_draft`], output appears above what is being typed. Returns `None` if the terminal has been released.
pub(super) fn begin_draft(columns: usize) -> Option<()> {
    let mut terminal = lock();
    let terminal = terminal.as_mut()?;
    terminal.draft = Some(Draft { text: None, columns: columns.max(1) });
    terminal.redirect = Redirect::start(show_output).ok();
    Some(())
}

pub(super) fn note_draft(text: &str, cursor: usize) {
    if let Some(Terminal { draft: Some(draft), .. }) = lock().as_mut() {
        // Ctrl+C becomes a key for the editor, which has saved this mode and will restore it. Ctrl+Z stays a signal.
        if let (None, Ok(mut modes)) = (&draft.text, termios::tcgetattr(stdin())) {
            modes.control_chars[Special::VINTR as usize] = termios::_POSIX_VDISABLE;
            _ = termios::tcsetattr(stdin(), SetArg::TCSANOW, &modes);
        }
        draft.text = text.split_at_checked(cursor).map(|(before, after)| (before.into(), after.into()));
    }
}

/// Returns whether anything had been typed.
pub(super) fn end_draft() -> bool {
    let draft = lock().as_mut().and_then(|terminal| {
        terminal.write(BRACKETED_PASTE[1]);
        terminal.draft.take()
    });
    end_redirect();
    draft.and_then(|draft| draft.text).is_some_and(|(before, after)| !before.is_empty() || !after.is_empty())
}

pub(super) fn has_draft() -> bool {
    lock().as_ref().is_some_and(|terminal| terminal.draft.is_some())
}

/// Drops the redirect outside the lock, because showing the remaining output takes the lock.
fn end_redirect() {
    let redirect = lock().as_mut().and_then(|terminal| terminal.redirect.take());
    drop(redirect);
}

fn show_output(bytes: &[u8]) {
    match lock().as_mut() {
        Some(terminal) => {
            let (erase, redraw) = terminal.erase_and_redraw();
            _ = terminal.device.write_all(&[erase.as_bytes(), bytes, redraw.as_bytes()].concat());
        }
        None => _ = io::stderr().write_all(bytes),
    }
}

impl Terminal {
    /// Keys come one at a time, and are not echoed, so that the editor can start with the first of them.
    fn take_over(&mut self) {
        let Ok(found) = termios::tcgetattr(stdin()) else { return };
        let is_first = self.own_modes.is_none();
        let modes = self.own_modes.take().unwrap_or_else(|| {
            let mut modes = found.clone();
            modes.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO);
            (modes.control_chars[Special::VMIN as usize], modes.control_chars[Special::VTIME as usize]) = (1, 0);
            modes
        });
        self.original_modes = Some(found);
        _ = termios::tcsetattr(stdin(), SetArg::TCSANOW, &modes);
        let greeting = if is_first { format!("{GREETING}\n") } else { String::new() };
        self.write(&format!("{greeting}{}{}", BRACKETED_PASTE[1], self.erase_and_redraw().1));
    }

    fn restore_modes(&mut self) {
        let (erase, _) = self.erase_and_redraw();
        let Some(found) = self.original_modes.take() else { return };
        self.write(&format!("{erase}{}", BRACKETED_PASTE[0]));
        self.own_modes = termios::tcgetattr(stdin()).ok();
        _ = termios::tcsetattr(stdin(), SetArg::TCSANOW, &found);
    }

    /// Returns the escape codes that erase the draft, and those that draw it again and put the cursor back.
    fn erase_and_redraw(&self) -> (String, String) {
        let is_shown = self.original_modes.is_some();
        let Some(Draft { text: Some((before, after)), columns }) = self.draft.as_ref().filter(|_| is_shown) else {
            return Default::default();
        };
        let head = format!("{PROMPT}{before}");
        let (row, column) = cursor_after(&head, *columns);
        let (last_row, _) = cursor_after(&format!("{head}{after}"), *columns);
        // The space takes a cursor at the very end of a row on to the next.
        let redraw = format!("{head}{after} \r{}{}", move_cursor(last_row - row, 'A'), move_cursor(column, 'C'));
        (move_cursor(row, 'A') + ERASE_BELOW, redraw)
    }

    fn write(&mut self, text: &str) {
        _ = self.device.write_all(text.as_bytes());
    }
}

/// Returns the row and the column of the cursor after `text` has been written.
fn cursor_after(text: &str, columns: usize) -> (usize, usize) {
    let (above, last) = text.rsplit_once('\n').unwrap_or(("", text));
    let rows_above: usize =
        above.split_terminator('\n').map(|line| line.chars().count().div_ceil(columns).max(1)).sum();
    let rows_above = rows_above + usize::from(above.ends_with('\n'));
    (rows_above + last.chars().count() / columns, last.chars().count() % columns)
}

/// Returns the escape code that moves the cursor. A terminal would treat a count of 0 as 1.
fn move_cursor(count: usize, direction: char) -> String {
    if count == 0 { String::new() } else { format!("\x1b[{count}{direction}") }
}
