//! Finds the runtime that becomes a game's executable, and checks that it is the right one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use moai_host_common::{Failure, Notices};
use moai_script::log_line;
use object::{FileKind, Object, ObjectSection};

use super::cannot;
use super::system::System;

/// The folder beside `moai-host` that has a folder of runtimes for each target.
const RUNTIMES_FOLDER: &str = "runtimes";
const WEB_PROGRAM: &str = "moai-web";
const ANDROID_PROGRAM: &str = "moai-android";
pub(super) const ANDROID_LIBRARY: &str = "libmoai.so";
/// Android's name for each processor, with its platform. Phones have the first, so a package must have it.
const ANDROID_PROCESSORS: [(&str, &str); 2] = [("arm64-v8a", "android-aarch64"), ("x86_64", "android-x86_64")];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) struct Runtime {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// Such as `linux-x86_64`, `macos-universal`, `web` or `android`.
    pub(super) platform: String,
    version: String,
    pub(super) notices: String,
}

impl Runtime {
    /// Loads the runtime that `--runtime` names, or else the one for this machine.
    pub(super) fn find(program: &str, named: Option<&Path>) -> Result<Self, Failure> {
        let path = match named {
            Some(folder) if folder.is_dir() => in_folder(folder, program)
                .ok_or_else(|| Failure::Usage(format!("there is no {program} in '{}'", folder.display())))?,
            Some(file) if file.is_file() => file.into(),
            Some(other) => return Err(Failure::Usage(format!("there is no runtime '{}'", other.display()))),
            None if program == "moai-server" => installed_server()?,
            None => this_program()?,
        };
        let runtime = Self::load(program, path)?;
        if runtime.version != VERSION {
            log_line!("warning: '{}' is version {}, unlike this program", runtime.path.display(), runtime.version);
        }
        Ok(runtime)
    }

    /// Loads the runtime for a `--target`.
    pub(crate) fn for_target(program: &str, target: System) -> Result<Self, Failure> {
        match (target, program) {
            (System::Web, "moai-server") => Err(Failure::Usage("a browser cannot be a server".into())),
            (System::Android, "moai-server") => Err(Failure::Usage("there is no server for Android".into())),
            // The web's runtime is a folder of files, and its notices say what it is.
            (System::Web, _) => Self::installed(WEB_PROGRAM, target, &format!("{WEB_PROGRAM}.notices"), target.name()),
            (System::Android, _) => {
                Ok(Self { platform: target.name().into(), ..Self::for_android(ANDROID_PROCESSORS[0])? })
            }
            _ => Self::installed(program, target, &format!("{program}{}", target.executable_suffix()), target.name()),
        }
    }

    /// Loads the library for each processor that Android's runtime has been built for, with that processor's name.
    pub(super) fn android_libraries(&self) -> Result<Vec<(&'static str, Self)>, Failure> {
        let folder = self.path.ancestors().nth(2).unwrap_or(Path::new(""));
        let built = ANDROID_PROCESSORS.into_iter().filter(|(processor, _)| folder.join(processor).exists());
        built.map(|processor| Ok((processor.0, Self::for_android(processor)?))).collect()
    }

    fn for_android((processor, platform): (&str, &str)) -> Result<Self, Failure> {
        Self::installed(ANDROID_PROGRAM, System::Android, &format!("{processor}/{ANDROID_LIBRARY}"), platform)
    }

