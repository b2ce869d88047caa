//! The eases of voices and buses.
//!
//! Sound goes on whatever the root action is, and so do these eases. They also differ from other eases in that a new
//! one replaces an old one of the same attribute, so that the last goal is always reached.

use crate::classes::actions::action_mgr::start_action;
use crate::classes::nodes::ease_driver::{Aim, Eased, Timing, ease_attrs};
use crate::classes::prelude::*;

/// Part of the anchor. It has the last ease of each node's attribute, which may have ended.
#[derive(Default)]
struct Seeks(FxHashMap<(Id, u32), Id>);

impl Part for Seeks {}

fn take_running(cx: &mut Cx) -> FxHashMap<(Id, u32), Id> {
    let anchor = cx.singletons.anchor;
    let mut seeks = std::mem::take(&mut cx.world.get_or_add::<Seeks>(anchor).0);
    seeks.retain(|_, ease| cx.world.get::<Action>(*ease).is_some_and(Action::is_active));
    seeks
}

pub(super) fn seek(cx: &mut Cx, node: Id, attr: Attr, goal: f32, timing: Timing) -> Eased {
    let (anchor, key) = (cx.singletons.anchor, (node, attr.0));
    if let Some(old) = cx.world.get_or_add::<Seeks>(anchor).0.remove(&key) {
        action::stop(&mut Callbacks(cx), old);
    }
    let ease = ease_attrs(cx, node, Aim::To, &[(attr, &[goal])], timing)?;
    let seeks = &cx.world.get_or_add::<Seeks>(anchor).0;
    if seeks.len() == seeks.capacity() {
        cx.world.get_or_add::<Seeks>(anchor).0 = take_running(cx);
    }
    cx.world.get_or_add::<Seeks>(anchor).0.extend(ease.as_ref().map(|ease| (key, ease.id)));
    Ok(ease)
}

/// Moves the running eases under the root action, after that has been replaced.
pub(crate) fn move_seeks_to_root(cx: &mut Cx) -> Fallible {
    let (anchor, seeks) = (cx.singletons.anchor, take_running(cx));
    let mut eases: Vec<_> = seeks.values().copied().collect();
    cx.world.get_or_add::<Seeks>(anchor).0 = seeks;
    eases.sort_unstable();
    eases.into_iter().try_for_each(|ease| start_action(cx, ease))
}
