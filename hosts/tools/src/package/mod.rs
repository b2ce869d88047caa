//! `moai-host package`.

mod android;
mod contents;
mod cooking;
mod destination;
mod key_file;
mod layout;
mod macos;
mod models;
mod progress;
mod runtime;
mod system;
pub(crate) mod web;
mod windows;
mod zip_file;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use moai_host_common::pak::{Pak, PakWriter};
use moai_host_common::{Failure, Icon, Project};
use moai_net::PublicKey;
use moai_net::signing::SigningKey;
use moai_script::ServerAddress;

use self::contents::Content;
pub(crate) use self::contents::Contents;
use self::destination::Destination;
use self::key_file::KeyFile;
use self::layout::Layout;
pub(crate) use self::layout::PackageInfo;
pub(crate) use self::models::cook_models;
use self::progress::Progress;
pub(crate) use self::runtime::Runtime;
pub(crate) use self::system::System;
use self::web::GameSettings;

const MAIN_SCRIPT: &str = "main.lua";
/// A file named only `LICENSE` would seem to be the game's licence.
const LICENCE_FILE: &str = "LICENSE-moai-host.txt";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The game's folder
    #[arg(value_name = "FOLDER", default_value = ".")]
    folder: PathBuf,

    /// Make a package for each of these systems, from the runtimes beside moai-host [default: this program, for this
    /// machine]
    #[arg(long, value_name = "SYSTEMS", value_delimiter = ',', conflicts_with = "runtime")]
    target: Vec<System>,

    /// Also zip each package, ready to upload
    #[arg(long)]
    zip: bool,

    /// Add compressed copies of the pictures, for GPUs to sample: any of bc7, astc and etc2 [default: bc7,astc]
    #[arg(long, value_name = "FAMILIES", num_args = 0..=1, default_missing_value = cooking::DEFAULT_FAMILIES)]
    #[arg(conflicts_with = "server")]
    cook_textures: Option<String>,

    /// Package moai-server, which needs no graphics or sound library
    #[arg(long)]
    server: bool,

    /// Make the web page a client of this server, as --connect makes a program one
    #[arg(long, value_name = "HOST[:PORT]")]
    connect: Option<ServerAddress>,

    /// Make the web page refuse any server but the one with this public key
    #[arg(long, value_name = "HEX")]
    server_key: Option<PublicKey>,

    /// Package this prebuilt runtime, which may be another platform's: the program, or the folder that it is in
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,

    /// The folder to put the package's folder in [default: the game's dist]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,

    /// Sign with this key [default: the game's signing.key, which is made on first use]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,

    /// Sign the APK with this key [default: the game's android.key, which is made on first use]
    #[arg(long, value_name = "FILE")]
    android_key: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let Arguments { folder, cook_textures, server, out, .. } = arguments;
    let (folder, families) = cooking::read_flag(cook_textures.as_deref(), folder)?;
    if !folder.join(MAIN_SCRIPT).is_file() {
        let advice = match arguments.target.is_empty() {
            true => "Run this in a game's folder, or name one: moai-host package path/to/game",
            false => {
                "Name the game's folder, and join targets with commas alone: moai-host package game --target windows,linux"
            }
        };
        return Err(Failure::Usage(format!("there is no main.lua in '{}'\n{advice}", folder.display())));
    }
    let (project, web) = (Project::load(folder)?, web_settings(arguments)?);
    let is_for_android = arguments.target.contains(&System::Android);
    if arguments.android_key.is_some() && !is_for_android {
        return Err(Failure::Usage("--android-key needs --target android".into()));
    }
    let families = families.filter(|_| arguments.target != [System::Android]);
    let runtimes = find_runtimes(arguments)?;
    let name = destination::file_name(&project.name) + if *server { "-server" } else { "" };
    let out = out.clone().unwrap_or_else(|| folder.strip_prefix(".").unwrap_or(folder).join("dist"));
    let destination_of = |runtime: &Runtime| match arguments.target.is_empty() && runtime.is_for_this_machine() {
        true => Destination::check(&out, &name),
        false => Destination::check(&out, &format!("{name}-{}", runtime.platform)),
    };
    let destinations = runtimes.iter().map(destination_of).collect::<Result<Vec<_>, _>>()?;
    destinations.iter().filter(|_| arguments.zip).try_for_each(|destination| zip_file::check(&destination.folder))?;

    let mut contents = Contents::gather(folder, &project, &out, *server)?;
    contents.report_left_out();
    if !contents.entries.contains_key(MAIN_SCRIPT) {
        return Err(Failure::Usage("the package would have no main.lua, so it could not start".into()));
    }
    runtimes.iter().try_for_each(|runtime| runtime.system().check_paths(contents.entries.keys()))?;
    contents.check_scripts()?;
    if arguments.target.contains(&System::Web) {
        web::check_scripts(&contents)?;
    }
    let icon = project.icon.as_deref().map(|icon| load_icon(&folder.join(icon))).transpose()?;
    let android = is_for_android.then(|| android::App::new(&project, folder, arguments.android_key.as_deref()));
    let android = android.transpose()?;
    let key = SigningKey::load(folder, arguments.key.as_deref())?;
    if !*server {
        cook_models(&mut contents);
    }
    if let Some(families) = families {
        cooking::cook(&mut contents, &project, families, &out)?;
    } else if !arguments.target.contains(&System::Web) && arguments.target != [System::Android] {
        // Cooked textures are too large for a page to get them unasked, and an APK gets its own below.
        cooking::cook_for_models(&mut contents, &project, &out)?;
    }

    let game = PackageInfo {
        project: &project,
        name: &name,
        icon: icon.as_ref(),
        key: key.verifying_key(),
        is_server: *server,
        web: &web,
    };
    let layouts: Vec<_> = runtimes.iter().map(|runtime| Layout::new(&game, runtime.system())).collect();
    // No old package is replaced until all the new ones are complete.
    let (mut staged, mut first_pak) = (Vec::new(), None::<PathBuf>);
    for ((runtime, destination), layout) in runtimes.into_iter().zip(&destinations).zip(&layouts) {
        if runtime.system() == System::Android {
            android::cook(&mut contents, &project, &out)?;
            first_pak = None;
        }
        let staging = destination.stage()?;
        let pak = staging.path().join(&layout.pak);
        match &first_pak {
            None => write_pak(first_pak.insert(pak), &contents, &key)?,
            Some(first) => destination::write_durably(&pak, File::open(first).map_err(cannot("read", first))?)?,
        }
        layout.write(staging.path(), &game, runtime, android.as_ref())?;
        staged.push(staging);
    }
    staged.into_iter().try_for_each(|staging| staging.commit())?;

    let mut results = Vec::new();
    for (Destination { folder, .. }, layout) in destinations.iter().zip(&layouts) {
        results.push(if arguments.zip { zip_file::write(folder, layout)? } else { folder.join(&layout.program) });
    }
    if project.has_default_id() {
        let (id, file) = (&project.id, Project::FILE_NAME);
        println!("The bundle id is {id}, which other games may have too. Players' saves are found by it,");
        println!("so set your own `id` under [game] in {file} before the first release.");
    }
    let (count, size) = (contents.file_count(), progress::size(contents.size()));
    let heading = match (arguments.zip, results.len()) {
        (false, 1) if arguments.target == [System::Web] => "Put its folder on a web server. Its page is",
        (false, 1) => "Its program is",
        (false, _) => "Its programs are",
        (true, 1) => "Its zip file is",
        (true, _) => "Its zip files are",
    };
    println!("Packaged {} {}: {count} files, {size}. {heading}:", project.name, project.version);
    results.iter().for_each(|path| println!("{}", path.display()));
    Ok(ExitCode::SUCCESS)
}

