//! An X server of the test's own, with real key and mouse events from xdotool.

use std::path::Path;
use std::process::Command;

use super::{Process, eventually, host, run};

pub struct Display {
    pub name: String,
    _server: Option<Process>,
}

impl Display {
    pub fn start() -> Self {
        // Without `-r`, a key repeats whenever a busy machine is slow to let it go.
        let flags = "-displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset -r";
        let server = Process::start(Command::new("Xvfb").args(flags.split(' ')));
        let number = eventually("Xvfb", || server.stdout().strip_suffix('\n').map(str::to_owned));
        Self { name: format!(":{number}"), _server: Some(server) }
    }

    /// The display that `DISPLAY` names.
    pub fn existing() -> Self {
        Self { name: std::env::var("DISPLAY").unwrap(), _server: None }
    }

    /// Starts a game, and returns it with the id of its window, which has the focus.
    pub fn open(&self, game: &Path, title: &str, scale_factor: &str) -> (Process, String) {
        self.open_with(host().arg("--strict").arg(game).env("WINIT_X11_SCALE_FACTOR", scale_factor), title)
    }

    pub fn open_with(&self, command: &mut Command, title: &str) -> (Process, String) {
        let game = Process::start(command.env("DISPLAY", &self.name));
        (game, self.focus(title))
    }

    /// Waits for a window, and returns its id.
    pub fn find(&self, title: &str) -> String {
        let find = || self.xdotool(&format!("search --onlyvisible --name {title}")).lines().next().map(str::to_owned);
        eventually("the window", find)
    }

    /// Waits for a window, moves it to the upper left corner, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let window = self.find(title);
        self.xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}"));
        window
    }

    /// Returns what the screen shows of a window.
    #[cfg(target_os = "linux")]
    pub fn picture(&self, window: u32) -> image::RgbImage {
        use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

        let (server, _) = x11rb::connect(Some(&self.name)).unwrap();
        let size = server.get_geometry(window).unwrap().reply().unwrap();
        let image = server.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let pixels = bytes.chunks_exact(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        image::RgbImage::from_raw(size.width.into(), size.height.into(), pixels).unwrap()
    }

    pub fn xdotool(&self, commands: &str) -> String {
        run(Command::new("xdotool").env("DISPLAY", &self.name).args(commands.split(' '))).stdout
    }
}
