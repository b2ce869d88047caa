//! The state of the bodies that can move, saved so that steps can be taken again.

use box2d_rust::body::make_body_id;
use box2d_rust::collision::Manifold;
use box2d_rust::contact::{get_contact_sim, get_contact_sim_ref};
use box2d_rust::types::BodyType;
use glam::Vec2;
use moai_sim::Id;

use super::Solver3;
use super::engine::Engine;
use crate::solver::{BodyState, Pose};

#[derive(Default)]
pub(crate) struct SavedBodies {
    bodies: Vec<SavedBody>,
    contacts: SavedContacts,
}

/// In order of their shapes. Box2D starts each step from the last step's impulses.
pub(super) type SavedContacts = Vec<([i32; 2], Manifold)>;

struct SavedBody {
    id: Id,
    index: i32,
    pose: Pose,
    motion: (Vec2, f32),
    force: (box2d_rust::Vec2, f32),
    sleep_time: f32,
}

impl SavedBodies {
    pub(crate) fn contains(&self, id: Id) -> bool {
        self.bodies.iter().any(|body| body.id == id)
    }
}

impl Solver3 {
    /// Box2D keeps a contact's points while its bodies move only a little, so a step would depend on earlier steps.
    pub(crate) fn stop_recycling_contacts(&self) {
        self.with(|engine| engine.world.contact_recycle_distance = 0.0);
    }

    pub(crate) fn save(&self) -> SavedBodies {
        self.with(|engine| {
            let can_move = |&(index, _): &(i32, _)| engine.world.bodies[index as usize].type_ != BodyType::Static;
            let bodies = engine.bodies.iter().filter(can_move).map(|(index, record)| SavedBody {
                id: record.state.id,
                index,
                pose: record.pose,
                motion: engine.motion(make_body_id(&engine.world, index)),
                force: (engine.sim(index).force, engine.sim(index).torque),
                sleep_time: engine.world.bodies[index as usize].sleep_time,
            });
            let touching = engine.touching();
            let mut contacts: Vec<_> = touching
                .map(|id| (engine.sorted_shapes_in(id), get_contact_sim_ref(&engine.world, id).manifold))
                .collect();
            contacts.sort_unstable_by_key(|&(shapes, _)| shapes);
            SavedBodies { bodies: bodies.collect(), contacts }
        })
    }

    /// Has the next step begin with the saved impulses. Their contacts may have ended since, and that step finds them anew.
    pub(crate) fn restore_impulses(&self, saved: &SavedBodies) {
        self.with(|engine| engine.restored_contacts = Some(saved.contacts.clone()));
    }

    /// Puts back those of the saved bodies that still exist and are chosen, and visits each.
    pub(crate) fn restore(
        &self,
        saved: &SavedBodies,
        choose: impl Fn(Id) -> bool,
        mut visit: impl FnMut(&BodyState, Pose),
    ) {
        self.with(|engine| {
            for body in saved.bodies.iter().filter(|body| choose(body.id)) {
                if engine.bodies.get(body.index).is_some_and(|record| record.state.id == body.id) {
                    engine.restore_body(body);
                    visit(&engine.bodies[body.index].state, body.pose);
                }
            }
        });
    }
}

impl Engine {
    fn restore_body(&mut self, saved: &SavedBody) {
        let (body, pose) = (make_body_id(&self.world, saved.index), self.bodies[saved.index].pose);
        if (pose.position, pose.radians) != (saved.pose.position, saved.pose.radians) {
            self.set_pose(body, saved.pose);
        }
        self.set_motion(body, saved.motion);
        self.world.bodies[saved.index as usize].sleep_time = saved.sleep_time;
        let sim = self.sim_mut(saved.index);
        (sim.force, sim.torque) = saved.force;
    }

    /// Call it once a step has found its contacts.
    pub(super) fn apply_restored_impulses(&mut self) {
        let Some(saved) = self.restored_contacts.take() else { return };
        for contact in self.touching().collect::<Vec<_>>() {
            let place = saved.binary_search_by_key(&self.sorted_shapes_in(contact), |&(shapes, _)| shapes);
            let old = place.map_or(&[][..], |place| &saved[place].1.points[..saved[place].1.point_count as usize]);
            for point in &mut get_contact_sim(&mut self.world, contact).manifold.points {
                // A contact that has been made again may have its shapes, and so the halves of its IDs, in the other order.
                let same = old.iter().find(|old| old.id == point.id || old.id == point.id.swap_bytes());
                (point.normal_impulse, point.tangent_impulse) =
                    same.map_or((0.0, 0.0), |old| (old.normal_impulse, old.tangent_impulse));
            }
        }
    }

    fn sorted_shapes_in(&self, contact: i32) -> [i32; 2] {
        let [a, b] = self.shapes_in(contact);
        [a.min(b), a.max(b)]
    }
}
