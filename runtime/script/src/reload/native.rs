//! What `lua/boot/patching.lua` needs from Rust.

use crate::bind::prelude::*;
use crate::boot::built_in;
use crate::vm::Registry;

/// Does nothing without `--watch`.
pub(crate) fn install(cx: &mut Cx) -> Option<()> {
    if !cx.assets.is_watched {
        return Some(());
    }
    let [file] = built_in!("boot": "patching.lua");
    cx.run_built_in(file, |cx| _ = (cx.natives::<ReloadNative>(), cx.push(Registry::Private), cx.push_heap_functions()))
}

/// Keeps track of the scripts that are loaded.
#[class(hidden, singleton)]
impl ReloadNative {
    /// The source to run in place of a file's, if it can be patched later.
    fn trackScript(cx: &mut Cx, name: String, source: Bytes, has_compiled: bool) -> Option<Bytes> {
        let path = cx.watched_path(&name)?;
        if !has_compiled {
            cx.scripts.refuse(path, &name, Some(source.0), "had failed to load");
            return None;
        }
        let (hooked, dropped) = cx.scripts.track(path, &name, source.0);
        if let Some(mark) = dropped {
            cx.scope(|cx| _ = cx.call_private::<0>("forgetFile", |cx| _ = cx.push(mark.to_string())));
        }
        hooked.map(Bytes)
    }

    /// Says that a file runs without hooks after all.
    fn untrackScript(cx: &mut Cx, name: String, source: Bytes) {
        if let Some(path) = cx.watched_path(&name) {
            let obstacle = "cannot be patched: it is at Lua's limit of locals, upvalues or constants";
            cx.scripts.refuse(path, &name, Some(source.0), obstacle);
        }
    }

    /// Says that the game has looked for a script that is not there.
    fn awaitScript(cx: &mut Cx, name: String) {
        if let Some(path) = cx.watched_path(&name) {
            cx.scripts.refuse(path, &name, None, "was missing");
        }
    }
}
