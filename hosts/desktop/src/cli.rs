use std::path::{self, Path, PathBuf};

use clap::Parser;

use crate::Failure;

const MAIN_SCRIPT: &str = "main.lua";

/// Runs a Moai game.
#[derive(Debug, Parser)]
#[command(
    name = "moai-host",
    version,
    after_help = "The exit status is 0, or 1 if a script error went uncaught, or 2 for bad usage."
)]
pub(crate) struct Cli {
    /// Scripts to run in order, or a folder with a main.lua [default: main.lua]
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,

    /// Run a string of Lua, before any script
    #[arg(short = 's', value_name = "CODE", allow_hyphen_values = true)]
    pub(crate) strings: Vec<String>,

    /// The working folder [default: that of the last script]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,

    /// Use no window and no GL; nothing is drawn
    #[arg(long, conflicts_with_all = ["offscreen", "screenshot"])]
    pub(crate) headless: bool,

    /// Use no window, but draw every frame; needs no display server
    #[arg(long)]
    pub(crate) offscreen: bool,

    /// Run exactly N steps and frames as fast as possible, on a virtual clock, and exit
    #[arg(long, value_name = "N")]
    pub(crate) frames: Option<u64>,

    /// Save the last frame as a PNG file
    #[arg(long, value_name = "FILE")]
    pub(crate) screenshot: Option<PathBuf>,

    /// Seed the random numbers [default: 0 with --frames, else different in each run]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,

    /// Make warnings about bad arguments and missing files errors
    #[arg(long)]
    pub(crate) strict: bool,

    /// Given to the scripts in the global `arg`
    #[arg(last = true, value_name = "ARGS")]
    pub(crate) arguments: Vec<String>,
}

impl Cli {
    /// Changes to the working folder, and returns the scripts' names as seen from there.
    pub(crate) fn enter_folder(&self) -> Result<Vec<String>, Failure> {
        let named = if self.scripts.is_empty() && self.strings.is_empty() {
            vec![self.dir.as_deref().unwrap_or(Path::new("")).join(MAIN_SCRIPT)]
        } else {
            self.scripts
                .iter()
                .map(|script| if script.is_dir() { script.join(MAIN_SCRIPT) } else { script.clone() })
                .collect()
        };
        let scripts = named.iter().map(|script| existing(script)).collect::<Result<Vec<_>, _>>()?;

        let Some(folder) = self.dir.as_deref().or_else(|| scripts.last()?.parent()) else { return Ok(Vec::new()) };
        let entered = path::absolute(folder).and_then(|folder| std::env::set_current_dir(&folder).map(|()| folder));
        let folder =
            entered.map_err(|cause| Failure::Usage(format!("cannot work in '{}': {cause}", folder.display())))?;
        let names = scripts.iter().map(|script| script.strip_prefix(&folder).unwrap_or(script));
        Ok(names.map(|name| name.to_string_lossy().into_owned()).collect())
    }
}

fn existing(script: &Path) -> Result<PathBuf, Failure> {
    path::absolute(script).ok().filter(|script| script.is_file()).ok_or_else(|| {
        Failure::Usage(format!(
            "there is no script '{}'\nName a script, or a folder with a {MAIN_SCRIPT}: moai-host path/to/game. See --help for more.",
            script.display()
        ))
    })
}
