//! Going back some steps and taking them again, as a client does when it predicts bodies. It needs solver 3.

use std::collections::VecDeque;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use moai_sim::{Host, Id, World};

use crate::error::{Error, Result};
use crate::solver::Pose;
use crate::solver3::{SavedBodies, Solver3};
use crate::{Body, BodyKind, Space, node};

/// The steps that are remembered. It is more than a client goes back.
const MAX_FRAMES: usize = 128;

#[derive(Default)]
pub(crate) struct History {
    steps: u64,
    /// The last steps, newest last. It is `None` until a replay is first asked for.
    frames: Option<VecDeque<Frame>>,
}

struct Frame {
    dt: f32,
    after: SavedBodies,
}

/// A space that has gone back. Take its steps again, and then [`finish`](Self::finish).
pub struct Replay {
    space: Space,
    solver: Rc<Solver3>,
    present: SavedBodies,
    /// The lengths of the steps that are left, the next one last.
    steps: Vec<f32>,
}

/// A body's position and angle, with no rounding.
pub struct SavedPose(Pose);

impl Space {
    pub fn id(&self) -> Id {
        self.id
    }

    /// Returns how many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.history.borrow().steps
    }

    /// Makes a step depend as little as possible on the steps before, so that a client can repeat its server's steps.
    pub fn make_repeatable(&self) {
        self.solver_as::<Solver3>().iter().for_each(|solver| solver.stop_recycling_contacts());
    }

    pub(crate) fn note_step(&self, dt: f32) {
        let History { steps, frames } = &mut *self.history.borrow_mut();
        *steps += 1;
        if let Some((frames, solver)) = frames.as_mut().and_then(|frames| Some((frames, self.solver_as::<Solver3>()?)))
        {
            frames.drain(..frames.len().saturating_sub(MAX_FRAMES - 1));
            frames.push_back(Frame { dt, after: solver.save() });
        }
    }

    /// Puts the bodies back where they were `count` steps ago, as far as that is remembered. A step that is not
    /// remembered has the length `dt`.
    pub fn go_back(&self, world: &mut World, count: u64, dt: f32) -> Result<Replay> {
        let solver = self.solver_as::<Solver3>().ok_or(Error::NeedsSolver3("predicted bodies"))?;
        self.require_open()?;
        let History { steps, frames } = &mut *self.history.borrow_mut();
        let (frames, count) = (frames.get_or_insert_default(), count.min(*steps));
        *steps -= count;
        let steps = (0..count).map(|_| frames.pop_back().map_or(dt, |frame| frame.dt)).collect();
        let replay = Replay { space: self.clone(), present: solver.save(), solver, steps };
        if let Some(frame) = frames.back() {
            replay.restore(world, &frame.after, |_| true);
            replay.solver.restore_impulses(&frame.after);
        }
        Ok(replay)
    }
}

impl Replay {
    /// Returns whether a body has been put back. Ask before the first step.
    pub fn remembers(&self, body: &Body) -> bool {
        let history = self.space.history.borrow();
        history.frames.as_ref().and_then(VecDeque::back).is_some_and(|frame| frame.after.contains(body.id()))
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Takes the next step, with its collision handlers. Returns false if none was left.
    pub fn step(&mut self, host: &mut dyn Host) -> bool {
        self.steps.pop().map(|dt| self.space.step(host, dt)).is_some()
    }

    /// Keeps the new state of the chosen bodies. The others are as they were before the space went back.
    pub fn finish(self, world: &mut World, keep: impl Fn(Id) -> bool) {
        self.restore(world, &self.present, |id| !keep(id));
    }

    fn restore(&self, world: &mut World, saved: &SavedBodies, choose: impl Fn(Id) -> bool) {
        self.solver.restore(saved, choose, |body, pose| node::sync_node(world, body, pose, self.space.scale()));
    }
}

impl Body {
    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn kind(&self) -> BodyKind {
        self.raw.kind()
    }

    /// Returns its x, y and angle, and the rates at which they change.
    pub fn motion(&self) -> [Vec3; 2] {
        [self.position().extend(self.angle()), self.velocity().extend(self.spin())]
    }

    /// Takes what [`motion`](Self::motion) returns.
    pub fn set_motion(&self, world: &mut World, [pose, rates]: [Vec3; 2]) -> Result {
        self.place(world, pose.truncate(), pose.z)?;
        self.set_velocity(Vec2::new(rates.x, rates.y))?;
        self.set_spin(rates.z)
    }

    /// Adds to the x, y and angle at which the body's children are drawn.
    pub fn set_drawn_offset(&self, world: &mut World, offset: Vec3) {
        if self.state.drawn_offset.replace(offset) != offset {
            node::set_matrix(world, &self.state, self.raw.pose().turn);
        }
    }

    pub fn save_pose(&self) -> SavedPose {
        SavedPose(self.raw.pose())
    }

    pub fn restore_pose(&self, world: &mut World, SavedPose(pose): SavedPose) {
        // A script may have destroyed the body meanwhile.
        if self.require_usable(world).is_ok() {
            self.set_pose(world, pose.position, pose.radians);
        }
    }
}
