//! `moai-host new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use moai_data::text::decode_lossy;
use moai_host_common::{Failure, Project};
use moai_script::reference;

const ANNOTATIONS: &str = ".moai/annotations";

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../template/", $name))
    };
}

/// Files of the example that the platformer shares.
macro_rules! from_example {
    ($($name:literal),*) => {
        [$(($name, &include_bytes!(concat!("../../../examples/lantern/", $name))[..])),*]
    };
}

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The folder to make, which also names the game
    #[arg(value_name = "NAME")]
    folder: PathBuf,

    /// The kind of game to begin with
    #[arg(long, value_enum, default_value = "plain", conflicts_with = "editor")]
    template: Template,

    /// Only add what the Lua language server and the debugger need to a game that exists
    #[arg(long)]
    editor: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Template {
    /// A small game of shapes
    Plain,
    /// A level from Tiled, and an animated hero
    Platformer,
    /// A server and its clients in one file
    Multiplayer,
}

/// Pairs of a path, relative to the game's folder, and the file's contents.
type Files = Vec<(String, Vec<u8>)>;

pub(super) fn run(Arguments { folder, template, editor }: &Arguments) -> Result<ExitCode, Failure> {
    if *editor { set_up_editor(folder) } else { make_game(folder, *template) }.map(|()| ExitCode::SUCCESS)
}

fn make_game(folder: &Path, template: Template) -> Result<(), Failure> {
    let name = Project::name_of(folder);
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(Failure::Usage(format!("{name:?} cannot be a game's name")));
    }
    if exists(folder) && !folder.is_dir() {
        return Err(Failure::Usage(format!("'{}' exists, and is not a folder", folder.display())));
    }
    let files = [game_files(&name, template), editor_files()].concat();
    if let Some((taken, _)) = files.iter().find(|(file, _)| exists(&folder.join(file))) {
        let advice = "Choose another name. To set up completion for a game that exists, add --editor.";
        let taken = folder.join(taken);
        return Err(Failure::Usage(format!("'{}' exists, so nothing was written\n{advice}", taken.display())));
    }
    write_all(folder, &files)?;
    let shown = folder.display().to_string();
    let is_plain = shown.chars().all(|c| c.is_alphanumeric() || "-_./\\:".contains(c));
    println!("Made {name}. Next:\n");
    if folder != Path::new(".") {
        println!("  cd {}", if is_plain { shown } else { format!("\"{shown}\"") });
    }
    println!("  moai-host --watch    play it, and edit it as it runs");
    println!("  moai-host test       run its tests");
    println!("  moai-host package    make a folder to give to players");
    Ok(())
}

fn set_up_editor(folder: &Path) -> Result<(), Failure> {
    if !folder.is_dir() {
        return Err(Failure::Usage(format!("there is no folder '{}'", folder.display())));
    }
    let (kept, missing): (Files, Files) = editor_files().into_iter().partition(|(file, _)| exists(&folder.join(file)));
    write_all(folder, &missing)?;
    println!("Wrote {} files for the Lua language server and the debugger.", missing.len());
    let read = |file: &str| decode_lossy(&fs::read(folder.join(file)).unwrap_or_default()).into_owned();
    if !read(".luarc.json").contains(ANNOTATIONS) {
        println!("Your .luarc.json was kept. Add \"{ANNOTATIONS}\" to its \"workspace.library\".");
    }
    if kept.iter().any(|(file, contents)| file.starts_with(ANNOTATIONS) && read(file).as_bytes() != contents) {
        println!("{ANNOTATIONS} is from another version, and was kept. To renew it, delete it and run this again.");
    }
    Ok(())
}

fn game_files(name: &str, template: Template) -> Files {
    // Lua and TOML agree on these two escapes.
    let quoted = name.replace('\\', "\\\\").replace('"', "\\\"");
    let fill = |text: &str| text.replace("GAME_ID", &Project::default_id(name)).replace("GAME_NAME", &quoted);
    let (mut texts, mut assets) =
        (vec![(Project::FILE_NAME, template!("moai.toml")), (".gitignore", template!("gitignore"))], Vec::new());
    match template {
        Template::Plain => texts.extend([
            ("main.lua", template!("plain/main.lua")),
            ("game.lua", template!("plain/game.lua")),
            ("view.lua", template!("plain/view.lua")),
            ("tests/game_test.lua", template!("plain/tests/game_test.lua")),
        ]),
        Template::Platformer => {
            texts.extend([
                ("main.lua", template!("platformer/main.lua")),
                ("sounds.lua", template!("platformer/sounds.lua")),
                ("art/level.tmx", template!("platformer/level.tmx")),
                ("tests/game_test.lua", template!("platformer/tests/game_test.lua")),
            ]);
            assets.extend(from_example!("hero.lua", "art/hero.json", "art/hero.png", "art/tiles.tsx", "art/tiles.png"));
            assets.extend(from_example!("art/firefly.json", "art/firefly.png"));
            assets.extend(from_example!("sound/collect.wav", "sound/jump.wav", "sound/step.wav"));
        }
        Template::Multiplayer => texts.extend([
            ("main.lua", template!("multiplayer/main.lua")),
            ("tests/game_test.lua", template!("multiplayer/tests/game_test.lua")),
        ]),
    }
    let texts = texts.into_iter().map(|(file, text)| (file.into(), fill(text).into()));
    texts.chain(assets.into_iter().map(|(file, bytes)| (file.into(), bytes.into()))).collect()
}

fn editor_files() -> Files {
    let library = reference::library().map(|(file, contents)| (format!("{ANNOTATIONS}/{file}"), contents.into()));
    let settings = [(".luarc.json", template!("luarc.json")), (".vscode/launch.json", template!("launch.json"))];
    library.chain(settings.map(|(file, text)| (file.into(), text.into()))).collect()
}

/// A broken link counts as existing, since writing would follow it.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes every file or none.
fn write_all(folder: &Path, files: &Files) -> Result<(), Failure> {
    let mut made = Vec::new();
    let written = files.iter().try_for_each(|(file, contents)| {
        let path = folder.join(file);
        create(&path, contents, &mut made)
            .map_err(|cause| Failure::System(format!("cannot write '{}': {cause}", path.display())))
    });
    written.inspect_err(|_| {
        made.iter().rev().for_each(|path| drop(fs::remove_file(path).or_else(|_| fs::remove_dir(path))));
    })
}

fn create(path: &Path, contents: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<_> = path.ancestors().skip(1).take_while(|up| !up.as_os_str().is_empty() && !exists(up)).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.into());
    }
    let mut file = File::create_new(path)?;
    made.push(path.into());
    file.write_all(contents)
}
