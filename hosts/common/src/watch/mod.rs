//! `--watch`: reloads saved files into the running game, or finds that the game must restart.

mod lookups;
mod report;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use moai_script::{CodeReload, Lookup, Runtime, log_line};

use self::lookups::LookupPoller;
use self::report::{Report, list};
use crate::platform::{Clock, FileWatcher};

pub(crate) struct Watch {
    files: Box<dyn FileWatcher>,
    lookups: LookupPoller,
    /// How many of the runtime's files are being watched.
    file_count: usize,
    /// Scripts that have been saved, and that have not been loaded yet. Each later save retries all of them.
    stale: BTreeSet<PathBuf>,
    /// Why a restart is needed, if an asset or a folder is the cause. It stays until a restart succeeds.
    pending_restart: Option<String>,
    /// The last reload failed, and a banner says so.
    has_failed: bool,
}

impl Watch {
    pub(crate) fn new(files: Box<dyn FileWatcher>) -> Self {
        let (lookups, stale) = Default::default();
        Self { files, lookups, file_count: 0, stale, pending_restart: None, has_failed: false }
    }

    /// Watches the files that a runtime has read. This is also for a failed restart, whose fix may be in a new file.
    pub(crate) fn add_files_of(&mut self, runtime: &Runtime) {
        self.files.add(&mut runtime.script_paths().chain(runtime.asset_paths()));
        self.file_count = 0;
    }

    fn take_saved(&mut self, runtime: &Runtime) -> Vec<PathBuf> {
        let file_count = runtime.script_paths().len() + runtime.asset_paths().len();
        if file_count != self.file_count {
            self.add_files_of(runtime);
            self.file_count = file_count;
        }
        self.files.take_saved(&|path| runtime.has_written(path))
    }

    /// Polls for changes that the file watcher does not report. Returns the lookups that are outdated.
    fn poll(&mut self, runtime: &mut Runtime, clock: &dyn Clock, can_restart: bool) -> Vec<Lookup> {
        if !self.lookups.is_due(clock) {
            return Vec::new();
        }
        // Catching up would put such a file back as it was at the start, so only F5 shows the change.
        let remedy = if can_restart { " (F5 restarts)" } else { "" };
        for path in runtime.take_shared_files() {
            log_line!("not reloaded: {} has changed, but the game writes it too{remedy}", self.name(&path));
        }
        self.lookups.take_changed(runtime, clock)
    }

    fn name(&self, path: &Path) -> String {
        match moai_assets::path_text(path.strip_prefix(self.files.folder()).unwrap_or(path)) {
            name if name.is_empty() => "the game's folder".into(),
            name => name,
        }
    }

    /// Patches the stale scripts into the game. Returns a list of their names, and the result.
    fn reload_scripts(&mut self, runtime: &mut Runtime, can_restart: bool) -> (String, CodeReload) {
        let (mut sources, mut obstacle) = (Vec::new(), None);
        for path in std::mem::take(&mut self.stale) {
            let source = self.files.read(&path);
            if !runtime.script_differs(&path, source.as_deref().ok()) {
                continue;
            }
            let name = self.name(&path);
            match source {
                Ok(source) => sources.push((path.clone(), source)),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    obstacle = Some(CodeReload::NeedsRestart(format!("{name} has gone")));
                }
                Err(cause) => obstacle = Some(CodeReload::Failed(format!("cannot read {name}: {cause}"))),
            }
            self.stale.insert(path);
        }
        let names = list(self.stale.iter().map(|path| self.name(path)).collect());
        let outcome = obstacle.unwrap_or_else(|| runtime.reload_scripts(sources, can_restart));
        if matches!(outcome, CodeReload::Patched(_)) {
            self.stale.clear();
        }
        (names, outcome)
    }

    /// Reloads what can be reloaded in place. Returns `None` if no file has changed.
    pub(crate) fn reload(&mut self, runtime: &mut Runtime, clock: &dyn Clock, can_restart: bool) -> Option<Report> {
        let saved = self.take_saved(runtime);
        let outdated = self.poll(runtime, clock, can_restart);
        if saved.is_empty() && outdated.is_empty() {
            return None;
        }
        if let Some(lookup) = outdated.first() {
            self.pending_restart = Some(format!("{} {}", self.name(&lookup.path), lookup.describe_change()));
        }
        let mut report = Report::default();
        for path in &saved {
            let reason = report.add_asset(&self.name(path), runtime.reload_asset(path));
            self.pending_restart = reason.or(self.pending_restart.take());
        }
        if can_restart && runtime.has_lost_code() && !report.successes.is_empty() {
            self.pending_restart = Some("an error had ended some of the game's code".into());
        }
        report.restart = if can_restart { self.pending_restart.clone() } else { self.pending_restart.take() };
        self.stale.extend(saved);
        let (files, outcome) = self.reload_scripts(runtime, can_restart);
        report.add_scripts(&files, outcome, can_restart);
        Some(report)
    }

    /// Forgets all pending changes, because the new game has read its files again.
    pub(crate) fn note_restart(&mut self, runtime: &Runtime) {
        self.add_files_of(runtime);
        self.stale.clear();
        (self.pending_restart, self.has_failed) = (None, false);
    }

    /// Logs a report, and shows its first problem over the game.
    pub(crate) fn publish(&mut self, report: Report, runtime: &mut Runtime) {
        let Report { mut successes, problems, has_restarted, .. } = report;
        if std::mem::replace(&mut self.has_failed, !problems.is_empty()) && problems.is_empty() && successes.is_empty()
        {
            successes.push("the game matches its files again".into());
        }
        successes.iter().chain(&problems).for_each(|line| log_line!("{line}"));
        match problems.first() {
            Some(problem) => runtime.show_problem(problem.lines().next().unwrap_or_default()),
            None if !successes.is_empty() && !has_restarted => runtime.clear_problems(),
            None => {}
        }
    }
}
