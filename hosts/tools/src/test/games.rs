//! The games of one case, which step together on one virtual clock. The first shares its Lua state with the test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use moai_assets::Image;
use moai_gl::Renderer;
use moai_host_native::{NativeOnline, ThreadPool};
use moai_net::Conditions;
use moai_render::Backend;
use moai_script::{Debugger, NetworkSettings, Options, PrivateDisk, Runtime, ServerAddress, UserFolders};
use serde::Deserialize;
use serde_json::json;

use super::Settings;
use super::input::Input;
use super::link::Network;
use super::watchdog::Watchdog;
use crate::NewRenderer;

pub(super) const OWN_GAME: usize = 0;
/// Threads for each game's background jobs. There are few, because cases already run on all cores.
const WORKERS: usize = 2;

/// How a game is to begin.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Launch {
    /// It is to run in the test's own Lua state.
    #[serde(default)]
    is_own: bool,
    name: Option<String>,
    role: Option<Role>,
    #[serde(default)]
    scripts: Vec<String>,
    #[serde(default)]
    args: Vec<String>,
    link: Option<String>,
    #[serde(default)]
    draws: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    Server,
    Client,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// The test's own state, until it is given scripts. Its actions run all the same.
    #[default]
    Empty,
    Running,
    Draining,
}

#[derive(Default)]
struct Game {
    name: String,
    /// `None` once it has ended.
    runtime: Option<Runtime>,
    phase: Phase,
    has_had_first_step: bool,
    /// How many seconds it is behind the clock.
    lag: f64,
    /// Its working folder, saved when the process last switched to another game's.
    folder: PathBuf,
    /// The gamepads that are plugged in.
    pads: Vec<u8>,
    draws: bool,
}

pub(super) struct Games<'a> {
    games: Vec<Game>,
    /// The game whose working folder the process has.
    current: usize,
    network: Network,
    /// It is made when a picture first needs it.
    renderer: Option<Renderer>,
    new_renderer: NewRenderer,
    disks: BTreeMap<String, PrivateDisk>,
    /// They stay empty, since each game writes to its private disk.
    user_folders: UserFolders,
    /// Where the game's files are, whatever folder its scripts have gone to.
    pub(super) folder: PathBuf,
    pub(super) settings: &'a Settings,
    watchdog: &'a Watchdog,
    debugger: Option<Debugger>,
}

impl<'a> Games<'a> {
    pub(super) fn new(
        scratch: &Path,
        settings: &'a Settings,
        watchdog: &'a Watchdog,
        debugger: Option<Debugger>,
        new_renderer: NewRenderer,
    ) -> Result<Self, String> {
        let folder = env::current_dir().map_err(|cause| format!("cannot find the game's folder: {cause}"))?;
        let network = Network::new(settings.seed);
        let user_folders = UserFolders { documents: scratch.join("documents"), cache: scratch.join("cache") };
        let made = fs::create_dir(&user_folders.documents).and_then(|()| fs::create_dir(&user_folders.cache));
        made.map_err(|cause| format!("cannot make a folder for saves: {cause}"))?;
        let mut all = Self {
            games: Vec::new(),
            current: OWN_GAME,
            network,
            renderer: None,
            new_renderer,
            disks: BTreeMap::new(),
            user_folders,
            folder,
            settings,
            watchdog,
            debugger,
        };
        all.add("game".into())?;
        Ok(all)
    }

    fn add(&mut self, name: String) -> Result<usize, String> {
        let disk =
            self.disk_of(&name).map_err(|cause| format!("cannot make a folder for the game's files: {cause}"))?;
        let number = self.games.len();
        self.switch_folder_to(number);
        let mut runtime = Runtime::new(&Options {
            strict: self.settings.strict,
            virtual_time: true,
            seed: Some(self.settings.seed.wrapping_add(number as u64)),
            network: NetworkSettings { test_key: Some(self.network.server_key()), ..NetworkSettings::default() },
            user_folders: Some(self.user_folders.clone()),
            interrupter: self.watchdog.new_interrupter(),
            files: disk.files(),
            ..Options::default()
        })?;
        runtime.set_network_device(self.network.add_device());
        runtime.set_workers(Box::new(ThreadPool::new(WORKERS)));
        runtime.set_online_services(Box::new(NativeOnline::default()));
        runtime.prepare_for_tests();
        self.debugger.iter().for_each(|debugger| runtime.attach_debugger(debugger.clone()));
        self.games.push(Game { name, runtime: Some(runtime), folder: self.folder.clone(), ..Game::default() });
        Ok(number)
    }

