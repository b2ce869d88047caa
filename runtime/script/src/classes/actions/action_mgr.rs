use super::action::MOAIAction;
use crate::classes::prelude::*;

/// The root of the action tree.
#[class(singleton)]
impl MOAIActionMgr {
    /// Returns the root action, after making one if there is none.
    #[returns(root)]
    fn getRoot(cx: &mut Cx) -> Option<Obj<Action>> {
        let root = get_root_action(cx);
        Obj::of(&cx.world, root)
    }

    /// Replaces the root action. The actions under the old root stop running until it is set again, which is a way to
    /// pause a game.
    fn setRoot(cx: &mut Cx, root: Option<Obj<Action>>) {
        replace_root(cx, root.map(Id::from));
    }

    /// Logs each time that a coroutine runs for more than 5 ms.
    setter!(setProfilingEnabled(#[or(false)] enabled: bool) => state.coroutines.reports_slow_resumes);

    /// Adds the place where the coroutine yielded to the log lines of `setProfilingEnabled`.
    setter!(setThreadInfoEnabled(#[or(false)] enabled: bool) => state.coroutines.reports_places);
}

/// The root action, which is made if there is none.
pub(crate) fn get_root_action(cx: &mut Cx) -> Id {
    cx.world.root_action().unwrap_or_else(|| {
        let root = create::<MOAIAction>(cx).id;
        replace_root(cx, Some(root));
        root
    })
}

/// Starts an action under the root, unless that would put it under itself.
pub(crate) fn start_action(cx: &mut Cx, id: Id) -> Fallible {
    let root = get_root_action(cx);
    Ok(action::start(&mut Callbacks(cx), id, root)?)
}

fn replace_root(cx: &mut Cx, root: Option<Id>) {
    let (anchor, old) = (cx.singletons.anchor, cx.world.root_action());
    cx.world.set_root_action(root);
    cx.world.retain(anchor, root);
    cx.world.release(anchor, old);
}
