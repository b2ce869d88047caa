//! `moai-host`: the window and the devices.

mod context;
mod drawing;
mod window;
mod windowless;

use std::process::ExitCode;

use moai_host_common::Cli;

fn main() -> ExitCode {
    let cli = Cli::for_desktop();
    moai_host_common::run(&cli, |game| {
        if cli.is_headless() || cli.offscreen { windowless::run(game, cli.offscreen) } else { window::run(game) }
    })
}
