//! The commands of `moai-host`, which work on a game's folder instead of playing it.

mod dap;
mod new;
mod package;
mod serve;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use moai_host_common::Failure;
use moai_host_native::{Cli, Stamp};

pub use crate::serve::serve;

/// Makes a renderer that needs no window. `test` calls it when a case first needs a picture.
pub type NewRenderer = fn() -> Result<moai_gl::Renderer, moai_gl::Error>;

#[derive(Debug, Parser)]
#[command(name = "moai-host")]
pub enum Command {
    /// Make a folder with a small working game in it
    New(new::Arguments),
    /// Run a game's tests, with no window and on a virtual clock
    Test(test::Arguments),
    /// Make a folder to give to players: an executable, a signed pak and the notices
    Package(package::Arguments),
    /// Be an editor's debugger: speak the Debug Adapter Protocol on standard input and output
    Dap,
}

impl Command {
    /// The command that the process's first argument names, if any. Exits if its arguments are bad or ask for help.
    pub fn from_arguments() -> Option<Self> {
        Self::command().find_subcommand(std::env::args_os().nth(1)?)?;
        (Stamp::own().is_none() && !Cli::begins_with_a_script()).then(Self::parse)
    }

    /// The list of commands for `--help`.
    pub fn help() -> String {
        let all = Self::command();
        let line = |it: &clap::Command| format!("  {:<9}{}\n", it.get_name(), it.get_about().unwrap_or_default());
        format!("Commands (see moai-host COMMAND --help):\n{}", all.get_subcommands().map(line).collect::<String>())
    }

    pub fn run(self, new_renderer: NewRenderer) -> ExitCode {
        let outcome = match self {
            Self::New(arguments) => new::run(&arguments),
            Self::Package(arguments) => package::run(&arguments),
            Self::Dap => dap::run(),
            Self::Test(arguments) => test::run(&arguments, new_renderer),
        };
        outcome.unwrap_or_else(Failure::report)
    }
}
