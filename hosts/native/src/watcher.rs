//! Reports which of the game's files have been saved, once an editor has finished with them.
//!
//! Folders are watched and not files, because editors save by renaming. Only the folders of the game's own files are
//! watched, so a checkout or a build beside them costs nothing.
//!
//! Some changes are never reported: on a network drive, on one of Windows's under WSL, through another hard link, or
//! when a folder between two watched ones is replaced. So the files are also polled in turn, a few in each frame.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, io};

use moai_host_common::platform::FileWatcher;
use moai_script::log_line;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Only Linux says when a file that was being written is closed.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
/// Changes are reported after this much quiet, so that files saved together are reloaded together.
const DEBOUNCE: Duration = Duration::from_millis(if REPORTS_CLOSING { 10 } else { 50 });
/// How long a file may be missing, empty or open in the middle of a save.
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// This is small, because polling a file on a network drive can take a millisecond.
const POLLS_PER_FRAME: usize = 2;
/// If polling finds a change and no event comes within this time, all files are scanned.
const MAX_EVENT_DELAY: Duration = Duration::from_secs(1);

/// A file's time and length, or `None` if it is missing.
type Version = Option<(SystemTime, u64)>;

fn version_of(path: &Path) -> Version {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(crate) struct DiskWatcher {
    game_folder: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<(Instant, notify::Result<Event>)>,
    known: BTreeMap<PathBuf, Version>,
    folders: BTreeSet<PathBuf>,
    /// The changed files, each with whether it is still being written.
    changed: BTreeMap<PathBuf, bool>,
    last_change: Instant,
    /// A file that the game has only just read may have changed before its folder was watched.
    last_check: SystemTime,
    /// The file that was polled last.
    last_polled: PathBuf,
    /// When `last_polled` was found to differ from this version, if no event has reported the change.
    unreported: Option<(Instant, Version)>,
}

impl FileWatcher for DiskWatcher {
    fn folder(&self) -> &Path {
        &self.game_folder
    }

    fn add(&mut self, paths: &mut dyn Iterator<Item = &Path>) {
        for path in paths {
            if self.known.contains_key(path) || (path.exists() && !path.is_file()) {
                continue;
            }
            self.watch_folder_of(path);
            let version = version_of(path);
            self.known.insert(path.into(), version);
            if version.is_some_and(|(time, _)| (self.last_check..=SystemTime::now()).contains(&time)) {
                self.changed.insert(path.into(), false);
            }
        }
    }

    fn take_saved(&mut self, is_ignored: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
        self.last_check = SystemTime::now();
        while let Ok((time, event)) = self.events.try_recv() {
            match event {
                Ok(event) if !event.need_rescan() => {
                    for path in event.paths.iter().filter(|path| !is_ignored(path)) {
                        self.note(path, event.kind, time);
                    }
                }
                _ => self.rescan(Path::new(""), time),
            }
        }
        (0..POLLS_PER_FRAME).for_each(|_| self.poll_next_file(is_ignored));
        self.changed.retain(|path, _| !is_ignored(path));
        let is_unfinished =
            |(path, &is_open): (&PathBuf, &bool)| is_open || version_of(path).is_none_or(|it| it.1 == 0);
        let quiet = self.last_change.elapsed();
        if quiet < DEBOUNCE || (quiet < LONGEST_SAVE && self.changed.iter().any(is_unfinished)) {
            return Vec::new();
        }
        let mut saved: Vec<_> = std::mem::take(&mut self.changed).into_keys().collect();
        saved.retain(|path| {
            let version = version_of(path);
            self.known.insert(path.clone(), version).flatten().or(version).is_some()
        });
        saved
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

impl DiskWatcher {
    /// Call it in the game's folder, before the game reads any file.
    pub(crate) fn new() -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_read = |kind| matches!(kind, EventKind::Access(how) if how != AccessKind::Close(AccessMode::Write));
            if !event.as_ref().is_ok_and(|event| is_read(event.kind)) {
                _ = sender.send((Instant::now(), event));
            }
        })?;
        let folder = env::current_dir().unwrap_or_default();
        Ok(Self {
            game_folder: dunce::canonicalize(&folder).unwrap_or(folder),
            watcher,
            events,
            known: BTreeMap::new(),
            folders: BTreeSet::new(),
            changed: BTreeMap::new(),
            last_change: Instant::now(),
            last_check: SystemTime::now(),
            last_polled: PathBuf::new(),
            unreported: None,
        })
    }

    /// Watches a file's folder or, if that is missing, the nearest folder above it that exists.
    fn watch_folder_of(&mut self, path: &Path) {
        let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) else { return };
        if self.folders.insert(folder.into())
            && let Err(cause) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
        {
            log_line!("warning: changes in '{}' will go unnoticed: {cause}", folder.display());
        }
    }

    fn poll_next_file(&mut self, is_ignored: impl Fn(&Path) -> bool) {
        if let Some((_, version)) = self.unreported.take_if(|(since, _)| since.elapsed() >= MAX_EVENT_DELAY)
            && self.known.get(&self.last_polled) == Some(&version)
        {
            return self.rescan(Path::new(""), Instant::now());
        }
        let mut later =
            self.known.range::<Path, _>((Excluded(self.last_polled.as_path()), Unbounded)).chain(&self.known);
        if let (None, Some((path, &version))) = (self.unreported, later.next()) {
            let is_unreported = version_of(path) != version && !self.changed.contains_key(path) && !is_ignored(path);
            self.unreported = is_unreported.then(|| (Instant::now(), version));
            self.last_polled.clone_from(path);
        }
    }

    fn note(&mut self, path: &Path, kind: EventKind, time: Instant) {
        let changes_folder_entries =
            matches!(kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        match self.known.get(path) {
            Some(&version)
                if matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))) && version == version_of(path) => {}
            Some(_) => {
                let is_open = matches!(kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_)));
                self.changed.insert(path.into(), REPORTS_CLOSING && is_open);
                self.last_change = time;
            }
            None if changes_folder_entries => self.rescan(path, time),
            None => {}
        }
    }

    /// Watches a folder again, since another folder may have replaced it, and finds what has changed in it.
    fn rescan(&mut self, folder: &Path, time: Instant) {
        for stale in self.folders.iter().filter(|watched| watched.starts_with(folder)).cloned().collect::<Vec<_>>() {
            _ = self.watcher.unwatch(&stale);
            self.folders.remove(&stale);
        }
        let within = self.known.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        for (path, version) in within.map(|(path, &version)| (path.clone(), version)).collect::<Vec<_>>() {
            self.watch_folder_of(&path);
            if version_of(&path) != version {
                self.changed.entry(path).or_default();
                self.last_change = time;
            }
        }
    }
}
