//! Lua's C API behind a safe interface. mlua only sets the state up. Calls use the C API directly, which is several
//! times faster and has no limit on the number of values held.
//!
//! Three rules keep it sound:
//!
//! 1. Whatever may run Lua code, a finalizer included, takes `&mut Cx`. So no reference into the embedder's state is
//!    alive when a nested call makes its own.
//! 2. No Lua error passes through Rust: tables are only accessed raw, calls are protected, and there is room on
//!    the stack before every push. An error is raised only by `entry` and `hook`, after their last destructor.
//!    The limit on memory never fails an allocation that Rust has asked for.
//! 3. A [`Local`] is only a position on the stack, and its type is checked at each use.
#![allow(unsafe_code)]

mod calls;
mod declaration;
mod embedder;
mod engine;
mod entry;
mod fast_entry;
mod fault;
mod hook;
mod interrupter;
mod limits;
mod line_hook;
mod memory_limit;
mod objects;
mod probe;
mod references;
mod stack;
mod threads;
mod watchdog;

use std::ffi::{c_int, c_void};
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

pub use declaration::{Class, Constant, ConstantValue, Declared, Function, Outcome, Param, ToConstant, Type};
pub use embedder::Embedder;
use engine::ffi;
pub use engine::mlua;
use engine::mlua::Lua;
use fast_entry::UnfinishedCall;
pub use fault::{Fallible, Fault, Warning};
pub use interrupter::Interrupter;
use limits::LimitState;
pub use limits::{LimitStatus, ResourceLimits};
use line_hook::LineHook;
pub use line_hook::{Line, ThreadState};
pub use objects::slot;
use probe::ProbeLink;
pub use probe::{FailedLoop, Frame, HAS_PROBE, LiveObject, Probe, Source};
pub use stack::{Kind, Local, Push};
pub use threads::{Resumed, Thread};

use crate::bind::FastBuffer;

/// How the names of the built-in files begin, so that messages can point past them to the script's own code.
pub const BUILT_IN_PREFIX: &str = "[moai-host]";
/// The class of the functions that only those files call.
pub const NATIVE_CLASS: &str = "Native";

/// Tables that the runtime keeps in Lua's registry.
#[derive(Clone, Copy)]
pub enum Registry {
    /// Each object's userdata, by slot, held weakly.
    Objects,
    /// The thread of each [`Thread`] handle, by slot, held weakly.
    Threads,
    /// The metatable that a class's instances share, by class.
    Metatables,
    /// What the built-in Lua files export, and values that the runtime holds, by name.
    Private,
    /// Functions to call when objects have gone, by slot.
    Finalizers,
    /// Stays empty. It is the environment of each object that holds nothing.
    Empty,
}

/// This crate's own state, most of which decides whether Lua code may run.
#[derive(Default)]
struct Control {
    exit_status: Option<i32>,
    /// How many calls into Lua are under way.
    call_depth: u32,
    /// Those calls have been nested too deeply, and are still unwinding.
    has_overflowed: bool,
    interrupter: Interrupter,
    /// All Lua code raises errors, until the outermost call has returned.
    is_interrupting: bool,
    limits: LimitState,
    line_hook: LineHook,
    probe: ProbeLink,
    /// The handles that are in use.
    threads: slotmap::SlotMap<Thread, ()>,
}

/// What a [`Cx`] points to. It has a fixed address until Lua has closed.
struct Shared<S: Embedder> {
    state: S,
    control: Control,
    /// Each [`Registry`] table's reference, and its address, which never changes.
    registry: [(c_int, *const c_void); Registry::Empty as usize + 1],
    /// An address near the top of the machine's stack when the host called in.
    stack_base: usize,
    fast_buffer: FastBuffer,
    unfinished_call: Option<UnfinishedCall<S>>,
}

/// The context of one call: the stack of the Lua thread that made it. It dereferences to the embedder's state.
pub struct Cx<S: Embedder> {
    lua: *mut ffi::lua_State,
    shared: NonNull<Shared<S>>,
    /// The bound function that is running, if any.
    function: Option<&'static Function<S>>,
    argument_count: c_int,
}

