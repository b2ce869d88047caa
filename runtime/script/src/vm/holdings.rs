//! The table in which an object holds values: its userdata's environment, where the collector sees them as the
//! object's own. Other objects are under their slot numbers, and Lua values under negative numbers.
//!
//! Most objects hold nothing, or one deck. Those share their table, and copy it when they first need more.

use std::ffi::c_int;

use moai_luajit::mlua::ffi;
use moai_sim::Id;

use super::objects::{Handle, slot};
use super::{Cx, Local, Push, Registry};

/// Where an object keeps the table that holds only itself, for others to share.
const SHARED_HOLDER: c_int = c_int::MIN;

impl Cx {
    /// Pushes an object's table, which may be written to only if asked `for_writing`. One that has gone gives nil.
    #[inline]
    pub(crate) fn holdings(&mut self, id: Id, for_writing: bool) -> Local {
        let object = self.push(id);
        if self.handle(object).is_some() {
            // SAFETY: it is an object's userdata, and there is headroom.
            unsafe {
                self.push_holdings(object.0, for_writing);
                ffi::lua_replace(self.lua, object.0);
            }
        }
        object
    }

    /// Has `owner` hold `target`, and returns false if it did already. `objects` is [`Registry::Objects`].
    pub(crate) fn add_held_object(&mut self, objects: Local, owner: Id, target: Id, is_widely_held: bool) -> bool {
        self.with_userdata(objects, [owner, target], |cx, [owner, target_value]| {
            // SAFETY: both are objects' userdata, every environment is a table, and there is headroom.
            unsafe {
                if is_widely_held && cx.holds_nothing(owner) {
                    cx.push_shared_holder(target_value, slot(target));
                    ffi::lua_setfenv(cx.lua, owner);
                    return true;
                }
                cx.push_holdings(owner, true);
                ffi::lua_rawgeti_(cx.lua, -1, slot(target));
                let is_new = ffi::lua_isnil(cx.lua, -1) != 0;
                ffi::lua_pushvalue(cx.lua, target_value);
                ffi::lua_rawseti_(cx.lua, -3, slot(target));
                is_new
            }
        })
        .unwrap_or(true)
    }

    pub(crate) fn remove_held_object(&mut self, objects: Local, owner: Id, target: Id) {
        self.with_userdata(objects, [owner, target], |cx, [owner, _]| {
            // SAFETY: it is an object's userdata, every environment is a table, and there is headroom.
            unsafe {
                if (*cx.handle_at(owner)).owns_holdings {
                    cx.push_holdings(owner, true);
                    ffi::lua_pushnil(cx.lua);
                    ffi::lua_rawseti_(cx.lua, -2, slot(target));
                } else {
                    cx.push_holdings(owner, false);
                    ffi::lua_rawgeti_(cx.lua, -1, slot(target));
                    if ffi::lua_isnil(cx.lua, -1) == 0 {
                        Registry::Empty.push_onto(cx);
                        ffi::lua_setfenv(cx.lua, owner);
                    }
                }
            }
        });
    }

    /// Calls `body` with the stack positions of two objects, unless one has gone, and pops all that it pushes.
    #[inline]
    fn with_userdata<R>(
        &mut self,
        objects: Local,
        ids: [Id; 2],
        body: impl FnOnce(&mut Self, [c_int; 2]) -> R,
    ) -> Option<R> {
        assert!(objects.0 == self.top() && self.kind(objects) == super::Kind::Table);
        let positions = [objects.0 + 1, objects.0 + 2];
        let are_alive = ids.iter().zip(positions).all(|(&id, position)| {
            // SAFETY: it is a table, and pushing it has left headroom.
            unsafe { ffi::lua_rawgeti_(self.lua, objects.0, slot(id)) };
            self.id(Local(position)) == Some(id)
        });
        let result = are_alive.then(|| body(self, positions));
        self.truncate(objects.0);
        result
    }

    /// # Safety
    /// `object` is the position of an object's userdata.
    unsafe fn handle_at(&self, object: c_int) -> *mut Handle {
        // SAFETY: only reads the value.
        unsafe { ffi::lua_touserdata(self.lua, object).cast() }
    }

    /// # Safety
    /// `object` is the position of an object's userdata, and there is room for two values.
    unsafe fn holds_nothing(&mut self, object: c_int) -> bool {
        // SAFETY: as the caller promises.
        unsafe {
            ffi::lua_getfenv(self.lua, object);
            Registry::Empty.push_onto(self);
            let is_empty = ffi::lua_rawequal(self.lua, -1, -2) != 0;
            ffi::lua_pop(self.lua, 2);
            is_empty
        }
    }

    /// # Safety
    /// `object` is the position of an object's userdata, and there is room for five values.
    #[inline]
    unsafe fn push_holdings(&mut self, object: c_int, for_writing: bool) {
        // SAFETY: as the caller promises. An environment is always a table.
        unsafe {
            let handle = self.handle_at(object);
            if for_writing && !(*handle).owns_holdings {
                // This may run a finalizer that changes the object, so the old table is only read afterwards.
                ffi::lua_createtable(self.lua, 0, 2);
                ffi::lua_getfenv(self.lua, object);
                ffi::lua_pushnil(self.lua);
                while ffi::lua_next(self.lua, -2) != 0 {
                    ffi::lua_pushvalue(self.lua, -2);
                    ffi::lua_insert(self.lua, -2);
                    ffi::lua_rawset(self.lua, -5);
                }
                ffi::lua_pop(self.lua, 1);
                ffi::lua_setfenv(self.lua, object);
                (*handle).owns_holdings = true;
            }
            ffi::lua_getfenv(self.lua, object);
        }
    }

    /// # Safety
    /// `object` is the position of the userdata in `slot`, and there is room for five values.
    unsafe fn push_shared_holder(&mut self, object: c_int, slot: c_int) {
        // SAFETY: as the caller promises.
        unsafe {
            self.push_holdings(object, true);
            ffi::lua_rawgeti_(self.lua, -1, SHARED_HOLDER);
            if ffi::lua_istable(self.lua, -1) == 0 {
                ffi::lua_createtable(self.lua, 0, 1);
                ffi::lua_pushvalue(self.lua, object);
                ffi::lua_rawseti_(self.lua, -2, slot);
                ffi::lua_pushvalue(self.lua, -1);
                ffi::lua_rawseti_(self.lua, -4, SHARED_HOLDER);
            }
        }
    }
}