    /// Games of one name share their files, so that a test can start one again.
    fn disk_of(&mut self, name: &str) -> io::Result<PrivateDisk> {
        if !self.disks.contains_key(name) {
            self.disks.insert(name.into(), PrivateDisk::new(&self.folder.join("Saved"))?);
        }
        Ok(self.disks[name].clone())
    }

    /// Runs a game's scripts and its first step, and returns its number.
    pub(super) fn launch(&mut self, launch: Launch) -> Result<usize, String> {
        let conditions = parse_link(launch.link.as_deref())?;
        if launch.is_own && self.games[OWN_GAME].phase != Phase::Empty {
            return Err("this state has its game already; test.launch starts another".into());
        }
        let number = if launch.is_own { OWN_GAME } else { self.add(self.name_for(&launch))? };
        self.network.set_link(number, conditions);
        let port = self.games.iter().rev().find_map(Game::listening_port);
        let game = &mut self.games[number];
        (game.phase, game.draws, game.has_had_first_step) = (Phase::Running, launch.draws, true);
        let label = (!launch.is_own).then(|| game.name.clone());
        let runtime = self.runtime(number)?;

        let arguments = [vec![launch.scripts.last().cloned().unwrap_or_default()], launch.args].concat();
        runtime.call_test_driver("prepareGame", &json!({ "arguments": arguments, "label": label }));
        match launch.role {
            Some(Role::Server) => runtime.listen()?,
            Some(Role::Client) => runtime.connect(&ServerAddress { host: "server".into(), port })?,
            None => {}
        }
        launch.scripts.iter().for_each(|script| runtime.run_file(script));
        runtime.start();
        self.check(number).map(|()| number)
    }

    fn name_for(&self, launch: &Launch) -> String {
        let kind = match launch.role {
            Some(Role::Server) => "server",
            Some(Role::Client) => "client",
            None => "game",
        };
        let names = (1..).map(|count| if count == 1 { kind.into() } else { format!("{kind} {count}") });
        let mut free = names.filter(|name| !self.disks.contains_key(name));
        launch.name.clone().or_else(|| free.next()).unwrap_or_default()
    }

    /// Each game has a working folder of its own, but the process has only one.
    fn switch_folder_to(&mut self, number: usize) {
        let last = std::mem::replace(&mut self.current, number);
        if let Some(folder) = (last != number).then(env::current_dir).and_then(Result::ok) {
            self.games.get_mut(last).into_iter().for_each(|game| game.folder.clone_from(&folder));
            _ = env::set_current_dir(self.games.get(number).map_or(&self.folder, |game| &game.folder));
        }
    }

    pub(super) fn runtime(&mut self, number: usize) -> Result<&mut Runtime, String> {
        self.switch_folder_to(number);
        let Game { name, runtime, .. } = &mut self.games[number];
        runtime.as_mut().ok_or_else(|| format!("'{name}' has ended"))
    }

    pub(super) fn send_input(&mut self, number: usize, input: Input) -> Result<(), String> {
        self.runtime(number)?;
        let events = input.into_events(&mut self.games[number].pads)?;
        self.runtime(number).map(|runtime| events.into_iter().for_each(|event| runtime.push_input(event)))
    }

    pub(super) fn set_link(&mut self, number: usize, link: Option<&str>) -> Result<(), String> {
        self.runtime(number)?;
        parse_link(link).map(|conditions| self.network.set_link(number, conditions))
    }

    /// Moves the clock on by one step of the first game that has scripts, and returns its length in seconds.
    pub(super) fn step(&mut self) -> Result<f64, String> {
        let mut alive = self.games.iter().filter(|game| game.runtime.is_some());
        let leader = alive.find(|game| game.phase != Phase::Empty).unwrap_or(&self.games[OWN_GAME]);
        let seconds = leader.runtime.as_ref().map_or(0.0, Runtime::step_seconds);
        self.network.pass(Duration::try_from_secs_f64(seconds).map_err(|_| "the game's step has no usable length")?);
        for number in 0..self.games.len() {
            self.games[number].lag += seconds;
            while self.games[number].take_due_step() {
                self.step_game(number)?;
            }
        }
        Ok(seconds)
    }

