//! What a host decides before it loads a game.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use moai_script::{Debugger, Options, Recording, ServerAddress};

#[derive(Default)]
pub struct Settings {
    /// The fields `files` and `user_folders` are filled in from the platform, and `watch` is set if that has a watcher.
    pub options: Options,
    /// Strings of Lua, which run before the scripts.
    pub code: Vec<String>,
    /// The names of the scripts to run, in order.
    pub scripts: Vec<String>,
    pub display: Display,
    /// With `None`, the scripts decide.
    pub network_role: Option<NetworkRole>,
    /// Runs exactly this many frames, of one step each.
    pub frames: Option<u64>,
    /// Where the host is to save the last frame.
    pub screenshot: Option<PathBuf>,
    /// Forces the touch controls on or off.
    pub touch_controls: Option<bool>,
    /// Another process restarts this one, when the log has a line that begins with [`RESTART_REQUEST`](crate::RESTART_REQUEST).
    pub is_supervised: bool,
    /// The longest that a restart may spend on catching up.
    pub catch_up_limit: Duration,
    /// Allows the statistics overlay, and source lines on the error screen. Players get neither.
    pub developer_tools: bool,
    pub profiling: super::Profiling,
    pub debugger: Option<Debugger>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Display {
    /// A window opens when the scripts ask for one.
    #[default]
    Window,
    /// Frames are drawn, but not shown.
    Offscreen,
    /// Nothing is drawn.
    Headless,
}

pub enum NetworkRole {
    Server,
    Client(ServerAddress),
}

/// Whether the run is recorded, or is the replay of a recording.
pub enum JournalMode {
    Off,
    Record { file: Box<dyn Write>, command_line: Vec<String> },
    Replay(Recording),
}
