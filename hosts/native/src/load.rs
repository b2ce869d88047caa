//! Loads the game that a command line names, with the services of the operating system.

use std::path;

use moai_host_common::platform::{DesktopServices, Factory, FileWatcher, Platform, SystemClock};
use moai_host_common::{Display, Failure, Game, NetworkRole, Settings};
use moai_host_online::NativeOnline;
use moai_script::Options;

use crate::agones::Agones;
use crate::cli::{Cli, MAIN_SCRIPT};
use crate::console::Console;
use crate::disk::Disk;
use crate::health::Health;
use crate::hooks::NativeHooks;
use crate::network::NativeNetwork;
use crate::recording::RecordingFile;
use crate::signals::Signals;
use crate::thread_pool::ThreadPool;
use crate::watcher::DiskWatcher;

pub(crate) fn load(cli: &Cli, desktop: Option<Factory<dyn DesktopServices>>) -> Result<Game, Failure> {
    // These come before the change of working folder, because they may have relative paths.
    let screenshot = cli.screenshot.as_deref().map(path::absolute).transpose();
    let screenshot = screenshot.map_err(|cause| Failure::Usage(format!("--screenshot needs a file name: {cause}")))?;
    let profiling = cli.profiling.settings()?;
    let recording = RecordingFile::choose(&cli.journal)?;
    let web = if recording.recorded_cli().is_some() { None } else { cli.network.web.settings()? };
    let debugger = cli.open_debugger()?;
    let packaged = cli.enter_pak()?;
    let scripts = if packaged.is_some() { vec![MAIN_SCRIPT.into()] } else { cli.enter_folder()? };
    let signals = Signals::catch(cli.journal.watch);
    let signals = signals.map_err(|cause| Failure::System(format!("cannot catch signals: {cause}")))?;
    if cli.is_supervised() {
        signals.end_with_input();
    }

    // In a replay, whatever the scripts can see comes from the recorded command line.
    let is_replay = recording.recorded_cli().is_some();
    let original = recording.recorded_cli().filter(|_| !cli.journal.is_history).unwrap_or(cli);
    let as_server = original.network.server.then_some(NetworkRole::Server);
    let network_role = original.network.destination().map(NetworkRole::Client).or(as_server);
    let settings = Settings {
        options: Options {
            strict: original.strict,
            virtual_time: cli.frames.is_some() && network_role.is_none(),
            seed: cli.seed.or(cli.frames.map(|_| 0)),
            arguments: [vec![scripts.last().cloned().unwrap_or_default()], original.arguments.clone()].concat(),
            network: original.network.settings()?,
            interrupter: signals.interrupter.clone(),
            locales: sys_locale::get_locales().filter(|tag| tag != "C" && tag != "POSIX").collect(),
            limits: cli.limits.to_limits(debugger.is_some()),
            watch: cli.journal.is_inexact,
            ..Options::default()
        },
        code: cli.strings.clone(),
        scripts,
        display: match cli.offscreen {
            true => Display::Offscreen,
            false if cli.is_headless() || original.network.server => Display::Headless,
            false => Display::Window,
        },
        network_role,
        frames: cli.frames,
        screenshot,
        touch_controls: cli.touch_controls(),
        is_supervised: cli.is_supervised(),
        catch_up_limit: cli.journal.catch_up,
        developer_tools: cli.console || packaged.is_none(),
        profiling,
        debugger,
    };

    let health =
        cli.network.health_port.map(|port| Health::serve((cli.network.health_bind, port).into())).transpose()?;
    let agones = Agones::from_environment(web.as_ref().map(|web| web.mapped_port.clone()))?.filter(|_| !is_replay);
    let is_interactive = cli.frames.is_none() && packaged.is_none() && !cli.no_console;
    let console = Console::new(cli.console, is_interactive).filter(|_| !is_replay);
    let watcher = cli.journal.watch.then(DiskWatcher::new).transpose();
    let watcher = watcher.map_err(|cause| Failure::System(format!("cannot watch files: {cause}")))?;
    let (net_sim, workers) = (cli.network.net_sim, cli.workers());
    let platform = Platform {
        clock: Box::new(SystemClock),
        storage: Box::new(Disk { packaged }),
        hooks: Box::new(NativeHooks { signals, console, health, agones }),
        network: Some(Box::new(move || Box::new(NativeNetwork::new(net_sim, web.clone())))),
        workers: Some(Box::new(move || Box::new(ThreadPool::new(workers)))),
        online: Some(Box::new(|| Box::new(NativeOnline::default()))),
        desktop: desktop.filter(|_| settings.display == Display::Window),
        watcher: watcher.map(|watcher| Box::new(watcher) as Box<dyn FileWatcher>),
    };
    Game::load(settings, recording.into_mode(cli)?, platform)
}