    fn step_game(&mut self, number: usize) -> Result<(), String> {
        self.switch_folder_to(number);
        let game = &mut self.games[number];
        let Some(runtime) = &mut game.runtime else { return Ok(()) };
        if game.phase == Phase::Draining {
            return if runtime.leave_network() { Ok(()) } else { game.finish() };
        }
        if !std::mem::replace(&mut game.has_had_first_step, true) {
            runtime.start();
        }
        runtime.step();
        if game.draws && runtime.window().size.is_some() {
            runtime.draw(Some(get_or_make_renderer(&mut self.renderer, self.new_renderer)? as &mut dyn Backend));
        } else {
            runtime.draw(None);
        }
        self.check(number)
    }

    /// Fails if a script's error has gone uncaught. A game that has called `os.exit` begins to shut down.
    pub(super) fn check(&mut self, number: usize) -> Result<(), String> {
        let game = &mut self.games[number];
        let Some(runtime) = &game.runtime else { return Ok(()) };
        if runtime.has_failed() {
            return Err(game.failure());
        }
        if runtime.wants_exit() {
            if number == OWN_GAME {
                return Err("os.exit has ended the test with its game; a game from test.launch can exit alone".into());
            }
            game.phase = Phase::Draining;
        }
        Ok(())
    }

    /// Shuts a game down as a signal would, while the others step on.
    pub(super) fn stop(&mut self, number: usize) -> Result<(), String> {
        if number == OWN_GAME {
            return Err("the test's own game cannot stop before the test; use test.launch for one that can".into());
        }
        self.runtime(number)?;
        self.games[number].phase = Phase::Draining;
        while self.games[number].runtime.is_some() {
            self.step()?;
        }
        // The other games receive the disconnection in their next step.
        self.step().map(drop)
    }

    /// Draws a game as it is now.
    pub(super) fn picture(&mut self, number: usize) -> Result<Image, String> {
        if self.runtime(number)?.window().size.is_none() {
            return Err("there is no picture, because the game has not called MOAISim.openWindow".into());
        }
        let renderer = get_or_make_renderer(&mut self.renderer, self.new_renderer)?;
        if let Some(runtime) = &mut self.games[number].runtime {
            runtime.draw(Some(&mut *renderer as &mut dyn Backend));
        }
        let picture = renderer.picture().map_err(|cause| format!("cannot read the picture: {cause}"))?;
        self.check(number)?;
        picture.ok_or_else(|| "nothing was drawn".into())
    }

    /// Runs the last listeners and the finalizers. It fails for any error in a game, even one that the test has caught.
    pub(super) fn finish(mut self) -> Result<(), String> {
        (0..self.games.len()).rev().try_for_each(|number| {
            self.switch_folder_to(number);
            self.games[number].finish()
        })
    }
}

impl Game {
    fn listening_port(&self) -> Option<u16> {
        let status = self.runtime.as_ref()?.network_status();
        status.port.filter(|_| status.role == Some(moai_net::Role::Server))
    }

    fn take_due_step(&mut self) -> bool {
        let Some(step) = self.runtime.as_ref().map(Runtime::step_seconds) else { return false };
        let is_due = self.lag > step / 2.0;
        if is_due {
            self.lag -= step;
        }
        is_due
    }

    fn finish(&mut self) -> Result<(), String> {
        let Some(runtime) = self.runtime.take() else { return Ok(()) };
        let has_failed = runtime.has_failed();
        match runtime.finish() {
            0 => Ok(()),
            _ if has_failed => Err(self.failure()),
            status => Err(format!("'{}' has ended with status {status}", self.name)),
        }
    }

    fn failure(&self) -> String {
        format!("an error in '{}' has gone uncaught, as shown above", self.name)
    }
}

fn get_or_make_renderer(renderer: &mut Option<Renderer>, new_renderer: NewRenderer) -> Result<&mut Renderer, String> {
    let made = renderer.take().map_or_else(new_renderer, Ok).map_err(|cause| cause.to_string())?;
    Ok(renderer.insert(made))
}

fn parse_link(link: Option<&str>) -> Result<Conditions, String> {
    link.map_or(Ok(Conditions::default()), |link| link.parse().map_err(|cause| format!("{cause}")))
}
