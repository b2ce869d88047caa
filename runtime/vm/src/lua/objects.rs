//! The userdata that stands for an object.

use std::ffi::{c_int, c_void};
use std::ptr::NonNull;

use slotmap::{Key, KeyData};

use super::engine::{self, ffi};
use super::{Class, Cx, Embedder, Local, Push, Registry};

const TAG: [u8; 7] = *b"MOAI\0\x9e\x37";

/// A userdata's payload. Fields and references live in its metatable and its environment.
#[repr(C)]
pub(super) struct Handle<S: Embedder> {
    tag: [u8; 7],
    /// The userdata has an environment table of its own, and does not share one.
    pub(super) owns_table: bool,
    key: u64,
    pub(super) class: &'static Class<S>,
}

impl<S: Embedder> Handle<S> {
    /// # Safety
    /// `payload` is null or points to at least eight readable bytes, and to a whole handle if they are the tag.
    #[inline]
    pub(super) unsafe fn at<'a>(payload: *const c_void) -> Option<&'a Self> {
        // SAFETY: as the caller promises.
        unsafe { (!payload.is_null() && payload.cast::<[u8; 7]>().read() == TAG).then(|| &*payload.cast()) }
    }

    #[inline]
    pub(super) fn id(&self) -> S::ObjectId {
        KeyData::from_ffi(self.key).into()
    }
}

/// The index of a slot map's key, from 1. It is an object's place in [`Registry::Objects`].
#[inline]
pub fn slot(id: impl Key) -> c_int {
    id.data().as_ffi() as u32 as c_int
}

/// A class as a table key: its address.
impl<S: Embedder> Push<S> for &'static Class<S> {
    fn push_onto(self, cx: &mut Cx<S>) {
        (std::ptr::from_ref(self).addr()).push_onto(cx);
    }
}

impl<S: Embedder> Cx<S> {
    #[inline]
    pub(super) fn handle(&self, value: Local) -> Option<&Handle<S>> {
        // SAFETY: only reads the value, and reads the payload only if it is as long as a handle.
        unsafe {
            let payload = ffi::lua_touserdata(self.lua, value.0);
            if payload.is_null() || ffi::lua_objlen(self.lua, value.0) != size_of::<Handle<S>>() {
                return None;
            }
            Handle::<S>::at(payload)
        }
    }

    /// The object that a value stands for.
    #[inline]
    pub fn id(&self, value: Local) -> Option<S::ObjectId> {
        self.handle(value).map(Handle::id)
    }

    pub fn class_of(&self, value: Local) -> Option<&'static Class<S>> {
        self.handle(value).map(|handle| handle.class)
    }

    /// Makes an object and its userdata, and leaves that on the stack, which keeps it alive for now.
    pub fn new_userdata(&mut self, class: &'static Class<S>) -> (S::ObjectId, Local) {
        self.reserve();
        // SAFETY: there is room; LuaJIT aligns payloads to eight bytes; the registry's entries are tables; and a
        // class's metatable is a table or nil.
        unsafe {
            let payload = ffi::lua_newuserdata(self.lua, size_of::<Handle<S>>());
            // No finalizer runs from here on, so none can sweep the object before it is in the weak table.
            let id = self.new_object_id();
            payload.cast::<Handle<S>>().write(Handle { tag: TAG, owns_table: false, key: id.data().as_ffi(), class });
            engine::set_environment(self.lua, payload, self.address_of(Registry::Empty));
            engine::put_userdata(self.lua, self.address_of(Registry::Objects), slot(id), payload);

            Registry::Metatables.push_onto(self);
            class.push_onto(self);
            ffi::lua_rawget_(self.lua, -2);
            ffi::lua_setmetatable(self.lua, -3);
            ffi::lua_pop(self.lua, 1);
            (id, Local(self.top()))
        }
    }

    /// Pushes nil for an object that Lua has collected.
    #[inline]
    pub fn push_object(&mut self, id: S::ObjectId) -> Local {
        self.reserve();
        // The slot of an object that has not been destroyed holds its userdata, or nil.
        if !self.has_object(id) {
            return self.push(());
        }
        // SAFETY: there is room, and the table lives as long as the state.
        unsafe { engine::push_entry(self.lua, self.address_of(Registry::Objects), slot(id)) };
        Local(self.top())
    }

    /// An object's payload, unless Lua has collected it. It is valid until the collector next runs.
    #[inline]
    pub(super) fn payload(&self, id: S::ObjectId) -> Option<NonNull<Handle<S>>> {
        // SAFETY: the table lives as long as the state, and every userdata is long enough for `Handle::at`.
        unsafe {
            let payload = engine::userdata_at(self.address_of(Registry::Objects), slot(id));
            NonNull::new(payload.cast()).filter(|_| Handle::<S>::at(payload).is_some_and(|handle| handle.id() == id))
        }
    }

    /// Whether Lua has collected an object that has not been destroyed.
    #[inline]
    pub fn is_collected(&self, id: S::ObjectId) -> bool {
        // SAFETY: the table lives as long as the state.
        unsafe { engine::userdata_at(self.address_of(Registry::Objects), slot(id)) }.is_null()
    }

    /// A userdata of no class, long enough for [`Handle::at`].
    pub fn new_blank_userdata(&mut self) -> Local {
        self.reserve();
        // SAFETY: there is room, and the payload is as long as what is written.
        unsafe { ffi::lua_newuserdata(self.lua, size_of::<u64>()).cast::<u64>().write(0) };
        Local(self.top())
    }

    /// Makes the order of a script's tables independent of the keys that booting has used, which vary with the flags.
    pub fn restart_key_ids(&mut self) {
        // SAFETY: this only sets a counter. Two objects with the same id merely collide.
        unsafe { engine::restart_key_ids(self.lua) };
    }

    /// Lets the collector free string keys that were removed from tables, which changes their order. Recordings of
    /// revision 0 need that.
    pub fn forget_removed_string_keys(&mut self) {
        // SAFETY: this only sets a flag, which makes the collector read less.
        unsafe { engine::forget_removed_string_keys(self.lua) };
    }

    pub fn lua_bytes(&self) -> usize {
        // SAFETY: these only read a counter.
        unsafe {
            ffi::lua_gc(self.lua, ffi::LUA_GCCOUNT, 0) as usize * 1024
                + ffi::lua_gc(self.lua, ffi::LUA_GCCOUNTB, 0) as usize
        }
    }
}
