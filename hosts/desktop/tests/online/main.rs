//! `moai.http`, `MOAIHttpTask`, `moai.db` and `moai.crypto`, against nginx and PostgreSQL on loopback.
//! `scripts/setup test` installs those, and each test starts its own.
#![cfg(target_os = "linux")]

mod databases;
mod journal;
mod nginx;
mod postgres;
mod requests;
mod scripted_server;
#[path = "../support/mod.rs"]
mod support;

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use support::{copy_of, host, run, tests_folder};
use tempfile::TempDir;

/// Returns a new folder with the scripts in it.
fn scripts() -> TempDir {
    copy_of(&tests_folder().join("online/scripts"))
}

/// `moai-host` in a folder, with none of this machine's proxies.
fn host_in(folder: impl AsRef<Path>) -> Command {
    let mut command = host();
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.current_dir(folder).arg("--headless");
    command
}

/// Runs a script that uses `cases.lua`, and returns what it has logged.
#[track_caller]
fn passes(command: &mut Command) -> String {
    let outcome = run(command);
    assert!(
        outcome.status == Some(0) && outcome.stdout.ends_with("all passed\n"),
        "{}{}",
        outcome.stdout,
        outcome.stderr
    );
    assert!(!outcome.stdout.contains("hunter2") && !outcome.stderr.contains("hunter2"), "{outcome:?}");
    outcome.stderr
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn passwords_random_bytes_and_tickets() {
    let folder = scripts();
    assert_eq!(passes(host_in(&folder).arg("crypto.lua")), "");
    let permissions = std::fs::metadata(folder.path().join("keys/new.key")).unwrap().permissions();
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o600);
}

#[test]
fn saves_are_written_in_the_background_and_in_order() {
    assert_eq!(passes(host_in(scripts().path()).arg("saves.lua")), "");
}

#[test]
fn tests_fake_replies_and_get_databases_of_their_own() {
    let game = copy_of(&tests_folder().join("online/game"));
    let real = "require('moai.db').open('game.db'):execute 'create table real (a)' os.exit()";
    assert_eq!(run(host_in(&game).args(["-s", real])).status, Some(0));
    let before = std::fs::read(game.path().join("game.db")).unwrap();
    let outcome = run(host().current_dir(&game).args(["test", "--strict"]));
    assert!(outcome.status == Some(0), "{}{}", outcome.stdout, outcome.stderr);
    assert_eq!(std::fs::read(game.path().join("game.db")).unwrap(), before);
}
