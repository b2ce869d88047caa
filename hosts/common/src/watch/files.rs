//! Says which of the game's files have been saved, once an editor has finished with them.
//!
//! Folders are watched and not files, because editors save by renaming. Only the folders of the game's own files are,
//! so a checkout or a build beside them costs nothing.
//!
//! Some changes are never reported: on a network drive, on one of Windows's under WSL, through another hard link, or
//! when a folder between two watched ones is replaced. So the files are also looked at in turn, a few in each frame.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use moai_script::log_line;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Only Linux says when a file that was being written is closed.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
/// Files that are saved together are reloaded together.
const QUIET: Duration = Duration::from_millis(if REPORTS_CLOSING { 10 } else { 50 });
/// How long a file may be missing, empty or open in the middle of a save.
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// Each look can take a millisecond on the drives that need it.
const LOOKS_IN_A_FRAME: usize = 2;
/// How long a change that a look has found may wait for its report.
const LATEST_REPORT: Duration = Duration::from_secs(1);

/// A file's time and length, or `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp_of(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) struct Files {
    watcher: RecommendedWatcher,
    events: Receiver<(Instant, notify::Result<Event>)>,
    known: BTreeMap<PathBuf, Stamp>,
    folders: BTreeSet<PathBuf>,
    /// Each with whether it is still being written.
    changed: BTreeMap<PathBuf, bool>,
    last_change: Instant,
    /// A file that the game has only just read may have changed before its folder was watched.
    last_look: SystemTime,
    /// The file that has last had its turn.
    turn: PathBuf,
    /// Since when that file has differed from this stamp, with no report.
    unreported: Option<(Instant, Stamp)>,
}

impl Files {
    pub(super) fn new() -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_read = |kind| matches!(kind, EventKind::Access(how) if how != AccessKind::Close(AccessMode::Write));
            if !event.as_ref().is_ok_and(|event| is_read(event.kind)) {
                _ = sender.send((Instant::now(), event));
            }
        })?;
        Ok(Self {
            watcher,
            events,
            known: BTreeMap::new(),
            folders: BTreeSet::new(),
            changed: BTreeMap::new(),
            last_change: Instant::now(),
            last_look: SystemTime::now(),
            turn: PathBuf::new(),
            unreported: None,
        })
    }

    /// The paths must be real ones, with no links.
    pub(super) fn add<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        for path in paths {
            if self.known.contains_key(path) || (path.exists() && !path.is_file()) {
                continue;
            }
            self.watch_folder_of(path);
            let stamp = stamp_of(path);
            self.known.insert(path.into(), stamp);
            if stamp.is_some_and(|(time, _)| (self.last_look..=SystemTime::now()).contains(&time)) {
                self.changed.insert(path.into(), false);
            }
        }
    }

    /// For a missing file that is the nearest folder that exists.
    fn watch_folder_of(&mut self, path: &Path) {
        let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) else { return };
        if self.folders.insert(folder.into())
            && let Err(cause) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
        {
            log_line!("warning: changes in '{}' will go unnoticed: {cause}", folder.display());
        }
    }

    /// The files that have been saved since this last gave any.
    pub(super) fn take_saved(&mut self, is_ignored: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        self.last_look = SystemTime::now();
        while let Ok((time, event)) = self.events.try_recv() {
            match event {
                Ok(event) if !event.need_rescan() => {
                    for path in event.paths.iter().filter(|path| !is_ignored(path)) {
                        self.note(path, event.kind, time);
                    }
                }
                _ => self.look_under(Path::new(""), time),
            }
        }
        (0..LOOKS_IN_A_FRAME).for_each(|_| self.look_at_next(&is_ignored));
        self.changed.retain(|path, _| !is_ignored(path));
        let is_unfinished = |(path, &is_open): (&PathBuf, &bool)| is_open || stamp_of(path).is_none_or(|it| it.1 == 0);
        let quiet = self.last_change.elapsed();
        if quiet < QUIET || (quiet < LONGEST_SAVE && self.changed.iter().any(is_unfinished)) {
            return Vec::new();
        }
        let mut saved: Vec<_> = std::mem::take(&mut self.changed).into_keys().collect();
        saved.retain(|path| {
            let stamp = stamp_of(path);
            self.known.insert(path.clone(), stamp).flatten().or(stamp).is_some()
        });
        saved
    }

    fn look_at_next(&mut self, is_ignored: impl Fn(&Path) -> bool) {
        if let Some((_, stamp)) = self.unreported.take_if(|(since, _)| since.elapsed() >= LATEST_REPORT)
            && self.known.get(&self.turn) == Some(&stamp)
        {
            return self.look_under(Path::new(""), Instant::now());
        }
        let mut later = self.known.range::<Path, _>((Excluded(self.turn.as_path()), Unbounded)).chain(&self.known);
        if let (None, Some((path, &stamp))) = (self.unreported, later.next()) {
            let is_unreported = stamp_of(path) != stamp && !self.changed.contains_key(path) && !is_ignored(path);
            self.unreported = is_unreported.then(|| (Instant::now(), stamp));
            self.turn.clone_from(path);
        }
    }

    fn note(&mut self, path: &Path, kind: EventKind, time: Instant) {
        let is_comings_and_goings =
            matches!(kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        match self.known.get(path) {
            Some(&stamp) if matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))) && stamp == stamp_of(path) => {}
            Some(_) => {
                let is_open = matches!(kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_)));
                self.changed.insert(path.into(), REPORTS_CLOSING && is_open);
                self.last_change = time;
            }
            None if is_comings_and_goings => self.look_under(path, time),
            None => {}
        }
    }

    /// Watches a folder afresh, since it may be another by the same name, and finds what has changed in it.
    fn look_under(&mut self, folder: &Path, time: Instant) {
        for stale in self.folders.iter().filter(|watched| watched.starts_with(folder)).cloned().collect::<Vec<_>>() {
            _ = self.watcher.unwatch(&stale);
            self.folders.remove(&stale);
        }
        let within = self.known.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        for (path, stamp) in within.map(|(path, &stamp)| (path.clone(), stamp)).collect::<Vec<_>>() {
            self.watch_folder_of(&path);
            if stamp_of(&path) != stamp {
                self.changed.entry(path).or_default();
                self.last_change = time;
            }
        }
    }
}
