//! `moai.http` and `MOAIHttpTask`.

use crate::nginx::Nginx;
use crate::scripted_server::ScriptedServer;
use crate::support::{Process, eventually, run};
use crate::{free_port, host_in, passes, scripts};

fn passes_with_servers(script: &str) -> String {
    let folder = scripts();
    let (nginx, scripted) = (Nginx::start(folder.path()), ScriptedServer::start());
    let mut command = host_in(&folder);
    command.envs(nginx.environment()).env("SCRIPTED", &scripted.url).env("CLOSED", free_port().to_string());
    passes(command.arg(script))
}

#[test]
fn requests_to_nginx() {
    assert_eq!(passes_with_servers("http.lua"), "");
}

#[test]
fn bad_replies_and_bad_requests_give_their_reasons() {
    assert_eq!(passes_with_servers("http_failures.lua"), "");
}

#[test]
fn http_tasks() {
    let log = passes_with_servers("http_task.lua");
    for expected in ["MOAIHttpTask: status 200, 5 bytes", "MOAIHttpTask: cannot connect to", "UnknownIssuer", "is busy"]
    {
        assert!(log.contains(expected), "{expected}: {log}");
    }
}

#[test]
fn a_new_file_of_cookies_is_for_only_its_owner() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let script = "task = MOAIHttpTask.new() task:setCookieDst 'jar' task:httpGet(arg[1], nil, false, true) os.exit()";
    assert_eq!(run(host_in(&folder).args(["-s", script, "--", &server.url])).status, Some(0));
    let permissions = std::fs::metadata(folder.path().join("jar")).unwrap().permissions();
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o600);
}

#[test]
fn proxies_come_from_the_environment() {
    let folder = scripts();
    let (proxy, direct) = (Nginx::start(folder.path()), ScriptedServer::start());
    let script = format!("print(require('moai.http').request('{}/line').body) os.exit()", direct.url);
    let body = |exceptions| {
        run(host_in(&folder).env("http_proxy", proxy.plain_url()).env("no_proxy", exceptions).args(["-s", &script]))
            .stdout
    };
    assert!(body("").starts_with("127.0.0.1 /line moai-host/") && direct.paths().is_empty());
    assert_eq!(body("127.0.0.1"), "reply 1\n");
}

#[test]
fn cancelling_closes_the_connection() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let script = format!("transfer = require('moai.http').start '{}/silent' io.read() transfer:cancel()", server.url);
    let mut game = Process::start_fed(host_in(&folder).args(["--no-console", "-s", &script]));
    eventually("the request", || (server.paths() == ["/silent"]).then_some(()));
    game.feed("\n");
    eventually("its end", || (server.paths() == ["/silent", "hung up"]).then_some(()));
    assert!(game.child.try_wait().unwrap().is_none());
}

#[test]
fn a_callback_that_waits_holds_the_game_up_with_a_warning() {
    let (folder, server) = (scripts(), ScriptedServer::start());
    let script = format!(
        "local timer = MOAITimer.new() timer:setSpan(0.05) timer:start()
         timer:setListener(MOAIAction.EVENT_STOP, function() print(require('moai.http').request('{}').body) end)",
        server.url
    );
    let outcome = run(host_in(&folder).args(["--frames", "10", "-s", &script]));
    assert!(outcome.stdout == "reply 1\n" && outcome.stderr.contains("make it from a MOAICoroutine"), "{outcome:?}");
}
