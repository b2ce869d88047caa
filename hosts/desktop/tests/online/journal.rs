//! Recording, replaying and catching up.

use std::fs;
use std::io::Read;

use crate::scripted_server::ScriptedServer;
use crate::support::{Process, eventually, run, tests_folder};
use crate::{host_in, scripts};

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

    let (file, mut contents) = (fs::read(folder.path().join("run.rec")).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(&file[b"moai-recording 1\n".len()..]).read_to_end(&mut contents).unwrap();
    let contents = String::from_utf8_lossy(&contents);
    assert!(contents.contains("reply 1") && !contents.contains("hunter2"));
    assert!(!contents.contains(key.split_whitespace().last().unwrap()));

    let script = fs::read_to_string(folder.path().join("recorded.lua")).unwrap();
    fs::write(folder.path().join("recorded.lua"), script.replace("/first", "/other")).unwrap();
    let diverged = run(host_in(&folder).args(["recorded.lua", "--replay", "run.rec"]));
    assert!(diverged.stderr.contains("make a request or a query where the recorded run did not"), "{diverged:?}");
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
