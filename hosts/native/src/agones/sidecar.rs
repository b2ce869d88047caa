//! The part of Agones's REST API that a server needs. Every call here blocks.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use moai_script::AgonesState;
use serde_json::{Value as Json, json};
use ureq::http::{Method, Request, Response, StatusCode};
use ureq::{Agent, AsSendBody, Body};

/// This is short, because the sidecar is in the same pod and answers from memory.
const TIMEOUT: Duration = Duration::from_secs(2);
const PLAYERS: &str = "/v1beta1/counters/players";

#[derive(Debug, thiserror::Error)]
pub(super) enum SidecarError {
    /// The sidecar has not started yet, or has stopped.
    #[error("the Agones sidecar does not answer, and will be tried again: {0}")]
    Unreachable(String),
    #[error("the Agones sidecar has refused {0}")]
    Refused(String),
}

#[derive(Clone)]
pub(super) struct Sidecar {
    agent: Agent,
    port: u16,
}

impl Sidecar {
    pub(super) fn new(port: u16) -> Self {
        let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        Self { agent: config.build().into(), port }
    }

    pub(super) fn enter(&self, state: AgonesState) -> Result<(), SidecarError> {
        let path = match state {
            AgonesState::Ready => "/ready",
            AgonesState::Allocated => "/allocate",
            AgonesState::Shutdown => "/shutdown",
        };
        self.send(Method::POST, path, &json!({}))
    }

    pub(super) fn report_health(&self) -> Result<(), SidecarError> {
        self.send(Method::POST, "/health", &json!({}))
    }

    /// Sets an annotation, because a label holds only 63 characters.
    pub(super) fn publish_key(&self, key: &str) -> Result<(), SidecarError> {
        self.send(Method::PUT, "/metadata/annotation", &json!({ "key": "public-key", "value": key }))
    }

    /// Sets the label `agones.dev/sdk-failed`.
    pub(super) fn mark_failed(&self, has_failed: bool) -> Result<(), SidecarError> {
        self.send(Method::PUT, "/metadata/label", &json!({ "key": "failed", "value": has_failed.to_string() }))
    }

    /// The API sends a 64-bit number as a string, and may leave 0 out.
    pub(super) fn player_capacity(&self) -> Result<u64, SidecarError> {
        let counter = self.ask(Method::GET, PLAYERS, ())?;
        Ok(counter["capacity"].as_str().and_then(|capacity| capacity.parse().ok()).unwrap_or(0))
    }

    pub(super) fn count_players(&self, count: u64) -> Result<(), SidecarError> {
        self.send(Method::PATCH, PLAYERS, &json!({ "count": count.to_string() }))
    }

    /// Passes on each description of the server, beginning with the present one, for as long as the stream lasts.
    /// With it comes the public number of the port named `webtransport`, if there is one.
    pub(super) fn watch(&self, mut on_change: impl FnMut(String, Option<u16>)) -> Option<()> {
        let response = self.agent.get(self.url("/watch/gameserver")).call().ok()?;
        for line in BufReader::new(response.into_body().into_reader()).lines() {
            if let Some(server) = serde_json::from_str::<Json>(&line.ok()?).ok()?.get("result") {
                on_change(describe(server), public_port(server, "webtransport"));
            }
        }
        Some(())
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    fn send(&self, method: Method, path: &str, body: &Json) -> Result<(), SidecarError> {
        self.ask(method, path, body.to_string()).map(drop)
    }

    fn ask(&self, method: Method, path: &str, body: impl AsSendBody) -> Result<Json, SidecarError> {
        let exchange = || -> Result<Response<Body>, ureq::Error> {
            let request = Request::builder().method(method).uri(self.url(path));
            let request = request.header("Content-Type", "application/json").body(body)?;
            self.agent.run(self.agent.configure_request(request).timeout_global(Some(TIMEOUT)).build())
        };
        let mut response = exchange().map_err(|cause| SidecarError::Unreachable(cause.to_string()))?;
        // Reading to the end lets the connection be used again.
        let answer: Json =
            serde_json::from_slice(&response.body_mut().read_to_vec().unwrap_or_default()).unwrap_or_default();
        match response.status() {
            status if status.is_success() => Ok(answer),
            status @ StatusCode::SERVICE_UNAVAILABLE => Err(SidecarError::Unreachable(status.to_string())),
            status => {
                Err(SidecarError::Refused(format!("{path}: {}", answer["message"].as_str().unwrap_or(status.as_str()))))
            }
        }
    }
}

fn public_port(server: &Json, name: &str) -> Option<u16> {
    let port = server["status"]["ports"].as_array()?.iter().find(|port| port["name"] == name)?;
    port["port"].as_u64()?.try_into().ok()
}

/// Converts the sidecar's description to a `moai.agones.GameServer`, as JSON.
fn describe(server: &Json) -> String {
    let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
    let table = |json: &Json| json.as_object().cloned().unwrap_or_default();
    let (meta, status) = (&server["object_meta"], &server["status"]);
    let mut description = json!({
        "name": text(&meta["name"]),
        "state": text(&status["state"]),
        "address": text(&status["address"]),
        "labels": table(&meta["labels"]),
        "annotations": table(&meta["annotations"]),
    });
    if let Some(port) = status["ports"][0]["port"].as_u64() {
        description["port"] = port.into();
    }
    description.to_string()
}
