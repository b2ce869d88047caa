//! Sets a new Lua state up: the built-in Lua files, the classes and the fixtures.

use moai_luajit::mlua;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::bind::prelude::*;
use crate::classes;
use crate::vm::{Registry, Vm};

/// How the names of the built-in files begin, so that messages can point past them to the game's own code.
pub(crate) const BUILT_IN_PREFIX: &str = "[moai-host]";
pub(crate) const NATIVE_CLASS: &str = Native::NAME;

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../lua/boot/", $name)))),*]
    };
}

/// Each is called with the `Native` functions and the private table, which it adds its exports to.
const BUILT_IN_FILES: [(&str, &str); 12] = built_in!(
    "fast_paths.lua",
    "errors.lua",
    "dialect.lua",
    "loading.lua",
    "files.lua",
    "clocks.lua",
    "lifetime.lua",
    "object_model.lua",
    "network.lua",
    "inspect.lua",
    "replication_test.lua",
    "console.lua"
);

/// What the built-in Lua files need from Rust.
#[class(hidden, singleton)]
impl Native {
    /// Rewrites Lua 5.1 source for LuaJIT, or gives nil and the reason why it cannot be loaded.
    fn adapt(_cx: &mut Cx, source: Bytes) -> (OrNil<Bytes>, Option<&'static str>) {
        let adapted = crate::dialect::adapt(source.0);
        let problem = adapted.as_ref().err().copied();
        (OrNil(adapted.ok().map(Bytes)), problem)
    }

    /// The true name of a file or folder, if there is one.
    fn locate(cx: &mut Cx, name: String) -> Fallible<Option<String>> {
        Ok(cx.locate(&name)?.map(|located| located.path.to_string_lossy().into_owned()))
    }

    /// Whether the game is a pak, and this true name is that of a file on the disk.
    fn isBesidePak(cx: &mut Cx, name: String) -> bool {
        cx.outside.vfs.is_beside_pak(name.as_ref())
    }

    /// The path to use for a name, which is corrected if it exists or is to be made, and whether it is on the disk.
    /// The mode is that of `io.open`.
    fn resolve(cx: &mut Cx, name: Bytes, mode: String) -> Fallible<(Bytes, bool)> {
        let Ok(text) = str::from_utf8(&name.0) else { return Ok((name, true)) };
        let (creates, changes) = (!mode.starts_with('r'), mode.contains(['w', 'a', '+']));
        if !creates || mode.starts_with('a') && mode.contains('+') {
            cx.outside.expect_data(text);
            cx.note_read(text);
        }
        let path =
            if creates { cx.destination(text)? } else { cx.locate(text)?.map_or(text.into(), |found| found.path) };
        let on_disk = if changes { cx.outside.vfs.to_change(&path) } else { cx.outside.vfs.on_disk(&path) }.ok();
        let is_on_disk = on_disk.is_some();
        Ok((Bytes(on_disk.unwrap_or(path).into_os_string().into_encoded_bytes()), is_on_disk))
    }

    /// The path to use for a new name that must keep its own spelling.
    fn respell(cx: &mut Cx, name: Bytes) -> Bytes {
        let path = str::from_utf8(&name.0).ok().and_then(|name| cx.outside.vfs.to_change(name.as_ref()).ok());
        path.map_or(name, |path| Bytes(path.into_os_string().into_encoded_bytes()))
    }

    /// Seconds since 1970.
    fn unixTime(cx: &mut Cx) -> f64 {
        cx.outside.unix_time()
    }

