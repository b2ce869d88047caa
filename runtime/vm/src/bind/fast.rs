//! The arguments and results of a fast call. Compiled Lua makes such a call through the FFI, without leaving its trace.
//! It passes numbers and booleans in a buffer, and cannot use the Lua stack.

use crate::lua::{Embedder, Fallible, Fault, Type};

/// The most arguments or results of a fast call.
pub const MAX_FAST_VALUES: usize = 12;

/// The memory that Rust shares with the wrappers of `fast_paths.lua`.
#[derive(Default)]
pub struct FastBuffer {
    /// The arguments, and then the results. A boolean is 0 or 1.
    pub(crate) values: [f64; MAX_FAST_VALUES],
    pub(crate) fault: Option<Fault>,
}

/// One fast call under way.
pub struct FastCall<'a, S: Embedder> {
    /// The object that a method was called on.
    pub receiver: Option<S::ObjectId>,
    /// A bit for each argument that is not nil and has not been read, from the lowest.
    given: u32,
    read: usize,
    written: usize,
    buffer: &'a mut FastBuffer,
}

impl<'a, S: Embedder> FastCall<'a, S> {
    #[inline]
    pub fn new(receiver: Option<S::ObjectId>, given: u32, buffer: &'a mut FastBuffer) -> Self {
        Self { receiver, given, read: 0, written: 0, buffer }
    }

    #[inline]
    pub fn is_next_nil(&self) -> bool {
        self.given & 1 == 0
    }

    /// Reads the next argument, unless it is nil.
    #[inline]
    pub fn take(&mut self) -> Option<f64> {
        let value = self.buffer.values.get(self.read).copied().filter(|_| !self.is_next_nil());
        (self.read, self.given) = (self.read + 1, self.given >> 1);
        value
    }

    #[inline]
    pub fn put(&mut self, result: f64) {
        self.buffer.values[self.written] = result;
        self.written += 1;
    }

    /// Ends the call, and returns its number of results.
    #[inline]
    pub fn finish(self, outcome: Fallible) -> u32 {
        if let Err(fault) = outcome {
            self.buffer.fault = Some(fault);
        }
        self.written as u32
    }
}

/// Whether a fast call has room for parameters of these types.
pub const fn fit_in_fast_call(params: &'static [Type]) -> bool {
    Type::Sequence(params).width() as usize <= MAX_FAST_VALUES
}

impl Type {
    /// Returns a letter for each value of a fast call: `b` for a boolean, `n` for a number, or `*` for any count of
    /// numbers.
    pub fn fast_layout(&self) -> String {
        match self {
            Self::Value("boolean") => "b".into(),
            Self::Repeated(_) => "*".into(),
            Self::Optional(inner) => inner.fast_layout(),
            Self::Sequence(items) => items.iter().map(Self::fast_layout).collect(),
            Self::Group(params) => params.iter().map(|param| param.kind.fast_layout()).collect(),
            _ => "n".repeat(self.width() as usize),
        }
    }
}
