//! What a host's file watcher needs.

use std::path::{Path, PathBuf};

use super::Runtime;
use crate::reload::assets::{AssetReload, reload_asset};
use crate::reload::{CodeReload, FAILURE, check_syntax, patch_scripts};
use crate::watch::lookups::{Answer, Lookup};

impl Runtime {
    /// The scripts that the game has loaded or looked for.
    pub fn script_paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.vm.state().scripts.files.keys().map(PathBuf::as_path)
    }

    /// Whether the game runs anything but this text for a script. `None` stands for a missing file.
    pub fn script_differs(&self, path: &Path, source: Option<&[u8]>) -> bool {
        self.vm.state().scripts.files.get(path).is_some_and(|file| file.differs_from(source))
    }

    /// Brings the game up to date with all of these scripts' new texts, or with none. A patch with a caveat is
    /// applied only if the game cannot be restarted.
    pub fn reload_scripts(&mut self, sources: Vec<(PathBuf, Vec<u8>)>, can_restart: bool) -> CodeReload {
        self.forget_function_names();
        let paths: Vec<_> = sources.iter().map(|(path, _)| path.clone()).collect();
        let outcome = self.vm.enter(|cx| match check_syntax(cx, sources) {
            Err(error) => CodeReload::Failed(error),
            Ok(edits) if edits.is_empty() => CodeReload::Unchanged,
            Ok(edits) => {
                cx.untimed(|cx| patch_scripts(cx, edits, can_restart)).unwrap_or_else(CodeReload::NeedsRestart)
            }
        });
        if let Some(done @ (CodeReload::Patched(_) | CodeReload::Unchanged)) = &outcome {
            self.vm.enter(|cx| {
                paths.iter().for_each(|path| cx.outside.keep_script(path));
                cx.debugger.iter().for_each(|it| it.timeline().is_patched |= *done != CodeReload::Unchanged);
            });
        }
        outcome.unwrap_or_else(|| CodeReload::NeedsRestart(FAILURE.into()))
    }

    /// Under [`Options::watch`](crate::runtime::Options::watch), the lookups whose answers somebody else has changed.
    /// It asks the file system about all of them.
    pub fn outdated_lookups(&self) -> Vec<Lookup> {
        let is_own =
            |path: &PathBuf| self.vm.state().outside.disk_log().is_some_and(|log| log.has_made_or_removed(path));
        let is_outdated =
            |(lookup, first): &(&Lookup, &Answer)| !first.symmetric_difference(&lookup.answer()).all(is_own);
        self.vm.state().assets.lookups.0.iter().filter(is_outdated).map(|(lookup, _)| lookup.clone()).collect()
    }

    /// Stores a lookup's present answer as the known one. Call it once the user has been told of the change.
    pub fn accept_answer(&mut self, lookup: Lookup) {
        let answer = lookup.answer();
        self.vm.enter(|cx| cx.assets.lookups.0.insert(lookup, answer));
    }

    /// Brings what the game has made from a file up to date with it. It needs [`Options::watch`].
    pub fn reload_asset(&mut self, path: &Path) -> AssetReload {
        let outcome = self.vm.enter(|cx| reload_asset(cx, path));
        outcome.unwrap_or_else(|| AssetReload::NeedsRestart("the runtime has failed to reload it".into()))
    }

    /// The files that the game has read or looked for, other than as scripts. The list only grows.
    pub fn asset_paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.vm.state().assets.paths()
    }
}
