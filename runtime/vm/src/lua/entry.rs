//! Calls from Lua into Rust through the C API.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use super::engine::ffi;
use super::{Class, Cx, Embedder, Fallible, Fault, Function, Local, Outcome, Shared};

/// The one upvalue of a bound function.
#[repr(C)]
struct Binding<S: Embedder> {
    shared: NonNull<Shared<S>>,
    target: Target<S>,
}

enum Target<S: Embedder> {
    Function(&'static Function<S>),
    Constructor(&'static Class<S>),
}

/// The name of the bound function whose upvalue this is, if it is a [`Binding`].
///
/// # Safety
/// `payload` is that of a userdata with `size` bytes, and `shared` is the address of its state's [`Shared`].
pub(super) unsafe fn name_of_binding<S: Embedder>(
    shared: *const c_void,
    payload: *const c_void,
    size: usize,
) -> Option<String> {
    // SAFETY: as the caller promises. No other upvalue of a C function has this size and begins with that address.
    let binding = unsafe {
        let is_binding = size == size_of::<Binding<S>>() && payload.cast::<*const c_void>().read() == shared;
        is_binding.then(|| payload.cast::<Binding<S>>().read())?
    };
    Some(match binding.target {
        Target::Function(function) => function.full_name(),
        Target::Constructor(class) => format!("{}.new", class.name),
    })
}

pub(super) fn panic_text(panic: &(dyn Any + Send)) -> String {
    if panic.is::<super::stack::StackOverflow>() {
        return "stack overflow".into();
    }
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("internal error in moai-host: {}", cause.unwrap_or("unknown cause"))
}

unsafe extern "C-unwind" fn enter<S: Embedder>(lua: *mut ffi::lua_State) -> c_int {
    // SAFETY: `push_closure` made this closure, with a `Binding` as its upvalue.
    let (binding, argument_count) = unsafe {
        (ffi::lua_touserdata(lua, ffi::lua_upvalueindex(1)).cast::<Binding<S>>().read(), ffi::lua_gettop(lua))
    };
    let mut cx = Cx { lua, shared: binding.shared, function: None, argument_count };
    let outcome = match catch_unwind(AssertUnwindSafe(|| cx.run(binding.target))) {
        Ok(outcome) => outcome,
        Err(panic) => Err(panic_text(panic.as_ref())),
    };
    let outcome = outcome.map_err(|text| {
        cx.truncate(0);
        let text = cx.call_site() + &text;
        super::Push::push_onto(text, &mut cx);
    });
    // SAFETY: nothing is left to drop, so Lua may unwind this frame. An error value or the results are on top.
    unsafe {
        match outcome {
            Ok(Outcome::Return(count)) => count,
            Ok(Outcome::Yield) => ffi::lua_yield(lua, 0),
            Err(()) => ffi::lua_error(lua),
        }
    }
}

impl<S: Embedder> Cx<S> {
    fn run(&mut self, target: Target<S>) -> Result<Outcome, String> {
        let result = match target {
            Target::Function(function) => {
                self.function = Some(function);
                self.finish_fast_call(function).unwrap_or_else(|| (function.call)(self))
            }
            Target::Constructor(class) => {
                let object = S::construct(self, class);
                self.push(object);
                Ok(Outcome::Return(1))
            }
        };
        let result: Fallible<_> = match result {
            Err(Fault::Warning(warning)) => self.warn(*warning).map(|()| Outcome::Return(0)),
            other => other,
        };
        S::update_references(self);
        match result {
            _ if self.exit_status().is_some() && !self.is_in_native_helper() => Err("the program is exiting".into()),
            Ok(Outcome::Return(count)) if count > self.top() => Err("a binding has lost its results".into()),
            Ok(outcome) => Ok(outcome),
            Err(fault) => Err(fault.into_text()),
        }
    }

    /// Whether the running function belongs to the `Native` class. Its callers are built-in Lua, which the hook
    /// unwinds, and LuaJIT itself, which cannot be unwound.
    fn is_in_native_helper(&self) -> bool {
        self.function.is_some_and(|function| function.owner == super::NATIVE_CLASS)
    }

    fn push_closure(&mut self, target: Target<S>) -> Local {
        self.reserve();
        // SAFETY: there is room, the payload is large enough and aligned, and the upvalue is on top.
        unsafe {
            ffi::lua_newuserdata(self.lua, size_of::<Binding<S>>())
                .cast::<Binding<S>>()
                .write(Binding { shared: self.shared, target });
            ffi::lua_pushcclosure(self.lua, enter::<S>, 1);
        }
        Local(self.top())
    }

    pub fn push_function(&mut self, function: &'static Function<S>) -> Local {
        self.push_closure(Target::Function(function))
    }

    pub fn push_constructor(&mut self, class: &'static Class<S>) -> Local {
        self.push_closure(Target::Constructor(class))
    }
}
