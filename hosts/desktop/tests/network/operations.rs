//! What an operator sees: the health port, signals and failures to start.

use std::fs;
use std::net::{TcpListener, TcpStream, UdpSocket};

use crate::rig::{Game, SCORES, assert_ends, assert_logs, get};
use crate::support::{eventually, run};
#[cfg(target_os = "linux")]
use crate::{rig::Server, support::Process};

fn wait_for_health(address: &str, code: u32, word: &str) {
    let (head, body) = (format!("HTTP/1.1 {code} "), format!("\r\n\r\n{{\"status\":\"{word}\"}}"));
    eventually(word, || Some(get(address, "/health")).filter(|page| page.starts_with(&head) && page.ends_with(&body)));
}

#[test]
fn health_fails_while_a_script_is_stuck_and_while_draining() {
    let game = Game::new(
        r#"local net = require "moai.net"
        local function exists(name) return os.rename(name, name) end
        net.on("start", function()
          repeat coroutine.yield() until exists "stick"
          repeat until not exists "stick"
        end)
        net.on("stop", function()
          repeat coroutine.yield() until exists "saved"
          print "saved"
        end)"#,
    );
    let mut server = game.serve(&["--health-port=0"]);
    let health = server.process.logged("serving health on ");
    wait_for_health(&health, 200, "ok");
    fs::write(game.0.path().join("stick"), "").unwrap();
    wait_for_health(&health, 503, "stuck");
    fs::remove_file(game.0.path().join("stick")).unwrap();
    wait_for_health(&health, 200, "ok");
    server.process.signal("TERM");
    wait_for_health(&health, 503, "draining");
    fs::write(game.0.path().join("saved"), "").unwrap();
    assert_ends(&server.process.finish(), 0, "saved\n");
}

#[test]
fn health_fails_for_an_error_in_the_main_loop_and_for_no_other() {
    const PRELUDE: &str = r#"local net = require "moai.net"
        local function start(body) MOAICoroutine.new():run(body) end
        local function loop() while true do coroutine.yield() end end
        local function failAfter(steps) return function() for _ = 1, steps do coroutine.yield() end error "oops" end end
        local function later(action) return function() coroutine.yield() coroutine.yield() action() end end
    "#;
    let cases = [
        ("start(failAfter(0))", "failed"),
        ("start(failAfter(30))", "failed"),
        ("start(loop) start(failAfter(90))", "failed"),
        ("start(later(function() start(failAfter(90)) end))", "failed"),
        ("net.on('start', failAfter(90))", "failed"),
        ("net.on('start', function() start(failAfter(0)) end)", "failed"),
        ("start(failAfter(5)) start(loop)", "failed"),
        ("net.on('start', failAfter(0))", "failed"),
        ("start(later(function() start(failAfter(90)) loop() end))", "ok"),
        ("net.on('connect', failAfter(90))", "ok"),
        ("net.on('connect', function() start(failAfter(90)) end)", "ok"),
    ];
    let player = Game::new("");
    for (script, condition) in cases {
        let game = Game::new(&[PRELUDE, script].concat());
        let mut server = game.serve(&["--health-port=0"]);
        let health = server.process.logged("serving health on ");
        let _player = script.contains("connect").then(|| player.join(&server, &[]));
        eventually(script, || get(&health, "/metrics").contains("\nmoai_script_errors_total 1\n").then_some(()));
        let page = get(&health, "/health");
        let code = if condition == "ok" { "HTTP/1.1 200 " } else { "HTTP/1.1 503 " };
        assert!(page.starts_with(code) && page.contains(condition), "{script}: {page}");
    }
}

#[test]
fn status_and_metrics_count_peers_and_rejected_datagrams() {
    let game = Game::new(SCORES);
    let mut server = game.serve(&["--health-port=0"]);
    let health = server.process.logged("serving health on ");
    let _silent = TcpStream::connect(&health).unwrap();
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(b"plain text", server.address).unwrap();
    let status = |part: &str| eventually(part, || Some(get(&health, "/status")).filter(|page| page.contains(part)));
    assert!(status("\"rejected\":1,").contains(&format!("\"publicKey\":\"{}\"", server.key())));
    assert!(get(&health, "/metrics").contains("counter\nmoai_rejected_datagrams_total 1\n"));
    assert!(get(&health, "/other").starts_with("HTTP/1.1 404 "));
    let _client = game.join(&server, &[]);
    status("\"peers\":1,");
}

