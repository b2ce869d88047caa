//! The command line of `moai-host` and `moai-server`.

mod browser;
mod clients;
mod debugging;
mod journal;
mod limits;
mod network;
mod packaged;
mod profiling;

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::{self, Path, PathBuf};

use clap::{Command, CommandFactory, FromArgMatches, Parser, value_parser};
use moai_host_common::{Failure, Project};
use moai_script::UserFolders;

use self::browser::BrowserFlags;
pub use self::browser::WebFlags;
use self::clients::ClientsFlags;
pub(crate) use self::clients::DEFAULT_LINK;
pub(crate) use self::journal::JournalFlags;
use self::limits::LimitFlags;
use self::network::NetworkFlags;
use self::profiling::ProfilingFlags;
use crate::debugging::DebugFlags;
use crate::packaged::{Packaged, PakFile, Stamp, is_apk};

pub(crate) const MAIN_SCRIPT: &str = "main.lua";
const EXIT_STATUSES: &str = "The exit status is 0, or 1 if a script error went uncaught, or 2 for bad usage.";
const MAX_WORKERS: u8 = 64;
/// A server takes no more than this by default, because several servers often share a machine.
const DEFAULT_SERVER_WORKERS: u8 = 4;

/// Runs a Moai game.
#[derive(Debug, Parser)]
#[command(name = "moai-host", version, after_help = EXIT_STATUSES)]
// The later of two flags wins, so that what is appended to a container's entry point can override it.
#[command(args_override_self = true)]
pub struct Cli {
    /// Scripts to run in order, a folder with a main.lua, a pak or an APK [default: main.lua]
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
    headless: bool,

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

    /// Show the touch overlay, with the mouse as a finger
    #[arg(long, overrides_with = "no_touch_controls")]
    touch_controls: bool,

    /// Never show the touch overlay
    #[arg(long, overrides_with = "touch_controls")]
    no_touch_controls: bool,

    /// Act as a phone does: have a safe area, and go to the background when the window loses the focus
    #[arg(long, conflicts_with_all = ["clients", "headless", "offscreen", "server", "web"])]
    pub phone: bool,

    /// Make warnings about bad arguments and missing files errors
    #[arg(long)]
    pub(crate) strict: bool,

    /// Threads that load and save in the background [default: one for each core, and at most 4 on a server]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_WORKERS)))]
    workers: Option<u8>,

    /// Let a debugger attach to this port on loopback; with 0 the system picks one
    #[arg(long, value_name = "PORT", conflicts_with_all = ["clients", "web"])]
    debug_port: Option<u16>,

    #[command(flatten)]
    debugging: DebugFlags,

    #[command(flatten)]
    browser: BrowserFlags,

    #[command(flatten)]
    clients: ClientsFlags,

    /// Print the licences of the third-party code in this program, and exit
    #[arg(long)]
    pub notices: bool,

    /// The only game that a packaged executable runs.
    #[arg(skip)]
    own_pak: Option<PakFile>,

    /// The folders that a phone has given to the app.
    #[arg(skip)]
    app_folders: Option<UserFolders>,

    /// Given to the scripts in the global `arg`
    #[arg(last = true, value_name = "ARGS")]
    pub(crate) arguments: Vec<String>,

    #[command(flatten)]
    pub(crate) journal: JournalFlags,

    /// Have a Lua prompt even if standard input is a pipe, or the game is a pak
    #[arg(long, overrides_with = "no_console", conflicts_with = "replay")]
    pub(crate) console: bool,

    /// Leave the terminal alone: have no Lua prompt
    #[arg(long)]
    pub(crate) no_console: bool,

    #[command(flatten)]
    pub(crate) network: NetworkFlags,

    #[command(flatten)]
    pub(crate) limits: LimitFlags,

    #[command(flatten)]
    pub(crate) profiling: ProfilingFlags,
}

impl Cli {
    /// Reads the process's arguments, and exits if they are bad or ask for help.
    pub fn for_desktop(commands_help: &str) -> Self {
        let command = Self::command().after_help(format!("{commands_help}\n{EXIT_STATUSES}"));
        Self::read(command)
    }

    /// Returns the settings of a game on Android, which has no command line and runs the pak in its own APK.
    pub fn for_app(apk: PathBuf, folders: UserFolders) -> Self {
        let own_pak = Some(PakFile { path: apk, key: Stamp::own().map(|stamp| stamp.key) });
        Self { own_pak, app_folders: Some(folders), ..Self::parse_from(["moai-host"]) }
    }

