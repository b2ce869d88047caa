//! `/health`, `/status` and `/metrics`.

use std::time::{Duration, Instant};

use moai_net::rpc::Value;

use super::{Phase, Snapshot};
use crate::http::Response;

/// A main loop that has published nothing for this long is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(2);
const HEALTHY: &str = "ok";
const JSON: &str = "application/json";
const PROMETHEUS: &str = "text/plain; version=0.0.4";

pub(super) fn page(path: &str, snapshot: &Snapshot, now: Instant) -> Response {
    let condition = match snapshot.phase {
        Phase::Starting => "starting",
        Phase::Draining => "draining",
        Phase::Running if now - snapshot.taken > STUCK_AFTER => "stuck",
        Phase::Running if snapshot.has_lost_main_loop => "failed",
        Phase::Running => HEALTHY,
    };
    let uptime = (now - snapshot.started).as_secs() as f64;
    match path {
        "/health" => {
            let status = if condition == HEALTHY { Response::OK } else { "503 Service Unavailable" };
            Response { status, content_type: JSON, body: json([("status", condition.into())]).into() }
        }
        "/status" => {
            let process = [("status", condition.into()), ("uptime", uptime.into())];
            let scripts = [
                ("scriptErrors", (snapshot.script_errors as f64).into()),
                ("luaBytes", (snapshot.limits.lua_bytes as f64).into()),
                ("memoryStops", (snapshot.limits.memory_stops as f64).into()),
                ("timeStops", (snapshot.limits.time_stops as f64).into()),
            ];
            let body = json(process.into_iter().chain(snapshot.network.fields()).chain(scripts));
            Response { status: Response::OK, content_type: JSON, body: body.into() }
        }
        "/metrics" => Response {
            status: Response::OK,
            content_type: PROMETHEUS,
            body: metrics(snapshot, condition, uptime).into(),
        },
        _ => Response::text("404 Not Found", "GET /health, /status or /metrics\n"),
    }
}

/// The strings are the runtime's own words and hexadecimal digits, which need no escapes.
fn json(fields: impl IntoIterator<Item = (&'static str, Value)>) -> String {
    let members = fields.into_iter().map(|(name, value)| match value {
        Value::Number(number) => format!("\"{name}\":{number}"),
        Value::String(text) => format!("\"{name}\":\"{}\"", text.escape_ascii()),
        _ => format!("\"{name}\":null"),
    });
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

fn metrics(snapshot: &Snapshot, condition: &str, uptime: f64) -> String {
    let Snapshot { frames, busy, network, limits, script_errors, .. } = snapshot;
    let counters = network.counters;
    let metrics = [
        ("healthy", "Whether /health gives 200.", f64::from(condition == HEALTHY)),
        ("uptime_seconds", "Time since the start.", uptime),
        ("frames_total", "Turns of the main loop.", *frames as f64),
        ("busy_seconds_total", "Time spent in steps and on the network.", busy.as_secs_f64()),
        ("peers", "Connected peers.", network.peers as f64),
        ("ping_seconds", "The mean round trip to peers.", network.ping.unwrap_or_default().as_secs_f64()),
        ("connections_total", "Connections accepted.", network.generation as f64),
        ("sent_bytes_total", "UDP payload sent.", counters.bytes_sent as f64),
        ("received_bytes_total", "UDP payload accepted.", counters.bytes_received as f64),
        ("sent_datagrams_total", "Datagrams sent.", counters.datagrams_sent as f64),
        ("received_datagrams_total", "Datagrams accepted.", counters.datagrams_received as f64),
        ("rejected_datagrams_total", "Datagrams dropped.", counters.rejected as f64),
        ("faults_total", "Peers' messages dropped as malformed or excessive.", network.faults as f64),
        ("entities", "Replicated entities.", network.entities as f64),
        ("snapshots_total", "Snapshots, counting each client.", network.snapshots.snapshots as f64),
        ("snapshot_bytes_total", "Their bytes.", network.snapshots.bytes as f64),
        ("entity_updates_total", "Records of entities in them.", network.snapshots.updates as f64),
        ("deferred_updates_total", "Records put off by a client's budget.", network.snapshots.deferred as f64),
        ("script_errors_total", "Errors that no script has caught.", *script_errors as f64),
        ("lua_bytes", "Lua's memory, with its garbage.", limits.lua_bytes as f64),
        ("memory_stops_total", "Handlers stopped by --max-lua-memory.", limits.memory_stops as f64),
        ("time_stops_total", "Handlers stopped by --max-handler-time.", limits.time_stops as f64),
    ];
    let describe = |(name, help, value): (&str, &str, f64)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!("# HELP moai_{name} {help}\n# TYPE moai_{name} {kind}\nmoai_{name} {value}\n")
    };
    metrics.map(describe).concat()
}
