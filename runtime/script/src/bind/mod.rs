//! The declarative layer. A binding is a plain Rust function in a [`class`] block; the types of its parameters
//! and its result give the argument checks, the reference and the annotations.

mod args;
mod choice;
mod declaration;
mod fault;
mod numeric;
mod object;
mod results;
mod row;
mod types;
mod values;

pub(crate) use args::{Arg, Mismatch};
pub(crate) use choice::{Choice, choices};
pub(crate) use declaration::{Class, Constant, ConstantValue, Declared, Function, Param};
pub(crate) use fault::{Fallible, Fault, Message, Warning};
pub(crate) use moai_macros::class;
pub(crate) use numeric::{Numeric, Rgba, UvQuad, UvRect};
pub(crate) use object::{AnyObject, Named, New, Obj};
pub(crate) use results::{Many, OrNil, Outcome, Receiver, Results};
pub(crate) use row::Row;
pub(crate) use types::{Described, Type};
pub(crate) use values::{Bytes, Callback, Count, Ordinal, Prose, Rest, Table, UpTo};

pub(crate) use crate::vm::{Cx, Kind, Local};

/// What nearly every class file needs.
pub(crate) mod prelude {
    pub(crate) use moai_sim::{Event, Id, World};

    pub(crate) use super::*;
}
