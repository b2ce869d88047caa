//! The platform services that need an operating system, shared by `moai-host` and `moai-server`: the command line, the
//! blocking loop, the disk, sockets, threads, signals and the terminal. It links to no display or audio library.

mod agones;
mod cli;
mod console;
pub mod debugging;
mod disk;
mod health;
mod hooks;
pub mod http;
mod load;
mod network;
mod packaged;
mod recording;
mod signals;
mod supervisor;
mod thread_pool;
mod watcher;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Instant;

use moai_host_common::platform::{DesktopServices, Factory};
use moai_host_common::{Failure, Game};
pub use moai_host_online::NativeOnline;
pub use moai_script::create_secret_file;

pub use crate::cli::{Cli, WebFlags};
pub use crate::packaged::{PAK_IN_APK, Stamp};
pub use crate::signals::Signals;
pub use crate::supervisor::supervise;
pub use crate::thread_pool::ThreadPool;

/// Loads a game, lets `play` run its frames, shuts it down, and returns the exit status of the process.
pub fn run(cli: &Cli, play: impl FnOnce(&mut Game) -> Result<(), Failure>) -> ExitCode {
    load_and_run(cli, None, |mut game| {
        let outcome = play(&mut game);
        shut_down(game, outcome)
    })
}

/// Like [`run`], for a host that has to call [`shut_down`] itself. A game with a window gets `desktop`.
pub fn load_and_run(
    cli: &Cli,
    desktop: Option<Factory<dyn DesktopServices>>,
    host: impl FnOnce(Game) -> Result<ExitCode, Failure>,
) -> ExitCode {
    try_load_and_run(cli, desktop, host).unwrap_or_else(|failure| {
        let text = failure.text().to_owned();
        let status = failure.report();
        if cli.is_played_without_terminal() {
            packaged::show_error(&text);
        }
        status
    })
}

/// Like [`load_and_run`], for a host that reports a failure itself.
pub fn try_load_and_run(
    cli: &Cli,
    desktop: Option<Factory<dyn DesktopServices>>,
    host: impl FnOnce(Game) -> Result<ExitCode, Failure>,
) -> Result<ExitCode, Failure> {
    let outcome = catch_unwind(AssertUnwindSafe(|| load::load(cli, desktop).and_then(host)));
    outcome.unwrap_or_else(|_| Err(Failure::System("moai-host has had an internal error".into())))
}

/// Closes the game's connections and runs its finalizers. `outcome` is how its frames have ended.
pub fn shut_down(mut game: Game, outcome: Result<(), Failure>) -> Result<ExitCode, Failure> {
    let outcome = outcome.and_then(|()| game.check_storage());
    while let Some(deadline) = game.drain() {
        sleep_until(deadline);
    }
    let status = game.finish();
    outcome.map(|()| ExitCode::from(status as u8))
}

/// Blocks until the game's next frame is due.
pub fn wait_for_frame(game: &Game) {
    if let Some(deadline) = game.deadline() {
        sleep_until(deadline);
    }
}

fn sleep_until(deadline: Instant) {
    std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
}
