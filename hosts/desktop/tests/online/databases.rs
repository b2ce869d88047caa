//! `moai.db`, with the same cases on SQLite and on PostgreSQL.

use std::collections::BTreeSet;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::postgres::Postgres;
use crate::support::{Process, eventually, run};
use crate::{host_in, passes, scripts};

#[test]
fn sqlite() {
    assert_eq!(passes(host_in(scripts().path()).env("DATABASE", "data/game.db").arg("db.lua")), "");
}

#[test]
fn sqlite_on_a_virtual_clock() {
    let folder = scripts();
    assert_eq!(passes(host_in(&folder).env("DATABASE", "game.db").args(["--frames", "100000", "db.lua"])), "");
}

#[test]
fn postgres() {
    let (folder, server) = (scripts(), Postgres::start());
    assert_eq!(
        passes(host_in(&folder).env("DATABASE", server.url()).env("AUTHORITY", server.authority()).arg("db.lua")),
        ""
    );
}

/// The numbers of the transfers that `bank.lua` has reported as committed.
fn committed(printed: &str) -> impl Iterator<Item = u64> {
    printed.split_inclusive('\n').filter_map(|line| line.strip_prefix("committed ")?.strip_suffix('\n')?.parse().ok())
}

/// Fails unless each transfer is whole, and all those that were reported are there.
fn audit(folder: &Path, database: &str, reported: &BTreeSet<u64>) {
    let outcome = run(host_in(folder).env("DATABASE", database).args(["bank.lua", "--", "audit"]));
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let stored: BTreeSet<_> = committed(&outcome.stdout).collect();
    assert_eq!(reported.difference(&stored).next(), None, "a committed transfer is lost");
}

fn kill_during_transactions(database: &str, kills: usize) {
    let (folder, mut reported, mut random) = (scripts(), BTreeSet::new(), fastrand::Rng::with_seed(1));
    for _ in 0..kills {
        let mut server = Process::start(host_in(&folder).env("DATABASE", database).arg("bank.lua"));
        server.expect("committed");
        sleep(Duration::from_micros(random.u64(..20_000)));
        server.child.kill().unwrap();
        let outcome = server.finish();
        assert!(outcome.status.is_none() && !outcome.stdout.contains("failed"), "{outcome:?}");
        reported.extend(committed(&outcome.stdout));
    }
    assert!(reported.len() >= kills);
    audit(folder.path(), database, &reported);
}

#[test]
fn killing_a_server_200_times_loses_nothing_in_sqlite() {
    kill_during_transactions("bank.db", 200);
}

#[test]
fn killing_a_server_loses_nothing_in_postgres() {
    let kills = std::env::var("KILLS").map_or(20, |kills| kills.parse().unwrap());
    kill_during_transactions(&Postgres::start().url(), kills);
}

#[test]
fn a_game_outlives_restarts_of_postgres() {
    let (folder, mut postgres) = (scripts(), Postgres::start());
    let game = Process::start(host_in(&folder).env("DATABASE", postgres.url()).arg("bank.lua"));
    let prints_more = |text: &str| {
        let before = game.stdout().matches(text).count();
        eventually(text, || (game.stdout().matches(text).count() >= before + 3).then_some(()));
    };
    for _ in 0..3 {
        prints_more("committed");
        postgres.crash();
        prints_more("failed\tcannot connect to PostgreSQL");
        postgres.resume();
    }
    prints_more("committed");
    game.signal("TERM");
    let outcome = game.finish();
    assert!(outcome.stderr.is_empty() && !outcome.stdout.contains("hunter2"), "{outcome:?}");
    audit(folder.path(), &postgres.url(), &committed(&outcome.stdout).collect());
}

#[test]
fn servers_that_start_together_migrate_once() {
    let (folder, postgres) = (scripts(), Postgres::start());
    let script =
        "print(assert(require('moai.db').open(arg[1])):migrate { 'create table a (b int)', 'drop table a' }) os.exit()";
    for database in ["game.db", &postgres.url()] {
        let servers = [(); 4].map(|()| Process::start(host_in(&folder).args(["-s", script, "--", database])));
        let mut printed = servers.map(|server| server.finish()).map(|outcome| outcome.stdout + &outcome.stderr);
        printed.sort();
        assert_eq!(printed, ["0\n", "0\n", "0\n", "2\n"]);
    }
}

#[test]
fn a_write_that_is_under_way_at_the_exit_is_finished() {
    let folder = scripts();
    let write = "local db = require('moai.db').open 'game.db' db:execute 'create table a (b)'
        for b = 1, 50 do MOAICoroutine.new():run(function() db:execute('insert into a values (?)', b) end) end
        MOAICoroutine.new():run(function() os.exit() end)";
    assert_eq!(run(host_in(&folder).args(["-s", write])).status, Some(0));
    let count = "print(#require('moai.db').open('game.db'):query 'select b from a') os.exit()";
    assert_eq!(run(host_in(&folder).args(["-s", count])).stdout, "50\n");
}

#[test]
fn calls_that_hold_up_the_game_give_right_answers_and_never_deadlock() {
    let log = passes(host_in(scripts().path()).arg("waiting.lua"));
    assert!(log.contains("make it from a MOAICoroutine") && log.contains("migration 2 has been edited"), "{log}");
    assert!(!log.contains("migration 1"), "{log}");
}

#[test]
fn a_server_that_is_stopped_saves_in_its_last_handlers() {
    let folder = scripts();
    let mut server = Process::start(host_in(&folder).args(["--server", "--bind=127.0.0.1", "--port=0", "leaving.lua"]));
    let address = server.logged("listening on ");
    let _client = Process::start(host_in(&folder).args(["--connect", &address, "leaving.lua"]));
    server.expect("holding");
    server.signal("TERM");
    let outcome = server.finish();
    assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "holding\nholding\nleft 0,last\n"), "{outcome:?}");
    assert!(!outcome.stderr.contains("warning"), "{outcome:?}");
}

#[test]
fn a_large_transaction_takes_one_step() {
    let script = "local db = require('moai.db').open ':memory:' db:execute 'create table a (b)'
        MOAICoroutine.new():run(function()
          coroutine.yield()
          local first = MOAISim.getElapsedFrames()
          local isCommitted = db:transaction(function()
            for b = 1, 2500 do db:execute('insert into a values (?)', b) end
          end)
          print(isCommitted, MOAISim.getElapsedFrames() - first)
        end)";
    assert_eq!(run(host_in(scripts().path()).args(["--frames", "5", "-s", script])).stdout, "true\t1\n");
}

#[test]
fn the_database_runs_at_a_lower_priority_than_the_game() {
    const SCHED_BATCH: &str = "3";
    let folder = scripts();
    let mut game = Process::start(host_in(&folder).args(["-s", "require('moai.db').open ':memory:' print 'open'"]));
    game.expect("open");
    let (mut policies, id) = (Vec::new(), game.child.id());
    for task in std::fs::read_dir(format!("/proc/{id}/task")).unwrap() {
        let stat = std::fs::read_to_string(task.unwrap().path().join("stat")).unwrap();
        let (name, fields) = stat.rsplit_once(") ").unwrap();
        if name.starts_with(&format!("{id} ")) || name.ends_with("online") || name.contains("tokio") {
            policies.push(fields.split(' ').nth(38) == Some(SCHED_BATCH));
        }
    }
    assert!(policies.starts_with(&[false, true, true]), "{policies:?}");
}
