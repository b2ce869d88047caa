mod gear;
mod link;
mod property;
mod spring;

use std::rc::Rc;

use box2d_rs::b2_joint::JointAsDerived;
use glam::Vec2;
use moai_sim::{Host, Id, World};

pub use link::Link;
pub use property::{Property, Switch};
pub use spring::Spring;
pub(crate) use spring::tune_spring;

use crate::change::Change;
use crate::engine::{JointTag, RawJoint};
use crate::error::{Error, Result};
use crate::units::Unit;
use crate::{Body, Live, Space};

const WRONG_KIND: Error = Error::Invalid("the joint is of another kind");

#[derive(Clone)]
pub struct Joint {
    tag: Rc<JointTag>,
    bodies: [Body; 2],
    raw: RawJoint,
    /// Only a gear has these.
    geared: Option<[Id; 2]>,
    /// Box2D's world has it. A gear is taken out while it cannot turn.
    is_installed: bool,
}

impl Joint {
    pub fn id(&self) -> Id {
        self.tag.id
    }

    pub fn bodies(&self) -> [Body; 2] {
        self.bodies.clone()
    }

    pub fn anchors(&self) -> [Vec2; 2] {
        let raw = self.raw.borrow();
        [raw.get_anchor_a(), raw.get_anchor_b()].map(|anchor| self.space().scale().give_vector(anchor))
    }

    pub fn ground_anchors(&self) -> Result<[Vec2; 2]> {
        let raw = self.raw.borrow();
        let JointAsDerived::EPulleyJoint(pulley) = raw.as_derived() else { return Err(WRONG_KIND) };
        let anchors = [pulley.get_ground_anchor_a(), pulley.get_ground_anchor_b()];
        Ok(anchors.map(|anchor| self.space().scale().give_vector(anchor)))
    }

    pub fn reaction_force(&self) -> Vec2 {
        self.space().scale().give_vector(self.raw.borrow().get_reaction_force(self.space().rate.get()))
    }

    pub fn reaction_torque(&self) -> f32 {
        self.space().scale().give(Unit::Square, self.raw.borrow().get_reaction_torque(self.space().rate.get()))
    }

    pub fn destroy(&self, host: &mut dyn Host) {
        self.space().request(host, Change::DestroyJoint(self.id()));
    }

    fn space(&self) -> &Space {
        &self.bodies[0].space
    }

    fn begin(self, world: &mut World) {
        self.bodies.iter().for_each(|body| body.joints.borrow_mut().push(self.id()));
        Live::begin(world, &self.space().clone(), self.id(), self);
    }

    pub(crate) fn remove(&self, world: &mut World) {
        self.remove_gears(world);
        self.bodies.iter().for_each(|body| body.joints.borrow_mut().retain(|&id| id != self.id()));
        if self.is_installed {
            self.space().raw.borrow_mut().destroy_joint(self.raw.clone());
        }
        Live::<Self>::end(world, self.space(), self.id());
    }
}