impl<S: Embedder> Deref for Cx<S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        // SAFETY: `Shared` outlives every `Cx`, and by rule 1 only the innermost `Cx` is in use.
        unsafe { &(*self.shared.as_ptr()).state }
    }
}

impl<S: Embedder> DerefMut for Cx<S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut S {
        // SAFETY: as for `deref`.
        unsafe { &mut (*self.shared.as_ptr()).state }
    }
}

impl<S: Embedder> Cx<S> {
    #[inline]
    fn control(&self) -> &Control {
        // SAFETY: as for `deref`.
        unsafe { &(*self.shared.as_ptr()).control }
    }

    #[inline]
    fn control_mut(&mut self) -> &mut Control {
        // SAFETY: as for `deref`.
        unsafe { &mut (*self.shared.as_ptr()).control }
    }

    #[inline]
    fn address_of(&self, table: Registry) -> *const c_void {
        // SAFETY: this only copies a field that nothing borrows.
        unsafe { (*self.shared.as_ptr()).registry[table as usize].1 }
    }

    pub fn function(&self) -> Option<&'static Function<S>> {
        self.function
    }

    pub fn argument_count(&self) -> i32 {
        self.argument_count
    }
}

/// Owns the Lua state and the embedder's state.
pub struct Vm<S: Embedder> {
    main_thread: *mut ffi::lua_State,
    shared: NonNull<Shared<S>>,
}

impl<S: Embedder> Vm<S> {
    pub fn new(state: S, interrupter: Interrupter) -> Option<Self> {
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
        let control = Control { interrupter, ..Control::default() };
        let shared = Box::new(Shared {
            state,
            control,
            registry,
            stack_base: 0,
            fast_buffer: FastBuffer::default(),
            unfinished_call: None,
        });
        let mut vm = Self { main_thread, shared: Box::leak(shared).into() };
        [Registry::Objects, Registry::Threads].into_iter().for_each(|table| vm.main_context().make_weak(table));
        vm.prepare_hook();
        vm.attach_interrupter();
        Some(vm)
    }

    /// Callers must not let it outlive their borrow of `self`, nor change anything through a shared borrow.
    fn main_context(&self) -> Cx<S> {
        Cx { lua: self.main_thread, shared: self.shared, function: None, argument_count: 0 }
    }

    pub fn exit_status(&self) -> Option<i32> {
        self.main_context().exit_status()
    }

    /// The state as mlua sees it, for setting up.
    pub fn lua(&mut self) -> &Lua {
        // SAFETY: the state is open for as long as `self` is borrowed.
        unsafe { Lua::get_or_init_from_ptr(self.main_thread) }
    }

    pub fn state(&self) -> &S {
        // SAFETY: no `Cx` exists, since making one borrows the `Vm` mutably.
        unsafe { &self.shared.as_ref().state }
    }

    /// Runs `body` on the main thread. A panic becomes an uncaught error, and gives `None`.
    pub fn enter<R>(&mut self, body: impl FnOnce(&mut Cx<S>) -> R) -> Option<R> {
        let mut cx = self.main_context();
        // SAFETY: no call is under way, so nothing borrows it.
        unsafe { self.shared.as_mut().stack_base = std::ptr::from_ref(&cx).addr() };
        let top = cx.top();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let result = body(&mut cx);
            S::update_references(&mut cx);
            result
        }));
        cx.truncate(top);
        outcome.map_err(|panic| cx.report_error(&entry::panic_text(panic.as_ref()))).ok()
    }
}

impl<S: Embedder> Drop for Vm<S> {
    fn drop(&mut self) {
        self.detach_interrupter();
        self.main_context().control().probe.detach();
        // The limits point to the Lua state, so they must go first.
        *self.main_context().limits() = LimitState::default();
        // SAFETY: no call is under way. Closing runs finalizers, which may still call into the runtime; after it,
        // nothing points to what came from `Box::leak`.
        unsafe {
            ffi::lua_close(self.main_thread);
            drop(Box::from_raw(self.shared.as_ptr()));
        }
    }
}