fn web_settings(Arguments { connect, server_key, target, .. }: &Arguments) -> Result<GameSettings, Failure> {
    if (connect.is_some() || server_key.is_some()) && target != &[System::Web] {
        let advice = "A program for another system takes them on its own command line.";
        return Err(Failure::Usage(format!("--connect and --server-key need --target web, and no other\n{advice}")));
    }
    let (connect, server_key) = (connect.as_ref().map(ToString::to_string), server_key.map(|key| key.to_string()));
    Ok(GameSettings { connect, server_key, ..GameSettings::default() })
}

fn find_runtimes(Arguments { server, target, runtime, .. }: &Arguments) -> Result<Vec<Runtime>, Failure> {
    let program = if *server { "moai-server" } else { "moai-host" };
    if target.is_empty() {
        return Ok(vec![Runtime::find(program, runtime.as_deref())?]);
    }
    BTreeSet::from_iter(target).into_iter().map(|&target| Runtime::for_target(program, target)).collect()
}

pub(crate) fn load_icon(path: &Path) -> Result<Icon, Failure> {
    let file = fs::read(path).map_err(cannot("read the icon", path))?;
    Icon::decode(&file).map_err(cannot("use the icon", path))
}

pub(crate) fn add_contents(
    writer: &mut PakWriter<impl Read + Write + Seek>,
    contents: &Contents,
) -> Result<(), Failure> {
    let progress = Progress::new("Packing", contents.size());
    for (name, content) in &contents.entries {
        let added = match content {
            Content::Folder => writer.add_folder(name),
            Content::Made(bytes) => writer.add_file(name, progress.reading(&bytes[..])),
            Content::File { path, .. } => {
                File::open(path).and_then(|file| writer.add_file(name, progress.reading(file)))
            }
        };
        added.map_err(cannot("pack", Path::new(name)))?;
    }
    Ok(())
}

fn write_pak(path: &Path, contents: &Contents, key: &SigningKey) -> Result<(), Failure> {
    let folder = destination::make_folder_of(path).map_err(cannot("write", path))?;
    let mut writer = PakWriter::new(tempfile::tempfile_in(folder).map_err(cannot("write in", folder))?);
    add_contents(&mut writer, contents)?;

    let sign = || {
        let mut file = BufWriter::new(File::create(path)?);
        let progress = Progress::new("Signing", contents.size());
        writer.finish(key, &mut file, |bytes| progress.advance(bytes))?;
        file.into_inner()?.sync_all()
    };
    sign().map_err(cannot("write", path))?;
    // Read the pak back as a player's copy will be read, so that a bad write is found now.
    let check = || {
        let mut pak =
            Pak::open(BufReader::new(File::open(path)?), Some(key.verifying_key())).map_err(io::Error::other)?;
        let progress = Progress::new("Checking", pak.archive_length());
        io::copy(&mut progress.reading(&mut pak), &mut io::sink())
    };
    check().map(drop).map_err(cannot("read back", path))
}

/// Returns a function that turns an error into "cannot VERB 'PATH': CAUSE".
pub(crate) fn cannot<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Failure {
    move |cause| Failure::System(format!("cannot {verb} '{}': {cause}", path.display()))
}
