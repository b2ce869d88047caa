//! What the files of `lua/boot` need from Rust.

use crate::bind::prelude::*;

/// The runtime's functions for the built-in Lua files. The class is named [`moai_vm::NATIVE_CLASS`].
#[class(hidden, singleton)]
impl Native {
    /// Runs one of the console's commands for the profiler.
    fn runProfilerCommand(cx: &mut Cx, name: String, argument: String) {
        if crate::HAS_PROFILER {
            crate::profiler::run_command(cx, &name, &argument);
        }
    }

    /// Returns the text of one of the modules' further files, and its name as a chunk.
    fn modulePart(name: String) -> Option<(&'static str, String)> {
        let part = crate::modules::MODULES.iter().flat_map(|module| module.parts).find(|part| part.name == name)?;
        Some((part.source, part.chunk_name()))
    }

    /// Rewrites Lua 5.1 source for LuaJIT, or gives nil and the reason why it cannot be loaded.
    fn adapt(source: Bytes) -> (OrNil<Bytes>, Option<String>) {
        let adapted = moai_vm::source::adapt(source.0);
        let problem = adapted.as_ref().err().cloned();
        (OrNil(adapted.ok().map(Bytes)), problem)
    }

    /// Returns the name of a file or folder with its case corrected, if it exists.
    fn locate(cx: &mut Cx, name: String) -> Fallible<Option<String>> {
        Ok(locate_file(cx, &name)?.map(|located| moai_assets::path_text(&located.path)))
    }

    /// Whether the game is a pak, and this result of `locate` names a file on the disk.
    fn isBesidePak(cx: &mut Cx, name: String) -> bool {
        cx.outside.vfs.is_beside_pak(name.as_ref())
    }

    /// Seconds since 1970.
    getter!(unixTime() -> f64 = state.outside.unix_time());

    /// Waits, unless the time is negative or not finite.
    fn sleep(cx: &mut Cx, seconds: f64) {
        cx.outside.sleep(std::time::Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }

    /// The contents of a script, or of an entry of a pak or archive. Otherwise nil and the reason.
    fn read(cx: &mut Cx, name: String) -> Fallible<(OrNil<Bytes>, Option<String>)> {
        cx.outside.expect_source(&name);
        let Some(located) = locate_file(cx, &name)? else {
            return Ok((OrNil(None), Some("No such file or directory".into())));
        };
        warn_if_shadowing_code(cx, &name, &located)?;
        Ok(match cx.outside.vfs.read_code(&located) {
            Ok(bytes) => (OrNil(Some(Bytes(bytes))), None),
            Err(cause) => (OrNil(None), Some(cause.to_string())),
        })
    }

    /// Lets a chunk that `string.dump` has made be loaded.
    fn noteDumped(chunk: Bytes) {
        moai_vm::source::note_dumped(&chunk.0);
    }

    /// A userdata that the fast paths can safely tell from an object.
    fn newBlankUserdata(cx: &mut Cx) -> Local {
        cx.new_blank_userdata()
    }

    /// Whether a value is an object of one of the classes.
    fn isObject(cx: &mut Cx, value: Local) -> bool {
        cx.id(value).is_some()
    }

    /// Whether a further level of recursion through C could overflow the machine's stack.
    fn isStackFull(cx: &mut Cx) -> bool {
        cx.is_machine_stack_full()
    }

    /// Reports a finalizer's error as uncaught, unless the program is exiting.
    fn reportFinalizerError(cx: &mut Cx, problem: Local) {
        let text = cx.text(problem).unwrap_or_else(|| "a value that is not a string".into());
        if cx.exit_status().is_none() {
            cx.log.error(&format!("in a finalizer: {text}"));
        }
    }

    /// Reports that a collection has ended.
    fn noteCollection(cx: &mut Cx) {
        cx.collector.has_garbage = true;
    }

    /// Raises an error at the game's own line, however deep in the built-in files this is called.
    fn raise(text: String) -> Fallible {
        Err(Fault::Error(text))
    }

    /// Calls a handler, and returns whether its result is false. An error is reported, and ends only the handler.
    fn callHandler(cx: &mut Cx, handler: Callback, count: i32, arguments: Rest) -> bool {
        let positions = arguments.position..arguments.position + count;
        let results = cx.call(handler.0, |cx| positions.for_each(|position| _ = cx.push(Local::argument(position))));
        results.is_some_and(|[result]| cx.boolean(result) == Some(false))
    }

    /// Whether the running thread is a coroutine that steps will resume.
    fn canSuspend(cx: &mut Cx, running: Local) -> bool {
        crate::context::online::can_suspend(cx, running)
    }

    /// Holds up the whole game until a call to an online service has ended.
    fn blockOnCall(cx: &mut Cx, call: f64) -> Fallible {
        if cx.holds.is_in_step() && !cx.console.is_running_line && !cx.online.is_past_last_step() {
            let (site, text) = (cx.call_site(), "the whole game waits for this call; make it from a MOAICoroutine");
            cx.log.warn(&site, &Warning::new(text).once_for(&site));
        }
        crate::context::online::block_on_call(cx, call as u64)
    }

    /// Unwinds all Lua code, and has the host shut down.
    fn exit(cx: &mut Cx, status: i32) {
        cx.exit(status);
    }
}
