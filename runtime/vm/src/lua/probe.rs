//! Samples the running code and tracks allocations, for the profiler. It does not use the debug hook.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::time::Duration;

pub use self::raw::Frame;
use super::engine::{ffi, probe as raw};
use super::objects::Handle;
use super::{Cx, Embedder, entry};

/// The web has no probe, and the linker leaves out the code that this guards.
pub const HAS_PROBE: bool = cfg!(not(target_family = "wasm"));

/// LuaJIT's type for the bytecode and the constants of a function.
const LUA_TPROTO: i32 = ffi::LUA_TTHREAD + 1;

/// A view into a Lua state, which does nothing once that state has closed. The clones share one view.
#[derive(Clone)]
pub struct Probe(Rc<Owner>);

/// The pointer is valid until the owner is dropped, and `Rc` keeps it on the state's thread. That is all that the C
/// functions need, except for `moai_probe_census`.
struct Owner(NonNull<raw::Probe>);

/// The state's own link to its probe.
#[derive(Default)]
pub(super) struct ProbeLink(Weak<Owner>);

/// What the `source` of a [`Frame`] stands for.
pub enum Source {
    File(String),
    /// A function in Rust or C, the collector or the compiler.
    Native(String),
}

/// A loop or a branch of a script that the JIT compiler has failed at. A loop is dropped if it compiles later.
pub struct FailedLoop {
    /// For a branch, how far the compiler got in the outermost function.
    pub start: Frame,
    /// The last line of the loop's body, or `None` for a branch.
    pub last_line: Option<u32>,
    /// Where the last attempt ended.
    pub obstacle: Frame,
    /// The name of an error in LuaJIT's `lj_traceerr.h`.
    pub reason: &'static str,
    /// The name of the bytecode that cannot be compiled, or an empty string.
    pub bytecode: &'static str,
    pub failures: u32,
    /// The compiler will not try again.
    pub is_blacklisted: bool,
}

pub struct LiveObject {
    /// The line of a script that has made the object, if that is known.
    pub site: Option<Frame>,
    /// The name of its class, or else of its type.
    pub kind: &'static str,
    pub bytes: usize,
}

impl Probe {
    fn raw(&self) -> *mut raw::Probe {
        self.0.0.as_ptr()
    }

    /// Starts or stops the timer that takes samples. Returns whether it runs.
    pub fn set_timer(&self, interval: Option<Duration>) -> bool {
        let microseconds = interval.map_or(0, |interval| interval.as_micros() as u32);
        // SAFETY: see `Owner`.
        unsafe { raw::moai_probe_set_timer(self.raw(), microseconds) != 0 }
    }

    /// The timer takes samples only while the probe is active, which it is not at first.
    pub fn set_active(&self, is_active: bool) {
        // SAFETY: see `Owner`.
        unsafe { raw::moai_probe_set_active(self.raw(), is_active.into()) }
    }

    /// Takes all samples of one stack. Returns the stack, the innermost frame first, and the number of samples.
    pub fn take_stack(&self) -> Option<(Vec<Frame>, u32)> {
        let (mut frames, mut depth) = (std::mem::MaybeUninit::uninit(), 0);
        // SAFETY: see `Owner`. The call sets the first `depth` frames.
        unsafe {
            let samples = raw::moai_probe_take_stack(self.raw(), frames.as_mut_ptr(), &raw mut depth);
            (samples > 0)
                .then(|| (std::slice::from_raw_parts(frames.as_ptr().cast(), depth as usize).to_vec(), samples))
        }
    }

    pub fn source(&self, frame: Frame) -> Source {
        let mut is_file = 0;
        // SAFETY: see `Owner`. The name is a C string that lives as long as the probe.
        let name = unsafe { CStr::from_ptr(raw::moai_probe_source(self.raw(), frame.source, &raw mut is_file)) };
        let name = name.to_string_lossy().into_owned();
        if is_file == 0 { Source::Native(name) } else { Source::File(name) }
    }