#[test]
fn signals_end_any_headless_run_in_good_order() {
    let game = Game::new("MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print 'bye' end) print 'up'");
    for signal in ["INT", "TERM"] {
        let mut process = game.start(&["--headless"]);
        process.expect("up");
        process.signal(signal);
        assert_ends(&process.finish(), 0, "up\nbye\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_stops_a_server_in_good_order_unless_it_is_under_nohup() {
    let game = Game::new(SCORES);
    let hang_up = |launcher: &str| {
        let mut command = std::process::Command::new("env");
        command.current_dir(&game.0).args([launcher, env!("CARGO_BIN_EXE_moai-host")]);
        let mut server = Server::wait_for(Process::start(command.args(["--server", "--bind=127.0.0.1", "--port=0"])));
        server.process.expect("ready");
        server.process.signal("HUP");
        server
    };
    // The tests themselves may be running under `nohup`.
    assert_ends(&hang_up("--default-signal=HUP").process.finish(), 0, "ready\nbest score 0\n");

    let server = hang_up("nohup");
    let player = Game::new(r#"require("moai.net").on("connect", function() print "in" os.exit() end)"#);
    assert_ends(&player.join(&server, &[]).finish(), 0, "in\n");
    assert_ends(&server.stop(), 0, "ready\nbest score 0\n");
}

#[test]
fn a_run_with_no_window_ends_when_its_top_level_has_failed() {
    let idle = Game::new("");
    let server = idle.serve(&[]);
    let connect = format!("--connect={}", server.address);
    let listen = "require('moai.net').listen { port = 0, bind = '127.0.0.1' } error 'oops'";
    for (script, flags) in [
        ("error 'oops'", &["--headless"][..]),
        ("oops oops", &["--headless"]),
        ("MOAISim.openWindow('', 64, 64) error 'oops'", &["--headless"]),
        ("MOAISim.openWindow('', 64, 64) error 'oops'", &["--offscreen"]),
        ("error 'oops'", &["--headless", &connect]),
        ("error 'oops'", &[&connect]),
        (listen, &[]),
    ] {
        let game = Game::new(script);
        let outcome = run(&mut game.command(flags));
        assert_ends(&outcome, 1, "");
        assert_logs(&outcome, "oops");
    }
}

#[test]
fn a_signal_ends_a_stuck_script_too() {
    let game = Game::new("print 'up' while true do end");
    let mut process = game.start(&["--headless"]);
    process.expect("up");
    process.signal("TERM");
    assert_ends(&process.finish(), 1, "up\n");
}

#[test]
fn exiting_runs_the_stop_handlers_and_keeps_its_status() {
    let game = Game::new(
        r#"local net = require "moai.net"
        net.on("start", function() os.exit(3) end)
        net.on("stop", function() coroutine.yield() print(net.role()) end)"#,
    );
    assert_ends(&game.serve(&[]).process.finish(), 3, "server\n");
}

#[test]
fn a_taken_port_or_a_broken_script_aborts_the_start() {
    let game = Game::new("print 'ran' error 'broken'");
    let (udp, tcp) = (UdpSocket::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let [udp_port, tcp_port] = [udp.local_addr(), tcp.local_addr()].map(|address| address.unwrap().port().to_string());
    for (flags, stdout, cause) in [
        (&["--port", &udp_port][..], "", "cannot listen on UDP port"),
        (&["--port=0", "--health-port", &tcp_port], "", "cannot open the health port"),
        (&["--port=0"], "ran\n", "its script has failed"),
    ] {
        let outcome = run(game.command(&["--server", "--bind=127.0.0.1"]).args(flags));
        assert_ends(&outcome, 1, stdout);
        assert_logs(&outcome, cause);
    }
}

#[test]
fn bad_flags_are_bad_usage() {
    let game = Game::new("");
    for flags in [
        &["--workers=0"][..],
        &["--workers=65"],
        &["--max-connections=0"],
        &["--max-lua-memory=1"],
        &["--max-handler-time=-1"],
        &["--server-key=12"],
        &["--net-sim=loss=200%"],
        &["--protocol=other"],
        &["--connect=localhost:0"],
        &["--server", "--offscreen"],
        &["--protocol=moksha", "--server-key", &"12".repeat(32)],
    ] {
        assert_ends(&run(&mut game.command(flags)), 2, "");
    }
}
