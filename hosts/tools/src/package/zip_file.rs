//! `--zip`: a package as one file to upload. It has no times in it, so the same package gives the same bytes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use moai_host_common::Failure;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use super::layout::Layout;
use super::progress::Progress;
use super::{LICENCE_FILE, cannot, contents, destination};

/// Where the name of the first entry is in a zip file.
const FIRST_NAME: usize = 30;
const ENTRY: SimpleFileOptions = SimpleFileOptions::DEFAULT.system(System::Unix);

/// Whether a file with this beginning is a zipped package.
pub(super) fn is_package(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
        && start.get(FIRST_NAME..).is_some_and(|it| it.starts_with(LICENCE_FILE.as_bytes()))
}

fn path_for(folder: &Path) -> PathBuf {
    folder.with_file_name(format!("{}.zip", folder.file_name().unwrap_or_default().display()))
}

/// Refuses to replace a zip file that is not a package, or to zip a secret that has been added to a package's folder.
pub(super) fn check(folder: &Path) -> Result<(), Failure> {
    let (path, mut start) = (path_for(folder), Vec::new());
    if File::open(&path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok() && !is_package(&start) {
        let advice = "move that, or use --out";
        return Err(Failure::Usage(format!("'{}' is in the way, and is not a package; {advice}", path.display())));
    }
    let mut entries = Vec::new();
    if folder.exists() {
        list(folder, "", &mut entries).map_err(cannot("zip", folder))?;
    }
    for (name, _) in entries.iter().filter(|(_, found)| found.is_file()) {
        let path = folder.join(name);
        if contents::is_secret(&path, name).map_err(cannot("read", &path))? {
            let problem = "is a key or a recording, which must not go to players; move it";
            return Err(Failure::Usage(format!("'{}' {problem}", path.display())));
        }
    }
    Ok(())
}

/// Zips a package's folder, with the files at the top, as Steam wants them. The old zip file stays until the new one
/// is complete. Returns its path.
pub(super) fn write(folder: &Path, layout: &Layout) -> Result<PathBuf, Failure> {
    let path = path_for(folder);
    let unfinished = path.with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().display()));
    let written = write_to(&unfinished, folder, layout).and_then(|()| destination::rename(&unfinished, &path));
    written.inspect_err(|_| _ = fs::remove_file(&unfinished)).map_err(cannot("write", &path))?;
    Ok(path)
}

fn write_to(path: &Path, folder: &Path, layout: &Layout) -> io::Result<()> {
    let mut entries = Vec::new();
    list(folder, "", &mut entries)?;
    entries.sort_by_cached_key(|(name, _)| (name != LICENCE_FILE, name.clone()));
    let progress = Progress::new("Zipping", entries.iter().map(|(_, found)| found.len()).sum());
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    for (name, found) in &entries {
        if found.is_dir() {
            zip.add_directory(name, ENTRY.unix_permissions(0o755))?;
            continue;
        }
        // A disk on Windows has no executable bits, so ours is known by its name.
        let mode = if *name == layout.executable || is_executable(found) { 0o755 } else { 0o644 };
        let method = if name.ends_with(".pak") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let is_large = found.len() > u64::from(u32::MAX / 2);
        zip.start_file(name, ENTRY.unix_permissions(mode).compression_method(method).large_file(is_large))?;
        io::copy(&mut progress.reading(File::open(folder.join(name))?), &mut zip)?;
    }
    zip.finish()?.into_inner()?.sync_all()
}

/// Links are followed. The system ends a cycle of them with an error.
fn list(folder: &Path, prefix: &str, entries: &mut Vec<(String, fs::Metadata)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        let found = fs::metadata(entry.path()).map_err(|cause| io::Error::other(format!("'{name}': {cause}")))?;
        if found.is_dir() {
            list(&entry.path(), &format!("{name}/"), entries)?;
        } else if !found.is_file() {
            return Err(io::Error::other(format!("'{name}' is not a file")));
        }
        entries.push((name, found));
    }
    Ok(())
}

#[cfg(unix)]
fn is_executable(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
