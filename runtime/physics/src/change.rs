//! Changes that end contacts or that Box2D cannot take during a step. They happen at once, or when the step ends.

use moai_sim::{Host, Id};

use crate::space::State;
use crate::{Body, BodyKind, Fixture, Joint, Live, Space};

pub(crate) enum Change {
    Body(Id, BodyChange),
    DestroyFixture(Id),
    DestroyJoint(Id),
    UpdateSensor(Id),
}

pub(crate) enum BodyChange {
    Destroy,
    Activate(bool),
    Become(BodyKind),
    FixRotation(bool),
    ResetMass,
    FollowAttributes,
}

impl Space {
    pub(crate) fn request(&self, host: &mut dyn Host, change: Change) {
        if self.state.get() != State::Failed {
            self.changes.borrow_mut().push_back(change);
            self.apply_changes(host);
        }
    }

    /// Handlers hear of the contacts that end, and may ask for further changes.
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
        Change::UpdateSensor(id) => Live::<Fixture>::of(host.world(), id)?.update_sensor(),
        Change::DestroyJoint(id) => Live::<Joint>::of(host.world(), id)?.remove(host.world()),
        Change::Body(id, change) => Live::<Body>::of(host.world(), id)?.apply(host, change),
    }
    Some(())
}
