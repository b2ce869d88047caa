//! What bindings return.

use super::{Bytes, Callback, Described, FastCall, Table};
use crate::lua::{Cx, Embedder, Fallible, Fault, Local, Outcome, Type};

/// A Lua stack has room for 65,500 values, and the calls under way take some of that.
const MAX_RESULTS: usize = 60_000;

/// A type that a bound function can return. It becomes any number of Lua values.
pub trait Results<S: Embedder>: Described<S> + Sized {
    /// Whether it is made of numbers and booleans, and implements [`put_fast`](Self::put_fast).
    const IS_FAST: bool = false;

    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome>;

    /// Returns it from a fast call.
    fn put_fast(self, _call: &mut FastCall<S>) -> Fallible {
        unreachable!("a function with this result has no fast path")
    }
}

macro_rules! single_results {
    ($($type:ty $(=> $to_number:expr)?),*) => {$(
        impl<S: Embedder> Results<S> for $type {
            $(const IS_FAST: bool = true;

            #[inline]
            fn put_fast(self, call: &mut FastCall<S>) -> Fallible {
                call.put($to_number(self));
                Ok(())
            })?

            #[inline]
            fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
                cx.push(self);
                Ok(Outcome::Return(1))
            }
        }
    )*};
}

single_results!(bool => f64::from, f32 => f64::from, f64 => f64::from, i32 => f64::from, u32 => f64::from);
single_results!(usize => |count| count as f64, String, &'static str, Bytes, Local, Table, Callback);

impl<S: Embedder> Results<S> for () {
    const IS_FAST: bool = true;

    #[inline]
    fn put_fast(self, _: &mut FastCall<S>) -> Fallible {
        Ok(())
    }

    #[inline]
    fn push(self, _: &mut Cx<S>) -> Fallible<Outcome> {
        Ok(Outcome::Return(0))
    }
}

impl<S: Embedder> Described<S> for Outcome {
    const TYPE: Type = Type::Nothing;
}

impl<S: Embedder> Results<S> for Outcome {
    fn push(self, _: &mut Cx<S>) -> Fallible<Outcome> {
        Ok(self)
    }
}

/// `None` returns no value at all.
impl<S: Embedder, T: Results<S>> Results<S> for Option<T> {
    const IS_FAST: bool = T::IS_FAST;

    #[inline]
    fn put_fast(self, call: &mut FastCall<S>) -> Fallible {
        self.map_or(Ok(()), |value| value.put_fast(call))
    }

    #[inline]
    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
        self.map_or(Ok(Outcome::Return(0)), |value| value.push(cx))
    }
}

impl<S: Embedder, T: Results<S>> Results<S> for Fallible<T> {
    const IS_FAST: bool = T::IS_FAST;

    #[inline]
    fn put_fast(self, call: &mut FastCall<S>) -> Fallible {
        self?.put_fast(call)
    }

    #[inline]
    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
        self?.push(cx)
    }
}

/// `None` returns nil.
pub struct OrNil<T>(pub Option<T>);

impl<S: Embedder, T: Described<S>> Described<S> for OrNil<T> {
    const TYPE: Type = Type::Optional(&T::TYPE);
}

impl<S: Embedder, T: Results<S>> Results<S> for OrNil<T> {
    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
        match self.0 {
            Some(value) => value.push(cx),
            None => {
                cx.push(());
                Ok(Outcome::Return(1))
            }
        }
    }
}

/// Each item is a result of its own.
pub struct Many<T>(pub Vec<T>);

impl<S: Embedder, T: Described<S>> Described<S> for Many<T> {
    const TYPE: Type = Type::Repeated(&T::TYPE);
}

impl<S: Embedder, T: Results<S>> Results<S> for Many<T> {
    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
        if self.0.len() > MAX_RESULTS {
            let count = self.0.len();
            return Err(Fault::Error(format!(
                "there are {count} results, and a call can return at most {MAX_RESULTS}"
            )));
        }
        let mut count = 0;
        for item in self.0 {
            count += item.push(cx)?.count();
        }
        Ok(Outcome::Return(count))
    }
}

/// The object that the method was called on, so that calls can be chained.
pub struct Receiver;

impl<S: Embedder> Described<S> for Receiver {
    const TYPE: Type = Type::Receiver;
}

impl<S: Embedder> Results<S> for Receiver {
    fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
        Local::argument(1).push(cx)
    }
}

macro_rules! tuple_results {
    ($(($($item:ident),*))*) => {$(
        impl<S: Embedder, $($item: Described<S>),*> Described<S> for ($($item,)*) {
            const TYPE: Type = Type::Sequence(&[$($item::TYPE),*]);
        }

        #[allow(non_snake_case)]
        impl<S: Embedder, $($item: Results<S>),*> Results<S> for ($($item,)*) {
            // A fast call returns all of its results or none.
            const IS_FAST: bool = $($item::IS_FAST && !matches!($item::TYPE, Type::Optional(_)))&&*;

            #[inline]
            fn put_fast(self, call: &mut FastCall<S>) -> Fallible {
                let ($($item,)*) = self;
                $($item.put_fast(call)?;)*
                Ok(())
            }

            #[inline]
            fn push(self, cx: &mut Cx<S>) -> Fallible<Outcome> {
                let ($($item,)*) = self;
                Ok(Outcome::Return(0 $(+ $item.push(cx)?.count())*))
            }
        }
    )*};
}

tuple_results!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
