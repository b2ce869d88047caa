//! Asks Cargo, offline, which crates go into a program for the target that is being built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::variable;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Crate {
    pub name: String,
    pub version: String,
    pub licence: String,
    pub repository: String,
    pub folder: PathBuf,
    pub is_ours: bool,
}

/// Cargo is asked about a dummy crate that depends on the program. Asking about the workspace would need the
/// dependencies of the tests and of the other program, which `cargo install` does not fetch.
pub fn of(program: &str, folder: &Path, workspace: &Path, out: &Path) -> Result<BTreeSet<Crate>, String> {
    let (manifest, lock) = (out.join("Cargo.toml"), out.join("Cargo.lock"));
    let stand_in = format!(
        "[package]\nname = 'stand-in'\nedition = '2024'\nrust-version = '{}'\n[lib]\npath = 'Cargo.toml'\n\
         [dependencies]\n{program} = {{ path = '''{}''' }}\n[workspace]\n{}",
        variable("CARGO_PKG_RUST_VERSION"),
        folder.display(),
        patches(workspace)?
    );
    fs::write(&manifest, stand_in).map_err(|cause| cause.to_string())?;
    let pinned = fs::read(workspace.join("Cargo.lock")).and_then(|pins| fs::write(&lock, pins));
    let locked = pinned.map_err(|cause| cause.to_string()).and_then(|()| ask(program, &manifest, workspace));

    // Without `--locked`, `cargo install` takes the newest versions, and a build script is not told which it did.
    // Then both are listed, since a notice too many does no harm.
    let is_being_installed = workspace.join(".cargo-ok").exists();
    if locked.is_ok() && !is_being_installed {
        return locked;
    }
    _ = fs::remove_file(&lock);
    match (locked, ask(program, &manifest, workspace)) {
        (Ok(locked), Ok(newest)) => Ok(locked.into_iter().chain(newest).collect()),
        (locked, newest) => newest.or(locked),
    }
}

/// The workspace's `[patch]` table, with its paths made absolute.
fn patches(workspace: &Path) -> Result<String, String> {
    let manifest = fs::read_to_string(workspace.join("Cargo.toml")).map_err(|cause| cause.to_string())?;
    let mut is_inside = false;
    let lines = manifest.lines().filter(|line| {
        is_inside = line.starts_with("[patch.") || (is_inside && !line.starts_with('['));
        is_inside
    });
    let root = workspace.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    Ok(lines.map(|line| line.replace("path = \"", &format!("path = \"{root}/")) + "\n").collect())
}

fn ask(program: &str, manifest: &Path, workspace: &Path) -> Result<BTreeSet<Crate>, String> {
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["tree", "--offline", "--color=never", "--edges=normal,build", "--prefix=none"]);
    cargo.args(["--format={p}|{l}|{r}|", "--package", program, "--target", &variable("TARGET")]);
    let answer = cargo.arg("--manifest-path").arg(manifest).env("CARGO_CACHE_RUSTC_INFO", "0").output();
    let answer = answer.map_err(|cause| format!("cannot run Cargo: {cause}"))?;
    if !answer.status.success() {
        return Err(String::from_utf8_lossy(&answer.stderr).into());
    }
    let parse = |line| parse(line, workspace).ok_or_else(|| format!("cannot find the source of {line}"));
    String::from_utf8_lossy(&answer.stdout).lines().map(parse).collect()
}

/// A line is like `name v1.2.3 (proc-macro) (/its/folder)|licence|repository|`. Only our crates have a folder.
fn parse(line: &str, workspace: &Path) -> Option<Crate> {
    let [_, repository, licence, package] = line.rsplitn(4, '|').collect::<Vec<_>>()[..] else { return None };
    let package = package.replacen(" (proc-macro)", "", 1);
    let (package, origin) = package.split_once(" (").unwrap_or((&package, ""));
    let (name, version) = package.split_once(" v")?;
    let own_folder = origin.strip_suffix(')').map(PathBuf::from).filter(|folder| folder.is_dir());
    Some(Crate {
        name: name.into(),
        version: version.into(),
        licence: licence.into(),
        repository: repository.into(),
        is_ours: own_folder.as_ref().is_some_and(|folder| folder.starts_with(workspace)),
        folder: own_folder.or_else(|| unpacked(name, version, workspace))?,
    })
}

/// Where `cargo vendor` or a download has put a crate.
fn unpacked(name: &str, version: &str, workspace: &Path) -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = home.and_then(|home| fs::read_dir(home.join("registry/src")).ok()).into_iter().flatten().flatten();
    let (vendor, versioned) = (workspace.join("vendor"), format!("{name}-{version}"));
    let downloads = registries.map(|registry| registry.path().join(&versioned));
    [vendor.join(&versioned), vendor.join(name)].into_iter().chain(downloads).find(|folder| folder.is_dir())
}
