//! What hosts call.

mod debugging;
mod frame;
mod network;
mod profiling;
pub(crate) mod readings;
mod reload;
mod replay;
mod restart;
mod step;
mod testing;
mod tools;
mod window;

use moai_journal::{Call, Outside, Setup, Source};
use moai_online::OnlineServices;
use moai_render::Backend;
use moai_sim::input::InputEvent;
use moai_vm::{Interrupter, LimitStatus, ResourceLimits, Vm};

use self::replay::{begin_closing_turn, check_against_journal, draw_journalled};
use self::step::{note_frame, run_fixed_frame, run_step, with_network};
use crate::classes::system::sim::MOAISim;
use crate::context::callbacks::fire;
use crate::context::collector::finalize_all;
use crate::context::jobs::Workers;
use crate::context::private::Private;
use crate::context::tracing::end_traced_step;
use crate::context::{Cx, State, UserFolders};
use crate::network::settings::NetworkSettings;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Warnings about bad arguments and missing files are raised as errors.
    pub strict: bool,
    /// The clock moves with the steps, and not with real time.
    pub virtual_time: bool,
    /// With none, each run gets other random numbers.
    pub seed: Option<u64>,
    /// The global `arg`, from index 0, which is the script's name.
    pub arguments: Vec<String>,
    /// What the command line says about being a server or a client.
    pub network: NetworkSettings,
    /// Lets another thread break into a script that is stuck.
    pub interrupter: Interrupter,
    pub limits: ResourceLimits,
    /// Where the player's files go. With none, as for a game that is not packaged, saves go in `Saved/`.
    pub user_folders: Option<UserFolders>,
    /// The game's files: those on the disk, and those of its pak if it has one.
    pub files: moai_assets::Vfs,
    /// The player's languages as BCP 47 tags, with the preferred one first.
    pub locales: Vec<String>,
    /// Keeps track of what it takes to reload files, and to restart and catch up.
    pub watch: bool,
    /// The renderer retains nothing from frame to frame. Tests compare the two ways.
    pub draws_from_scratch: bool,
}

impl Options {
    fn setup(&self) -> Setup {
        Setup { files: self.files.clone(), virtual_time: self.virtual_time, seed: self.seed }
    }
}

/// One running game. A host runs its scripts, calls [`start`](Self::start), and then, frame after frame, pushes
/// input, advances and draws. Script errors are reported as they happen, and never returned.
pub struct Runtime {
    vm: Vm<State>,
}

impl Runtime {
    pub fn new(options: &Options) -> Result<Self, String> {
        let setup = options.setup();
        Self::within(
            options,
            if crate::HAS_HOT_RELOAD && options.watch { Outside::watched(&setup) } else { Outside::new(&setup) },
        )
    }

    fn within(options: &Options, outside: Outside) -> Result<Self, String> {
        let mut state = State { outside, ..State::default() };
        state.log.strict = options.strict;
        state.graphics.draws_from_scratch = options.draws_from_scratch;
        state.assets.is_watched = options.watch;
        state.user_folders = options.user_folders.clone();
        state.desktop.locales = options.locales.clone();
        state.network.flags = options.network.clone();
        let mut vm = Vm::new(state, options.interrupter.clone()).ok_or("there is no memory for Lua")?;
        crate::boot::boot(&mut vm, &options.arguments)?;
        vm.set_limits(options.limits)?;
        Ok(Self { vm })
    }

    /// Call it before any script runs. Without workers, background jobs run on the main thread.
    pub fn set_workers(&mut self, workers: Box<dyn Workers>) {
        self.vm.enter(|cx| cx.jobs.workers = Some(workers));
    }

    /// Call it before any script runs. Without them, requests, queries and password hashes fail.
    pub fn set_online_services(&mut self, services: Box<dyn OnlineServices>) {
        self.vm.enter(|cx| cx.online.services = Some(services));
    }

    pub fn run_file(&mut self, name: &str) {
        self.run_sampled_as("loading", |cx| cx.untimed(|cx| run_chunk(cx, Private::LOADFILE, name)));
    }

    pub fn run_code(&mut self, code: &str) {
        self.run_sampled_as("loading", |cx| cx.untimed(|cx| run_chunk(cx, Private::LOAD_COMMAND, code)));
    }

    /// Runs Moai's first step, which takes no time. Coroutines begin in it.
    pub fn start(&mut self) {
        self.run_sampled(|cx| {
            cx.outside.begin_turn(Call::Start);
            end_traced_step(cx);
            with_network(cx, |cx| run_step(cx, 0.0));
        });
    }

