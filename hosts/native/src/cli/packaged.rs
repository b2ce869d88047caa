//! The command line of a packaged game, which runs its own pak and nothing else.

use std::ffi::OsString;
use std::{env, process};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use moai_host_common::Failure;

use crate::packaged::{PakFile, Stamp};

/// A packaged game takes these flags, and those under "Network" and "Caps". The others are for developers only.
#[rustfmt::skip]
const ALLOWED: [&str; 13] = [
    "arguments", "dir", "frames", "headless", "no_touch_controls", "notices", "offscreen", "record", "screenshot",
    "seed", "strict", "touch_controls", "workers",
];

fn is_allowed(argument: &Arg) -> bool {
    ALLOWED.contains(&argument.get_id().as_str()) || matches!(argument.get_help_heading(), Some("Network" | "Caps"))
}

/// Reads the process's arguments, and exits if they are bad or ask for help.
pub(crate) fn read(command: Command, stamp: &Stamp) -> (ArgMatches, Option<PakFile>) {
    let pak = PakFile::beside_this_program(stamp).unwrap_or_else(|failure| failure.exit());
    let about = format!("Runs {}", stamp.game_name());
    let mut command = command
        .about(about)
        .after_help(None::<&str>)
        .mut_args(|argument| if is_allowed(&argument) { argument } else { argument.hide(true) })
        .mut_arg("dir", |dir| dir.help("Keep all that the game writes in this folder [default: the user's own]"));
    // macOS may add a process serial number when it first opens a downloaded app.
    let is_serial_number = |word: &OsString| cfg!(target_os = "macos") && word.as_encoded_bytes().starts_with(b"-psn_");
    let matches = match command.try_get_matches_from_mut(env::args_os().filter(|word| !is_serial_number(word))) {
        Ok(matches) => matches,
        Err(error) if error.kind() == ErrorKind::DisplayVersion => {
            let (_, project, _) = pak.open().unwrap_or_else(|failure| failure.exit());
            println!("{} {} ({} {})", project.name, project.version, command.get_name(), env!("CARGO_PKG_VERSION"));
            process::exit(0)
        }
        Err(error) => {
            show_if_there_is_no_output(&error.to_string());
            error.exit()
        }
    };
    let was_given = |argument: &&Arg| {
        let id = argument.get_id().as_str();
        matches.ids().any(|given| given == id) && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    let problem = match command.get_arguments().filter(was_given).find(|argument| !is_allowed(argument)) {
        None => return (matches, Some(pak)),
        Some(script) if script.is_positional() => {
            "a packaged game runs only itself; arguments for it go after --".into()
        }
        Some(flag) => format!("a packaged game does not take {flag}"),
    };
    show_if_there_is_no_output(&problem);
    Failure::Usage(problem).exit()
}

/// On Windows a game has no standard error unless that is redirected, so it would end without a word.
#[cfg(windows)]
fn show_if_there_is_no_output(text: &str) {
    if std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null() {
        crate::packaged::show_error(text);
    }
}

#[cfg(not(windows))]
fn show_if_there_is_no_output(_: &str) {}
