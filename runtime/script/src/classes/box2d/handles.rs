//! How Box2D's handles and errors pass in and out of calls.

use moai_physics::{Body, Error, Fixture, Joint, Live};

use crate::classes::prelude::*;

pub(super) fn fault(error: Error) -> Fault {
    let (message, detail) = match error {
        Error::VertexCount(count) => (Message::VertexCount, Some(count)),
        Error::BodyGone => (Message::BodyGone, None),
        Error::FixtureGone => (Message::FixtureGone, None),
        Error::JointGone => (Message::JointGone, None),
        Error::Locked => (Message::WorldLocked, None),
        // A game that goes on without the joint or the shape that it asked for is of no use, so these are raised.
        Error::UnknownSolver | Error::SolverInUse | Error::NeedsSolver2(_) | Error::NeedsSolver3(_) => {
            return Fault::Error(error.to_string());
        }
        Error::Failed | Error::Invalid(_) => return Warning::new(error).into(),
    };
    Warning::new(error).known_as(message, detail).into()
}

impl<T: Described<State>> Described<State> for moai_physics::Result<T> {
    const TYPE: Type = T::TYPE;
}

impl<T: Results<State>> Results<State> for moai_physics::Result<T> {
    const IS_FAST: bool = T::IS_FAST;

    #[inline]
    fn put_fast(self, call: &mut FastCall<State>) -> Fallible {
        self.map_err(fault)?.put_fast(call)
    }

    fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
        self.map_err(fault)?.push(cx)
    }
}

/// Lets a handle be a result, and a parameter that warns if its object has been destroyed.
macro_rules! handles {
    ($($handle:ty => $gone:expr,)*) => {$(
        impl Described<State> for $handle {
            const TYPE: Type = Obj::<Live<Self>>::TYPE;
        }

        impl Arg<State> for $handle {
            const IS_FAST_RECEIVER: bool = true;

            fn of_receiver(state: &State, id: Id) -> Option<Self> {
                Live::of(&state.world, id)
            }

            fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
                let object = Obj::<Live<Self>>::read(cx, position)?;
                Live::of(&cx.world, object.id).ok_or_else(|| Mismatch::new(position, "one that is not destroyed"))
            }

            fn read_required(cx: &mut Cx, position: i32, name: &str) -> Fallible<Self> {
                let object = Obj::<Live<Self>>::read_required(cx, position, name)?;
                Live::of(&cx.world, object.id).ok_or_else(|| fault($gone))
            }
        }

        impl Results<State> for $handle {
            fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
                cx.push(self.id());
                Ok(Outcome::Return(1))
            }
        }
    )*};
}

handles! {
    Body => Error::BodyGone,
    Fixture => Error::FixtureGone,
    Joint => Error::JointGone,
}

/// Makes an object of the class `C`, for `fill` to give its parts.
pub(super) fn make<C: Declared<State>>(
    cx: &mut Cx,
    fill: impl FnOnce(&mut World, Id) -> moai_physics::Result,
) -> Fallible<New<C>> {
    let object = create_bare::<C>(cx);
    fill(&mut cx.world, object.id).map_err(fault)?;
    Ok(object)
}
