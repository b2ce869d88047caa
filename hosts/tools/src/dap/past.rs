//! Goes back in time. Each move backwards starts a new replay, which stops at an earlier moment.
//!
//! A replay follows lines only from a given step on, since that is slow. If the line or the breakpoint that is wanted
//! lies further back, the search is repeated over ten times as many steps.

use moai_host_native::debugging::{DebugFlags, Rerun};
use moai_script::{Configuration, Moment, Position, Seek};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::peer::{Peer, new_id};
use super::process::Process;
use super::{Adapter, NO_GAME};

/// How many steps a replay follows before its target, so that the next step back needs no search.
const STEPS_FOLLOWED_BEFORE_TARGET: u64 = 2;
const FIRST_SEARCH: u64 = 120;
const HISTORY_FILE: &str = "history.rec";

/// Where a process has stopped.
#[derive(Clone)]
pub(super) struct Stopped {
    /// The event's body, for the editor.
    pub(super) body: Value,
    pub(super) position: Position,
    last_hit: Option<Moment>,
}

impl Stopped {
    pub(super) fn read(body: &Value) -> Option<Self> {
        let mut body = body.as_object()?.clone();
        let position = Position::deserialize(body.remove("position")?).ok()?;
        let last_hit = Deserialize::deserialize(body.remove("lastHit")?).ok()?;
        Some(Self { body: body.into(), position, last_hit })
    }
}

/// What a replay is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    PreviousLine,
    PreviousHit,
    /// To be shown to the user, with this reason for the stop.
    Show(&'static str),
}

struct Replay {
    id: u64,
    process: Process,
    peer: Option<Peer>,
}

impl Drop for Replay {
    fn drop(&mut self) {
        self.process.end(false);
    }
}

pub(super) struct Past {
    goal: Goal,
    seek: Seek,
    /// `None` until the game has saved its history.
    rerun: Option<Rerun>,
    replay: Option<Replay>,
    has_arrived: bool,
    /// `None` while the replay runs.
    stopped: Option<Stopped>,
    /// It is dropped last, after the replay that uses it.
    folder: TempDir,
}

impl Past {
    fn peer(&mut self) -> Option<&mut Peer> {
        self.replay.as_mut()?.peer.as_mut()
    }

    pub(super) fn has_peer(&self, id: u64) -> bool {
        self.replay.as_ref().and_then(|replay| replay.peer.as_ref()).is_some_and(|peer| peer.id == id)
    }

    pub(super) fn is_seeking(&self) -> bool {
        !self.has_arrived
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub(super) fn peer_if_arrived(&mut self) -> Option<&mut Peer> {
        if self.has_arrived { self.peer() } else { None }
    }

    pub(super) fn has_ended(&mut self) -> bool {
        self.replay.as_mut().is_some_and(|replay| replay.process.status().is_some())
    }

    pub(super) fn adopt(&mut self, peer: Peer, id: u64) {
        if let Some(replay) = self.replay.as_mut().filter(|replay| replay.id == id) {
            replay.peer = Some(peer);
        }
    }

    pub(super) fn configure(&mut self, configuration: &Configuration) {
        let configuration = Configuration { seek: Some(self.seek), stops_on_entry: false, ..configuration.clone() };
        self.peer().into_iter().for_each(|peer| peer.ask("configure", json!(configuration)));
    }
}

/// Returns the replay that leads toward a goal from a stop.
fn plan(goal: Goal, from: &Stopped, present: Moment, searched_from: Option<u64>) -> (Goal, Seek) {
    let seek = |target: Moment, lead| Seek { target, first_followed_step: target.step.saturating_sub(lead), present };
    let here = from.position.moment;
    match (goal, from.position.previous, from.last_hit, searched_from) {
        (Goal::PreviousLine, Some(line), ..) => (Goal::Show("step"), seek(line, STEPS_FOLLOWED_BEFORE_TARGET)),
        // Only a search knows of the present breakpoints' earlier hits.
        (Goal::PreviousHit, _, Some(hit), Some(_)) => {
            (Goal::Show("breakpoint"), seek(hit, STEPS_FOLLOWED_BEFORE_TARGET))
        }
        (.., Some(0)) => (Goal::Show("entry"), seek(Moment::FIRST, 0)),
        (.., Some(first)) => (goal, seek(here, (here.step - first).saturating_mul(10))),
        (.., None) => (goal, seek(here, FIRST_SEARCH)),
    }
}

impl Adapter {
    pub(super) fn go_back(&mut self, goal: Goal) -> Result<(), String> {
        let present = self.present.as_ref();
        let from = self.past.as_ref().map_or(present, |past| past.stopped.as_ref());
        let (from, present) = from.zip(present).ok_or("the game is running; pause it first")?;
        if from.position.is_approximate {
            self.editor
                .say("The game was interrupted within a step, so the debugger goes back from that step's start.");
        }
        // With no breakpoint there is nothing to search for.
        let is_all_searched = goal == Goal::PreviousHit && self.configuration.breakpoints.is_empty();
        let from = Stopped { last_hit: None, ..from.clone() };
        let (goal, seek) = plan(goal, &from, present.position.moment, is_all_searched.then_some(0));
        if self.past.is_some() {
            self.start_replay(goal, seek);
            return Ok(());
        }
        let folder = moai_script::private_temporary_folder("moai-past-");
        let folder = folder.map_err(|cause| format!("cannot make a temporary folder: {cause}"))?;
        self.game.as_mut().ok_or(NO_GAME)?.ask("history", json!({ "file": folder.path().join(HISTORY_FILE) }));
        let (rerun, replay, has_arrived, stopped) = Default::default();
        self.past = Some(Past { goal, seek, rerun, replay, has_arrived, stopped, folder });
        Ok(())
    }