    fn read(command: Command) -> Self {
        let (matches, own_pak) = match Stamp::own() {
            Some(stamp) => packaged::read(command, &stamp),
            None => (command.get_matches(), None),
        };
        let mut cli = Self { own_pak, ..Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) };
        if cli.is_supervised() {
            cli.take_supervised_role();
        }
        cli.take_replaying_role();
        cli
    }

    /// Whether the first argument is a script that happens to have a command's name. It is one if all the arguments
    /// that would be scripts exist, and the working folder has no project file.
    pub fn begins_with_a_script() -> bool {
        let are_all_there = |cli: Self| cli.scripts.iter().all(|script| script_at(script).is_file());
        !Path::new(Project::FILE_NAME).exists() && Self::try_parse().is_ok_and(are_all_there)
    }

    /// Reads the arguments of `moai-server`, which cannot draw. It is a server unless it is told to connect to one.
    pub fn for_server() -> Result<Self, Failure> {
        let command = Self::command().name("moai-server").about("Runs a Moai game as a dedicated server");
        let hidden =
            ["offscreen", "screenshot", "touch_controls", "no_touch_controls", "phone", "web", "web_port", "clients"];
        let command = hidden.iter().fold(command, |all, id| all.mut_arg(id, |arg| arg.hide(true)));
        let mut cli = Self::read(command);
        if cli.offscreen
            || cli.phone
            || cli.screenshot.is_some()
            || cli.web_flags()?.is_some()
            || cli.supervision()?.is_some()
        {
            return Err(Failure::Usage("moai-server cannot draw; use moai-host for that".into()));
        }
        cli.headless = true;
        cli.network.server = !cli.network.names_a_server();
        Ok(cli)
    }

    pub(crate) fn is_headless(&self) -> bool {
        self.headless || self.network.server
    }

    /// Whether this is a packaged game that is to be played in a window.
    fn is_played(&self) -> bool {
        self.own_pak.is_some() && !self.is_headless() && !self.offscreen
    }

    /// Whether a player is there who would not see an error in the log. A run with a frame limit is unattended.
    pub(crate) fn is_played_without_terminal(&self) -> bool {
        self.is_played() && self.frames.is_none() && !io::stderr().is_terminal()
    }

    /// Whether the touch overlay is forced on or off.
    pub(crate) fn touch_controls(&self) -> Option<bool> {
        (self.touch_controls || self.no_touch_controls).then_some(self.touch_controls)
    }

    pub(crate) fn workers(&self) -> usize {
        let most = if self.network.server { DEFAULT_SERVER_WORKERS } else { MAX_WORKERS };
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.workers.map_or_else(|| cores().min(most.into()), usize::from)
    }

    /// If the game is a pak, opens it and changes to its working folder.
    pub(crate) fn enter_pak(&self) -> Result<Option<Packaged>, Failure> {
        let is_pak =
            |path: &&PathBuf| is_apk(path) || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pak"));
        let named = self.scripts.iter().filter(is_pak).find(|path| !path.is_dir());
        if let Some(pak) = named.filter(|pak| !pak.exists()) {
            return Err(Failure::Usage(format!("there is no pak '{}'", pak.display())));
        }
        if named.is_some() && self.scripts.len() > 1 {
            return Err(Failure::Usage("a pak runs by itself; arguments for it go after --".into()));
        }
        if named.is_some() && self.journal.watch {
            return Err(Failure::Usage("a pak cannot change, so --watch needs the game's folder".into()));
        }
        let pak = self.own_pak.clone().or_else(|| Some(PakFile { path: named?.clone(), key: None }));
        let enter = |pak| Packaged::enter(&pak, self.dir.as_deref(), self.app_folders.clone(), self.network.server);
        let packaged = pak.map(enter).transpose()?;
        packaged.iter().filter(|_| self.is_played()).for_each(Packaged::start_log_file);
        Ok(packaged)
    }

    /// Changes to the working folder, and returns the scripts' names relative to it.
    pub(crate) fn enter_folder(&self) -> Result<Vec<String>, Failure> {
        let named = if self.scripts.is_empty() && self.strings.is_empty() {
            vec![self.dir.as_deref().unwrap_or(Path::new("")).join(MAIN_SCRIPT)]
        } else {
            self.scripts.iter().map(|script| script_at(script)).collect()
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

fn script_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MAIN_SCRIPT) } else { path.into() }
}

fn existing(script: &Path) -> Result<PathBuf, Failure> {
    let advice =
        format!("Name a script, or a folder with a {MAIN_SCRIPT}: moai-host path/to/game. See --help for more.");
    let missing = || Failure::Usage(format!("there is no script '{}'\n{advice}", script.display()));
    path::absolute(script).ok().filter(|script| script.is_file()).ok_or_else(missing)
}