    pub fn failed_loops(&self) -> Vec<FailedLoop> {
        // SAFETY: see `Owner`. No Lua runs while an entry is read, and its strings are static.
        let entry = |position| unsafe {
            let entry = raw::moai_probe_failed_loop(self.raw(), position).as_ref()?;
            let [reason, bytecode] = [entry.reason, entry.bytecode].map(|name| CStr::from_ptr(name).to_str());
            Some(FailedLoop {
                start: entry.start,
                last_line: (entry.last_line != 0).then_some(entry.last_line),
                obstacle: entry.obstacle,
                reason: reason.unwrap_or_default(),
                bytecode: bytecode.unwrap_or_default(),
                failures: entry.failures,
                is_blacklisted: entry.is_blacklisted != 0,
            })
        };
        (0..).map_while(entry).collect()
    }

    /// Starts or stops noting the line that makes each object. Returns whether that is on.
    pub fn track_allocations(&self, is_on: bool) -> bool {
        // SAFETY: see `Owner`. The limit on memory is the only other allocator, and it is there for all of this time.
        unsafe { raw::moai_probe_track_allocations(self.raw(), is_on.into()) != 0 }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if HAS_PROBE {
            // SAFETY: this is the pointer's last use.
            unsafe { raw::moai_probe_free(self.0.as_ptr()) }
        }
    }
}

impl ProbeLink {
    /// Call it before the limits are dropped and the state is closed.
    pub(super) fn detach(&self) {
        if HAS_PROBE && let Some(owner) = self.0.upgrade() {
            // SAFETY: see `Owner`.
            unsafe { raw::moai_probe_detach(owner.0.as_ptr()) }
        }
    }
}

impl<S: Embedder> Cx<S> {
    /// Returns the state's probe. If it has none, this attaches one, which drops all compiled code.
    pub fn probe(&mut self) -> Option<Probe> {
        if !HAS_PROBE {
            return None;
        }
        let owner = self.control().probe.0.upgrade().or_else(|| {
            // SAFETY: the state is open, and compiled code never runs while there is a `Cx`.
            let probe = unsafe { raw::moai_probe_attach(self.lua, name_binding::<S>, self.shared.as_ptr().cast()) };
            Some(Rc::new(Owner(NonNull::new(probe)?)))
        })?;
        self.control_mut().probe.0 = Rc::downgrade(&owner);
        Some(Probe(owner))
    }

    /// Reports each object that can still be reached, and collects nothing. Returns whether the list is complete, which
    /// needs a probe that tracks allocations.
    pub fn count_live_objects(&mut self, mut report: impl FnMut(LiveObject)) -> bool {
        let Some(owner) = self.control().probe.0.upgrade() else { return false };
        let mut report: &mut dyn FnMut(LiveObject) = &mut report;
        // SAFETY: see `Owner`. There is a `Cx`, so Lua is idle or in a C function, and `report` cannot borrow the `Cx`.
        unsafe { raw::moai_probe_census(owner.0.as_ptr(), report_object::<S>, (&raw mut report).cast()) != 0 }
    }
}

unsafe extern "C" fn name_binding<S: Embedder>(
    shared: *const c_void,
    payload: *const c_void,
    size: usize,
    name: *mut u8,
    capacity: usize,
) {
    // SAFETY: the payload has that size, and `probe` has passed the address of the state's `Shared`.
    let Some(text) = (unsafe { entry::name_of_binding::<S>(shared, payload, size) }) else { return };
    // SAFETY: the buffer has that capacity, and its last zero stays.
    unsafe { name.copy_from_nonoverlapping(text.as_ptr(), text.len().min(capacity - 1)) };
}

unsafe extern "C" fn report_object<S: Embedder>(report: *mut c_void, object: *const raw::LiveObject) {
    // SAFETY: `count_live_objects` has passed this closure. The payload is read only if it is as long as a handle.
    let (report, object, handle) = unsafe {
        let object = &*object;
        let handle = if object.payload_size == size_of::<Handle<S>>() { Handle::<S>::at(object.payload) } else { None };
        (&mut *report.cast::<&mut dyn FnMut(LiveObject)>(), object, handle)
    };
    let kind = match object.kind {
        ffi::LUA_TSTRING => "string",
        ffi::LUA_TTABLE => "table",
        ffi::LUA_TFUNCTION => "function",
        ffi::LUA_TTHREAD => "coroutine",
        LUA_TPROTO => "bytecode",
        _ => handle.map_or("userdata", |handle| handle.class.name),
    };
    report(LiveObject { site: (object.site.source != 0).then_some(object.site), kind, bytes: object.bytes });
}
