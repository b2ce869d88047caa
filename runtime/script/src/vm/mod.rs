//! Lua's C API behind a safe face. mlua sets the state up; calls go this shorter way, which is several times
//! faster and has no limit on the values held.
//!
//! Three rules keep it sound:
//!
//! 1. Whatever may run Lua code, a finalizer included, takes `&mut Cx`. So no reference into the [`State`] is
//!    alive when a nested call makes its own.
//! 2. No Lua error passes through Rust: tables are only accessed raw, calls are protected, and there is room on
//!    the stack before every push. An error is raised only by `entry` and the hooks, after their last destructor.
//!    The cap on memory never fails an allocation that Rust has asked for.
//! 3. A [`Local`] is only a position on the stack, and its type is checked at each use.
#![allow(unsafe_code)]

mod calls;
mod caps;
mod entry;
mod holdings;
mod interrupter;
mod objects;
mod stack;
mod threads;

use std::ffi::{c_int, c_void};
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use moai_luajit::mlua::{Lua, ffi};

pub(crate) use caps::{Caller, Warden};
pub use caps::{CapStatus, Caps};
pub use interrupter::Interrupter;
pub(crate) use objects::slot;
pub(crate) use stack::{Kind, Local, Push};
pub(crate) use threads::{Resumed, Thread};

use crate::bind::Function;
use crate::state::State;

/// How the names of the built-in files begin, so that messages can point past them to the game's own code.
pub(crate) const BUILT_IN_PREFIX: &str = "[moai-host]";
/// The class of the functions that only those files call.
pub(crate) const NATIVE_CLASS: &str = "Native";

/// Tables that the runtime keeps in Lua's registry.
#[derive(Clone, Copy)]
pub(crate) enum Registry {
    /// Each object's userdata, by slot, held weakly.
    Objects,
    /// The metatable that a class's instances share, by class.
    Metatables,
    /// What the built-in Lua files export, and values that the runtime holds, by name.
    Private,
    /// Functions to call when objects have gone, by slot.
    Finalizers,
    /// Stays empty. It is the environment of each object that holds nothing.
    Empty,
}

/// What a [`Cx`] points to. It has a fixed address until Lua has closed.
struct Shared {
    state: State,
    /// Each [`Registry`] table's reference, and its address, which never changes.
    registry: [(c_int, *const c_void); Registry::Empty as usize + 1],
    /// An address near the top of the machine's stack when the host called in.
    stack_base: usize,
    /// Where a fast method leaves its results.
    fast_results: [f64; 4],
}

/// The runtime, as seen from one call: the [`State`], and the stack of the Lua thread that made the call.
pub(crate) struct Cx {
    lua: *mut ffi::lua_State,
    shared: NonNull<Shared>,
    /// The bound function that is running, if any.
    function: Option<&'static Function>,
    argument_count: c_int,
}

impl Deref for Cx {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        // SAFETY: `Shared` outlives every `Cx`, and by rule 1 only the innermost `Cx` is in use.
        unsafe { &(*self.shared.as_ptr()).state }
    }
}

impl DerefMut for Cx {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        // SAFETY: as for `deref`.
        unsafe { &mut (*self.shared.as_ptr()).state }
    }
}

impl Cx {
    #[inline]
    fn address_of(&self, table: Registry) -> *const c_void {
        // SAFETY: this only copies a field that nothing borrows.
        unsafe { (*self.shared.as_ptr()).registry[table as usize].1 }
    }

    pub(crate) fn function(&self) -> Option<&'static Function> {
        self.function
    }

    pub(crate) fn argument_count(&self) -> i32 {
        self.argument_count
    }
}

/// Owns the Lua state and the [`State`].
pub(crate) struct Vm {
    main_thread: *mut ffi::lua_State,
    shared: NonNull<Shared>,
}

impl Vm {
    pub(crate) fn new(state: State) -> Option<Self> {
        // SAFETY: a new state has room for a table, which `luaL_ref` pops. The built-in Lua files take the FFI and
        // native modules away before any script runs.
        let (main_thread, registry) = unsafe {
            // Unlike `Lua::new`, this uses LuaJIT's own allocator, which is faster and tighter than the system's.
            let thread = NonNull::new(ffi::luaL_newstate())?.as_ptr();
            ffi::luaL_openlibs(thread);
            let new_table = |_| {
                ffi::lua_newtable(thread);
                let address = ffi::lua_topointer(thread, -1);
                (ffi::luaL_ref(thread, ffi::LUA_REGISTRYINDEX), address)
            };
            (thread, std::array::from_fn(new_table))
        };
        let shared =
            NonNull::from(Box::leak(Box::new(Shared { state, registry, stack_base: 0, fast_results: [0.0; 4] })));
        let mut vm = Self { main_thread, shared };
        vm.attach_interrupter();
        Some(vm)
    }

    /// mlua's own face, for setting up.
    pub(crate) fn lua(&mut self) -> &Lua {
        // SAFETY: the state is open for as long as `self` is borrowed.
        unsafe { Lua::get_or_init_from_ptr(self.main_thread) }
    }

    pub(crate) fn state(&self) -> &State {
        // SAFETY: no `Cx` exists, since making one borrows the `Vm` mutably.
        unsafe { &self.shared.as_ref().state }
    }

    /// Runs `body` on the main thread. A panic becomes an uncaught error, and gives `None`.
    pub(crate) fn enter<R>(&mut self, body: impl FnOnce(&mut Cx) -> R) -> Option<R> {
        let mut cx = Cx { lua: self.main_thread, shared: self.shared, function: None, argument_count: 0 };
        // SAFETY: no call is under way, so nothing borrows it.
        unsafe { self.shared.as_mut().stack_base = std::ptr::from_ref(&cx).addr() };
        let top = cx.top();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let result = body(&mut cx);
            cx.apply_holds();
            result
        }));
        cx.truncate(top);
        outcome.map_err(|panic| cx.log.error(&entry::panic_text(panic.as_ref()))).ok()
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.detach_interrupter();
        self.lift_caps();
        // SAFETY: no call is under way. Closing runs finalizers, which may still call into the runtime; after it,
        // nothing points to what came from `Box::leak`.
        unsafe {
            ffi::lua_close(self.main_thread);
            drop(Box::from_raw(self.shared.as_ptr()));
        }
    }
}
