//! Data files as they were read, and the files that a game still has open when it has caught up.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moai_assets::{EntryKind, FileHooks};
use moai_data::Stream;
use moai_data::stream::Access;
use moai_data::text::decode_lossy;
use moai_net::Identity;
use moai_net::signing::SigningKey;
use moai_sim::Id;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Source;
use crate::checks::Digest;
use crate::disk_log::DiskLog;
use crate::format::Entry;
use crate::outside::Outside;
use crate::overlay::Content;

/// What a recorded run found under a name.
#[derive(Serialize, Deserialize)]
enum FileState {
    Content(Content),
    /// A file whose bytes did not matter.
    SomeFile,
    /// The file has the same bytes as when it was last read.
    Unchanged,
    /// Code, which a replay takes from the disk, and its digest.
    Script(u64),
    /// Something that is not kept, such as a device or an archive's entry.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Interest {
    Existence,
    Data,
    /// Lua source, which may be data too.
    Source,
}

#[derive(Default)]
pub(crate) struct Files {
    pub(crate) disk_log: Option<Arc<DiskLog>>,
    /// The working folder at the start.
    pub(crate) folder: PathBuf,
    /// For recording, the digest of each data file as it was last read.
    digests: FxHashMap<String, u64>,
    /// For replaying, the bytes of each data file as it was last read.
    contents: FxHashMap<String, Content>,
    /// The stand-ins that have been opened for writing while catching up.
    streams: BTreeMap<Id, (PathBuf, Access)>,
    log: Option<PathBuf>,
    /// For the debugger, each script as the game has it.
    pub(crate) scripts: Option<BTreeMap<PathBuf, Content>>,
}

impl Outside {
    pub(crate) fn observe_disk(&mut self, disk_log: DiskLog) {
        let disk_log = Arc::new(disk_log);
        self.vfs.set_hooks(Arc::clone(&disk_log) as Arc<dyn FileHooks>);
        self.files = Files { disk_log: Some(disk_log), folder: self.vfs.working_folder(), ..Files::default() };
    }

    /// Call it before a script is given a file's bytes. A replay then finds what the recorded run found.
    pub fn expect_data(&mut self, name: &str) {
        self.expect(name, Interest::Data);
    }

    /// Like `expect_data`, before a script is told whether a file or folder exists.
    pub fn expect_entry(&mut self, name: &str) {
        self.expect(name, Interest::Existence);
    }

    /// Like `expect_data`, before Lua source is loaded.
    pub fn expect_source(&mut self, name: &str) {
        self.expect(name, Interest::Source);
        if let Some(scripts) = &self.files.scripts {
            let path = self.vfs.absolute(&self.vfs.spell(name).path);
            if !scripts.contains_key(&path) {
                self.keep_script(&path);
            }
        }
    }

    /// Like `expect_data`, for a save. Its file may have another name where the recording is replayed, so `subject`
    /// identifies it.
    pub fn expect_save(&mut self, path: &Path, subject: &str, needs_bytes: bool) {
        self.expect_at(path, subject, if needs_bytes { Interest::Data } else { Interest::Existence });
    }

    fn expect(&mut self, name: &str, interest: Interest) {
        if self.journal.is_exact() {
            let path = self.vfs.absolute(&self.vfs.spell(name).path);
            // The game may have been moved since, and its absolute names with it.
            self.expect_at(&path, &path.file_name().unwrap_or_default().to_string_lossy(), interest);
        }
    }

    fn expect_at(&mut self, path: &Path, subject: &str, interest: Interest) {
        let Some(disk_log) = self.files.disk_log.clone().filter(|_| self.journal.is_exact()) else { return };
        // A missing file counts as read too, since it may appear later.
        if interest != Interest::Existence {
            disk_log.before_reading(path);
        }
        if !self.journal.is_playing() {
            let found = self.inspect(path, subject, interest);
            return self.journal.note(Source::File, subject, &found);
        }
        let put = |path: &Path, content: &Content| {
            disk_log.changes().overlay.iter_mut().for_each(|overlay| overlay.put(path, content));
        };
        let (kind, markers) = (self.vfs.kind(path), self.vfs.removal_markers(path));
        let content = match self.journal.recall(Source::File, subject) {
            Some(FileState::Content(content @ Content::File(_))) => {
                self.files.contents.insert(subject.into(), content.clone());
                Some(content)
            }
            Some(FileState::Content(Content::Folder)) => (kind != Some(EntryKind::Folder)).then_some(Content::Folder),
            Some(FileState::Content(Content::Nothing)) => kind.map(|_| {
                // If the pak has it, the recorded game had removed it.
                markers.iter().take(1).for_each(|marker| put(marker, &Content::File(Vec::new())));
                Content::Nothing
            }),
            Some(FileState::SomeFile) => (kind != Some(EntryKind::File)).then_some(Content::File(Vec::new())),
            Some(FileState::Unchanged) => self.files.contents.get(subject).cloned(),
            Some(FileState::Script(digest)) => {
                if self.vfs.on_disk(path).and_then(fs::read).is_ok_and(|bytes| Digest::of(&bytes) != digest) {
                    let name = path.strip_prefix(&self.files.folder).unwrap_or(path).display();
                    crate::log_line!("warning: '{name}' {}", crate::HAS_CHANGED);
                }
                None
            }
            // The recorded game saw the pak's copy, which is shadowed or removed on this machine.
            Some(FileState::Unknown) if !markers.is_empty() && self.vfs.is_beside_pak(path) => {
                markers.iter().for_each(|marker| put(marker, &Content::Nothing));
                self.vfs.is_beside_pak(path).then_some(Content::Nothing)
            }
            Some(FileState::Unknown) | None => None,
        };
        if let Some(content) = content {
            put(path, &content);
        }
    }

