//! Makes the Lua tables of the declared classes.

use crate::bind::prelude::*;
use crate::classes;
use crate::classes::base::MOAILuaObject;
use crate::classes::graphics::frame_buffer::MOAIFrameBuffer;
use crate::modules::MODULES;

/// Defines all classes, and makes the objects that exist before any script runs.
pub(super) fn install_all(cx: &mut Cx) -> Option<()> {
    let mut functions = FunctionCache { table: cx.new_table(), positions: FxHashMap::default() };
    classes::all().try_for_each(|class| cx.scope(|cx| define(cx, class, &mut functions)))?;

    let anchor = create_bare::<MOAILuaObject>(cx).id;
    cx.set_private(Private::ANCHOR, anchor);
    cx.singletons.anchor = anchor;
    cx.singletons.sim = create_permanent::<MOAILuaObject>(cx);
    cx.singletons.gfx_device = create_permanent::<MOAILuaObject>(cx);
    cx.singletons.environment = create_permanent::<MOAILuaObject>(cx);
    cx.singletons.screen = create_permanent::<MOAIFrameBuffer>(cx);
    let natives = MODULES.iter().filter_map(|module| module.native).map(|class| class());
    classes::all().chain(natives).filter_map(|class| class.install).for_each(|install| install(cx));

    let globals = cx.globals();
    for &(alias, name) in classes::ALIASES {
        cx.with_field(globals, name, |cx, class| cx.set(globals, alias, class));
    }
    Some(())
}

/// One Lua function for each binding, however many classes inherit it.
struct FunctionCache {
    table: Local,
    positions: FxHashMap<*const Function, usize>,
}

impl FunctionCache {
    fn push(&mut self, cx: &mut Cx, function: &'static Function) -> Option<Local> {
        if let Some(&position) = self.positions.get(&std::ptr::from_ref(function)) {
            return Some(cx.get(self.table, position));
        }
        let mut closure = cx.push_function(function);
        if function.fast.is_some() {
            [closure] = cx.call_private(Private::MAKE_FAST, |cx| {
                cx.push(closure);
                cx.push_fast_parts(function);
            })?;
        }
        let position = self.positions.len() + 1;
        self.positions.insert(function, position);
        cx.set(self.table, position, closure);
        Some(closure)
    }
}

/// As in Moai, each class has its own copy of all that it inherits, so changing one class leaves the others alone.
fn define(cx: &mut Cx, class: &'static Class, functions: &mut FunctionCache) -> Option<()> {
    let (table, interface, members) = (cx.new_table(), cx.new_table(), class.members());
    for (name, value) in members.constants {
        match value {
            ConstantValue::Number(number) => cx.set(table, name, number),
            ConstantValue::Opaque(number) => cx.set(table, name, number),
            ConstantValue::Text(text) => cx.set(table, name, text),
        }
    }
    for function in members.functions {
        cx.scope(|cx| {
            let closure = functions.push(cx, function)?;
            cx.set(if function.is_method { interface } else { table }, function.name, closure);
            Some(())
        })?;
    }
    if class.constructor.is_some() {
        let constructor = cx.push_constructor(class);
        cx.set(table, "new", constructor);
    }
    let [metatable] = cx.call_private(Private::DEFINE_CLASS, |cx| {
        cx.push(class.name);
        cx.push(table);
        cx.push((!class.is_singleton).then_some(interface));
    })?;
    let (metatables, globals) = (cx.push(Registry::Metatables), cx.globals());
    cx.set(metatables, class, metatable);
    cx.set_private(Private::named(class.name), table);
    if !class.is_hidden {
        cx.set(globals, class.name, table);
    }
    Some(())
}
