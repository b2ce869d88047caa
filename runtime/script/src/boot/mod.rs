//! Sets a new Lua state up: the built-in Lua files, the classes and the singleton objects.

mod classes;
mod file_native;
mod journal_native;
mod lfs_native;
mod native;
mod utf8_native;

use moai_vm::{Vm, mlua};

use self::native::Native;
use crate::bind::prelude::*;

/// Each is called with the `Native` functions and the private table, which it adds its exports to.
const FILES: &[BuiltIn] = &built_in!("boot":
    "fast_paths.lua",
    "errors.lua",
    "dialect.lua",
    "loading.lua",
    "files.lua",
    "clocks.lua",
    "lifetime.lua",
    "object_model.lua",
    "arguments.lua",
    "handlers.lua",
    "waiting.lua",
    "network.lua",
    "inspect.lua",
    "reptest.lua",
    "console.lua"
);

pub(crate) fn boot(vm: &mut Vm<State>, arguments: &[String]) -> Result<(), String> {
    let seed = vm.enter(|cx| cx.outside.random.u32(..)).unwrap_or_default();
    prepare_globals(vm.lua(), arguments, seed).map_err(|error| error.to_string())?;
    let booted = vm.enter(|cx| {
        crate::modules::network::native::install(cx);
        export_natives::<crate::tools::ToolsNative>(cx, Private::TOOLS_NATIVE);
        export_natives::<file_native::Native>(cx, Private::FILE_NATIVE);
        run_files(cx)?;
        crate::modules::install(cx)?;
        crate::reload::install(cx)?;
        // Last, so that the other files get the library as it was.
        run_each(cx, &built_in!("boot": "function_environments.lua", "debug_library.lua", "debug_frames.lua"))?;
        cx.call_private::<0>(Private::SEAL_ENVIRONMENT, |_| {})?;
        classes::install_all(cx)?;
        let natives = [push_natives::<utf8_native::Native>(cx), push_natives::<lfs_native::Native>(cx)];
        for (file, native) in built_in!("library": "utf8.lua", "lfs.lua").into_iter().zip(natives) {
            run_built_in(cx, file, |cx| _ = (cx.push(native), cx.push(Registry::Private)))?;
        }

        crate::context::private::check_exports(cx)?;
        cx.restart_key_ids();
        // As in Moai, what the scripts drop while they load is gone before the first step.
        cx.collector.is_requested = true;
        Some(())
    });
    booted.flatten().ok_or_else(|| "the built-in Lua code has failed".into())
}

fn prepare_globals(lua: &mlua::Lua, arguments: &[String], seed: u32) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set("arg", lua.create_table_from(arguments.iter().map(String::as_str).enumerate())?)?;
    globals.get::<mlua::Table>("math")?.get::<mlua::Function>("randomseed")?.call::<()>(seed)?;
    // Output must appear as it is printed, even through a pipe.
    lua.load("io.stdout:setvbuf('line')").exec()
}

fn run_files(cx: &mut Cx) -> Option<()> {
    let globals = cx.globals();
    let (load, to_string) = (cx.get(globals, "load"), cx.get(globals, "tostring"));
    cx.set_private(Private::RAW_LOAD, load);
    // The first file replaces this with a function that gives the others their own environment.
    cx.set_private(Private::LOAD_BUILT_IN, load);
    cx.set_private(Private::IS_STRICT, cx.log.strict);
    cx.set_private(Private::DESCRIBE_ERROR, to_string);
    let io = cx.get(globals, "io");
    let open = cx.get(io, "open");
    cx.set_private(Private::RAW_OPEN, open);
    run_each(cx, &built_in!("boot": "environment.lua"))?;
    journal_native::install(cx)?;
    run_each(cx, FILES)
}

fn run_each(cx: &mut Cx, files: &[BuiltIn]) -> Option<()> {
    let native = push_natives::<Native>(cx);
    files.iter().try_for_each(|&file| run_built_in(cx, file, |cx| _ = (cx.push(native), cx.push(Registry::Private))))
}