    /// Loads a file from a target's folder of runtimes. Its platform must begin with `wanted`.
    fn installed(program: &str, target: System, file: &str, wanted: &str) -> Result<Self, Failure> {
        let name = target.name();
        let path = runtimes_folder()?.join(name).join(file);
        let refuse = |problem: String| {
            Failure::Usage(format!(
                "{problem}\nUse the moai-host in the release archive of version {VERSION}, which has all the runtimes. \
                 Or build this one in moai-host's source with `scripts/runtimes {name}`, and keep the folder \
                 target/release/{RUNTIMES_FOLDER} beside moai-host."
            ))
        };
        if !path.is_file() {
            return Err(refuse(format!("the runtime for {name} is missing: there is no '{}'", path.display())));
        }
        let runtime = Self::load(program, path).map_err(|failure| refuse(failure.text().into()))?;
        let Self { path, platform, version, .. } = &runtime;
        if !platform.starts_with(wanted) {
            Err(refuse(format!("'{}' is a runtime for {platform}, and not for {wanted}", path.display())))
        } else if version != VERSION {
            Err(refuse(format!("'{}' is version {version}, but this program is version {VERSION}", path.display())))
        } else {
            Ok(runtime)
        }
    }

    fn load(program: &str, path: PathBuf) -> Result<Self, Failure> {
        let bytes = fs::read(&path).map_err(cannot("read the runtime", &path))?;
        let refuse = |why: &str| Failure::Usage(format!("cannot package '{}': {why}", path.display()));
        let found = Notices::find(&bytes)
            .ok_or_else(|| refuse(&format!("it is damaged, or is not a {program} with its notices")))?;
        if found.program != program {
            let advice = match found.program {
                WEB_PROGRAM => "use --target web",
                ANDROID_PROGRAM => "use --target android",
                _ if program == "moai-server" => "leave --server out",
                _ => "add --server",
            };
            return Err(refuse(&format!("it is {}; to package that, {advice}", found.program)));
        }
        if found.text.is_empty() {
            return Err(refuse("it was built without its third-party notices, which a package must have"));
        }
        let kind = FileKind::parse(&*bytes);
        if matches!(kind, Ok(FileKind::Elf64 | FileKind::Pe64)) && !is_whole(&bytes) {
            return Err(refuse("it is truncated or damaged"));
        }
        let platform = match kind {
            Ok(FileKind::MachOFat32) => "macos-universal",
            _ if program == WEB_PROGRAM => System::Web.name(),
            _ => found.platform,
        };
        let (platform, version, notices) = (platform.into(), found.version.into(), found.text.into());
        Ok(Self { path, bytes, platform, version, notices })
    }

    pub(super) fn system(&self) -> System {
        System::of(&self.platform)
    }

    pub(super) fn is_for_this_machine(&self) -> bool {
        let processors = [env::consts::ARCH, "universal"];
        processors.iter().any(|processor| self.platform == format!("{}-{processor}", env::consts::OS))
    }
}

fn is_whole(program: &[u8]) -> bool {
    object::File::parse(program).is_ok_and(|file| file.sections().all(|section| section.data().is_ok()))
}

fn this_program() -> Result<PathBuf, Failure> {
    let path = env::current_exe().and_then(dunce::canonicalize);
    path.map_err(|cause| Failure::System(format!("cannot find this program's own file: {cause}")))
}

/// The folder lies beside this program, unless this program is one of the runtimes in it.
fn runtimes_folder() -> Result<PathBuf, Failure> {
    let program = this_program()?;
    let around = program.ancestors().nth(2).filter(|folder| folder.ends_with(RUNTIMES_FOLDER));
    Ok(around.map_or_else(|| program.with_file_name(RUNTIMES_FOLDER), PathBuf::from))
}

fn installed_server() -> Result<PathBuf, Failure> {
    let beside = this_program()?.parent().map(PathBuf::from);
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders = beside.into_iter().chain(env::split_paths(&search_path));
    let name = format!("moai-server{}", env::consts::EXE_SUFFIX);
    let missing = "there is no moai-server beside moai-host or on the PATH\nInstall it, or name it with --runtime.";
    folders.map(|folder| folder.join(&name)).find(|file| file.is_file()).ok_or_else(|| Failure::Usage(missing.into()))
}

fn in_folder(folder: &Path, program: &str) -> Option<PathBuf> {
    [folder.join(program), folder.join(format!("{program}.exe"))].into_iter().find(|file| file.is_file())
}
