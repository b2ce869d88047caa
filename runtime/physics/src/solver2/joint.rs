//! A joint's place in Box2D's world.
//!
//! A gear reads the four bodies of two other joints, and Box2D trusts that they are all being solved with it. So a gear
//! is taken out of the world while it cannot turn.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use box2d_rs::b2_body::B2bodyType;
use box2d_rs::b2_joint::{B2JointDefEnum, JointAsDerived};
use box2d_rs::joints::b2_gear_joint::B2gearJointDef;
use glam::Vec2;

use super::Solver2;
use super::engine::{RawJoint, Tags, bodies_of, from_raw};

pub(crate) struct Joint {
    pub(super) solver: Rc<Solver2>,
    raw: RefCell<RawJoint>,
    /// Only a gear has these.
    geared: Option<[RawJoint; 2]>,
    is_installed: Cell<bool>,
}

impl Joint {
    pub(super) fn new(solver: Rc<Solver2>, definition: &B2JointDefEnum<Tags>) -> Self {
        let raw = RefCell::new(solver.raw.borrow_mut().create_joint(definition));
        Self { solver, raw, geared: None, is_installed: Cell::new(true) }
    }

    pub(crate) fn gear(solver: Rc<Solver2>, joints: [&Self; 2], ratio: f32) -> Self {
        let joints = joints.map(Self::raw);
        let mut gear = Self::new(solver, &define_gear(&joints, ratio));
        gear.geared = Some(joints);
        gear.update_gear();
        gear
    }

    pub(super) fn raw(&self) -> RawJoint {
        self.raw.borrow().clone()
    }

    pub(super) fn uninstall(&self) {
        if self.is_installed.replace(false) {
            self.solver.raw.borrow_mut().destroy_joint(self.raw());
        }
    }

    /// Removes a gear from Box2D while a body is inactive or a driven body is not dynamic, and adds it again
    /// afterwards.
    pub(crate) fn update_gear(&self) {
        let Some(joints) = &self.geared else { return };
        let ratio = match self.raw().borrow().as_derived() {
            JointAsDerived::EGearJoint(gear) => gear.get_ratio(),
            _ => return,
        };
        let is_driven = |joint| bodies_of(joint)[1].borrow().get_type() == B2bodyType::B2DynamicBody;
        if !joints.iter().all(|joint| is_driven(joint) && joint.borrow().get_base().is_enabled()) {
            self.uninstall();
        } else if !self.is_installed.replace(true) {
            self.raw.replace(self.solver.raw.borrow_mut().create_joint(&define_gear(joints, ratio)));
        }
    }

    pub(crate) fn ground_anchors(&self) -> Option<[Vec2; 2]> {
        match self.raw().borrow().as_derived() {
            JointAsDerived::EPulleyJoint(pulley) => {
                Some([pulley.get_ground_anchor_a(), pulley.get_ground_anchor_b()].map(from_raw))
            }
            _ => None,
        }
    }
}

fn define_gear(joints: &[RawJoint; 2], ratio: f32) -> B2JointDefEnum<Tags> {
    let [joint1, joint2] = joints.clone().map(Some);
    let mut gear = B2gearJointDef { joint1, joint2, ratio, ..Default::default() };
    [gear.base.body_a, gear.base.body_b] = joints.each_ref().map(|joint| Some(joint.borrow().get_base().get_body_b()));
    gear.base.user_data = Some(Rc::default());
    B2JointDefEnum::GearJoint(gear)
}
