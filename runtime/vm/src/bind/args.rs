//! Reads and checks arguments.

use super::{Described, FastCall};
use crate::lua::{Cx, Embedder, Fallible, Kind, Local, Type, Warning};

/// An argument that is not what was expected.
pub struct Mismatch {
    pub position: i32,
    /// The expected type, with its article: "a number".
    pub expected: String,
}

impl Mismatch {
    #[cold]
    pub fn new(position: i32, expected: impl Into<String>) -> Self {
        Self { position, expected: expected.into() }
    }
}

/// A type that a parameter can have. It takes up as many arguments as its description says.
pub trait Arg<S: Embedder>: Described<S> + Sized {
    /// Whether it is made of numbers and booleans, and implements [`read_fast`](Self::read_fast).
    const IS_FAST: bool = false;
    /// Whether it is an object, and implements [`of_receiver`](Self::of_receiver).
    const IS_FAST_RECEIVER: bool = false;

    fn read(cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch>;

    /// Reads it in a fast call. `None` sends the call through the C API, which reports what is wrong.
    fn read_fast(_call: &mut FastCall<S>, _default: Option<Self>) -> Option<Self> {
        None
    }

    /// Like [`read_fast`](Self::read_fast), for the object that a method is called on.
    fn of_receiver(_state: &S, _id: S::ObjectId) -> Option<Self> {
        None
    }

    /// Reads an argument that may be nil. One of the wrong type warns, and counts as nil.
    #[inline]
    fn read_or(cx: &mut Cx<S>, position: i32, name: &str, default: Self) -> Fallible<Self> {
        if cx.kind(Local::argument(position)) == Kind::Nil {
            return Ok(default);
        }
        Self::read(cx, position).or_else(|mismatch| cx.warn_of_optional(&mismatch, name).map(|()| default))
    }

    /// The value that replaces a bad argument when type checks are off.
    fn unchecked() -> Option<Self> {
        None
    }

    /// Reads an argument that must be there.
    #[inline]
    fn read_required(cx: &mut Cx<S>, position: i32, name: &str) -> Fallible<Self> {
        Self::read(cx, position).or_else(|mismatch| match Self::unchecked() {
            Some(zero) if !cx.checks_types() => Self::read_or(cx, position, name, zero),
            _ => Err(cx.argument_warning(&mismatch, name).into()),
        })
    }
}

impl<S: Embedder, T: Arg<S>> Arg<S> for Option<T> {
    const IS_FAST: bool = T::IS_FAST;

    #[inline]
    fn read_fast(call: &mut FastCall<S>, default: Option<Self>) -> Option<Self> {
        if !call.is_next_nil() {
            return T::read_fast(call, None).map(Some);
        }
        (0..const { T::TYPE.width() }).for_each(|_| _ = call.take());
        Some(default.flatten())
    }

    fn read(cx: &mut Cx<S>, position: i32) -> Result<Self, Mismatch> {
        if cx.kind(Local::argument(position)) == Kind::Nil { Ok(None) } else { T::read(cx, position).map(Some) }
    }

    #[inline]
    fn read_required(cx: &mut Cx<S>, position: i32, name: &str) -> Fallible<Self> {
        Self::read_or(cx, position, name, None)
    }
}

// A copy of these in each binding would add to what a browser downloads.
impl<S: Embedder> Cx<S> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn required<T: Arg<S>>(&mut self, position: &mut i32, name: &str) -> Fallible<T> {
        let first = std::mem::replace(position, *position + const { T::TYPE.width() });
        T::read_required(self, first, name)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn optional<T: Arg<S>>(&mut self, position: &mut i32, name: &str, default: T) -> Fallible<T> {
        let first = std::mem::replace(position, *position + const { T::TYPE.width() });
        T::read_or(self, first, name, default)
    }

    /// Warns of a bad optional argument.
    #[cold]
    fn warn_of_optional(&mut self, mismatch: &Mismatch, name: &str) -> Fallible {
        // `Class:f()` passes the class table and nothing else, which does no harm.
        let is_lone_table = self.kind(Local::argument(1)) == Kind::Table
            && (2..=self.argument_count()).all(|position| self.kind(Local::argument(position)) == Kind::Nil);
        if is_lone_table || !self.checks_types() {
            return Ok(());
        }
        let argument_warning = self.argument_warning(mismatch, name);
        self.warn(argument_warning)
    }

    #[cold]
    fn argument_warning(&mut self, Mismatch { position, expected }: &Mismatch, name: &str) -> Warning {
        let value = Local::argument(*position);
        let (actual, is_method) = (self.describe(value), self.function().is_some_and(|function| function.is_method));
        let text = match *position - i32::from(is_method) {
            0 if self.class_of(value).is_none() => {
                format!("self should be {expected}, but is {actual}; call it with ':'")
            }
            0 => format!("self should be {expected}, but is {actual}"),
            number => format!("argument {number} ({name}) should be {expected}, but is {actual}"),
        };
        match self.class_of(value) {
            Some(class) => Warning::new(text).known_as(S::WRONG_CLASS, [&position.to_string(), class.name]),
            None => Warning::new(text).known_as(S::WRONG_TYPE, [&position.to_string(), expected, &actual]),
        }
    }

    fn describe(&self, value: Local) -> String {
        match (self.kind(value), self.class_of(value)) {
            (_, Some(class)) if self.id(value).is_some_and(|id| self.has_object(id)) => format!("a {}", class.name),
            (_, Some(class)) => format!("a {} that has been collected", class.name),
            (Kind::Nil, _) => "nil".into(),
            (Kind::Number, _) => self.number(value).unwrap_or_default().to_string(),
            (kind, _) => format!("a {kind:?}").to_lowercase(),
        }
    }
}

/// The name of a type that is one value, with its article: "a table".
pub fn expectation(kind: Type) -> String {
    match kind {
        Type::Value(name) => format!("a {}", name.replace('|', " or a ")),
        _ => "a number".into(),
    }
}
