//! `moai-host`: the window and the devices.

mod commands;
mod context;
mod drawing;
mod window;
mod windowless;

use std::process::ExitCode;

use moai_host_common::Cli;

use crate::commands::Command;

fn main() -> ExitCode {
    if let Some(command) = Command::from_arguments() {
        return command.run();
    }
    let cli = Cli::for_desktop(&Command::help());
    moai_host_common::run(&cli, |game| {
        if cli.is_headless() || cli.offscreen { windowless::run(game, cli.offscreen) } else { window::run(game) }
    })
}
