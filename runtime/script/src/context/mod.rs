//! The runtime's state, and what all bindings share: the lifetime of objects, callbacks, coroutines and files.

pub(crate) mod built_in;
pub(crate) mod callbacks;
pub(crate) mod collector;
pub(crate) mod coroutines;
mod embedder;
pub(crate) mod files;
pub(crate) mod jobs;
mod main_loop;
mod native_memory;
pub(crate) mod online;
pub(crate) mod origins;
pub(crate) mod private;
pub(crate) mod references;
pub(crate) mod render_tables;
pub(crate) mod tracing;
pub(crate) mod window;

use std::path::PathBuf;

use moai_journal::Outside;
use moai_render::Graphics;
use moai_sim::pacing::Pacer;
use moai_sim::{Id, World};

use self::callbacks::Caller;
use self::collector::Collector;
use self::coroutines::Coroutines;
use self::jobs::Jobs;
use self::online::Online;
use self::references::Holds;
use self::window::{Desktop, Window};
use crate::debugging::Debugger;
use crate::diagnostics::console::Console;
use crate::diagnostics::log::Log;
use crate::diagnostics::meter::Meter;
use crate::diagnostics::profile::Profiler;
use crate::network::Network;
use crate::watch::assets::Assets;
use crate::watch::scripts::Scripts;

/// The context of a call from Lua. It dereferences to the [`State`].
pub(crate) type Cx = moai_vm::Cx<State>;
pub(crate) type Class = moai_vm::Class<State>;
pub(crate) type Function = moai_vm::Function<State>;

/// A game's own folders among the player's files.
#[derive(Clone, Debug)]
pub struct UserFolders {
    pub documents: PathBuf,
    pub cache: PathBuf,
}

/// The objects of the input device.
#[derive(Default)]
pub(crate) struct Sensors {
    pub(crate) device: Id,
    pub(crate) keyboard: Id,
    pub(crate) pointer: Id,
    pub(crate) wheel: Id,
    pub(crate) buttons: [Id; 3],
}

/// Objects that live as long as the runtime. `sim`, `gfx_device` and `environment` hold the listeners of their classes.
#[derive(Default)]
pub(crate) struct Singletons {
    /// A root for Lua's collector. It holds whatever else must stay alive, such as the root action.
    pub(crate) anchor: Id,
    pub(crate) sim: Id,
    pub(crate) gfx_device: Id,
    pub(crate) environment: Id,
    pub(crate) screen: Id,
    pub(crate) sensors: Sensors,
}

/// What Lua's hook calls while there is a debugger. See the same names in `Embedder`.
#[derive(Clone, Copy)]
pub(crate) struct DebuggerHooks {
    pub(crate) before_line: fn(&mut Cx, moai_vm::Line) -> Option<&'static str>,
    pub(crate) wake: fn(&mut Cx),
}

/// All of the runtime that is not in Lua.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) world: World,
    pub(crate) graphics: Graphics,
    pub(crate) audio: moai_audio::System,
    pub(crate) outside: Outside,
    pub(crate) assets: Assets,
    pub(crate) scripts: Scripts,
    pub(crate) jobs: Jobs,
    pub(crate) online: Online,
    pub(crate) log: Log,
    pub(crate) window: Window,
    pub(crate) desktop: Desktop,
    /// How far from the last step but one towards the last the next frame is drawn, if it is between them.
    pub(crate) step_fraction: Option<f32>,
    pub(crate) user_folders: Option<UserFolders>,
    pub(crate) singletons: Singletons,
    pub(crate) holds: Holds,
    pub(crate) collector: Collector,
    pub(crate) coroutines: Coroutines,
    pub(crate) network: Network,
    pub(crate) meter: Meter,
    pub(crate) profiler: Profiler,
    pub(crate) console: Console,
    pub(crate) debugger: Option<Debugger>,
    pub(crate) debugger_hooks: Option<DebuggerHooks>,
    /// The callbacks that have passed the time limit in this step.
    pub(crate) timed_out: Vec<Caller>,
    /// A script deck has been given a draw callback, so drawing may run scripts.
    pub(crate) has_draw_callbacks: bool,
    /// The frame under way is one that a recorded run did not draw.
    pub(crate) skips_draw_callbacks: bool,
    pub(crate) pacer: Pacer,
    /// No steps run.
    pub(crate) paused: bool,
    /// The real time from one frame to the next, smoothed.
    pub(crate) frame_interval: f64,
}
