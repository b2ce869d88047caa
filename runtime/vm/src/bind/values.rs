//! Parameter types for plain Lua values.

use super::{Arg, Described, FastCall, Mismatch, expectation};
use crate::lua::{Cx, Embedder, Kind, Local, Push, Type};

/// A string that need not be text.
pub struct Bytes(pub Vec<u8>);

#[derive(Clone, Copy)]
pub struct Table(pub Local);

#[derive(Clone, Copy)]
pub struct Callback(pub Local);

macro_rules! simple_args {
    ($($type:ty => |$cx:ident, $value:ident| $read:expr,)*) => {$(
        impl<S: Embedder> Arg<S> for $type {
            #[inline]
            fn read($cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
                let $value = Local::argument(position);
                $read.ok_or_else(|| Mismatch::new(position, expectation(<Self as Described<S>>::TYPE)))
            }
        }
    )*};
}

simple_args! {
    String => |cx, value| cx.text(value),
    Bytes => |cx, value| cx.bytes(value).map(|bytes| Bytes(bytes.to_vec())),
    Table => |cx, value| (cx.kind(value) == Kind::Table).then_some(Table(value)),
    Callback => |cx, value| (cx.kind(value) == Kind::Function).then_some(Callback(value)),
}

impl<S: Embedder> Arg<S> for bool {
    const IS_FAST: bool = true;

    #[inline]
    fn read(cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
        cx.boolean(Local::argument(position)).ok_or_else(|| Mismatch::new(position, "a boolean"))
    }

    #[inline]
    fn read_fast(call: &mut FastCall<S>, default: Option<Self>) -> Option<Self> {
        call.take().map(|number| number != 0.0).or(default)
    }
}

macro_rules! number_args {
    ($($type:ty => $convert:expr,)*) => {$(
        impl<S: Embedder> Arg<S> for $type {
            const IS_FAST: bool = true;

            #[inline]
            fn read_fast(call: &mut FastCall<S>, default: Option<Self>) -> Option<Self> {
                call.take().map($convert).or(default)
            }

            #[inline]
            fn read(cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
                cx.number(Local::argument(position)).map($convert).ok_or_else(|| Mismatch::new(position, "a number"))
            }

            fn unchecked() -> Option<Self> {
                Some(0.0).map($convert)
            }
        }
    )*};
}

number_args! {
    f64 => std::convert::identity,
    f32 => |number| number as f32,
    i32 => |number| number as i32,
    // Flags may come as negative numbers, from the `bit` library.
    u32 => |number| number as i64 as u32,
}

impl<S: Embedder> Arg<S> for Local {
    fn read(cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
        // The place of a missing argument would be taken by the next value pushed.
        Ok(if position > cx.argument_count() { cx.push(()) } else { Self::argument(position) })
    }
}

impl<S: Embedder> Push<S> for Table {
    fn push_onto(self, cx: &mut Cx<S>) {
        self.0.push_onto(cx);
    }
}

impl<S: Embedder> Push<S> for Callback {
    fn push_onto(self, cx: &mut Cx<S>) {
        self.0.push_onto(cx);
    }
}

impl<S: Embedder> Push<S> for Bytes {
    fn push_onto(self, cx: &mut Cx<S>) {
        self.0.as_slice().push_onto(cx);
    }
}

/// All the remaining arguments, for a function with several forms.
#[derive(Clone, Copy)]
pub struct Rest {
    /// The position of the first.
    pub position: i32,
}

impl<S: Embedder> Described<S> for Rest {
    const TYPE: Type = Type::Repeated(&<Local as Described<S>>::TYPE);
}

impl<S: Embedder> Arg<S> for Rest {
    fn read(_: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
        Ok(Self { position })
    }
}
