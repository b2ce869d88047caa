//! The services that a platform gives to a game, with one trait for each.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use moai_assets::Vfs;
use moai_render::Backend;
pub use moai_script::{DesktopServices, NetworkDevice, OnlineServices, Workers};
use moai_script::{Runtime, UserFolders};

use crate::Failure;

/// Makes a service for one Lua state. It is called again at each restart.
pub type Factory<T> = Box<dyn Fn() -> Box<T>>;

/// The services that a game has from start to end. A [`Window`] and an [`Audio`] device are lent for each frame
/// instead, because they can open after the game has loaded.
pub struct Platform {
    pub clock: Box<dyn Clock>,
    pub storage: Box<dyn Storage>,
    pub hooks: Box<dyn Hooks>,
    /// Without it, the game can neither listen nor connect.
    pub network: Option<Factory<dyn NetworkDevice>>,
    /// Without it, background jobs run on the main thread.
    pub workers: Option<Factory<dyn Workers>>,
    /// Without it, requests, queries and password hashes fail.
    pub online: Option<Factory<dyn OnlineServices>>,
    /// Without it, the game has a clipboard of its own, and cannot open addresses.
    pub desktop: Option<Factory<dyn DesktopServices>>,
    /// With it, files are reloaded when they are saved.
    pub watcher: Option<Box<dyn FileWatcher>>,
}

/// The clock that paces frames.
pub trait Clock {
    /// Returns the current time, which never goes back.
    fn now(&self) -> Instant;
}

/// The standard library's clock.
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }
}

/// Where a game's files are, and where its saves go.
pub trait Storage {
    /// Returns the game's files, from a folder or from a pak.
    fn files(&self) -> Vfs;

    /// Returns the player's folders. With `None`, saves go in `Saved/` in the working folder.
    fn user_folders(&self) -> Option<UserFolders>;

    /// Changes the working folder. A restart uses it to undo the changes that scripts have made.
    fn set_working_folder(&self, folder: &Path) -> io::Result<()>;

    /// Fails once a read has found the game's files damaged, which stops the game.
    fn check(&self) -> Result<(), Failure>;
}

/// What a game draws on: a window, a canvas or an offscreen buffer.
pub trait Window {
    /// Applies what the scripts have asked for, such as a title and a size. It is called before a frame is drawn.
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure>;

    /// Returns the renderer, or `None` if there is nothing to draw on yet.
    fn renderer(&mut self) -> Option<&mut dyn Backend>;
}

/// An audio device.
pub trait Audio {
    /// Sends the current state of the game's sounds to the device. It is called in each frame, and must not block.
    fn play(&mut self, sounds: &mut moai_audio::System);
}

/// Reports changes to a game's source files. All paths are absolute and contain no links.
pub trait FileWatcher {
    /// Returns the game's folder. Messages name files relative to it.
    fn folder(&self) -> &Path;

    /// Starts to watch these files, which need not exist yet.
    fn add(&mut self, paths: &mut dyn Iterator<Item = &Path>);

    /// Returns the files that have been saved since the last call. It must not block.
    fn take_saved(&mut self, is_ignored: &dyn Fn(&Path) -> bool) -> Vec<PathBuf>;

    /// Returns the current contents of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The scripts are loading.
    Starting,
    Running,
    /// The game is closing its network connections.
    Draining,
}

/// What a platform does around each frame, such as reading a console or reporting to a supervisor.
/// `()` implements it by doing nothing.
pub trait Hooks {
    /// Is called when the game begins to run, and when it begins to shut down.
    fn enter_phase(&mut self, _phase: Phase, _runtime: &Runtime) {}

    /// Is called even while the game is suspended.
    fn before_frame(&mut self, _runtime: &mut Runtime) {}

    /// `busy` is the time that the frame's steps took.
    fn after_frame(&mut self, _runtime: &mut Runtime, _busy: Duration) {}

    /// Is called instead of the two above while the game closes its connections.
    fn while_draining(&mut self, _runtime: &mut Runtime) {}

    /// Is called last, when the game's finalizers have run and its files are saved.
    fn after_exit(&mut self) {}

    /// Whether the game should go on even though it has no window and no network role.
    fn keeps_game_alive(&self) -> bool {
        false
    }

    /// Whether the user or the system has asked the program to stop.
    fn is_stop_requested(&self) -> bool {
        false
    }
}

impl Hooks for () {}
