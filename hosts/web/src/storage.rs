//! A game's files: its pak in memory, and Emscripten's file system for what it writes.

use std::io::{self, Cursor};
use std::path::Path;
use std::{env, fs};

use moai_assets::Vfs;
use moai_host_common::Failure;
use moai_host_common::pak::{Damage, Pak, PakError};
use moai_host_common::platform::Storage;
use moai_net::signing::VerifyingKey;
use moai_script::UserFolders;

#[derive(Default)]
pub(crate) struct PageStorage {
    files: Vfs,
    user_folders: Option<UserFolders>,
    damage: Damage,
}

impl PageStorage {
    /// Opens the pak, and changes to a working folder in `folder`. Players' saves are found by the folders' names.
    pub(crate) fn with_pak(pak: Vec<u8>, key: VerifyingKey, folder: &Path) -> Result<Self, Failure> {
        let folders = UserFolders { documents: folder.join("Documents"), cache: folder.join("Cache") };
        let working = folders.documents.join("Working");
        let entered = [&folders.cache, &working].into_iter().try_for_each(fs::create_dir_all);
        let entered = entered.and_then(|()| env::set_current_dir(working));
        entered.map_err(|cause| Failure::System(format!("The game's folders cannot be made: {cause}")))?;
        let (files, damage) = Pak::open(Cursor::new(pak), Some(key)).and_then(Pak::mount).map_err(refuse)?;
        Ok(Self { files, user_folders: Some(folders), damage })
    }
}

fn refuse(cause: PakError) -> Failure {
    Failure::System(format!("The game's data cannot be used, because {cause}."))
}

impl Storage for PageStorage {
    fn files(&self) -> Vfs {
        self.files.clone()
    }

    fn user_folders(&self) -> Option<UserFolders> {
        self.user_folders.clone()
    }

    fn set_working_folder(&self, folder: &Path) -> io::Result<()> {
        env::set_current_dir(folder)
    }

    fn check(&self) -> Result<(), Failure> {
        if self.damage.was_found() { Err(refuse(PakError::Altered)) } else { Ok(()) }
    }
}
