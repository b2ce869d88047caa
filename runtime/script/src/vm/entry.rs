//! Calls from Lua into Rust. Every bound function comes through one of two doors: the C API or the FFI.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use moai_luajit::mlua::ffi;

use super::objects::Handle;
use super::{Cx, Local, Shared};
use crate::bind::{Class, Fallible, Fault, Function, Outcome};

/// The one upvalue of a bound function, and the first argument of a fast call.
#[derive(Clone, Copy)]
struct Binding {
    shared: NonNull<Shared>,
    target: Target,
}

#[derive(Clone, Copy)]
enum Target {
    Function(&'static Function),
    Constructor(&'static Class),
}

pub(super) fn panic_text(panic: &(dyn Any + Send)) -> String {
    if panic.is::<super::stack::StackOverflow>() {
        return "stack overflow".into();
    }
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("internal error in moai-host: {}", cause.unwrap_or("unknown cause"))
}

unsafe extern "C-unwind" fn enter(lua: *mut ffi::lua_State) -> c_int {
    // SAFETY: `push_binding` made this closure, with a `Binding` as its upvalue.
    let (binding, argument_count) =
        unsafe { (ffi::lua_touserdata(lua, ffi::lua_upvalueindex(1)).cast::<Binding>().read(), ffi::lua_gettop(lua)) };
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

/// Returns false, having done nothing, if the call must go the ordinary way, which explains what is wrong.
unsafe extern "C" fn enter_fast(
    binding: *const Binding,
    object: *const c_void,
    count: u32,
    a: f64,
    b: f64,
    c: f64,
    d: f64,
) -> bool {
    // SAFETY: only the wrappers of `fast_paths.lua` call this, with a binding and a userdata. Every userdata that
    // a script can get is at least eight bytes long. Lua is running, so by rule 1 nothing else borrows the state.
    let (Binding { shared, target }, handle) = unsafe { (binding.read(), Handle::at(object)) };
    let (Target::Function(Function { fast: Some(method), .. }), Some(handle)) = (target, handle) else { return false };
    // SAFETY: see above.
    let Shared { state, fast_results, .. } = unsafe { &mut *shared.as_ptr() };
    let numbers = [a, b, c, d];
    let call = || method(&mut state.world, handle.id(), numbers.get(..count as usize)?, fast_results);
    matches!(catch_unwind(AssertUnwindSafe(call)), Ok(Some(())))
}

impl Cx {
    fn run(&mut self, target: Target) -> Result<Outcome, String> {
        let result = match target {
            Target::Function(function) => {
                self.function = Some(function);
                (function.call)(self)
            }
            Target::Constructor(class) => {
                let (_, object) = self.construct(class);
                self.push(object);
                Ok(Outcome::Return(1))
            }
        };
        let result: Fallible<_> = match result {
            Err(Fault::Warning(warning)) => self.warn(*warning).map(|()| Outcome::Return(0)),
            other => other,
        };
        self.apply_holds();
        match result {
            _ if self.exit_status.is_some() && !self.is_in_native_helper() => Err("the program is exiting".into()),
            Ok(Outcome::Return(count)) if count > self.top() => Err("a binding has lost its results".into()),
            Ok(outcome) => Ok(outcome),
            Err(fault) => Err(fault.into_text()),
        }
    }

    /// Those are called from built-in Lua, which the hook unwinds, or by LuaJIT itself, which cannot be.
    fn is_in_native_helper(&self) -> bool {
        self.function.is_some_and(|function| function.owner == super::NATIVE_CLASS)
    }

    fn push_binding(&mut self, target: Target) -> Local {
        self.reserve();
        // SAFETY: there is room, and the payload is large enough and aligned.
        unsafe {
            ffi::lua_newuserdata(self.lua, size_of::<Binding>())
                .cast::<Binding>()
                .write(Binding { shared: self.shared, target });
        }
        Local(self.top())
    }

    fn push_closure(&mut self, target: Target) -> Local {
        let closure = self.push_binding(target);
        // SAFETY: the upvalue is on top.
        unsafe { ffi::lua_pushcclosure(self.lua, enter, 1) };
        closure
    }

    pub(crate) fn push_function(&mut self, function: &'static Function) -> Local {
        self.push_closure(Target::Function(function))
    }

    pub(crate) fn push_constructor(&mut self, class: &'static Class) -> Local {
        self.push_closure(Target::Constructor(class))
    }

    /// Pushes what a fast wrapper needs: the binding, the door, and the place of the results.
    pub(crate) fn push_fast_parts(&mut self, function: &'static Function) {
        self.push_binding(Target::Function(function));
        // SAFETY: there is headroom, and both addresses are valid until Lua closes.
        unsafe {
            ffi::lua_pushlightuserdata(self.lua, enter_fast as *mut c_void);
            ffi::lua_pushlightuserdata(self.lua, (&raw mut (*self.shared.as_ptr()).fast_results).cast());
        }
    }
}
