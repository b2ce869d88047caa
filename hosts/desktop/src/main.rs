//! `moai-host`: the window, the devices and the command line.

mod cli;
mod context;
mod frame_clock;
mod game;
mod window;
mod windowless;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::game::Game;

/// Lua makes and frees small blocks by the million.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why the host could not do what was asked, in words that say what to do about it.
enum Failure {
    Usage(String),
    System(String),
}

fn main() -> ExitCode {
    let (status, text) = match run(&Cli::parse()) {
        Ok(status) => return ExitCode::from(status as u8),
        Err(Failure::Usage(text)) => (2, text),
        Err(Failure::System(text)) => (1, text),
    };
    eprintln!("error: {text}");
    ExitCode::from(status)
}

fn run(cli: &Cli) -> Result<i32, Failure> {
    let mut game = Game::load(cli)?;
    let outcome =
        if cli.headless || cli.offscreen { windowless::run(&mut game, cli.offscreen) } else { window::run(&mut game) };
    let status = game.runtime.finish();
    outcome.map(|()| status)
}
