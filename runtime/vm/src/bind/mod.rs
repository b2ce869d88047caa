//! Converts arguments and results between Lua and Rust. A type that implements [`Arg`] can be a parameter of a bound
//! function, and one that implements [`Results`] can be its result.

mod args;
mod fast;
mod results;
mod row;
mod types;
mod values;

pub use args::{Arg, Mismatch, expectation};
pub use fast::{FastBuffer, FastCall, MAX_FAST_VALUES, fit_in_fast_call};
pub use results::{Many, OrNil, Receiver, Results};
pub use row::Row;
pub use types::Described;
pub use values::{Bytes, Callback, Rest, Table};
