//! Captures what the process prints while an entry is being typed, so that the output does not mix with the entry.

use std::io::{self, BufRead, BufReader, IsTerminal, stderr, stdout};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use nix::unistd::{dup2_stderr, dup2_stdout};

/// The wait for the last output is limited, because a child process of the game may keep the pipe open.
const TIME_TO_DRAIN: Duration = Duration::from_millis(500);

/// Dropping it sends output straight to the terminal again.
pub(super) struct Redirect {
    /// The original streams. Only a stream that is a terminal is redirected.
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    drained: Receiver<()>,
}

impl Redirect {
    /// `show` gets whole lines, except at the end.
    pub(super) fn start(show: fn(&[u8])) -> io::Result<Self> {
        let ((reader, writer), (announce, drained)) = (io::pipe()?, mpsc::channel());
        let redirect = Self { stdout: copy_if_terminal(stdout())?, stderr: copy_if_terminal(stderr())?, drained };
        thread::Builder::new().name("console output".into()).spawn(move || {
            let (mut reader, mut lines) = (BufReader::new(reader), Vec::new());
            while reader.read_until(b'\n', &mut lines).is_ok_and(|count| count > 0) {
                if !reader.buffer().contains(&b'\n') {
                    show(&std::mem::take(&mut lines));
                }
            }
            _ = announce.send(());
        })?;
        redirect.stdout.as_ref().map(|_| dup2_stdout(&writer)).transpose()?;
        redirect.stderr.as_ref().map(|_| dup2_stderr(&writer)).transpose()?;
        Ok(redirect)
    }
}

fn copy_if_terminal(stream: impl AsFd + IsTerminal) -> io::Result<Option<OwnedFd>> {
    stream.is_terminal().then(|| stream.as_fd().try_clone_to_owned()).transpose()
}

impl Drop for Redirect {
    fn drop(&mut self) {
        _ = self.stdout.as_ref().map(dup2_stdout);
        _ = self.stderr.as_ref().map(dup2_stderr);
        _ = self.drained.recv_timeout(TIME_TO_DRAIN);
    }
}