    pub(super) fn receive_history(&mut self, response: &Value) {
        let Some(past) = &mut self.past else { return };
        if let Some(problem) = response["message"].as_str() {
            return self.return_to_present(&format!("The debugger cannot go back, because {problem}."));
        }
        past.rerun = Rerun::deserialize(&response["body"]["command"]).ok();
        let (goal, seek) = (past.goal, past.seek);
        if response["body"]["isPatched"] == true {
            self.editor.say("The past is replayed with the patched scripts, so it may differ from what happened.");
        }
        if let Some(step) = self.first_change {
            self.editor.say(&format!(
                "If you changed the game in step {step}, the past lacks that change, and may differ from what happened."
            ));
        }
        self.start_replay(goal, seek);
    }

    fn start_replay(&mut self, goal: Goal, seek: Seek) {
        self.end_replay();
        let flags = self.flags();
        let Some(past) = &mut self.past else { return };
        (past.goal, past.seek, past.has_arrived, past.stopped) = (goal, seek, false, None);
        let (id, history) = (new_id(), past.folder.path().join(HISTORY_FILE));
        let flags = DebugFlags { debug_replay: Some(id), debug_history: Some(history), ..flags };
        let rerun = past.rerun.as_ref().ok_or_else(|| std::io::Error::other("the game sent no command line"));
        match rerun.and_then(|rerun| Process::replay(rerun, &flags, &self.environment, &self.inputs)) {
            Ok(process) => past.replay = Some(Replay { id, process, peer: None }),
            Err(cause) => self.return_to_present(&format!("The debugger cannot start a replay: {cause}.")),
        }
    }

    pub(super) fn handle_replay_message(&mut self, message: Option<Value>) {
        let (Some(past), Some(message)) = (&mut self.past, message) else { return };
        if message["event"] == "stopped" {
            return Stopped::read(&message["body"]).into_iter().for_each(|stopped| self.arrive(stopped));
        }
        let Some(request) = past.peer().and_then(|peer| peer.take_request(&message)) else { return };
        if message["body"]["allThreadsContinued"] == true {
            past.stopped = None;
        }
        if let Some(verb) = message["body"]["changes"].as_str() {
            self.editor.say(&format!(
                "This {verb} changed the past. The change is lost when you go back or reach the present."
            ));
        }
        self.editor.relay(&request, message);
    }

    fn arrive(&mut self, mut stopped: Stopped) {
        let Some(past) = &mut self.past else { return };
        let (moment, Seek { target, present, first_followed_step }) = (stopped.position.moment, past.seek);
        if stopped.body["reason"] == "present" {
            return self.return_to_present("You are back in the present.");
        }
        if !past.has_arrived {
            if moment.order(target).is_ne() || (target.line != 0 && moment.line != target.line) {
                let step = target.step;
                return self.return_to_present(&format!("The replay diverges: it runs other lines in step {step}."));
            }
            let Goal::Show(reason) = past.goal else {
                let (goal, seek) = plan(past.goal, &stopped, present, Some(first_followed_step));
                return self.start_replay(goal, seek);
            };
            if moment.order(present).is_ge() {
                return self.return_to_present("There is no earlier line to go back to.");
            }
            (past.has_arrived, stopped.body["reason"]) = (true, reason.into());
        }
        stopped.body["description"] = format!("In the past, at step {} of {}", moment.step, present.step).into();
        self.editor.emit("stopped", stopped.body.clone());
        past.stopped = Some(stopped);
    }

    fn end_replay(&mut self) {
        let replay = self.past.as_mut().and_then(|past| past.replay.take());
        for request in replay.and_then(|mut replay| replay.peer.take()).map(Peer::into_unanswered).unwrap_or_default() {
            self.editor.respond(&request, Err("the replay has ended".into()));
        }
    }

    pub(super) fn drop_past(&mut self) {
        self.end_replay();
        self.past = None;
    }

    pub(super) fn return_to_present(&mut self, message: &str) {
        self.drop_past();
        self.editor.say(message);
        self.present.iter().for_each(|stopped| self.editor.emit("stopped", stopped.body.clone()));
    }
}
