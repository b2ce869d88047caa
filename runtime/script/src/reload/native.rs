//! What `lua/reload` needs from Rust.

use moai_reload::Mark;

use super::transfer::push_resumption;
use crate::bind::prelude::*;
use crate::classes::actions::action_mgr::start_action;
use crate::classes::actions::coroutine::Coroutine;
use crate::context::coroutines::set_body;

/// Does nothing without `--watch`.
pub(crate) fn install(cx: &mut Cx) -> Option<()> {
    if !crate::HAS_HOT_RELOAD || !cx.assets.is_watched {
        return Some(());
    }
    let files = built_in!("reload": "tracing.lua", "runs.lua", "patching.lua", "resuming.lua");
    cx.scope(|cx| {
        // The files share their own functions through the last of these.
        let arguments =
            [push_natives::<ReloadNative>(cx), cx.push(Registry::Private), cx.push_heap_functions(), cx.new_table()];
        files
            .into_iter()
            .try_for_each(|file| run_built_in(cx, file, |cx| _ = arguments.map(|argument| cx.push(argument))))
    })
}

/// Keeps track of the scripts that are loaded.
#[class(hidden, singleton)]
impl ReloadNative {
    /// The source to run in place of a file's, if it can be patched later.
    fn trackScript(cx: &mut Cx, name: String, source: Bytes, has_compiled: bool) -> Option<Bytes> {
        let path = watched_path(cx, &name)?;
        if !has_compiled {
            cx.scripts.refuse(path, &name, Some(source.0), "had failed to load");
            return None;
        }
        let (hooked, dropped) = cx.scripts.track(path, &name, source.0);
        if let Some(mark) = dropped {
            cx.scope(|cx| _ = cx.call_private::<0>(Private::FORGET_FILE, |cx| _ = cx.push(mark.to_string())));
        }
        hooked.map(Bytes)
    }

    /// The highest site that any statement has.
    getter!(lastSite() -> u32 = state.scripts.marks.last_site());

    /// How to go on with the loop that a function's statement is in, if that can be done.
    fn planResumption(cx: &mut Cx, function: String, site: u32) -> Option<Table> {
        let (name, resumption) = cx.scripts.resumption(Mark::from_text(&function)?, site)?;
        Some(Table(push_resumption(cx, &name, &resumption)))
    }

    /// The fields of a statement's `Surroundings`, with 0 for no loop.
    fn surroundings(cx: &mut Cx, site: u32) -> (u32, bool, bool) {
        let mut versions = cx.scripts.files.values().flat_map(|file| &file.versions);
        let found = versions.find_map(|version| version.script.surroundings(site));
        found.map_or((0, false, false), |it| (it.open_loop.unwrap_or(0), it.loop_waits, it.is_last))
    }

    /// The coroutine action that is running.
    fn currentCoroutine(cx: &mut Cx) -> Option<Obj<Coroutine>> {
        Obj::find(&cx.world, cx.coroutines.current)
    }

    /// Does what `MOAICoroutine:run` does, which the game may have replaced.
    fn runCoroutine(cx: &mut Cx, action: Obj<Coroutine>, body: Callback, _arguments: Rest) -> Fallible {
        set_body(cx, action.id, body)?;
        start_action(cx, action.id)
    }

    /// Says that a file runs without hooks after all.
    fn untrackScript(cx: &mut Cx, name: String, source: Bytes) {
        if let Some(path) = watched_path(cx, &name) {
            let obstacle = "cannot be patched: it is at Lua's limit of locals, upvalues or constants";
            cx.scripts.refuse(path, &name, Some(source.0), obstacle);
        }
    }

    /// Says that the game has looked for a script that is not there.
    fn awaitScript(cx: &mut Cx, name: String) {
        if let Some(path) = watched_path(cx, &name) {
            cx.scripts.refuse(path, &name, None, "was missing");
        }
    }
}
