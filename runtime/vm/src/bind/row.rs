//! A variable number of arguments of one type.

use super::{Arg, Described, FastCall, Mismatch};
use crate::lua::{Cx, Embedder, Fallible, Type};

/// All the remaining arguments, as numbers. A nil among them counts as 0.
pub struct Row<T>(pub Vec<T>);

impl<S: Embedder, T: Described<S>> Described<S> for Row<T> {
    const TYPE: Type = Type::Repeated(&T::TYPE);
}

impl<S: Embedder, T: Arg<S> + Default> Arg<S> for Row<T> {
    const IS_FAST: bool = T::IS_FAST && matches!(T::TYPE.width(), 1);

    #[inline]
    fn read_fast(call: &mut FastCall<S>, _: Option<Self>) -> Option<Self> {
        std::iter::from_fn(|| (!call.is_next_nil()).then(|| T::read_fast(call, None))).collect::<Option<_>>().map(Self)
    }

    fn read(cx: &mut Cx<S>, first: i32) -> Result<Self, Mismatch> {
        (first..=cx.argument_count()).map(|position| T::read(cx, position)).collect::<Result<_, _>>().map(Self)
    }

    fn read_required(cx: &mut Cx<S>, first: i32, name: &str) -> Fallible<Self> {
        let positions = first..=cx.argument_count();
        positions.map(|position| T::read_or(cx, position, name, T::default())).collect::<Fallible<_>>().map(Self)
    }
}
