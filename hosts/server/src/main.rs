//! `moai-server`: `moai-host --server` for machines without GL, X11 or ALSA.

use std::process::ExitCode;

use moai_host_common::{Cli, Game, Notices};

static NOTICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/notices"));

fn main() -> ExitCode {
    let serve = |game: &mut Game| {
        while game.is_running() {
            game.run_unseen_frame();
        }
        Ok(())
    };
    match Cli::for_server() {
        Ok(cli) if cli.notices => Notices::print(NOTICES),
        Ok(cli) => moai_host_common::run(&cli, serve),
        Err(failure) => failure.report(),
    }
}
