//! The Lua prompt on the terminal. Entries are read on another thread, and enter the game through the input queue.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod editor;
mod piped;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use moai_script::{Runtime, log_line};
use moai_sim::input::InputEvent;

pub(crate) use self::editor::release as release_terminal;

const PROMPT: &str = "> ";
const GREETING: &str = "console: type Lua here, or help";

/// Passes entries from the reading thread to the main thread.
struct EntrySender {
    entries: Sender<String>,
    /// Says that an entry has been run, so that its output comes before the next prompt.
    acks: Receiver<()>,
}

impl EntrySender {
    /// Sends an entry, and waits until the game has run it. Returns `None` if the console has closed.
    fn submit(&self, entry: String) -> Option<()> {
        self.entries.send(entry).ok()?;
        self.acks.recv().ok()
    }
}

pub(crate) struct Console {
    entries: Receiver<String>,
    acks: Sender<()>,
    is_entry_queued: bool,
    /// `--console` was given, which keeps a script running that would otherwise have ended.
    pub(crate) was_asked_for: bool,
    /// The reading thread takes this when it starts, in the first frame.
    unused_sender: Option<EntrySender>,
    editor: Option<editor::Editor>,
}

impl Console {
    /// Returns a console if it `was_asked_for`, or if the run `is_interactive` and has a terminal.
    pub(crate) fn new(was_asked_for: bool, is_interactive: bool) -> Option<Self> {
        // If standard output is not the terminal, a pager may be reading the same keys.
        let has_terminal = editor::is_available() && io::stdout().is_terminal();
        let is_wanted = was_asked_for || (has_terminal && is_interactive);
        let ((entries_in, entries), (acks, acks_out)) = (mpsc::channel(), mpsc::channel());
        is_wanted.then(|| Self {
            entries,
            acks,
            is_entry_queued: false,
            was_asked_for,
            unused_sender: Some(EntrySender { entries: entries_in, acks: acks_out }),
            editor: None,
        })
    }

    /// Call it before each frame. It queues at most one entry, and returns false once there will be no more.
    pub(crate) fn poll(&mut self, runtime: &mut Runtime) -> bool {
        if runtime.reads_standard_input() {
            return false;
        }
        let unused_sender = self.unused_sender.take();
        let is_first_frame = unused_sender.is_some();
        if let Some(Err(cause)) = unused_sender.map(|sender| self.start(sender)) {
            log_line!("warning: there is no console: {cause}");
        }
        if let Some(editor) = &self.editor {
            // This is set in each frame, because a restart brings a new runtime.
            runtime.before_reading_standard_input(editor::yield_to_game);
            editor.poll();
        }
        // The game's coroutines begin before any entry runs, however soon that comes.
        if is_first_frame {
            return true;
        }
        if self.is_entry_queued && !runtime.has_typed_input() {
            self.is_entry_queued = false;
            _ = self.acks.send(());
        }
        match self.entries.try_recv() {
            Ok(entry) => {
                runtime.push_input(InputEvent::Command(entry));
                self.is_entry_queued = true;
                true
            }
            Err(cause) => cause == TryRecvError::Empty,
        }
    }

    fn start(&mut self, sender: EntrySender) -> io::Result<()> {
        if editor::is_available() {
            self.editor = Some(editor::Editor::start(sender)?);
            return Ok(());
        }
        piped::start(sender)
    }
}
