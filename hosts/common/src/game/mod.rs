//! A running game: how it loads, what happens in each frame, and when it stops.

mod background;
mod errors;
mod frame_clock;
mod profiling;
mod restart;
mod settings;
mod window;

use std::time::{Duration, Instant};

use moai_assets::Vfs;
use moai_script::{Debugger, Runtime};
use moai_sim::input::WindowInfo;

use self::errors::ErrorState;
use self::frame_clock::FrameClock;
pub use self::profiling::Profiling;
pub use self::restart::{RESTART_REQUEST, Restart, RestartError, Restarted};
pub use self::settings::{Display, JournalMode, NetworkRole, Settings};
use crate::platform::{Audio, Phase, Platform, Window};
use crate::watch::Watch;
use crate::{Failure, Project};

/// How often a suspended game checks for keys, console entries and saved files.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The same in the background, where only the end of the program can come, and a phone's battery matters.
const BACKGROUND_POLL_INTERVAL: Duration = Duration::from_millis(250);

/// A host calls [`load`](Self::load), then [`run_frame`](Self::run_frame) at each [`deadline`](Self::deadline) while
/// the game [`is_running`](Self::is_running), then [`drain`](Self::drain) until that is done, and last
/// [`finish`](Self::finish).
pub struct Game {
    pub runtime: Runtime,
    /// The game's files, as they were before any script changed the working folder or mounted an archive.
    pub files: Vfs,
    settings: Settings,
    platform: Platform,
    watch: Option<Watch>,
    errors: ErrorState,
    /// Counts down from [`Settings::frames`].
    frames_left: Option<u64>,
    is_replay: bool,
    is_draining: bool,
    is_in_background: bool,
    /// The scripts failed to load, and neither a fix nor a frame limit will end the wait.
    has_failed_to_load: bool,
    /// `None` until the first frame.
    frame_clock: Option<FrameClock>,
    /// When the game last found itself suspended, unless it has run a frame since.
    suspended_at: Option<Instant>,
    /// What the scripts have been told of the window.
    window_info: WindowInfo,
    /// When the next frame is due, while frames are drawn between steps.
    next_draw: Option<Instant>,
}

