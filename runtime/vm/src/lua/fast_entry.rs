//! Calls from compiled Lua into Rust through the FFI. `lua/boot/fast_paths.lua` has the other side.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use super::engine::{self, ffi};
use super::entry::panic_text;
use super::objects::Handle;
use super::{Cx, Embedder, Fallible, Fault, Function, Outcome, Shared};
use crate::bind::MAX_FAST_VALUES;

/// Tells the wrapper to call the function through the C API.
const USE_C_API: c_int = -1;

/// The first argument of a fast call.
struct FastBinding<S: Embedder> {
    shared: NonNull<Shared<S>>,
    function: &'static Function<S>,
}

/// A fast call that has run, but needs Lua to finish: it has failed, or has changed references between objects. Its
/// wrapper next calls the same function through the C API, which only finishes it.
pub(super) struct UnfinishedCall<S: Embedder> {
    function: &'static Function<S>,
    results: Fallible<Vec<f64>>,
}

/// Returns the number of results, or [`USE_C_API`].
unsafe extern "C" fn enter<S: Embedder>(binding: *const FastBinding<S>, receiver: *const c_void, given: u32) -> c_int {
    // SAFETY: only the wrappers call this, with a binding, and a userdata or null. Every userdata that a script can get
    // is at least eight bytes long.
    let (FastBinding { shared, function }, receiver) = unsafe { (binding.read(), Handle::<S>::at(receiver)) };
    // SAFETY: Lua is running, so by rule 1 nothing else borrows the state.
    let shared = unsafe { &mut *shared.as_ptr() };
    let call = || function.fast?(&mut shared.state, receiver.map(Handle::id), given, &mut shared.fast_buffer);
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Some(count)) if shared.fast_buffer.fault.is_none() && !shared.state.has_new_references() => count as c_int,
        outcome => leave_unfinished(shared, function, outcome),
    }
}

#[cold]
fn leave_unfinished<S: Embedder>(
    shared: &mut Shared<S>,
    function: &'static Function<S>,
    outcome: Result<Option<u32>, Box<dyn Any + Send>>,
) -> c_int {
    let buffer = &mut shared.fast_buffer;
    let results = match outcome {
        Ok(None) => {
            // An error, such as a stack overflow, may have kept an earlier call from being finished.
            shared.unfinished_call.take_if(|call| std::ptr::eq(call.function, function));
            return USE_C_API;
        }
        Ok(Some(count)) => buffer.fault.take().map_or_else(|| Ok(buffer.values[..count as usize].to_vec()), Err),
        Err(panic) => Err(Fault::Error(panic_text(panic.as_ref()))),
    };
    shared.unfinished_call = Some(UnfinishedCall { function, results });
    USE_C_API
}

impl<S: Embedder> Cx<S> {
    /// Returns the outcome of an [`UnfinishedCall`], if this call is to finish one.
    #[inline]
    pub(super) fn finish_fast_call(&mut self, function: &'static Function<S>) -> Option<Fallible<Outcome>> {
        // SAFETY: as for `deref`.
        let unfinished = unsafe { &mut (*self.shared.as_ptr()).unfinished_call };
        // A finalizer may call other functions first.
        let results = unfinished.take_if(|call| std::ptr::eq(call.function, function))?.results;
        Some(results.map(|results| self.push_fast_results(function, &results)))
    }

    #[cold]
    fn push_fast_results(&mut self, function: &Function<S>, results: &[f64]) -> Outcome {
        for (&result, kind) in results.iter().zip(function.result.fast_layout().chars()) {
            _ = if kind == 'b' { self.push(result != 0.0) } else { self.push(result) };
        }
        Outcome::Return(results.len() as i32)
    }

    /// Pushes all that `makeFast` takes after the plain function.
    pub fn push_fast_parts(&mut self, function: &'static Function<S>) {
        self.push(function.is_method);
        self.push(function.params.iter().map(|param| param.kind.fast_layout()).collect::<String>());
        self.push(function.result.fast_layout());
        self.reserve();
        // SAFETY: there is room, with headroom; the payload is large enough and aligned; and both addresses are valid
        // until Lua closes.
        unsafe {
            ffi::lua_newuserdata(self.lua, size_of::<FastBinding<S>>())
                .cast::<FastBinding<S>>()
                .write(FastBinding { shared: self.shared, function });
            ffi::lua_pushlightuserdata(self.lua, enter::<S> as *mut c_void);
            ffi::lua_pushlightuserdata(self.lua, (&raw mut (*self.shared.as_ptr()).fast_buffer.values).cast());
        }
        self.push(MAX_FAST_VALUES);
        // SAFETY: there is headroom.
        engine::MAKE_FAST.into_iter().for_each(|make| unsafe { ffi::lua_pushcfunction(self.lua, make) });
    }
}
