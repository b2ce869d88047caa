//! `moai-host`: the window and the devices.

mod commands;
mod context;
mod drawing;
mod icon;
mod window;
mod windowless;

use std::process::ExitCode;

use moai_host_common::{Cli, Notices};

use crate::commands::Command;

static NOTICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/notices"));

fn main() -> ExitCode {
    if let Some(command) = Command::from_arguments() {
        return command.run();
    }
    let cli = Cli::for_desktop(&Command::help());
    if cli.notices {
        return Notices::print(NOTICES);
    }
    moai_host_common::run(&cli, |game| {
        if game.is_windowless() { windowless::run(game, cli.offscreen) } else { window::run(game) }
    })
}
