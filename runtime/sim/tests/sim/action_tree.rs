//! The tree and a recursive model of it get the same random callbacks, and must make the same calls.

use fastrand::Rng;
use moai_sim::action::{self, Action, Kind, Timer};
use moai_sim::{Event, Id};

use crate::{Call, Scripted};

const ACTIONS: usize = 24;
const ROOT: usize = 0;
/// The changes that callbacks may make in one step.
const CHANGES_PER_STEP: u32 = 12;

/// Every third action is a group, and the others are coroutines.
fn is_group(action: usize) -> bool {
    action.is_multiple_of(3)
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Start { action: usize, parent: usize },
    Attach { action: usize, parent: usize },
    Stop(usize),
    Clear(usize),
    Pause(usize, bool),
    Throttle(usize, f32),
    Block { waiter: usize, blocker: usize },
}

#[derive(Debug, PartialEq)]
enum Heard {
    Resumed(usize, f32),
    Stopped(usize),
}

/// What the scripts of both sides share: the dice, and the record.
struct Scripts {
    random: Rng,
    changes_left: u32,
    heard: Vec<Heard>,
}

impl Scripts {
    fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), changes_left: 0, heard: Vec::new() }
    }

    fn hear(&mut self, heard: Heard) -> Option<Change> {
        self.heard.push(heard);
        self.changes_left = self.changes_left.checked_sub(1)?;
        Some(self.roll())
    }

    fn roll(&mut self) -> Change {
        let (action, other) = (self.random.usize(1..ACTIONS), self.random.usize(..ACTIONS));
        match self.random.u8(..14) {
            0..4 => Change::Start { action, parent: ROOT },
            4..6 => Change::Start { action, parent: other },
            6..8 => Change::Attach { action, parent: other },
            8 => Change::Stop(action),
            9 => Change::Clear(action),
            10 | 11 => Change::Pause(action, self.random.u8(..3) == 0),
            12 => Change::Throttle(action, [0.5, 1.0, 2.0][other % 3]),
            _ => Change::Block { waiter: action, blocker: other },
        }
    }
}

#[derive(Clone, Default)]
struct Naive {
    parent: Option<usize>,
    /// Each with the number of its arrival.
    children: Vec<(u64, usize)>,
    throttle: f32,
    paused: bool,
    blocker: Option<usize>,
    is_fresh: bool,
    has_run_in_step: bool,
    was_started_in_round: bool,
}

struct Model {
    actions: Vec<Naive>,
    arrivals: u64,
    started: Vec<usize>,
    scripts: Scripts,
}

impl Model {
    fn hear(&mut self, heard: Heard) {
        if let Some(change) = self.scripts.hear(heard) {
            self.apply(change);
        }
    }

    fn lineage(&self, action: usize) -> Vec<usize> {
        std::iter::successors(Some(action), |&action| self.actions[action].parent).collect()
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Attach { action, parent } => _ = self.attach(action, parent),
            Change::Start { action, parent } => self.actions[action].paused &= !self.attach(action, parent),
            Change::Stop(action) => {
                self.actions[action].paused = false;
                self.detach(action);
            }
            Change::Clear(action) => {
                for (_, child) in self.actions[action].children.clone() {
                    if self.actions[child].parent == Some(action) {
                        self.detach(child);
                    }
                }
            }
            Change::Pause(action, paused) => self.actions[action].paused = paused,
            Change::Throttle(action, throttle) => self.actions[action].throttle = throttle,
            Change::Block { waiter, blocker } if self.actions[blocker].parent.is_some() => {
                self.actions[waiter].blocker = Some(blocker);
            }
            Change::Block { .. } => {}
        }
    }

    fn attach(&mut self, action: usize, parent: usize) -> bool {
        if self.lineage(parent).contains(&action) {
            return false;
        }
        match self.actions[action].parent.replace(parent) {
            Some(old) if old == parent => return true,
            Some(old) => self.leave(action, old),
            None => {
                (self.actions[action].is_fresh, self.actions[action].was_started_in_round) = (true, true);
                self.started.push(action);
            }
        }
        self.arrivals += 1;
        self.actions[parent].children.push((self.arrivals, action));
        true
    }

    fn detach(&mut self, action: usize) {
        let Some(parent) = self.actions[action].parent.take() else { return };
        self.leave(action, parent);
        self.hear(Heard::Stopped(action));
    }

    fn leave(&mut self, action: usize, parent: usize) {
        self.actions[parent].children.retain(|&(_, child)| child != action);
        self.actions[action].blocker = None;
        self.actions.iter_mut().for_each(|waiter| _ = waiter.blocker.take_if(|blocker| *blocker == action));
    }

    fn is_halted(&self, action: usize) -> bool {
        self.actions[action].paused || self.actions[action].blocker.is_some()
    }

    fn visit(&mut self, id: usize, dt: f32) {
        let action = &mut self.actions[id];
        if action.was_started_in_round || (action.has_run_in_step && !action.is_fresh) {
            return;
        }
        action.has_run_in_step = true;
        let dt = if std::mem::take(&mut action.is_fresh) { 0.0 } else { dt * action.throttle };
        if self.is_halted(id) {
            return;
        }
        if !is_group(id) {
            self.hear(Heard::Resumed(id, dt));
        }
        let mut last = 0;
        while let Some(&(arrival, child)) = self.actions[id].children.iter().find(|&&(arrival, _)| arrival > last) {
            last = arrival;
            self.visit(child, dt);
        }
        if is_group(id) && self.actions[id].children.is_empty() {
            self.detach(id);
        }
    }

    fn begin_round(&mut self) -> Vec<usize> {
        self.actions.iter_mut().for_each(|action| action.was_started_in_round = false);
        std::mem::take(&mut self.started)
    }

    fn step(&mut self, dt: f32) {
        self.actions.iter_mut().for_each(|action| action.has_run_in_step = false);
        self.begin_round();
        self.visit(ROOT, dt);
        while !self.started.is_empty() {
            for action in self.begin_round() {
                let lineage = self.lineage(action);
                let is_running =
                    lineage.last() == Some(&ROOT) && !lineage[1..].iter().any(|&above| self.is_halted(above));
                if self.actions[action].is_fresh && is_running {
                    self.visit(action, 0.0);
                }
            }
        }
    }
}

