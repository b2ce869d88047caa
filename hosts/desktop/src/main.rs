//! `moai-host`, the program for desktops.

mod services;
mod windowless;

use std::process::ExitCode;

use moai_host_common::{Display, Notices};
use moai_host_native::Cli;
use moai_host_tools::Command;
use moai_host_window::{Phone, SimulatedPhone};

use self::services::Services;

static NOTICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/notices"));

fn main() -> ExitCode {
    if let Some(command) = Command::from_arguments() {
        return command.run(moai_host_window::offscreen_renderer);
    }
    let cli = Cli::for_desktop(&Command::help());
    if cli.notices {
        return Notices::print(NOTICES);
    }
    if let Some(flags) = cli.web_flags().transpose() {
        return flags.map_or_else(|failure| failure, moai_host_tools::serve).report();
    }
    if let Some(status) = moai_host_native::supervise(&cli) {
        return status;
    }
    moai_host_native::load_and_run(&cli, Some(Box::new(|| Box::<Services>::default())), |mut game| {
        match game.settings().display {
            Display::Window => {
                moai_host_window::run(game, cli.phone.then(|| Box::new(SimulatedPhone) as Box<dyn Phone>))
            }
            Display::Offscreen | Display::Headless => {
                let outcome = windowless::run(&mut game);
                moai_host_native::shut_down(game, outcome)
            }
        }
    })
}
