//! Runs small games frame by frame on fake services: no real time, no thread and no window.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use moai_assets::Vfs;
use moai_host_common::platform::{Audio, Clock, Hooks, Phase, Platform, Storage, Window};
use moai_host_common::{Failure, Game, JournalMode, Settings};
use moai_render::{Backend, DrawList, Drawn};
use moai_script::{Options, Runtime, UserFolders};
use moai_sim::input::{DisplayInfo, WindowInfo};

const STEP: Duration = Duration::from_nanos(16_666_667);
const COUNTER: &str = "
    MOAISim.openWindow('counter', 64, 32)
    function steps() return math.floor(MOAISim.getElapsedTime() / MOAISim.getStep() + 0.5) end
";

/// The state of all the fake services. The test and the game share it.
#[derive(Clone)]
struct Fake(Rc<State>);

struct State {
    now: Cell<Instant>,
    phases: RefCell<Vec<Phase>>,
    is_stop_requested: Cell<bool>,
    is_damaged: Cell<bool>,
}

impl Clock for Fake {
    fn now(&self) -> Instant {
        self.0.now.get()
    }
}

impl Storage for Fake {
    fn files(&self) -> Vfs {
        Vfs::default()
    }

    fn user_folders(&self) -> Option<UserFolders> {
        None
    }

    fn set_working_folder(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn check(&self) -> Result<(), Failure> {
        if self.0.is_damaged.get() { Err(Failure::System("damaged".into())) } else { Ok(()) }
    }
}

impl Hooks for Fake {
    fn enter_phase(&mut self, phase: Phase, _: &Runtime) {
        self.0.phases.borrow_mut().push(phase);
    }

    fn is_stop_requested(&self) -> bool {
        self.0.is_stop_requested.get()
    }
}

#[derive(Default)]
struct FakeWindow {
    title: String,
    frames_drawn: u32,
}

impl Window for FakeWindow {
    fn update(&mut self, runtime: &Runtime) -> Result<(), Failure> {
        self.title.clone_from(&runtime.window().title);
        Ok(())
    }

