//! `moai.replication` between a server and its clients.

use crate::rig::{Game, assert_logs};
use crate::support::{host, run, tests_folder};

#[test]
fn the_cases_on_a_simulated_link_pass() {
    for folder in ["network/replication", "network/worlds"] {
        let outcome = run(host().args(["test", "--strict"]).arg(tests_folder().join(folder)));
        assert_eq!(outcome.status, Some(0), "{}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn the_flags_set_what_snapshots_have_and_a_kind_that_differs_is_refused() {
    let game = Game::new(
        r#"local net, replication = require "moai.net", require "moai.replication"
        replication.define("rock", { create = MOAITransform.new, state = { weight = arg[1] } })
        if net.role() == "server" then replication.spawn("rock").state.weight = 7 return end
        MOAICoroutine.new():run(function()
          repeat coroutine.yield() until net.status().entityUpdates > 100 and net.status().entities == 1
          print(replication.objects("rock")[1].state.weight)
          os.exit()
        end)"#,
    );
    let server = game.serve(&["--replication=full", "--snapshot-rate=0", "--", "u8"]);
    assert_eq!(game.join(&server, &["--", "u8"]).finish().stdout, "7\n");
    let problem = r#"kind "rock": field "weight" is u8 on the server and f32 on the client"#;
    assert_logs(&game.join(&server, &["--", "f32"]).finish(), problem);
    assert_logs(&server.stop(), problem);
}
