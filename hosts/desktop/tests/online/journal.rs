//! Recording, replaying and catching up.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::scripted_server::ScriptedServer;
use crate::support::{Process, eventually, folder_with, run, tests_folder};
use crate::{host_in, scripts};

fn contents_of(recording: &Path) -> String {
    let (file, mut contents) = (fs::read(recording).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(&file[b"moai-recording 1\n".len()..]).read_to_end(&mut contents).unwrap();
    String::from_utf8_lossy(&contents).into()
}

#[test]
fn a_recording_does_not_depend_on_a_query_a_body_or_a_parameter() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let script = "local secret = 'hunter2'
        print(require('moai.http').request({ url = os.getenv 'SERVER' .. '/a?' .. secret, body = secret }).status)
        print(#require('moai.db').open(':memory:'):query('select ? = 1', secret)) os.exit()";
    let run_with = |script: &str, flag| {
        fs::write(folder.path().join("main.lua"), script).unwrap();
        let outcome = run(host_in(&folder).env("SERVER", &server.url).args(["main.lua", flag, "run.rec"]));
        assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "200\n1\n"), "{outcome:?}");
    };
    run_with(script, "--record");
    assert!(!contents_of(&folder.path().join("run.rec")).contains("hunter2"));
    run_with(&script.replace("hunter2", "a wrong guess"), "--replay");
}

#[test]
fn a_replay_gets_the_same_answers_and_sends_nothing() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let environment = [("SERVER", server.url.as_str()), ("DATABASE_URL", "postgres://ada:hunter2@localhost/game")];
    let recorded = run(host_in(&folder).envs(environment).args(["--record", "run.rec", "recorded.lua"]));
    assert!(recorded.status == Some(0) && recorded.stdout.ends_with("done\n"), "{recorded:?}");
    let sent = server.paths().iter().filter(|path| *path != "hung up").count();
    let made = ["game.db", "ticket.key", "download.txt", "Saved/slot.save"].map(|name| folder.path().join(name));
    let key = fs::read_to_string(&made[1]).unwrap();
    made.iter().for_each(|path| fs::remove_file(path).unwrap());

    let replayed = run(host_in(&folder).args(["recorded.lua", "--replay", "run.rec"]));
    assert_eq!((replayed.status, &replayed.stdout), (Some(0), &recorded.stdout), "{}", replayed.stderr);
    assert_eq!(server.paths().iter().filter(|path| *path != "hung up").count(), sent);
    assert!(made.iter().all(|path| !path.exists()));

    let contents = contents_of(&folder.path().join("run.rec"));
    assert!(contents.contains("reply 1") && !contents.contains("hunter2"));
    assert!(!contents.contains(key.split_whitespace().last().unwrap()));

    let script = fs::read_to_string(folder.path().join("recorded.lua")).unwrap();
    fs::write(folder.path().join("recorded.lua"), script.replace("/first", "/other")).unwrap();
    let diverged = run(host_in(&folder).args(["recorded.lua", "--replay", "run.rec"]));
    assert!(diverged.stderr.contains("make a request or a query where the recorded run did not"), "{diverged:?}");
    assert!(diverged.stderr.contains("recorded.lua:6: the call is not sent"), "{diverged:?}");
    assert!(!server.paths().contains(&"/other".into()));
}

/// Never make the fixture anew, nor edit `recorded.lua`.
#[test]
fn a_recording_of_format_1_replays() {
    let (folder, fixture) = (scripts(), tests_folder().join("online/format-1"));
    let outcome = run(host_in(&folder).args(["recorded.lua", "--replay"]).arg(fixture.with_extension("rec")));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    assert_eq!(outcome.stdout, fs::read_to_string(fixture.with_extension("out")).unwrap());
}

#[test]
fn catching_up_repeats_no_request_and_no_write() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let mut game = Process::start(host_in(&folder).env("SERVER", &server.url).args(["--watch", "watched.lua"]));
    game.expect("waiting");
    eventually("the last request", || server.paths().contains(&"/silent".into()).then_some(()));
    // A data file cannot be reloaded in place, so this restarts the game.
    fs::write(folder.path().join("version.txt"), "2").unwrap();
    let outcome = game.finish();
    let expected = "waiting\n\
        reply 1\treply 2\tthe call is not sent, because the game is replaying a run that did not make it\n\
        the game was restarted while the call was under way\n\
        the transaction has been rolled back, because it was idle for longer than the time-out, or the game restarted\n\
        top,step,after\n";
    assert_eq!(outcome.stdout, expected, "{}", outcome.stderr);
    let paths: Vec<_> = server.paths().into_iter().filter(|path| path != "hung up").collect();
    assert_eq!(paths, ["/top", "/step", "/silent", "/after"]);
}

/// Runs a script until it prints "waiting", and restarts it with the global `version` raised from 1 to 2. Returns what
/// it prints from then on, and its log.
fn restarted(script: &str, flags: &[&str]) -> (String, String) {
    let script = format!(
        "local version, open = tonumber(io.open('version.txt'):read '*a'), require('moai.db').open
         local function finish(report)
           print 'waiting'
           while version == 1 or not io.open 'live.txt' do coroutine.yield() end
           print(report())
           os.exit()
         end
         {script}"
    );
    let folder = folder_with(&[("main.lua", script.as_bytes()), ("version.txt", b"1")]);
    let mut game = Process::start(host_in(&folder).args(flags).args(["--watch", "main.lua"]));
    game.expect("waiting");
    fs::write(folder.path().join("version.txt"), "2").unwrap();
    game.logged("restarted, ");
    fs::write(folder.path().join("live.txt"), "").unwrap();
    let outcome = game.finish();
    (outcome.stdout.replace("waiting\n", ""), outcome.stderr)
}

#[test]
fn catching_up_goes_past_its_limit_to_the_last_write() {
    let script = "local db = open 'game.db' db:execute 'create table a (b)'
        MOAICoroutine.new():run(function()
          for b = 1, 4 do db:execute('insert into a values (?)', b) end
          finish(function() return db:query('select group_concat(b) as b from a')[1].b end)
        end)";
    let (printed, log) = restarted(script, &["--catch-up", "0.000001"]);
    assert_eq!(printed, "1,2,3,4\n", "{log}");
}

#[test]
fn a_game_starts_from_its_beginning_if_catching_up_would_leave_its_database_behind() {
    let first = "'create table a (b)'";
    for (name, migrations, reason) in [
        ("':memory:'", first, "a database in memory"),
        ("version .. '.db'", first, "a new request or statement"),
        ("'game.db'", "'select 1', version == 2 and 'create table a (b)' or nil", "a new request or statement"),
    ] {
        let script = format!(
            "local db = assert(open({name})) assert(db:migrate {{ {migrations} }})
             MOAICoroutine.new():run(finish, function() return #assert(db:query 'select * from a') end)"
        );
        let (printed, log) = restarted(&script, &[]);
        assert!(printed == "0\n" && log.contains(reason), "{printed}{log}");
    }
}

#[test]
fn catching_up_gives_no_ticket_for_other_claims() {
    let script = "local crypto = require 'moai.crypto' local key = assert(crypto.signingKey 'ticket.key')
        local ticket = assert(key:signTicket({ version = version }, 600))
        MOAICoroutine.new():run(finish, function() return crypto.verifyTicket(key.publicKey, ticket).version end)";
    let (printed, log) = restarted(script, &[]);
    assert_eq!(printed, "2\n", "{log}");
}