impl Game {
    /// Makes the Lua state, takes the network role, and runs the top level of the scripts.
    pub fn load(mut settings: Settings, journal: JournalMode, mut platform: Platform) -> Result<Self, Failure> {
        let watch = platform.watcher.take().map(Watch::new);
        let options = &mut settings.options;
        options.files = platform.storage.files();
        options.user_folders = platform.storage.user_folders();
        options.watch |= watch.is_some();
        let files = options.files.snapshot();
        // A game also runs with a project file that is damaged, and then has no version for its peers to compare.
        options.network.project_version = Project::among(&files).ok().flatten().map(|project| project.version);

        let is_replay = matches!(journal, JournalMode::Replay(_));
        let runtime = match journal {
            JournalMode::Off if settings.debugger.is_some() && !options.watch => Runtime::with_history(options),
            JournalMode::Off => Runtime::new(options),
            JournalMode::Record { file, command_line } => Runtime::recording(options, file, command_line),
            JournalMode::Replay(recording) => Runtime::replaying(options, &recording),
        };
        let mut runtime = runtime.map_err(Failure::System)?;
        settings.profiling.start(&mut runtime)?;
        attach_services(&mut runtime, &platform);
        if let Some(shown) = settings.touch_controls {
            runtime.force_touch_controls(shown);
        }
        match &settings.network_role {
            Some(NetworkRole::Client(server)) => runtime.connect(server).map_err(Failure::System)?,
            Some(NetworkRole::Server) => runtime.listen().map_err(Failure::System)?,
            None => {}
        }
        run_scripts(&mut runtime, &settings);
        // The script may have failed before it set its admission hook. Also, a supervisor should learn of a bad
        // release at once.
        if matches!(settings.network_role, Some(NetworkRole::Server)) && runtime.has_failed() {
            runtime.finish();
            return Err(Failure::System("the server does not start, because its script has failed".into()));
        }
        Ok(Self {
            has_failed_to_load: runtime.has_lost_code() && !(watch.is_some() || settings.frames.is_some() || is_replay),
            frames_left: settings.frames,
            runtime,
            files,
            settings,
            platform,
            watch,
            errors: ErrorState::default(),
            is_replay,
            is_draining: false,
            is_in_background: false,
            frame_clock: None,
            suspended_at: None,
            window_info: WindowInfo::default(),
            next_draw: None,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Returns the time on the platform's clock.
    pub fn now(&self) -> Instant {
        self.platform.clock.now()
    }

    /// Fails if the game has stopped because its files are damaged.
    pub fn check_storage(&self) -> Result<(), Failure> {
        self.platform.storage.check()
    }

    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    pub fn is_running(&self) -> bool {
        let has_frames_left = (self.frames_left != Some(0) || self.frame_clock.is_none())
            && (!self.is_replay || self.runtime.has_frames_to_replay());
        has_frames_left
            && (self.has_work() || self.errors.has_screen || self.platform.hooks.keeps_game_alive())
            && !self.errors.has_user_quit
            && !self.runtime.wants_exit()
            && !self.platform.hooks.is_stop_requested()
            && self.check_storage().is_ok()
    }

    /// Whether there is a reason to run frames. A plain script has none, and ends after its top level.
    fn has_work(&self) -> bool {
        let runs_without_window = self.settings.display == Display::Headless
            || self.frames_left.is_some()
            || self.is_watched()
            || self.is_replay;
        // After a failure to load, the game goes on only if a window can show the error.
        (runs_without_window || self.has_window() || self.runtime.is_networked())
            && (!self.has_failed_to_load || self.is_visible())
    }

    /// Whether frames run as fast as possible. A networked game keeps real time even with a frame limit, because its
    /// peers do. A replay keeps real time only if somebody can watch it.
    pub fn is_unthrottled(&self) -> bool {
        if self.is_replay {
            return self.frames_left.is_some() || !self.is_visible();
        }
        self.frames_left.is_some() && !self.runtime.is_networked()
    }

    /// Returns when the next frame is due, or `None` if it is due at once.
    pub fn deadline(&self) -> Option<Instant> {
        if self.is_suspended() {
            let interval = if self.is_in_background { BACKGROUND_POLL_INTERVAL } else { POLL_INTERVAL };
            return self.suspended_at.map(|time| time + interval);
        }
        self.next_draw.or(self.frame_clock.as_ref().filter(|_| !self.is_unthrottled()).map(FrameClock::deadline))
    }

    /// Runs the steps that are due, updates the sound and the window, and draws. It never waits for the deadline.
    ///
    /// Returns whether there is a frame to show. A suspended game draws nothing new, but its last frame counts.
    pub fn run_frame(
        &mut self,
        mut window: Option<&mut dyn Window>,
        audio: Option<&mut dyn Audio>,
    ) -> Result<bool, Failure> {
        let (began, can_interpolate) = (self.now(), window.is_some());
        let step_due = |game: &Self| {
            game.frame_clock
                .as_ref()
                .filter(|_| can_interpolate && game.draws_between_steps())
                .map(FrameClock::deadline)
        };
        let has_new_frame = step_due(self).is_some_and(|due| began < due) || self.advance();
        let wait = step_due(self).map(|due| due.saturating_duration_since(began).as_secs_f64());
        self.next_draw = wait.map(|_| self.next_refresh(began));
        self.runtime.set_step_fraction(wait.map(|wait| (1.0 - wait / self.runtime.step_seconds()).max(0.0) as f32));
        if !has_new_frame && !self.is_suspended() {
            return Ok(false);
        }
        // An audio device cannot keep up with an unthrottled game.
        if let Some(audio) = audio.filter(|_| !self.is_unthrottled()) {
            self.runtime.with_sounds(|sounds| {
                sounds.is_held = !has_new_frame;
                audio.play(sounds);
            });
        }
        if let Some(window) = &mut window {
            window.update(&self.runtime)?;
        }
        if has_new_frame {
            self.runtime.draw(window.and_then(|window| window.renderer()));
        }
        Ok(true)
    }

    /// Tells the game that the host has run no frames for a while, as in a hidden tab. That time is not made up for.
    pub fn skip_missed_frames(&mut self) {
        self.suspended_at = Some(self.now());
    }

    /// Runs the steps that are due. Returns whether a frame should be drawn after them.
    fn advance(&mut self) -> bool {
        if moai_script::HAS_HOT_RELOAD {
            self.reload_saved_files();
        }
        self.platform.hooks.before_frame(&mut self.runtime);
        if self.settings.debugger.as_ref().is_some_and(Debugger::take_has_paused) {
            self.skip_missed_frames();
        }
        if self.is_suspended() {
            self.runtime.poll_debugger();
            self.suspended_at = Some(self.now());
            if self.runtime.has_typed_input() {
                self.runtime.run_typed_input();
            }
            return false;
        }
        if self.frame_clock.is_none() {
            self.platform.hooks.enter_phase(Phase::Running, &self.runtime);
            if !self.is_replay {
                self.runtime.start();
            }
        }
        if self.suspended_at.take().is_some() {
            // The game does not make up for the time for which it was suspended.
            self.frame_clock = None;
        }
        let (began, step) = (self.now(), self.runtime.step_seconds());
        let steps = self.tick();
        match &mut self.frames_left {
            Some(0) => return false,
            left if self.is_replay => {
                *left = left.map(|left| left - 1);
                if !self.runtime.replay_frame() {
                    return false;
                }
            }
            Some(left) => {
                *left -= 1;
                self.runtime.step();
            }
            None => self.runtime.advance(step * f64::from(steps)),
        }
        if self.is_unthrottled() {
            // Otherwise the deadline would run ahead of real time, and a game that joins a network would wait for it.
            self.frame_clock = Some(FrameClock::new(began));
        }
        let busy = self.now() - began;
        self.platform.hooks.after_frame(&mut self.runtime, busy);
        !self.runtime.wants_exit()
    }

    /// Moves the deadline on, and returns the number of steps that are due.
    fn tick(&mut self) -> u32 {
        let (now, step) = (self.now(), Duration::from_secs_f64(self.runtime.step_seconds()));
        self.frame_clock.get_or_insert(FrameClock::new(now)).tick(now, step)
    }

    /// Does one step of closing the network connections. Returns when to call it again, or `None` when it is done.
    pub fn drain(&mut self) -> Option<Instant> {
        if !std::mem::replace(&mut self.is_draining, true) {
            if self.is_replay && !self.runtime.has_frames_to_replay() {
                self.runtime.note_end_of_recording();
            }
            self.platform.hooks.enter_phase(Phase::Draining, &self.runtime);
            self.frame_clock = Some(FrameClock::new(self.now()));
        }
        if !self.runtime.leave_network() {
            return None;
        }
        self.platform.hooks.while_draining(&mut self.runtime);
        self.tick();
        if self.is_replay { Some(self.now()) } else { self.frame_clock.as_ref().map(FrameClock::deadline) }
    }

    /// Runs the game's last listener and its finalizers, and returns the exit status.
    pub fn finish(mut self) -> i32 {
        let status = self.runtime.finish();
        self.platform.hooks.after_exit();
        status
    }
}

fn attach_services(runtime: &mut Runtime, platform: &Platform) {
    if let Some(new_device) = &platform.network {
        runtime.set_network_device(new_device());
    }
    if let Some(new_services) = &platform.desktop {
        runtime.set_desktop_services(new_services());
    }
    if let Some(new_services) = &platform.online {
        runtime.set_online_services(new_services());
    }
    if let Some(new_workers) = &platform.workers {
        runtime.set_workers(new_workers());
    }
}

fn run_scripts(runtime: &mut Runtime, settings: &Settings) {
    if let Some(debugger) = settings.debugger.as_ref().filter(|_| moai_script::HAS_DEBUGGER) {
        runtime.attach_debugger(debugger.for_new_run());
    }
    settings.code.iter().for_each(|code| runtime.run_code(code));
    settings.scripts.iter().for_each(|script| runtime.run_file(script));
}
