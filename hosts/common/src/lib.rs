//! What `moai-host` and `moai-server` share: the command line, the loop, sockets, signals and the health port.
//! Nothing here links to a display or an audio device.

mod agones;
mod cli;
mod console;
mod frame_clock;
mod game;
mod health;
mod journal;
mod launch;
mod network;
mod notices;
mod packaged;
mod packaged_cli;
pub mod pak;
mod patterns;
mod project;
mod secret_file;
mod signals;
mod stamp;
mod texture_settings;
mod tools;
mod user_folders;
mod watch;

use std::process::ExitCode;

pub use cli::Cli;
pub use game::{Game, Restart, RestartError, Restarted};
pub use notices::Notices;
pub use patterns::Patterns;
pub use project::Project;
pub use secret_file::create_secret_file;
pub use stamp::Stamp;
pub use user_folders::user_folders;

/// Why the host could not do what was asked, in words that say what to do about it.
#[derive(Debug)]
pub enum Failure {
    Usage(String),
    System(String),
}

/// Loads a game, has `play` run it, shuts it down in good order, and gives the process's exit status.
pub fn run(cli: &Cli, play: impl FnOnce(&mut Game) -> Result<(), Failure>) -> ExitCode {
    let outcome = Game::load(cli).and_then(|mut game| {
        let outcome = play(&mut game).and_then(|()| game.check_pak());
        let status = game.finish();
        outcome.map(|()| status)
    });
    outcome.map_or_else(Failure::report, |status| ExitCode::from(status as u8))
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, text) = match self {
            Self::Usage(text) => (2, text),
            Self::System(text) => (1, text),
        };
        eprintln!("error: {text}");
        ExitCode::from(status)
    }
}