type Real = Scripted<(Vec<Id>, Scripts)>;

fn apply(host: &mut Real, change: Change) {
    let ids = host.state.0.clone();
    match change {
        Change::Start { action, parent } => _ = action::start(host, ids[action], ids[parent]),
        Change::Attach { action, parent } => _ = action::attach(host, ids[action], ids[parent]),
        Change::Stop(action) => action::stop(host, ids[action]),
        Change::Clear(action) => action::clear(host, ids[action]),
        Change::Pause(action, paused) => host.world.get_mut::<Action>(ids[action]).unwrap().paused = paused,
        Change::Throttle(action, throttle) => host.world.get_mut::<Action>(ids[action]).unwrap().throttle = throttle,
        Change::Block { waiter, blocker } if host.world.get::<Action>(ids[blocker]).unwrap().is_active() => {
            host.world.block(ids[waiter], ids[blocker]);
        }
        Change::Block { .. } => {}
    }
}

fn real(seed: u64) -> Real {
    let mut host = Scripted::new((Vec::new(), Scripts::new(seed)), |host: &mut Real, call| {
        let number = |id| host.state.0.iter().position(|&other| other == id).unwrap();
        let heard = match call {
            Call::Resume(id, dt) => Heard::Resumed(number(id), dt),
            Call::Notify(id, Event::STOP) => Heard::Stopped(number(id)),
            other => panic!("{other:?}"),
        };
        if let Some(change) = host.state.1.hear(heard) {
            apply(host, change);
        }
    });
    for number in 0..ACTIONS {
        let (id, mut action) =
            (host.world.create(), Action::new(if is_group(number) { Kind::Group } else { Kind::Coroutine }));
        action.finished = false;
        host.world.add(id, action);
        host.world.set_listens(id, Event::STOP, true);
        host.state.0.push(id);
    }
    host.world.set_root_action(Some(host.state.0[ROOT]));
    host
}

#[test]
fn the_tree_matches_a_naive_model_while_callbacks_change_it() {
    let mut calls = 0;
    for seed in 0..300 {
        let actions = vec![Naive { throttle: 1.0, is_fresh: true, ..Naive::default() }; ACTIONS];
        let (mut host, mut model) =
            (real(seed), Model { actions, arrivals: 0, started: Vec::new(), scripts: Scripts::new(seed) });
        for step in 0..100 {
            (host.state.1.changes_left, model.scripts.changes_left) = (CHANGES_PER_STEP, CHANGES_PER_STEP);
            for _ in 0..2 {
                let (change, same_change) = (host.state.1.roll(), model.scripts.roll());
                apply(&mut host, change);
                model.apply(same_change);
            }
            moai_sim::step(&mut host, 1.0);
            model.step(1.0);

            calls += model.scripts.heard.len();
            assert_eq!(
                std::mem::take(&mut host.state.1.heard),
                std::mem::take(&mut model.scripts.heard),
                "seed {seed}, step {step}"
            );
            for (&id, naive) in host.state.0.iter().zip(&model.actions) {
                let children = host.world.get::<Action>(id).unwrap().children();
                assert!(
                    children.eq(naive.children.iter().map(|&(_, child)| host.state.0[child])),
                    "seed {seed}, step {step}"
                );
            }
        }
    }
    assert!(calls > 100_000, "the trees were too quiet to show anything: {calls} calls");
}

#[test]
fn time_reaches_the_bottom_of_a_tree_a_million_deep() {
    let mut host = Scripted::new((), |_, _| {});
    let timer = host.world.create();
    host.world.add(timer, Timer::with_length(10.0));
    host.world.add(timer, Action::new(Kind::Timer));
    let mut top = timer;
    for _ in 0..1_000_000 {
        let group = host.world.create();
        host.world.add(group, Action::new(Kind::Group));
        action::attach(&mut host, top, group).unwrap();
        top = group;
    }
    host.world.set_root_action(Some(top));
    for dt in [0.0, 4.0] {
        moai_sim::step(&mut host, dt);
    }
    assert_eq!(host.world.get::<Timer>(timer).unwrap().time(), 4.0);
    moai_sim::step(&mut host, 6.0);
    assert_eq!(host.world.get::<Action>(top).unwrap().children().count(), 0);
}
