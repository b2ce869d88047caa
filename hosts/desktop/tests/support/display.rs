//! An X server of the test's own, with real key and mouse events from xdotool.

use std::path::Path;
use std::process::Command;

use super::{Process, eventually, host, run};

pub struct Display {
    pub name: String,
    _server: Process,
}

impl Display {
    pub fn start() -> Self {
        // Without `-r`, a key repeats whenever a busy machine is slow to let it go.
        let flags = "-displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset -r";
        let server = Process::start(Command::new("Xvfb").args(flags.split(' ')));
        let number = eventually("Xvfb", || server.stdout().strip_suffix('\n').map(str::to_owned));
        Self { name: format!(":{number}"), _server: server }
    }

    /// Starts a game, and returns it with the id of its window, which has the focus.
    pub fn open(&self, game: &Path, title: &str, scale_factor: &str) -> (Process, String) {
        self.open_with(host().arg("--strict").arg(game).env("WINIT_X11_SCALE_FACTOR", scale_factor), title)
    }

    pub fn open_with(&self, command: &mut Command, title: &str) -> (Process, String) {
        let game = Process::start(command.env("DISPLAY", &self.name));
        (game, self.focus(title))
    }

    /// Waits for a window, moves it to the upper left corner, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let find = || self.xdotool(&format!("search --onlyvisible --name {title}")).lines().next().map(str::to_owned);
        let window = eventually("the window", find);
        self.xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}"));
        window
    }

    pub fn xdotool(&self, commands: &str) -> String {
        run(Command::new("xdotool").env("DISPLAY", &self.name).args(commands.split(' '))).stdout
    }
}
