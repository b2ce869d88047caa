mod definition;
mod gear;
mod property;

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use glam::Vec2;
use moai_sim::{Host, Id, World};

pub use definition::JointDef;
pub use property::{Property, Switch};

use crate::change::Change;
use crate::error::{Result, WRONG_KIND};
use crate::solver::SolverJoint;
use crate::units::Unit;
use crate::{Body, Live, Space, solver2};

#[derive(Clone)]
pub struct Joint(Rc<Shared>);

pub struct Shared {
    id: Id,
    /// Counts up with each joint that the space makes.
    serial: u64,
    kind: JointKind,
    bodies: [Body; 2],
    raw: Box<dyn SolverJoint>,
    /// The gear joints that use this joint.
    gears: JointSet,
}

impl Deref for Joint {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum JointKind {
    /// A gear, with the two joints that it couples.
    Gear([Id; 2]),
    Prismatic,
    Revolute,
    Other,
}

/// Joints by their serial numbers, so oldest first. Its clones share its contents.
#[derive(Clone, Default)]
pub(crate) struct JointSet(Rc<RefCell<BTreeMap<u64, Id>>>);

impl JointSet {
    fn insert(&self, joint: &Joint) {
        self.0.borrow_mut().insert(joint.serial, joint.id());
    }

    fn remove(&self, joint: &Joint) {
        self.0.borrow_mut().remove(&joint.serial);
    }

    fn joints(&self, world: &World) -> Vec<Joint> {
        self.0.borrow().values().filter_map(|&id| Live::of(world, id)).collect()
    }

    /// Removes the joints from their space. Removing a joint also removes its gears.
    pub(crate) fn remove_all(&self, world: &mut World) {
        for id in self.0.take().into_values() {
            if let Some(joint) = Live::<Joint>::of(world, id) {
                joint.remove(world);
            }
        }
    }
}

impl Space {
    fn begin_joint(&self, world: &mut World, id: Id, kind: JointKind, bodies: [Body; 2], raw: Box<dyn SolverJoint>) {
        let serial = self.joints_made.replace(self.joints_made.get() + 1);
        let joint = Joint(Rc::new(Shared { id, serial, kind, bodies, raw, gears: JointSet::default() }));
        joint.owners(world).iter().for_each(|set| set.insert(&joint));
        Live::begin(world, self, id, joint);
    }
}

impl Joint {
    pub fn id(&self) -> Id {
        self.id
    }

    pub fn bodies(&self) -> [Body; 2] {
        self.bodies.clone()
    }

    pub fn anchors(&self) -> [Vec2; 2] {
        self.raw.anchors().map(|anchor| self.space().scale().export_vector(anchor))
    }

    pub fn ground_anchors(&self) -> Result<[Vec2; 2]> {
        let anchors = self.in_solver_2().and_then(solver2::Joint::ground_anchors).ok_or(WRONG_KIND)?;
        Ok(anchors.map(|anchor| self.space().scale().export_vector(anchor)))
    }

    pub fn reaction_force(&self) -> Vec2 {
        self.space().scale().export_vector(self.raw.reaction_force())
    }

    pub fn reaction_torque(&self) -> f32 {
        self.space().scale().export(Unit::Square, self.raw.reaction_torque())
    }

    pub fn destroy(&self, host: &mut dyn Host) {
        self.space().request(host, Change::DestroyJoint(self.id()));
    }

    fn space(&self) -> &Space {
        &self.bodies[0].space
    }

    /// The sets that list this joint: those of its bodies, and for a gear those of its two joints.
    fn owners(&self, world: &World) -> Vec<JointSet> {
        let wheels = self.geared_joints(world).into_iter().flatten();
        wheels.map(|joint| joint.gears.clone()).chain(self.bodies.iter().map(|body| body.joints.clone())).collect()
    }

    /// Returns the solver's joint, for what only Box2D 2 has.
    fn in_solver_2(&self) -> Option<&solver2::Joint> {
        (&*self.raw as &dyn Any).downcast_ref()
    }

    /// Removes the joint, and the gears that use it.
    pub(crate) fn remove(&self, world: &mut World) {
        self.gears.remove_all(world);
        self.owners(world).iter().for_each(|set| set.remove(self));
        self.raw.remove();
        Live::<Self>::end(world, self.space(), self.id());
    }
}
