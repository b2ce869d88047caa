//! What `lua/boot/files.lua` needs from Rust.

use std::io;
use std::path::{Path, PathBuf};

use moai_assets::{EntryKind, Vfs};

use crate::bind::prelude::*;

/// C's `ENOENT`, `EEXIST`, `ENOTDIR` and `EROFS`, which are the same on every system.
const NO_SUCH_FILE: i32 = 2;
const FILE_EXISTS: i32 = 17;
const NOT_A_FOLDER: i32 = 20;
const READ_ONLY: i32 = 30;

/// A result as Lua's library gives one: a value, or nil, a message and an error number.
pub(super) type Outcome<T> = (OrNil<T>, Option<String>, Option<i32>);

pub(super) fn outcome<T>(name: &str, result: io::Result<Option<T>>) -> Outcome<T> {
    match result {
        Ok(value) => (OrNil(value), None, None),
        Err(cause) => {
            let usual = match cause.kind() {
                io::ErrorKind::NotFound => NO_SUCH_FILE,
                io::ErrorKind::AlreadyExists => FILE_EXISTS,
                io::ErrorKind::NotADirectory => NOT_A_FOLDER,
                _ => READ_ONLY,
            };
            // Emscripten has numbers of its own.
            let number = cause.raw_os_error().filter(|_| cfg!(not(target_family = "wasm")));
            (OrNil(None), Some(format!("{name}: {cause}")), Some(number.unwrap_or(usual)))
        }
    }
}

fn bytes_of(path: PathBuf) -> Bytes {
    Bytes(path.into_os_string().into_encoded_bytes())
}

/// The game's file system, for `io` and `os`. The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not
/// name it.
#[class(hidden, singleton)]
impl Native {
    /// Returns the path on the disk for a name, with its case corrected. The mode is that of `io.open`. Opening an
    /// entry of a pak or archive for reading gives nil, with no message.
    fn resolve(cx: &mut Cx, name: Bytes, mode: String) -> Fallible<Outcome<Bytes>> {
        let Ok(text) = str::from_utf8(&name.0) else { return Ok((OrNil(Some(name)), None, None)) };
        let creates = !mode.starts_with('r');
        if !creates || mode.starts_with('a') && mode.contains('+') {
            cx.outside.expect_data(text);
            note_read(cx, text);
        }
        let path = if creates {
            destination_of(cx, text)?
        } else {
            locate_file(cx, text)?.map_or(text.into(), |found| found.path)
        };
        let vfs = &cx.outside.vfs;
        let on_disk = match mode.as_bytes() {
            [b'w', ..] => vfs.path_to_replace(&path).map(Some),
            _ if mode.contains(['a', '+']) => vfs.path_to_change(&path).map(Some),
            _ => Ok(vfs.on_disk(&path).ok()),
        };
        Ok(outcome(text, on_disk.map(|path| path.map(bytes_of))))
    }

    /// Returns the path for a rename that changes only the case, so that the new name keeps its spelling.
    fn respell(cx: &mut Cx, name: Bytes) -> Bytes {
        let path = str::from_utf8(&name.0).ok().and_then(|name| cx.outside.vfs.path_to_replace(name.as_ref()).ok());
        path.map_or(name, bytes_of)
    }

    /// Whether the pak has this name, so that the system cannot remove or rename the file by itself.
    fn isInPak(cx: &mut Cx, name: String) -> bool {
        cx.outside.vfs.pak_has(name.replace('\\', "/").as_ref())
    }

    /// Does what `os.remove` does.
    fn remove(cx: &mut Cx, name: String) -> Fallible<Outcome<bool>> {
        cx.outside.expect_entry(&name);
        change(cx, &name, |vfs, path| match vfs.kind(path) {
            Some(EntryKind::Folder) => vfs.delete_folder(path, false),
            _ => vfs.delete_file(path),
        })
    }

    /// Does what `os.rename` does.
    fn rename(cx: &mut Cx, from: String, to: String) -> Fallible<Outcome<bool>> {
        cx.outside.expect_data(&from);
        let target = renaming_destination(cx, &from, &to)?;
        change(cx, &from, |vfs, source| vfs.rename(source, &target))
    }

    /// Returns a read-only Lua file in memory with these contents, if the system has such files.
    fn openInMemory(cx: &mut Cx, contents: Local) -> Option<Local> {
        let (_keeps_it_open, path) = memory_file(cx.bytes(contents)?).ok()?;
        cx.call_private(Private::RAW_OPEN, |cx| _ = (cx.push(path), cx.push("rb"))).map(|[file]| file)
    }
}

pub(super) fn change(
    cx: &mut Cx,
    name: &str,
    action: impl FnOnce(&Vfs, &Path) -> io::Result<()>,
) -> Fallible<Outcome<bool>> {
    let found = locate_file(cx, name)?.ok_or(io::Error::new(io::ErrorKind::NotFound, "No such file or directory"));
    Ok(outcome(name, found.and_then(|found| action(&cx.outside.vfs, &found.path)).map(|()| Some(true))))
}

/// A file that is in no folder, and a path by which it can be opened again for as long as it is open.
#[cfg(target_os = "linux")]
fn memory_file(contents: &[u8]) -> io::Result<(std::fs::File, String)> {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    use nix::sys::memfd::{MFdFlags, memfd_create};

    let mut file = std::fs::File::from(memfd_create("moai-entry", MFdFlags::MFD_CLOEXEC)?);
    file.write_all(contents)?;
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok((file, path))
}

#[cfg(not(target_os = "linux"))]
fn memory_file(_: &[u8]) -> io::Result<(std::fs::File, String)> {
    Err(io::ErrorKind::Unsupported.into())
}
