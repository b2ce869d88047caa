//! Applies the changes in a space's queue: at once if the space is open, and otherwise when the step ends.

use moai_sim::{Host, World};

use crate::change::{BodyChange, Change};
use crate::space::State;
use crate::{Body, Fixture, Joint, Live, Space, node};

impl Space {
    pub(crate) fn request(&self, host: &mut dyn Host, change: Change) {
        if self.state.get() != State::Failed {
            self.changes.borrow_mut().push_back(change);
            self.apply_changes(host);
        }
    }

    /// Applies the queued changes. Handlers are told of the contacts that end, and may queue further changes.
    pub(crate) fn apply_changes(&self, host: &mut dyn Host) {
        if self.state.get() != State::Open {
            return;
        }
        self.state.set(State::Locked);
        let next = || self.changes.borrow_mut().pop_front();
        while let Some(change) = next() {
            apply(host, change);
        }
        self.state.set(State::Open);
    }
}

/// Gives `None` if an earlier change has destroyed the object.
fn apply(host: &mut dyn Host, change: Change) -> Option<()> {
    match change {
        Change::DestroyFixture(id) => Live::<Fixture>::of(host.world(), id)?.remove(host),
        Change::UpdateSensor(id) => Live::<Fixture>::of(host.world(), id)?.raw.update_sensor(host),
        Change::DestroyJoint(id) => Live::<Joint>::of(host.world(), id)?.remove(host.world()),
        Change::Body(id, change) => Live::<Body>::of(host.world(), id)?.apply(host, change),
    }
    Some(())
}

impl Body {
    fn apply(&self, host: &mut dyn Host, change: BodyChange) {
        match change {
            BodyChange::Destroy => {
                self.raw.report_end(host);
                self.remove(host.world());
            }
            BodyChange::Activate(active) if active != self.is_active() => {
                self.raw.report_end(host);
                self.raw.set_active(active);
                self.update_gears(host.world());
            }
            BodyChange::Become(kind) if kind != self.raw.kind() => {
                self.raw.report_end(host);
                self.raw.set_kind(kind);
                self.update_mass();
                self.update_gears(host.world());
            }
            BodyChange::FixRotation(is_fixed) if is_fixed != self.has_fixed_rotation() => {
                self.raw.set_fixed_rotation(is_fixed);
                self.update_mass();
            }
            BodyChange::ResetMass => self.update_mass(),
            BodyChange::FollowAttributes => node::follow_attributes(host.world(), self),
            BodyChange::Activate(_) | BodyChange::Become(_) | BodyChange::FixRotation(_) => {}
        }
    }

    fn remove(&self, world: &mut World) {
        self.joints.remove_all(world);
        let mut fixtures = Vec::new();
        self.raw.visit_shapes(&mut |fixture, _| fixtures.push(fixture.id));
        fixtures.dedup();
        fixtures.into_iter().for_each(|id| Live::<Fixture>::end(world, &self.space, id));
        self.raw.remove();
        Live::<Self>::end(world, &self.space, self.id());
    }
}
