use std::path::PathBuf;

use glam::UVec2;
use moai_render::Graphics;
use moai_sim::pacing::Pacer;
use moai_sim::{Id, World};

use crate::assets::Assets;
use crate::classes::input::Sensors;
use crate::lifetime::collector::Collector;
use crate::lifetime::holds::Holds;
use crate::log::Log;
use crate::modules::SaveFiles;
use crate::network::Network;
use crate::outside::Outside;
use crate::step::coroutines::Coroutines;
use crate::step::jobs::Jobs;
use crate::tools::Tools;
use crate::vm::{Interrupter, Warden};

/// The window that the scripts want. The host makes the real one match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub title: String,
    /// In window units; `None` until a script opens the window.
    pub size: Option<UVec2>,
    pub fullscreen: bool,
    pub hides_cursor: bool,
}

/// A game's own folders among the player's files.
#[derive(Clone, Debug)]
pub struct UserFolders {
    pub documents: PathBuf,
    pub cache: PathBuf,
}

/// Objects that live as long as the runtime. Those that stand for a singleton class hold its listeners.
#[derive(Default)]
pub(crate) struct Fixtures {
    /// Holds whatever else must stay alive, such as the root action.
    pub(crate) anchor: Id,
    pub(crate) sim: Id,
    pub(crate) gfx_device: Id,
    pub(crate) environment: Id,
    pub(crate) screen: Id,
    pub(crate) sensors: Sensors,
}

/// All of the runtime that is not in Lua.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) world: World,
    pub(crate) graphics: Graphics,
    pub(crate) audio: moai_audio::System,
    pub(crate) outside: Outside,
    pub(crate) assets: Assets,
    pub(crate) scripts: crate::reload::Scripts,
    pub(crate) jobs: Jobs,
    pub(crate) log: Log,
    pub(crate) window: Window,
    pub(crate) user_folders: Option<UserFolders>,
    pub(crate) save_files: SaveFiles,
    pub(crate) fixtures: Fixtures,
    pub(crate) holds: Holds,
    pub(crate) collector: Collector,
    pub(crate) coroutines: Coroutines,
    pub(crate) network: Network,
    pub(crate) tools: Tools,
    pub(crate) interrupter: Interrupter,
    pub(crate) warden: Warden,
    pub(crate) pacer: Pacer,
    /// No steps run.
    pub(crate) paused: bool,
    /// The real time from one frame to the next, smoothed.
    pub(crate) frame_interval: f64,
    /// Calls into Lua that are under way.
    pub(crate) call_depth: u32,
    /// Those calls have been nested too deeply, and are still unwinding.
    pub(crate) has_overflowed: bool,
    /// A script has asked to end the process with this status. No more Lua runs until the shutdown.
    pub(crate) exit_status: Option<i32>,
}
