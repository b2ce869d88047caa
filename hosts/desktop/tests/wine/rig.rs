//! Starts Windows programs on the screen that `scripts/try-wine` has made.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::RgbImage;
use tempfile::TempDir;

use crate::support::display::Display;
use crate::support::{Outcome, Process, eventually, run, suites_folder};

/// Wine draws its own frame around a window. These are the offsets of the inside.
const BORDER: i32 = 4;
const TITLE_BAR: i32 = 30;

pub fn runtimes() -> PathBuf {
    env::var_os("WINDOWS_RUNTIMES").expect("scripts/try-wine runs these tests").into()
}

pub fn wine_script() -> PathBuf {
    suites_folder().join("../scripts/wine")
}

pub fn wine(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(wine_script());
    command.arg(program.as_ref());
    command
}

pub fn windows_host() -> Command {
    wine(runtimes().join("moai-host.exe"))
}

/// A new folder, whose name has spaces and letters that no one code page has.
pub fn awkward_folder() -> TempDir {
    tempfile::Builder::new().prefix("José's ゲーム ").tempdir().unwrap()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Outcome {
    let outcome = run(command);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome
}

pub struct Window {
    display: Display,
    id: String,
}

impl Window {
    pub fn of(command: &mut Command, title: &str) -> (Process, Self) {
        (Process::start(command), Self::find(title))
    }

    pub fn find(title: &str) -> Self {
        let display = Display::existing();
        Self { id: display.find(title), display }
    }

    /// Returns the left, the top, the width and the height, with the frame.
    pub fn bounds(&self) -> [i32; 4] {
        let report = self.display.xdotool(&format!("getwindowgeometry --shell {}", self.id));
        let value = |name| report.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap();
        ["X=", "Y=", "WIDTH=", "HEIGHT="].map(value)
    }

    /// Takes commands of xdotool.
    pub fn send(&self, commands: &str) {
        self.display.xdotool(commands);
    }

    /// Moves the mouse to a point of the game. The title bar is above zero.
    pub fn point_at(&self, x: i32, y: i32) {
        self.send(&format!("mousemove --window {} {} {}", self.id, x + BORDER, y + TITLE_BAR));
    }

    /// Points at a button of the title bar. The first, which closes the window, is 0.
    pub fn point_at_button(&self, number: i32) {
        self.point_at(self.bounds()[2] - 18 - 17 * number, -14);
    }

    pub fn close(&self) {
        self.point_at_button(0);
        self.send("click 1");
    }

    pub fn picture(&self) -> RgbImage {
        self.display.picture(self.id.parse().unwrap())
    }

    pub fn wait_for_colour(&self, colour: [u8; 3]) {
        eventually("a colour", || (self.picture().get_pixel(100, 100).0 == colour).then_some(()));
    }

    /// Keeps a picture for a person to look at.
    pub fn keep_picture(&self, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine");
        fs::create_dir_all(&folder).unwrap();
        self.picture().save(folder.join(name).with_extension("png")).unwrap();
    }
}
