//! The log file of a packaged game, which a player can send to its developer.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, panic};

use moai_host_common::Project;
use moai_script::{log, log_line};

const FOLDER: &str = "Logs";
const NAME: &str = "log.txt";
/// A player often starts a game again before asking for help, so one older file is kept.
const PREVIOUS_NAME: &str = "previous.txt";
/// At this size the file becomes the previous one, so that a game which prints in each frame cannot fill the disk.
const MAX_BYTES: usize = 4 << 20;

static PATH: OnceLock<PathBuf> = OnceLock::new();

/// Copies the log, the game's output and any panic to a file in the folder `documents`.
pub(super) fn start(documents: &Path, project: &Project) {
    let path = documents.join(FOLDER).join(NAME);
    let (version, system, processor) = (env!("CARGO_PKG_VERSION"), env::consts::OS, env::consts::ARCH);
    let heading = format!("{} {} (moai-host {version}, {system} {processor})\n", project.name, project.version);
    match LogFile::create(path.clone(), heading) {
        Ok(file) => log::copy_to(file),
        // A game that cannot keep a log can still be played.
        Err(cause) => return log_line!("warning: cannot write the log '{}': {cause}", path.display()),
    }
    _ = PATH.set(path);
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        log::copy(format!("error: the runtime has {panic}\n").as_bytes());
        usual(panic);
    }));
}

/// Returns where the log file is, if there is one.
pub(super) fn path() -> Option<&'static Path> {
    PATH.get().map(PathBuf::as_path)
}

/// It has no buffer, so that a crash loses nothing.
struct LogFile {
    path: PathBuf,
    heading: String,
    file: File,
    length: usize,
}

impl LogFile {
    fn create(path: PathBuf, heading: String) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        _ = fs::rename(&path, path.with_file_name(PREVIOUS_NAME));
        let mut file = File::create(&path)?;
        file.write_all(heading.as_bytes())?;
        Ok(Self { path, heading, file, length: 0 })
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.length >= MAX_BYTES {
            *self = Self::create(self.path.clone(), self.heading.clone())?;
        }
        let count = self.file.write(&bytes[..bytes.len().min(MAX_BYTES)])?;
        self.length += count;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_output_keeps_its_end_in_two_files_of_bounded_size() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(NAME);
        let mut log = LogFile::create(path.clone(), "Demo\n".into()).unwrap();
        log.write_all(&vec![b'x'; 3 * MAX_BYTES]).unwrap();
        log.write_all(b"the end").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "Demo\nthe end");
        assert_eq!(fs::read(path.with_file_name(PREVIOUS_NAME)).unwrap().len(), "Demo\n".len() + MAX_BYTES);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