    fn renderer(&mut self) -> Option<&mut dyn Backend> {
        Some(self)
    }
}

impl Backend for FakeWindow {
    fn draw(&mut self, _: &DrawList) -> Drawn {
        self.frames_drawn += 1;
        Drawn::default()
    }
}

#[derive(Default)]
struct FakeAudio {
    updates: u32,
}

impl Audio for FakeAudio {
    fn play(&mut self, _: &mut moai_audio::System) {
        self.updates += 1;
    }
}

fn load(code: &str, frames: Option<u64>) -> (Game, Rc<State>) {
    let state = Rc::new(State {
        now: Cell::new(Instant::now()),
        phases: RefCell::default(),
        is_stop_requested: Cell::new(false),
        is_damaged: Cell::new(false),
    });
    let fake = || Box::new(Fake(Rc::clone(&state)));
    let platform = Platform {
        clock: fake(),
        storage: fake(),
        hooks: fake(),
        network: None,
        workers: None,
        online: None,
        desktop: None,
        watcher: None,
    };
    let options = Options { strict: true, virtual_time: true, ..Options::default() };
    let settings = Settings { options, code: vec![code.into()], frames, ..Settings::default() };
    (Game::load(settings, JournalMode::Off, platform).unwrap(), state)
}

#[track_caller]
fn check(game: &mut Game, condition: &str) {
    game.runtime.run_code(&format!("assert({condition})"));
    assert!(!game.runtime.has_failed(), "{condition}");
}

#[test]
fn each_call_runs_one_frame_and_sets_the_next_deadline() {
    let (mut game, fake) = load(COUNTER, None);
    let (start, mut window, mut audio) = (fake.now.get(), FakeWindow::default(), FakeAudio::default());
    assert_eq!(game.deadline(), None);
    for _ in 0..60 {
        assert!(game.is_running());
        assert!(game.run_frame(Some(&mut window), Some(&mut audio)).unwrap());
        fake.now.set(game.deadline().unwrap());
    }
    assert!((fake.now.get() - start).abs_diff(Duration::from_secs(1)) < Duration::from_millis(1));
    assert_eq!((window.title.as_str(), window.frames_drawn, audio.updates), ("counter", 60, 60));
    check(&mut game, "steps() == 60");

    fake.is_stop_requested.set(true);
    assert!(!game.is_running());
    assert_eq!(game.drain(), None);
    assert_eq!(game.finish(), 0);
    assert_eq!(*fake.phases.borrow(), [Phase::Running, Phase::Draining]);
}

#[test]
fn an_interpolating_game_is_drawn_at_the_displays_rate_and_moves_evenly() {
    let code = "MOAISim.openWindow('smooth', 100, 100)
        window, prop, deck, drawn, steps = require 'moai.window', MOAIProp.new(), MOAIScriptDeck.new(), {}, 0
        window.setInterpolation(true)
        deck:setDrawCallback(function() drawn[#drawn + 1] = prop:getWorldLoc() end)
        prop:setDeck(deck)
        MOAIRenderMgr.setRenderTable { prop }
        mover = MOAICoroutine.new()
        mover:run(function() while true do steps = steps + 1 prop:addLoc(1, 0) coroutine.yield() end end)";
    let ((mut game, fake), mut window) = (load(code, None), FakeWindow::default());
    let display = DisplayInfo { name: String::new(), width: 100, height: 100, scale: 1.0, refresh_rate: Some(144.0) };
    game.set_window_info(&WindowInfo {
        scale: 1.0,
        displays: vec![display],
        display: Some(0),
        ..WindowInfo::default()
    });
    let mut run = |game: &mut Game, frames| {
        for _ in 0..frames {
            game.run_frame(Some(&mut window), None).unwrap();
            fake.now.set(fake.now.get() + Duration::from_secs(1) / 144);
            assert!(game.deadline().unwrap() <= fake.now.get());
        }
    };
    run(&mut game, 144);
    check(&mut game, "#drawn == 144 and steps == 61 and prop:getWorldLoc() == 61");
    game.runtime
        .run_code("for frame = 2, 144 do assert(math.abs(drawn[frame] - drawn[frame - 1] - 60 / 144) < 1e-3) end");

    game.runtime.run_code("drawn = {} prop:addLoc(1000, 0) window.skipInterpolation(prop)");
    run(&mut game, 10);
    game.runtime.run_code("for _, x in ipairs(drawn) do assert(x < 62 or x >= 1062, x) end");
    check(&mut game, "drawn[10] > 1062");
}

#[test]
fn a_late_frame_moves_the_deadline_by_whole_steps() {
    let (mut game, fake) = load(COUNTER, None);
    game.run_frame(None, None).unwrap();
    let missed = game.deadline().unwrap();
    fake.now.set(missed + STEP * 5 / 2);
    game.run_frame(None, None).unwrap();
    assert!((game.deadline().unwrap() - missed).abs_diff(STEP * 3) < Duration::from_micros(1));
}

#[test]
fn a_frame_limit_runs_without_waiting_and_without_sound() {
    let ((mut game, _), mut audio) = (load(COUNTER, Some(5)), FakeAudio::default());
    for _ in 0..5 {
        assert!(game.is_running() && game.deadline().is_none());
        game.run_frame(None, Some(&mut audio)).unwrap();
    }
    assert!(!game.is_running());
    assert_eq!(audio.updates, 0);
    check(&mut game, "steps() == 5");
}

#[test]
fn a_background_job_finishes_without_a_thread() {
    let (mut game, _) = load(COUNTER, Some(3));
    game.runtime.run_code(
        "buffer, queue = MOAIDataBuffer.new(), MOAITaskThread.new()
        buffer:loadAsync('Cargo.toml', queue, function() loaded = buffer:getString() end)",
    );
    check(&mut game, "not loaded");
    while game.is_running() {
        game.run_frame(None, None).unwrap();
    }
    check(&mut game, "loaded:find 'moai%-host%-common'");
}

#[test]
fn damaged_storage_stops_the_game() {
    let (game, fake) = load(COUNTER, None);
    assert!(game.is_running());
    fake.is_damaged.set(true);
    assert!(!game.is_running() && game.check_storage().is_err());
}
