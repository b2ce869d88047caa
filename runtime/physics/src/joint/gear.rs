//! A gear couples two other joints, and is destroyed with either. Only Box2D 2 has gears.

use moai_sim::{Id, World};

use super::{Joint, JointKind};
use crate::error::{Error, Result, WRONG_KIND, require};
use crate::solver::own;
use crate::solver2::{self, Solver2};
use crate::units::Unit;
use crate::{Body, BodyKind, Live, Space};

impl Space {
    /// Makes `id` a gear between the second bodies of two joints.
    pub fn add_gear(&self, world: &mut World, id: Id, joints: [Joint; 2], ratio: f32) -> Result {
        let solver = self.solver_as::<Solver2>().ok_or(Error::NeedsSolver2("gear joints"))?;
        for joint in &joints {
            Live::<Joint>::of(world, joint.id()).ok_or(Error::JointGone)?;
            let is_simple = matches!(joint.kind, JointKind::Revolute | JointKind::Prismatic);
            require(is_simple, "a gear needs revolute or prismatic joints")?;
            require(joint.bodies[1].raw.kind() == BodyKind::Dynamic, "the second body of each joint must be dynamic")?;
        }
        let bodies = joints.each_ref().map(|joint| joint.bodies[1].clone());
        self.require_joinable(world, &bodies)?;
        let ratio = self.scale().import(Unit::Factor, ratio)?;
        let raw = solver2::Joint::gear(solver, joints.each_ref().map(|joint| own(&*joint.raw)), ratio);
        self.begin_joint(world, id, JointKind::Gear(joints.map(|joint| joint.id())), bodies, Box::new(raw));
        Ok(())
    }
}

impl Body {
    /// Updates the gears that read this body, after it has changed its type or whether it is active.
    pub(crate) fn update_gears(&self, world: &World) {
        for joint in self.joints.joints(world) {
            joint.gears.joints(world).iter().filter_map(Joint::in_solver_2).for_each(solver2::Joint::update_gear);
        }
    }
}

impl Joint {
    pub fn geared_joints(&self, world: &World) -> Result<[Self; 2]> {
        let JointKind::Gear(joints) = self.kind else { return Err(WRONG_KIND) };
        let [first, second] = joints.map(|id| Live::of(world, id).ok_or(Error::JointGone));
        Ok([first?, second?])
    }
}