    /// Waits, unless the time is negative or not finite.
    fn sleep(cx: &mut Cx, seconds: f64) {
        cx.outside.sleep(std::time::Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }

    /// A file's contents, or nil and the reason.
    fn read(cx: &mut Cx, name: String) -> Fallible<(OrNil<Bytes>, Option<String>)> {
        cx.outside.expect_source(&name);
        let Some(located) = cx.locate(&name)? else {
            return Ok((OrNil(None), Some("No such file or directory".into())));
        };
        Ok(match cx.outside.vfs.read(&located) {
            Ok(bytes) => (OrNil(Some(Bytes(bytes))), None),
            Err(cause) => (OrNil(None), Some(cause.to_string())),
        })
    }

    /// A userdata that the fast paths can safely tell from an object.
    fn newBlankUserdata(cx: &mut Cx) -> Local {
        cx.new_blank_userdata()
    }

    /// Whether a further level of recursion through C could overflow the machine's stack.
    fn isStackFull(cx: &mut Cx) -> bool {
        cx.is_machine_stack_full()
    }

    /// Reports an error as uncaught. The errors that unwind an exit are not.
    fn reportFinalizerError(cx: &mut Cx, problem: Local) {
        let text = cx.text(problem).unwrap_or_else(|| "a value that is not a string".into());
        if cx.exit_status.is_none() {
            cx.log.error(&format!("in a finalizer: {text}"));
        }
    }

    /// Reports that a collection has ended.
    fn noteCollection(cx: &mut Cx) {
        cx.collector.has_garbage = true;
    }

    /// Unwinds all Lua code, and has the host shut down.
    fn exit(cx: &mut Cx, status: i32) {
        cx.exit_status = Some(status);
        cx.set_unwinding(true);
    }
}

pub(crate) fn boot(vm: &mut Vm, options: &Options) -> Result<(), String> {
    let seed = vm.enter(|cx| cx.outside.random.u32(..)).unwrap_or_default();
    prepare_globals(vm.lua(), options, seed).map_err(|error| error.to_string())?;
    let booted = vm.enter(|cx| {
        cx.scope(crate::network::export_natives);
        cx.scope(crate::controls::export_natives);
        cx.scope(crate::lod::export_natives);
        crate::save_files::install(cx);
        cx.scope(crate::tools::export_natives);
        run_built_in_files(cx)?;
        crate::modules::install(cx)?;
        cx.scope(crate::reload::install)?;
        let mut functions = FunctionCache { table: cx.new_table(), positions: FxHashMap::default() };
        for class in classes::all() {
            cx.scope(|cx| install(cx, class, &mut functions))?;
        }
        classes::create_fixtures(cx);
        // As in Moai, what the scripts drop while they load is gone before the first step.
        cx.collector.is_requested = true;
        Some(())
    });
    booted.flatten().ok_or_else(|| "the built-in Lua code has failed".into())
}

impl Cx {
    /// Leaves a hidden class's functions in the private table, where built-in Lua code finds them.
    pub(crate) fn export_natives<C: Declared>(&mut self, name: &str) {
        self.scope(|cx| {
            let functions = C::class().functions.iter().map(|function| (function.name, function));
            let natives = cx.table_of(functions, Self::push_function);
            cx.set_private(name, natives);
        });
    }
}

/// Leaves the compiled built-in files in the global `builtIn`.
fn prepare_globals(lua: &mlua::Lua, options: &Options, seed: u32) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set("arg", lua.create_table_from(options.arguments.iter().map(String::as_str).enumerate())?)?;
    globals.get::<mlua::Table>("math")?.get::<mlua::Function>("randomseed")?.call::<()>(seed)?;
    // Output must appear as it is printed, even through a pipe.
    lua.load("io.stdout:setvbuf('line')").exec()?;
    let chunks = BUILT_IN_FILES
        .map(|(name, source)| lua.load(source).set_name(format!("={BUILT_IN_PREFIX} {name}")).into_function());
    globals.set("builtIn", chunks.into_iter().collect::<mlua::Result<Vec<_>>>()?)
}

fn run_built_in_files(cx: &mut Cx) -> Option<()> {
    let (globals, native) = (cx.globals(), cx.new_table());
    for function in Native::class().functions {
        let closure = cx.push_function(function);
        cx.set(native, function.name, closure);
    }
    let (chunks, to_string) = (cx.get(globals, "builtIn"), cx.get(globals, "tostring"));
    cx.set(globals, "builtIn", ());
    cx.set_private("describeError", to_string);
    cx.set_private("objects", Registry::Objects);
    cx.scope(crate::journal::install)?;
    (1..=BUILT_IN_FILES.len()).try_for_each(|number| {
        let chunk = cx.get(chunks, number);
        let called = cx.call::<0>(chunk, |cx| {
            cx.push(native);
            cx.push(Registry::Private);
        });
        called.map(drop)
    })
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
            [closure] = cx.call_private("makeFast", |cx| {
                cx.push(closure);
                cx.push(function.params.iter().map(|param| param.kind.width()).sum::<i32>());
                cx.push(function.result.width());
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
fn install(cx: &mut Cx, class: &'static Class, functions: &mut FunctionCache) -> Option<()> {
    let (table, interface, members) = (cx.new_table(), cx.new_table(), class.members());
    for (name, value) in members.constants {
        match value {
            ConstantValue::Number(number) => cx.set(table, name, number),
            ConstantValue::Attr(attr) => cx.set(table, name, attr.0),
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
    let [metatable] = cx.call_private("defineClass", |cx| {
        cx.push(class.name);
        cx.push(table);
        cx.push((!class.is_singleton).then_some(interface));
    })?;
    let (metatables, globals) = (cx.push(Registry::Metatables), cx.globals());
    cx.set(metatables, class, metatable);
    cx.set_private(class.name, table);
    if !class.is_hidden {
        cx.set(globals, class.name, table);
    }
    Some(())
}
