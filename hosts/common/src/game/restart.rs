//! Restarts a game in a new Lua state, and replays the input so far to catch up with the old one.

use std::fmt;
use std::time::Duration;

use moai_script::{Runtime, log_line};

use super::frame_clock::FrameClock;
use super::{Game, attach_services, run_scripts};

pub const RESTART_REQUEST: &str = "restarting the server and all clients";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    /// From the beginning, as if the program had just been started.
    Plain,
    /// Replays the input so far, unless `--catch-up 0` has turned that off.
    CatchUp,
}

/// Displays as the end of a line, such as "caught up 600 steps in 0.05 s".
#[derive(Debug)]
pub struct Restarted {
    /// The number of steps that the new game has replayed.
    pub steps: u64,
    pub took: Duration,
    /// Why the new game has not caught up fully.
    pub shortfall: Option<String>,
}

/// After an error the old game goes on unchanged.
#[derive(Debug, thiserror::Error)]
pub enum RestartError {
    #[error("a restart would drop the network's connections; stop the program and start it again")]
    Networked,
    /// What went wrong in the new scripts' top level. It has not been printed.
    #[error("{0}")]
    Failed(String),
}

/// Why the top level of the new scripts has failed.
struct LoadFailure {
    problem: String,
    /// The cause may be a call that a catch-up cannot send, such as a new migration.
    has_refused_call: bool,
}

impl From<LoadFailure> for RestartError {
    fn from(failure: LoadFailure) -> Self {
        Self::Failed(failure.problem)
    }
}

impl fmt::Display for Restarted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.steps {
            0 => write!(formatter, "from the beginning")?,
            steps => write!(formatter, "caught up {steps} steps in {:.2} s", self.took.as_secs_f64())?,
        }
        self.shortfall.iter().try_for_each(|shortfall| write!(formatter, " ({shortfall})"))
    }
}

impl Game {
    fn can_restart(&self) -> bool {
        self.settings.network_role.is_none() && !self.runtime.is_networked()
    }

    /// Call it between frames, under `--watch`.
    pub fn restart(&mut self, how: Restart) -> Result<Restarted, RestartError> {
        if !self.can_restart() {
            return Err(RestartError::Networked);
        }
        let (began, old_folder) = (self.now(), self.settings.options.files.working_folder());
        let (successor, shortfall) = self.prepare_successor(how).inspect_err(|_| {
            _ = self.platform.storage.set_working_folder(&old_folder);
        })?;
        let old = std::mem::replace(&mut self.runtime, successor);
        self.runtime.take_over(old);
        self.watch.iter_mut().for_each(|watch| watch.note_restart(&self.runtime));
        let steps = self.runtime.steps_taken();
        // Without a frame clock, the next frame begins with Moai's first step.
        self.frame_clock = steps.map(|_| FrameClock::new(self.now()));
        Ok(Restarted { steps: steps.unwrap_or(0), took: self.now() - began, shortfall })
    }

    /// Restarts and logs the result. This is what F5 and F6 do.
    pub fn restart_on_request(&mut self, how: Restart) {
        if self.settings.is_supervised {
            return log_line!("{RESTART_REQUEST}");
        }
        match self.restart(how) {
            Ok(restarted) if restarted.steps == 0 => log_line!("restarted {restarted}"),
            Ok(restarted) => log_line!("restarted, and {restarted}"),
            Err(cause) => {
                log_line!("error: cannot restart: {cause}");
                self.runtime.show_problem(&format!("Cannot restart: {cause}"));
            }
        }
    }

    /// Reloads the files that have been saved, and restarts the game if they cannot be reloaded in place.
    pub(super) fn reload_saved_files(&mut self) {
        let can_restart = self.can_restart() || self.settings.is_supervised;
        let Self { watch: Some(watch), runtime, platform, .. } = self else { return };
        let Some(mut report) = watch.reload(runtime, &*platform.clock, can_restart) else { return };
        if let Some(reason) = report.restart.take_if(|_| self.settings.is_supervised) {
            report.successes = vec![format!("{RESTART_REQUEST}, because {reason}")];
        } else if let Some(reason) = report.restart.take() {
            match self.restart(Restart::CatchUp) {
                Ok(restarted) => {
                    report.successes = vec![format!("restarted, because {reason}; {restarted}")];
                    report.has_restarted = true;
                }
                Err(RestartError::Networked) => report.problems.push(format!("a restart is needed: {reason}")),
                Err(RestartError::Failed(error)) => report.problems.push(format!("error: not reloaded: {error}")),
            }
        }
        if let Some(watch) = &mut self.watch {
            watch.publish(report, &mut self.runtime);
        }
    }

    /// Returns the new runtime, and the reason if it has not caught up fully.
    fn prepare_successor(&mut self, how: Restart) -> Result<(Runtime, Option<String>), RestartError> {
        // A game that failed to start has not been played, and catching up would hide what its start prints.
        let wants_to_catch_up =
            how == Restart::CatchUp && !self.settings.catch_up_limit.is_zero() && !self.runtime.has_failed_to_load();
        let obstacle = self.runtime.obstacle_to_catching_up().filter(|_| wants_to_catch_up);
        if !wants_to_catch_up || obstacle.is_some() {
            return Ok((self.load_successor(false)?, obstacle));
        }
        let mut successor = match self.load_successor(true) {
            Ok(successor) => successor,
            Err(LoadFailure { has_refused_call: true, .. }) => {
                return Ok((self.load_successor(false)?, Some("it needs a new request or statement to start".into())));
            }
            Err(failure) => return Err(failure.into()),
        };
        let mut shortfall = self.catch_up(&mut successor);
        if let Some(shortfall) = shortfall.as_mut().filter(|_| successor.has_calls_to_replay()) {
            shortfall.push_str(", so it may send its later requests and statements again");
        }
        if !successor.wants_exit() {
            return Ok((successor, shortfall));
        }
        successor.discard();
        Ok((self.load_successor(false)?, Some("the game exited as it caught up".into())))
    }

    fn load_successor(&mut self, catches_up: bool) -> Result<Runtime, LoadFailure> {
        let failed = |problem| LoadFailure { problem, has_refused_call: false };
        let folder = self.files.working_folder();
        let entered = self.platform.storage.set_working_folder(&folder);
        entered.map_err(|cause| failed(format!("cannot work in '{}': {cause}", folder.display())))?;
        let mut successor = self.runtime.successor(&self.settings.options, catches_up).map_err(failed)?;
        attach_services(&mut successor, &self.platform);
        run_scripts(&mut successor, &self.settings);
        if let Err(problem) = successor.end_loading() {
            self.watch.iter_mut().for_each(|watch| watch.add_files_of(&successor));
            let has_refused_call = successor.has_refused_call();
            successor.discard();
            return Err(LoadFailure { problem, has_refused_call });
        }
        Ok(successor)
    }

    /// Replays the journal in `successor`. Returns the reason if the replay stops early.
    fn catch_up(&self, successor: &mut Runtime) -> Option<String> {
        let began = self.now();
        while successor.has_frames_to_replay() && !successor.wants_exit() {
            if successor.is_networked() {
                return Some("the game has begun to use the network".into());
            }
            if self.platform.hooks.is_stop_requested() || successor.is_interrupted() {
                return Some("it was interrupted".into());
            }
            if self.now() - began > self.settings.catch_up_limit && !successor.has_calls_to_replay() {
                let goal = self.runtime.steps_taken().unwrap_or(0);
                return Some(format!("all {goal} would take longer than --catch-up allows"));
            }
            if successor.replay_frame() {
                successor.draw(None);
            }
        }
        None
    }
}