    fn inspect(&mut self, path: &Path, subject: &str, interest: Interest) -> FileState {
        let Ok(on_disk) = self.vfs.on_disk(path) else { return FileState::Unknown };
        match self.vfs.kind(path) {
            Some(EntryKind::Folder) => return FileState::Content(Content::Folder),
            Some(EntryKind::File) if interest == Interest::Existence => return FileState::SomeFile,
            _ => {}
        }
        let bytes = match Content::at(&on_disk).filter(may_be_recorded) {
            Some(Content::File(bytes)) => bytes,
            other => return other.map_or(FileState::Unknown, FileState::Content),
        };
        let digest = Digest::of(&bytes);
        if interest == Interest::Source && !self.is_saved_data(path, &bytes) {
            FileState::Script(digest)
        } else if self.files.digests.insert(subject.into(), digest) == Some(digest) {
            FileState::Unchanged
        } else {
            FileState::Content(Content::File(bytes))
        }
    }

    /// Whether Lua source looks like a save and not like code. Games often save their data as Lua source.
    fn is_saved_data(&self, path: &Path, source: &[u8]) -> bool {
        let Ok(within) = path.strip_prefix(&self.files.folder) else { return true };
        let is_only_a_value = source.starts_with(b"--MOAI") || source.starts_with(b"return");
        is_only_a_value || within.starts_with("Saved") || within.extension().is_none_or(|ending| ending != "lua")
    }

    /// Records the scripts and assets that the game has overwritten since the last call, as they were before.
    pub(crate) fn record_originals(&mut self) {
        let Some(disk_log) = &self.files.disk_log else { return };
        let unrecorded = std::mem::take(&mut disk_log.changes().unrecorded);
        for path in unrecorded.into_iter().filter(|_| self.journal.is_exact()) {
            let content = Content::clone(&disk_log.changes().originals[&path]);
            let name = path.strip_prefix(&self.files.folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let matters = matches!(content, Content::Nothing)
                || (matches!(content, Content::File(_)) && disk_log.has_read(&path));
            if let Some(writer) = self.journal.state().as_mut().and_then(|state| state.writer())
                && matters
                && may_be_recorded(&content)
            {
                writer.write(&Entry::Original(name, content));
            }
        }
    }

    /// Notes the file that a stream has opened.
    pub fn note_stream(&mut self, stream: Id, path: &Path, access: Access) {
        self.files.streams.remove(&stream);
        if self.journal.is_catching_up() && access != Access::Read {
            self.files.streams.extend(self.vfs.on_disk(path).map(|stand_in| (stream, (stand_in, access))));
        }
    }

    pub fn note_log_file(&mut self, on_disk: &Path) {
        self.files.log = self.journal.is_catching_up().then(|| on_disk.into());
    }

    /// Returns the real file for a stand-in that the game has open for writing. Unless the game only appends, the real
    /// file gets the stand-in's bytes, since the edited scripts may have written different ones.
    pub fn hand_over(&self, stand_in: &Path, appends: bool) -> io::Result<PathBuf> {
        let disk_log = self.files.disk_log.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let overlay = disk_log.changes().overlay.take();
        let real = overlay.as_ref().and_then(|overlay| overlay.original_of(stand_in)).filter(|_| stand_in.exists());
        let handed = real.ok_or(io::ErrorKind::NotFound.into()).and_then(|real| {
            self.vfs.make_parent_folders(&real)?;
            disk_log.before_changing(&real);
            let is_device = real.exists() && !real.is_file();
            if appends || is_device { Ok(real) } else { fs::write(&real, fs::read(stand_in)?).map(|()| real) }
        });
        disk_log.changes().overlay = overlay;
        handed
    }

    /// Ends a catch-up's use of the overlay: the streams that are open for writing move to their real files.
    /// `stream_of` finds a stream by its object. Returns the real log file, if the game has opened one.
    pub fn leave_overlay<'a>(&self, stream_of: impl Fn(Id) -> Option<&'a Stream>, has_log_file: bool) -> Option<File> {
        let reopen = |stand_in: &Path, appends: bool| -> io::Result<File> {
            let real = self.hand_over(stand_in, appends)?;
            OpenOptions::new().read(true).write(true).append(appends).create(true).open(real)
        };
        for (&id, (stand_in, access)) in &self.files.streams {
            let Some(stream) = stream_of(id) else { continue };
            _ = stream.clone().flush().and_then(|()| {
                let real = Stream::of_file(reopen(stand_in, *access == Access::Append)?, *access)?;
                real.seek(SeekFrom::Start(stream.cursor()?)).map(|()| stream.swap_with(&real))
            });
        }
        let log_file =
            self.files.log.as_ref().filter(|_| has_log_file).and_then(|stand_in| reopen(stand_in, true).ok());
        if let Some(disk_log) = &self.files.disk_log {
            disk_log.changes().overlay = None;
        }
        log_file
    }
}

/// A recording never holds a secret key, even if the game has read its file.
fn may_be_recorded(content: &Content) -> bool {
    let is_key = |text: &str| Identity::parse(text).is_ok() || SigningKey::parse(text).is_ok();
    !matches!(content, Content::File(bytes) if bytes.len() < 1024 && is_key(&decode_lossy(bytes)))
}
