//! A game that runs from a pak: where its files are read, and where what it writes goes.

mod apk;
mod log_file;
mod message_box;
mod stamp;
mod user_folders;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use moai_assets::Vfs;
use moai_host_common::pak::{Damage, Pak, PakError};
use moai_host_common::{Failure, Project};
use moai_net::signing::VerifyingKey;
use moai_script::{UserFolders, log_line};

use self::apk::EmbeddedPak;
pub use self::apk::PAK_IN_APK;
pub(crate) use self::apk::is_apk;
pub(crate) use self::message_box::show_error;
pub use self::stamp::Stamp;
use self::user_folders::user_folders;

/// A subfolder of the player's documents folder. It is separate so that a save may have the same name as a game file.
const WORKING_FOLDER: &str = "Working";

#[derive(Clone, Debug)]
pub(crate) struct PakFile {
    /// A pak, or an APK that has one.
    pub(crate) path: PathBuf,
    /// The key that it must be signed with, if this is a packaged executable.
    pub(crate) key: Option<VerifyingKey>,
}

pub(crate) struct Packaged {
    pub(crate) files: Vfs,
    pub(crate) user_folders: UserFolders,
    project: Project,
    source: PakFile,
    damage: Damage,
}

impl PakFile {
    pub(crate) fn beside_this_program(stamp: &Stamp) -> Result<Self, Failure> {
        let program = env::current_exe().and_then(dunce::canonicalize);
        let program = program.map_err(|cause| Failure::System(format!("cannot find this program's file: {cause}")))?;
        Ok(Self { path: program.with_file_name(&stamp.pak_name), key: Some(stamp.key) })
    }

    /// Opens the pak, with its files mounted at the working folder.
    pub(crate) fn open(&self) -> Result<(Vfs, Project, Damage), Failure> {
        let (files, damage) = self.mount().map_err(|cause| self.refuse(&cause))?;
        let project = Project::among(&files).and_then(|project| project.ok_or("it has no project file".into()));
        Ok((files, project.map_err(|cause| self.refuse(&cause))?, damage))
    }

    fn mount(&self) -> Result<(Vfs, Damage), PakError> {
        if !fs::metadata(&self.path)?.is_file() {
            return Err(PakError::NotAPak);
        }
        let file = File::open(&self.path)?;
        match is_apk(&self.path) {
            true => Pak::open(EmbeddedPak::find(file)?, self.key)?.mount(),
            false => Pak::open(file, self.key)?.mount(),
        }
    }

    fn refuse(&self, cause: &dyn std::fmt::Display) -> Failure {
        let advice = match self.key {
            // Windows runs a program from within a zip file, by unpacking only the program.
            Some(_) if !self.path.exists() => {
                "\nUnpack all of the game's files into one folder. Install the game again if that fails."
            }
            Some(_) => "\nInstall the game again.",
            None => "",
        };
        Failure::System(format!("cannot run '{}': {cause}{advice}", self.path.display()))
    }
}

impl Packaged {
    /// Opens the pak, and changes to the folder that the game works in: `folder`, or else one of the player's.
    /// `app_folders` are the player's folders on a system that gives each app its own.
    pub(crate) fn enter(
        source: &PakFile,
        folder: Option<&Path>,
        app_folders: Option<UserFolders>,
        is_server: bool,
    ) -> Result<Self, Failure> {
        let (files, project, damage) = source.open()?;
        let cannot_enter = |folder: &Path, cause| format!("cannot work in '{}': {cause}", folder.display());
        let player_folders = match folder {
            Some(folder) => {
                enter(folder).map_err(|cause| Failure::Usage(cannot_enter(folder, cause)))?;
                None
            }
            None => app_folders
                .or_else(|| user_folders(&project.id))
                .filter(|all| enter(&all.documents.join(WORKING_FOLDER)).is_ok()),
        };
        let working = env::current_dir().map_err(|cause| Failure::System(cannot_enter(Path::new("."), cause)))?;
        if player_folders.is_none() && folder.is_none() {
            log_line!("warning: this user has no data folder, so files go in '{}'; --dir names one", working.display());
        } else if is_server {
            // Its operator needs to know where its key is.
            log_line!("working in {}", working.display());
        }
        let user_folders = player_folders.unwrap_or_else(|| {
            let folders = UserFolders { documents: working.join("Saved"), cache: working.join("Saved/Cache") };
            // A game that cannot save can still be played.
            _ = fs::create_dir_all(&folders.cache);
            folders
        });
        Ok(Self { files: files.moved_to(working), user_folders, project, source: source.clone(), damage })
    }

    pub(crate) fn start_log_file(&self) {
        log_file::start(&self.user_folders.documents, &self.project);
    }

    /// Fails once a read has found damage. A game must not play on as if the file were merely missing.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if self.damage.was_found() { Err(self.source.refuse(&PakError::Altered)) } else { Ok(()) }
    }
}

fn enter(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).and_then(|()| env::set_current_dir(folder))
}
