use super::action::MOAIAction;
use crate::classes::prelude::*;
use crate::classes::sound::seeks::move_seeks_to_root;

/// The root of the action tree.
#[class(singleton)]
impl MOAIActionMgr {
    /// Returns the root action, after making one if there is none.
    #[returns(root)]
    fn getRoot(cx: &mut Cx) -> Option<Obj<Action>> {
        let root = get_root_action(cx);
        Obj::of(&cx.world, root)
    }

    /// Replaces the root action with a `MOAIAction`, or with none. The actions under the old root stop running until it
    /// is set again, which is a way to pause a game.
    fn setRoot(cx: &mut Cx, root: Rest) -> Fallible {
        // Moai 1.6's games call it with a colon.
        let class = cx.private(Private::named(Self::NAME));
        let is_method = cx.are_identical(Local::argument(root.position), class);
        cx.pop_from(class);
        let root: Option<Obj<Action>> = cx.required(&mut (root.position + i32::from(is_method)), "root")?;
        replace_root(cx, root.map(Id::from));
        move_seeks_to_root(cx)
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
