use std::ops::Deref;
use std::rc::Rc;

use moai_sim::{Host, Id, World};

use crate::change::Change;
use crate::error::Result;
use crate::solver::{FixtureState, SolverFixture};
use crate::units::Unit;
use crate::{Body, Filter, Live, Shape};

/// A shape on a body.
#[derive(Clone)]
pub struct Fixture(Rc<Shared>);

pub struct Shared {
    pub(crate) body: Body,
    pub(crate) raw: Box<dyn SolverFixture>,
    state: Rc<FixtureState>,
}

impl Deref for Fixture {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Body {
    /// Makes `id` a fixture of this body.
    pub fn add_fixture(&self, world: &mut World, id: Id, shape: Shape) -> Result {
        self.require_usable(world)?;
        let state = Rc::new(FixtureState { id, ..FixtureState::default() });
        let raw = self.raw.add_fixture(state.clone(), shape.build(self.space.scale())?)?;
        Live::begin(world, &self.space, id, Fixture(Rc::new(Shared { body: self.clone(), raw, state })));
        Ok(())
    }
}

impl Fixture {
    pub fn id(&self) -> Id {
        self.state.id
    }

    pub fn body(&self) -> Body {
        self.body.clone()
    }

    pub fn filter(&self) -> Filter {
        self.state.filter.get()
    }

    pub fn set_filter(&self, filter: Filter) {
        if self.state.filter.replace(filter) != filter {
            self.body.space.refiltered.borrow_mut().push(self.id());
        }
    }

    /// Requests calls to [`Host::collide`] in these phases, for contacts with fixtures of these categories.
    pub fn listen(&self, phases: u32, categories: u32) {
        self.state.phases.set(phases);
        self.state.categories.set(categories);
        self.body.space.handlers.want(phases);
    }

    /// The density takes effect when the body's mass is next reset.
    pub fn set_density(&self, density: f32) -> Result {
        self.body.space.scale().import_unsigned(Unit::Density, density).map(|density| self.state.density.set(density))
    }

    pub fn set_friction(&self, friction: f32) -> Result {
        self.body.space.scale().import_unsigned(Unit::Factor, friction).map(|friction| self.raw.set_friction(friction))
    }

    pub fn set_restitution(&self, restitution: f32) -> Result {
        self.raw.set_restitution(self.body.space.scale().import(Unit::Factor, restitution)?);
        Ok(())
    }

    pub fn set_sensor(&self, host: &mut dyn Host, is_sensor: bool) {
        if self.state.is_sensor.replace(is_sensor) != is_sensor {
            self.body.space.request(host, Change::UpdateSensor(self.id()));
        }
    }

    pub fn destroy(&self, host: &mut dyn Host) {
        self.body.space.request(host, Change::DestroyFixture(self.id()));
    }

    pub(crate) fn remove(&self, host: &mut dyn Host) {
        self.raw.remove(host);
        self.body.update_mass();
        Live::<Self>::end(host.world(), &self.body.space, self.id());
    }
}
