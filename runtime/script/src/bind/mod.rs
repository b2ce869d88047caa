//! What a binding is written with. A binding is a plain Rust function in a [`class`] block. The types of its
//! parameters and of its result give the argument checks, the reference and the annotations.

mod bounded;
mod choice;
mod macros;
mod numeric;
mod object;
mod options;
pub(crate) mod prelude;

pub(crate) use bounded::{Count, LayoutText, Ordinal, UpTo};
pub(crate) use choice::{Choice, choices, choose};
pub(crate) use macros::{ensure, lua_type, parameters};
pub(crate) use moai_macros::class;
pub(crate) use moai_vm::{
    Arg, Bytes, Callback, Constant, ConstantValue, Declared, Described, Fallible, FastCall, Fault, Kind, Local, Many,
    Mismatch, OrNil, Outcome, Param, Receiver, Rest, Results, Row, Table, ToConstant, Type, Warning, fit_in_fast_call,
};
pub(crate) use numeric::{Rgba, UvQuad, UvRect, number_at};
pub(crate) use object::{
    AnyObject, Named, New, Obj, add_functions_as_methods, create, create_bare, create_permanent, interface_of,
};
pub(crate) use options::OptionTable;

pub(crate) use crate::context::callbacks::{Callbacks, fire};
pub(crate) use crate::context::private::Private;
pub(crate) use crate::context::references::listen;
pub(crate) use crate::context::{Class, Cx, Function, State};
pub(crate) use crate::diagnostics::log::Message;
