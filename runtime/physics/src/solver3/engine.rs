//! Box2D's world, and what is kept beside it for each body and shape.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use box2d_rust::body::BodySim;
use box2d_rust::core::NULL_INDEX;
use box2d_rust::types::default_world_def;
use box2d_rust::world::World;
use box2d_rust::{BodyId, Rot, Transform};
use glam::Vec2;

use super::saved::SavedContacts;
use crate::solver::{BodyState, FixtureState, Pose};

/// Box2D numbers its bodies, shapes and contacts from 0, and uses a number again once it is free.
pub(super) struct Engine {
    pub(super) world: World,
    pub(super) bodies: Slots<BodyRecord>,
    /// The fixture of each shape.
    pub(super) fixtures: Slots<Rc<FixtureState>>,
    /// The pairs of shapes that overlap where one is a sensor. Each pair is here in both orders.
    pub(super) overlaps: BTreeSet<[i32; 2]>,
    /// The contacts that are disabled for this step.
    pub(super) disabled: BTreeSet<i32>,
    /// The bodies that handlers have put to sleep. It is `Some` only between finding contacts and solving them.
    pub(super) to_sleep: Option<Vec<BodyId>>,
    /// The list of moved proxies has entries for proxies that have gone.
    pub(super) has_stale_moves: bool,
    pub(super) has_had_chain: bool,
    /// The speed below which a body may sleep.
    pub(super) sleep_speed: f32,
    /// The static body that mouse joints pull from.
    pub(super) mouse_ground: Option<BodyId>,
    /// The impulses that the next step is to begin with, after the world has gone back.
    pub(super) restored_contacts: Option<SavedContacts>,
}

pub(super) struct BodyRecord {
    pub(super) state: Rc<BodyState>,
    /// Box2D keeps no angle, and so no count of whole turns.
    pub(super) pose: Pose,
    pub(super) has_fixed_rotation: bool,
    /// The velocity and the spin of an inactive body, which Box2D does not keep.
    pub(super) parked: (Vec2, f32),
}

impl Engine {
    pub(super) fn new() -> Self {
        Self {
            world: World::new(&default_world_def()),
            bodies: Slots(Vec::new()),
            fixtures: Slots(Vec::new()),
            overlaps: BTreeSet::new(),
            disabled: BTreeSet::new(),
            to_sleep: None,
            has_stale_moves: false,
            has_had_chain: false,
            sleep_speed: 0.0,
            mouse_ground: None,
            restored_contacts: None,
        }
    }

    pub(super) fn sim(&self, body: i32) -> &BodySim {
        let body = &self.world.bodies[body as usize];
        &self.world.solver_sets[body.set_index as usize].body_sims[body.local_index as usize]
    }

    pub(super) fn sim_mut(&mut self, body: i32) -> &mut BodySim {
        let body = &self.world.bodies[body as usize];
        &mut self.world.solver_sets[body.set_index as usize].body_sims[body.local_index as usize]
    }

    pub(super) fn shapes_of(&self, body: i32) -> impl Iterator<Item = i32> {
        let head = link(self.world.bodies[body as usize].head_shape_id);
        std::iter::successors(head, |&shape| link(self.world.shapes[shape as usize].next_shape_id))
    }

    pub(super) fn contacts_of(&self, body: i32) -> impl Iterator<Item = i32> {
        // A key is twice the number of a contact, plus 1 if this body is its second.
        let next = |&key: &i32| link(self.world.contacts[key as usize / 2].edges[key as usize % 2].next_key);
        std::iter::successors(link(self.world.bodies[body as usize].head_contact_key), next).map(|key| key / 2)
    }

    pub(super) fn shapes_in(&self, contact: i32) -> [i32; 2] {
        let contact = &self.world.contacts[contact as usize];
        [contact.shape_id_a, contact.shape_id_b]
    }
}

fn link(index: i32) -> Option<i32> {
    (index != NULL_INDEX).then_some(index)
}

/// Values by the number that Box2D has given their object.
pub(super) struct Slots<T>(Vec<Option<T>>);

impl<T> Slots<T> {
    pub(super) fn get(&self, index: i32) -> Option<&T> {
        self.0.get(index as usize)?.as_ref()
    }

    pub(super) fn insert(&mut self, index: i32, value: T) {
        self.0.resize_with(self.0.len().max(index as usize + 1), || None);
        self.0[index as usize] = Some(value);
    }

    pub(super) fn remove(&mut self, index: i32) {
        self.0[index as usize] = None;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (i32, &T)> {
        (0..).zip(&self.0).filter_map(|(index, value)| Some((index, value.as_ref()?)))
    }
}

const FILLED: &str = "an object has its slot until it is destroyed";

impl<T> Index<i32> for Slots<T> {
    type Output = T;

    fn index(&self, index: i32) -> &T {
        self.get(index).expect(FILLED)
    }
}

impl<T> IndexMut<i32> for Slots<T> {
    fn index_mut(&mut self, index: i32) -> &mut T {
        self.0[index as usize].as_mut().expect(FILLED)
    }
}

pub(super) fn to_raw(vector: Vec2) -> box2d_rust::Vec2 {
    box2d_rust::Vec2 { x: vector.x, y: vector.y }
}

pub(super) fn from_raw(vector: box2d_rust::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// `turn` is a cosine and a sine.
pub(super) fn raw_transform(position: Vec2, turn: Vec2) -> Transform {
    Transform { p: to_raw(position), q: Rot { c: turn.x, s: turn.y } }
}

/// Returns the cosine and the sine. Box2D's own are a tenth of a degree out, and the system's differ between platforms.
pub(super) fn turn_of(radians: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(radians);
    Vec2::new(cosine, sine)
}

impl Pose {
    pub(super) fn world_point(self, local: Vec2) -> Vec2 {
        self.position + self.turn.rotate(local)
    }

    pub(super) fn local_point(self, point: Vec2) -> Vec2 {
        self.local_vector(point - self.position)
    }

    pub(super) fn local_vector(self, vector: Vec2) -> Vec2 {
        self.turn.with_y(-self.turn.y).rotate(vector)
    }
}
