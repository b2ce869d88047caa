use super::action_mgr::get_root_action;
use crate::classes::prelude::*;

/// A process that takes time. It runs while it is in the tree under the root action, and passes its time on to its
/// children.
#[class(extends(MOAIInstanceEventSource), part = Action, new(Action::new(action::Kind::Group)))]
impl MOAIAction {
    /// The action has left the tree.
    const EVENT_STOP: Event = Event::STOP;

    /// Makes the action a child of `parent`, or of the root, and unpauses it.
    fn start(cx: &mut Cx, this: Obj<Action>, parent: Option<Obj<Action>>) -> Fallible<Receiver> {
        let parent = parent.map_or_else(|| get_root_action(cx), Id::from);
        action::start(&mut Callbacks(cx), this.id, parent)?;
        Ok(Receiver)
    }

    /// Takes the action out of the tree, and unpauses it.
    fn stop(cx: &mut Cx, this: Obj<Action>) -> Receiver {
        action::stop(&mut Callbacks(cx), this.id);
        Receiver
    }

    /// Makes the action a child of `parent`. With none, it is the same as `detach`.
    fn attach(cx: &mut Cx, this: Obj<Action>, parent: Option<Obj<Action>>) -> Fallible<Receiver> {
        match parent {
            Some(parent) => action::attach(&mut Callbacks(cx), this.id, parent.id)?,
            None => action::detach(&mut Callbacks(cx), this.id),
        }
        Ok(Receiver)
    }

    /// Takes the action out of the tree.
    fn detach(cx: &mut Cx, this: Obj<Action>) -> Receiver {
        action::detach(&mut Callbacks(cx), this.id);
        Receiver
    }

    /// Makes another action this one's last child.
    fn addChild(cx: &mut Cx, this: Obj<Action>, child: Obj<Action>) -> Fallible<Receiver> {
        action::attach(&mut Callbacks(cx), child.id, this.id)?;
        Ok(Receiver)
    }

    /// Detaches all the children.
    fn clear(cx: &mut Cx, this: Obj<Action>) -> Receiver {
        action::clear(&mut Callbacks(cx), this.id);
        Receiver
    }

    /// Pauses the action and its children, or resumes them.
    setter!(pause(#[or(true)] paused: bool) => this.paused);

    /// Scales the time that the action and its children get.
    fn throttle(this: &mut Action, #[or(1.0)] factor: f32) -> Receiver {
        this.throttle = factor;
        Receiver
    }

    /// Sets whether a plain action stops once it has no children. By default it does.
    setter!(setAutoStop(#[or(false)] stops: bool) => this.auto_stop);

    /// Returns whether the action has a parent.
    getter!(isActive() -> active: bool = this.is_active());

    /// Returns whether the action itself is paused.
    getter!(isPaused() -> paused: bool = this.paused);

    /// Returns whether the action has a parent and is not done.
    #[returns(busy)]
    fn isBusy(world: &mut World, this: Obj<Action>) -> bool {
        world.is_busy(this.id)
    }

    /// Returns whether the action has nothing left to do.
    #[returns(done)]
    fn isDone(world: &mut World, this: Obj<Action>) -> bool {
        world.is_done(this.id)
    }
}
