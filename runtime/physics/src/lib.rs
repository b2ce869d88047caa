//! Rigid bodies. A [`Space`] is an action, a [`Body`] is a node, and no type of Box2D's leaves this crate.
//!
//! All values are in game units and degrees. Inputs are checked, because Box2D panics on bad ones. The public types are
//! cheap handles that borrow nothing, so they may be kept across a call to a script.
//!
//! Only `solver2` and `solver3` name a version of Box2D. The other files reach them through the traits in `solver`.

mod apply;
mod body;
mod change;
mod contact;
mod debug_draw;
mod error;
mod filter;
mod fixture;
mod joint;
mod mass;
mod node;
mod query;
mod replay;
mod settings;
mod shape;
mod solver;
mod solver2;
mod solver3;
mod space;
mod spring;
mod units;

pub use body::{Body, BodyKind};
pub use contact::{Arbiter, phase};
pub use debug_draw::{Figure, Style, show};
pub use error::{Error, Result};
pub use filter::Filter;
pub use fixture::Fixture;
pub use joint::{Joint, JointDef, Property, Switch};
pub use query::{Hit, Region, Slide};
pub use replay::{Replay, SavedPose};
pub use settings::SleepSetting;
pub use shape::Shape;
pub use space::Space;
pub use spring::Spring;

use moai_sim::{Id, Part, World};

/// The part of an object that stands for a body, a fixture or a joint, which a script may destroy.
pub struct Live<T>(Option<T>);

impl<T: 'static> Part for Live<T> {}

impl<T: Clone + 'static> Live<T> {
    /// Returns the handle, or `None` once it has been destroyed.
    pub fn of(world: &World, id: Id) -> Option<T> {
        world.get::<Self>(id)?.0.clone()
    }

    /// Borrows the handle, or gives `None` once it has been destroyed.
    #[inline]
    pub fn handle(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// The object and its space keep each other alive, so the collector never takes a part of a simulation.
    fn begin(world: &mut World, space: &Space, id: Id, handle: T) {
        world.add(id, Self(Some(handle)));
        world.retain(space.id, [id]);
        world.retain(id, [space.id]);
    }

    fn end(world: &mut World, space: &Space, id: Id) {
        world.add(id, Self(None));
        world.release(space.id, [id]);
        world.release(id, [space.id]);
    }
}
