//! The systems that a package can be for, and the file names that each allows.

use std::collections::HashMap;

use moai_assets::{fold_case, is_windows_device};
use moai_host_common::Failure;

/// Windows allows none of these in a name, nor any control character.
pub(super) const FORBIDDEN_ON_WINDOWS: &str = r#"<>:"/\|?*"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum System {
    Windows,
    Macos,
    Linux,
    // It is packaged after those, because it renames its pak, and they would copy that.
    Web,
    // It is packaged last, because it changes the contents: its textures are its own.
    Android,
}

impl System {
    /// Returns the system of a platform such as `windows-x86_64`. Any other Unix is packaged as Linux is.
    pub(super) fn of(platform: &str) -> Self {
        let name = platform.split('-').next();
        [Self::Windows, Self::Macos, Self::Web, Self::Android]
            .into_iter()
            .find(|system| Some(system.name()) == name)
            .unwrap_or(Self::Linux)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows",
            Self::Macos => "macos",
            Self::Linux => "linux",
            Self::Web => "web",
            Self::Android => "android",
        }
    }

    pub(super) fn executable_suffix(self) -> &'static str {
        if self == Self::Windows { ".exe" } else { "" }
    }

    /// Reports every path that this system's disks cannot hold. A game may write any of its data files to the disk.
    pub(super) fn check_paths<'a>(self, paths: impl Iterator<Item = &'a String>) -> Result<(), Failure> {
        let (mut seen, mut problems) = (HashMap::new(), String::new());
        for path in paths.filter(|_| matches!(self, Self::Windows | Self::Macos)) {
            let name = path.rsplit('/').next().unwrap_or(path);
            let forbidden = why_windows_forbids(name).filter(|_| self == Self::Windows);
            let twin = seen.insert(fold_case(path), path);
            let same = twin.map(|twin| format!("differs from '{twin}' only in case, or in how an accent is stored"));
            problems.extend(forbidden.or(same).map(|why| format!("\n'{}' {why}", path.escape_debug())));
        }
        if problems.is_empty() {
            return Ok(());
        }
        let (system, advice) = (self.name(), "Rename them, or add them to `exclude` under [package] in moai.toml.");
        Err(Failure::System(format!("nothing was packaged, because {system} forbids these names:{problems}\n{advice}")))
    }
}

pub(super) fn is_device_name(name: &str) -> bool {
    is_windows_device(name.split('.').next().unwrap_or(name).trim_end())
}

fn why_windows_forbids(name: &str) -> Option<String> {
    if let Some(character) = name.chars().find(|&c| c.is_ascii_control() || FORBIDDEN_ON_WINDOWS.contains(c)) {
        Some(format!("contains {character:?}"))
    } else if name.ends_with(['.', ' ']) {
        Some("ends in a dot or a space".into())
    } else {
        is_device_name(name).then(|| "has the name of a device".into())
    }
}
