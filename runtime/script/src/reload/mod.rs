//! Patches the running game's code, under `--watch`. `moai_reload` plans a patch, and `lua/boot/patching.lua` applies
//! it.

mod native;
mod scripts;
mod transfer;

use std::path::{Path, PathBuf};

use moai_reload::{History, Patch, Script};

pub(crate) use self::native::install;
pub(crate) use self::scripts::Scripts;
use self::scripts::Version;
use crate::Runtime;
use crate::vm::Cx;

const FAILURE: &str = "the runtime has failed to patch it";

/// What has come of changes to scripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodeReload {
    Unchanged,
    Patched {
        /// The functions and values that have changed.
        names: Vec<String>,
        /// Why the game still shows traces of the old code.
        caveat: Option<String>,
    },
    /// With the reason. Nothing has changed.
    NeedsRestart(String),
    /// With the error. Nothing has changed.
    Failed(String),
}

/// A script's new text.
struct Edit {
    path: PathBuf,
    source: Vec<u8>,
    /// As LuaJIT is to read it.
    adapted: Vec<u8>,
}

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
        let outcome = self.vm.enter(|cx| match cx.check_syntax(sources) {
            Err(error) => CodeReload::Failed(error),
            Ok(edits) if edits.is_empty() => CodeReload::Unchanged,
            Ok(edits) => cx.untimed(|cx| cx.patch_scripts(edits, can_restart)).unwrap_or_else(CodeReload::NeedsRestart),
        });
        outcome.unwrap_or_else(|| CodeReload::NeedsRestart(FAILURE.into()))
    }
}

impl Cx {
    pub(crate) fn end_start_up(&mut self) {
        if self.assets.is_watched {
            self.call_private::<0>("endStartUp", |_| {});
        }
    }

    fn check_syntax(&mut self, sources: Vec<(PathBuf, Vec<u8>)>) -> Result<Vec<Edit>, String> {
        let mut edits = Vec::new();
        for (path, source) in sources {
            let Some(file) = self.scripts.files.get(&path).filter(|file| file.differs_from(Some(&source))) else {
                continue;
            };
            let name = format!("@{}", file.name);
            let problem = self.scope(|cx| {
                let [_, problem] = cx.call_private("compile", |cx| _ = (cx.push(source.as_slice()), cx.push(name)))?;
                cx.text(problem)
            });
            problem.map_or(Ok(()), Err)?;
            edits.push(Edit { path, adapted: crate::source::dialect::adapt(source.clone())?, source });
        }
        Ok(edits)
    }

    fn patch_scripts(&mut self, edits: Vec<Edit>, can_restart: bool) -> Result<CodeReload, String> {
        if can_restart && self.log.problems.has_lost_code {
            return Err("an error had ended some of the game's code".into());
        }
        let mut successors = self.scripts.parse(&edits)?;
        let history = self.call_history()?;
        let patch = self.scripts.plan(&mut successors, &history).or_else(|obstacle| {
            if history.suspended.is_empty() {
                return Err(obstacle);
            }
            // The coroutine in the way may be garbage.
            self.call_private::<0>("collectgarbage", |_| {});
            let history = self.call_history()?;
            self.scripts.plan(&mut successors, &history)
        })?;
        if let Some(caveat) = patch.caveat.clone().filter(|_| can_restart) {
            return Err(caveat);
        }
        let caveat = self.apply_patch(&patch, can_restart)?;
        self.scripts.succeed(&edits, successors);
        let mut names = Vec::new();
        for name in patch.summary {
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        Ok(CodeReload::Patched { names, caveat: patch.caveat.or(caveat) })
    }
}

/// The new version of a script, by the path and the position of the version that it follows.
type Successors = Vec<((PathBuf, usize), Script)>;

impl Scripts {
    fn parse(&mut self, edits: &[Edit]) -> Result<Successors, String> {
        let mut successors = Vec::new();
        for Edit { path, source, adapted } in edits {
            let file = &self.files[path];
            if let Some(obstacle) = &file.obstacle {
                return Err(format!("{} {obstacle}", file.name));
            }
            for (position, _) in file.versions.iter().enumerate().filter(|(_, version)| version.source != *source) {
                let script = Script::parse(&file.name, adapted, &mut self.marks);
                successors.push(((path.clone(), position), script.map_err(|cause| format!("{}: {cause}", file.name))?));
            }
        }
        Ok(successors)
    }

    fn plan(&self, successors: &mut Successors, history: &History) -> Result<Patch, String> {
        let mut successors: Vec<_> = successors.iter_mut().collect();
        let mut scripts = Vec::new();
        for (path, file) in &self.files {
            for (position, version) in file.versions.iter().enumerate() {
                let found = successors.iter().position(|(key, _)| key.0 == *path && key.1 == position);
                scripts.push((&version.script, found.map(|found| &mut successors.swap_remove(found).1)));
            }
        }
        moai_reload::plan(&mut scripts, history)
    }

    fn succeed(&mut self, edits: &[Edit], successors: Successors) {
        for ((path, position), script) in successors {
            let (file, edit) = (self.files.get_mut(&path), edits.iter().find(|edit| edit.path == path));
            if let Some((version, edit)) = file.and_then(|file| file.versions.get_mut(position)).zip(edit) {
                *version = Version { source: edit.source.clone(), script };
            }
        }
    }
}
