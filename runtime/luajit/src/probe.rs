//! The functions in the folder `probe`, which sample a Lua state and track its allocations. The web has none of them.
//!
//! All are called on the thread that runs the state.

use std::ffi::{c_char, c_int, c_void};

use mlua::ffi::lua_State;

/// The most frames that a stack has. Calls that are further out are left out.
pub const MAX_DEPTH: usize = 128;

#[repr(C)]
pub struct Probe {
    _opaque: [u8; 0],
}

/// A place in the code.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Numbers a file, or a function that has no file. It is 0 if the place is not known.
    pub source: u32,
    /// The line where the function begins, which is 0 for the top level of a file.
    pub first_line: u32,
    pub line: u32,
}

#[repr(C)]
pub struct FailedLoop {
    pub start: Frame,
    pub obstacle: Frame,
    /// The name of an error in LuaJIT's `lj_traceerr.h`. Both strings are static.
    pub reason: *const c_char,
    /// The name of the bytecode that cannot be compiled, or an empty string.
    pub bytecode: *const c_char,
    /// It is 0 in an entry for a branch.
    pub last_line: u32,
    pub failures: u32,
    pub is_blacklisted: u32,
}

#[repr(C)]
pub struct LiveObject {
    pub site: Frame,
    /// As `lua_type` gives it.
    pub kind: c_int,
    pub bytes: usize,
    /// Null for all but a userdata.
    pub payload: *const c_void,
    pub payload_size: usize,
}

/// Gets the userdata that is a C function's only upvalue, and may write the function's name over the zeros in `name`.
pub type NameBinding =
    unsafe extern "C" fn(context: *const c_void, payload: *const c_void, size: usize, name: *mut u8, capacity: usize);

#[allow(unsafe_code)]
unsafe extern "C" {
    /// Drops all compiled code. Returns null if the state has a probe already, or there is no memory.
    pub fn moai_probe_attach(lua: *mut lua_State, name_binding: NameBinding, context: *const c_void) -> *mut Probe;

    /// Must be called before the state closes, or gets another allocator. All other functions can still be called.
    pub fn moai_probe_detach(probe: *mut Probe);

    /// Detaches the probe too.
    pub fn moai_probe_free(probe: *mut Probe);

    /// Starts the timer, or stops it for 0. Returns whether it runs. A thread can have only one.
    pub fn moai_probe_set_timer(probe: *mut Probe, microseconds: u32) -> c_int;

    /// The timer takes samples only while the probe is active.
    pub fn moai_probe_set_active(probe: *mut Probe, is_active: c_int);

    /// Takes the samples of one stack, whose innermost frame comes first. Returns their number, or 0 if none is left.
    pub fn moai_probe_take_stack(probe: *mut Probe, frames: *mut [Frame; MAX_DEPTH], depth: *mut u32) -> u32;

    /// The name is never null, and lives as long as the probe.
    pub fn moai_probe_source(probe: *const Probe, source: u32, is_file: *mut c_int) -> *const c_char;

    /// Null past the end of the list. The entry is valid until Lua next runs.
    pub fn moai_probe_failed_loop(probe: *const Probe, position: u32) -> *const FailedLoop;

    /// Puts an allocator in front of the state's own, or takes it away. Returns whether it is there.
    pub fn moai_probe_track_allocations(probe: *mut Probe, is_on: c_int) -> c_int;

    /// Reports each object that can be reached, and changes nothing. Returns 0 unless allocations are tracked, and the
    /// list is complete. Lua must be idle or in a C function, and `report` must not use it.
    pub fn moai_probe_census(
        probe: *mut Probe,
        report: unsafe extern "C" fn(context: *mut c_void, object: *const LiveObject),
        context: *mut c_void,
    ) -> c_int;
}