    /// Runs one step, whatever the loop flags say, or as many as the step multiplier.
    pub fn step(&mut self) {
        self.run_sampled(|cx| {
            cx.outside.begin_turn(Call::Step);
            run_fixed_frame(cx);
        });
    }

    /// Runs the steps that are due `interval` seconds after the last frame.
    pub fn advance(&mut self, interval: f64) {
        self.run_sampled(|cx| {
            cx.outside.begin_turn(Call::Advance { interval });
            note_frame(cx, interval);
            cx.pacer.begin_frame(interval);
            with_network(cx, |cx| {
                // Only steps spend the budget, so no delay before the first can leave a frame without one.
                let mut began = None;
                loop {
                    let now = cx.outside.real_seconds();
                    let is_late = || now - *began.get_or_insert(now) >= cx.pacer.step * cx.pacer.cpu_budget;
                    let spent = if cx.outside.journal.read(Source::Budget, "", is_late) { f64::INFINITY } else { 0.0 };
                    let Some(steps) = cx.pacer.next_steps(spent) else { break };
                    (0..steps.count).for_each(|_| run_step(cx, steps.dt));
                }
            });
        });
    }

    /// Ends a frame. With no backend nothing is drawn, but what waits for a frame still gets one.
    pub fn draw(&mut self, backend: Option<&mut dyn Backend>) {
        self.run_sampled(|cx| draw_journalled(cx, backend));
    }

    /// Calls `play` with the game's sounds. It is for a host that has an audio device.
    pub fn with_sounds(&mut self, play: impl FnOnce(&mut moai_audio::System)) {
        self.run_sampled(|cx| play(&mut cx.audio));
    }

    pub fn push_input(&mut self, event: InputEvent) {
        if self.journal().admit(&event) {
            self.vm.enter(|cx| cx.world.input.push(event));
        }
    }

    pub fn force_touch_controls(&mut self, shown: bool) {
        self.push_input(InputEvent::TouchControls { shown });
    }

    pub fn controls(&self) -> &moai_sim::controls::Controls {
        &self.vm.state().world.input.controls
    }

    pub fn is_paused(&self) -> bool {
        self.vm.state().paused
    }

    /// Frees the GPU resources of the game's objects. They are made again when the objects are next drawn.
    pub fn release_gpu(&mut self) {
        self.vm.enter(|cx| {
            let State { graphics, world, assets, .. } = &mut **cx;
            graphics.release_gpu(world);
            assets.compiler = None;
        });
    }

    pub fn step_seconds(&self) -> f64 {
        self.vm.state().pacer.step
    }

    /// Whether a script has called `os.exit`.
    pub fn wants_exit(&self) -> bool {
        self.vm.exit_status().is_some()
    }

    /// Whether a script error has gone uncaught.
    pub fn has_failed(&self) -> bool {
        self.error_count() > 0
    }

    /// How many script errors have gone uncaught, including those that were too frequent to log.
    pub fn error_count(&self) -> u64 {
        self.vm.state().log.errors
    }

    pub fn limit_status(&self) -> LimitStatus {
        self.vm.limit_status()
    }

    /// Runs the game's last listener and finalizers, closes its files, and returns the exit status.
    pub fn finish(mut self) -> i32 {
        let has_reported = self.finish_profiling();
        let status = self.vm.enter(|cx| {
            begin_closing_turn(cx, Call::Finish);
            let requested = cx.take_exit_status();
            cx.online.roll_back_transactions();
            fire(cx, cx.singletons.sim, MOAISim::EVENT_FINALIZE, |_| {});
            finalize_all(cx);
            cx.disarm_hook();
            cx.exit_status().or(requested).filter(|&status| status != 0).unwrap_or((cx.log.errors > 0).into())
        });
        self.vm.enter(check_against_journal);
        // Lua's own finalizers run as the state closes, and may yet ask the journal something.
        let journal = self.journal().clone();
        drop(self);
        if journal.finish() && has_reported {
            status.unwrap_or(1)
        } else {
            status.filter(|&status| status != 0).unwrap_or(1)
        }
    }
}

fn run_chunk(cx: &mut Cx, loader: Private, source: &str) {
    let Some([chunk, problem]) = cx.call_private(loader, |cx| _ = cx.push(source)) else { return };
    let problem = cx.text(problem).inspect(|problem| cx.log.error(problem));
    if problem.is_some() || cx.call::<0>(chunk, |_| {}).is_none() {
        (cx.log.problems.has_lost_code, cx.log.problems.has_failed_to_load) = (true, true);
    }
}
