//! The files of a package, and where each system wants them.

use std::fs::{self, File};
use std::path::Path;

use moai_host_common::{Failure, Icon, Project};
use moai_host_native::Stamp;
use moai_net::signing::VerifyingKey;
use serde_json::json;

use super::destination::{make_executable, write_durably};
use super::macos::{self, App};
use super::runtime::Runtime;
use super::system::System;
use super::web::{self, GameSettings, WebRuntime};
use super::{LICENCE_FILE, MAIN_SCRIPT, android, cannot, windows};

const NOTICES_FILE: &str = "THIRD_PARTY_NOTICES.md";
const LICENCE: &str = include_str!("../../../../LICENSE");

/// What a game's packages for all systems have in common.
pub(crate) struct PackageInfo<'a> {
    pub(crate) project: &'a Project,
    /// The name of its files, without an extension.
    pub(crate) name: &'a str,
    pub(crate) icon: Option<&'a Icon>,
    pub(crate) key: VerifyingKey,
    pub(crate) is_server: bool,
    pub(crate) web: &'a GameSettings,
}

/// Its paths are relative to the package's folder, with forward slashes.
pub(super) struct Layout {
    /// What a player opens.
    pub(super) program: String,
    /// Empty for the web and for Android.
    pub(super) executable: String,
    pub(super) pak: String,
    app: Option<App>,
}

impl Layout {
    pub(super) fn new(game: &PackageInfo, system: System) -> Self {
        if system == System::Macos && !game.is_server {
            let app = App::new(game.name);
            return Self { program: app.folder(), executable: app.executable(), pak: app.pak(), app: Some(app) };
        }
        if system == System::Web {
            return Self { program: web::PAGE.into(), executable: String::new(), pak: web::NEW_PAK.into(), app: None };
        }
        if system == System::Android {
            let (program, pak) = (format!("{}.apk", game.name), format!("{}.pak", game.name));
            return Self { program, executable: String::new(), pak, app: None };
        }
        let executable = format!("{}{}", game.name, system.executable_suffix());
        Self { program: executable.clone(), executable, pak: format!("{}.pak", game.name), app: None }
    }

    /// Writes all files but the pak, which must be in `folder` already, because the signature of an app covers it.
    pub(super) fn write(
        &self,
        folder: &Path,
        game: &PackageInfo,
        runtime: Runtime,
        android: Option<&android::App>,
    ) -> Result<(), Failure> {
        let licences = [(LICENCE_FILE, LICENCE.as_bytes()), (NOTICES_FILE, runtime.notices.as_bytes())];
        licences.iter().try_for_each(|(name, text)| write_durably(&folder.join(name), *text))?;
        if runtime.system() == System::Web {
            return self.write_page(folder, game, &WebRuntime::load(&runtime)?);
        }
        if let Some(app) = android.filter(|_| runtime.system() == System::Android) {
            return app.write(&folder.join(&self.program), &folder.join(&self.pak), game, &runtime, &licences);
        }
        // Players move an app out of its folder, so it has the licences too.
        let seal = self.app.as_ref().map(|app| app.write_resources(folder, game, &licences)).transpose()?;

        let (system, mut executable) = (runtime.system(), runtime.bytes);
        let pak_name = self.app.as_ref().map_or_else(|| self.pak.clone(), App::pak_from_executable);
        Stamp { key: game.key, pak_name }.apply(&mut executable).map_err(cannot("package", &runtime.path))?;
        let executable = match system {
            System::Windows => windows::add_resources(executable, game),
            System::Macos => macos::sign(&executable, &macos::bundle_id(game.project), seal.as_ref()),
            System::Linux | System::Web | System::Android => Ok(executable),
        };
        let path = folder.join(&self.executable);
        write_durably(&path, &*executable.map_err(cannot("package", &runtime.path))?)?;
        make_executable(&path)
    }

    fn write_page(&self, folder: &Path, game: &PackageInfo, runtime: &WebRuntime) -> Result<(), Failure> {
        let path = folder.join(&self.pak);
        let pak = File::open(&path).and_then(|pak| web::describe_pak(pak, game.key, MAIN_SCRIPT));
        let (name, pak) = pak.map_err(cannot("package", &path))?;
        fs::rename(&path, folder.join(name)).map_err(cannot("rename", &path))?;
        let settings = json!({ "game": game.web, "pak": pak });
        runtime.files().try_for_each(|(name, bytes)| write_durably(&folder.join(name), bytes))?;
        runtime
            .game_files(game, settings)
            .iter()
            .try_for_each(|(name, bytes)| write_durably(&folder.join(name), &bytes[..]))
    }
}
