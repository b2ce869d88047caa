use moai_model::scene::{ATTR_WEIGHT, Playback};
use moai_sim::graph::Value;

use crate::classes::nodes::ease_driver::{Aim, Timing, start_ease};
use crate::classes::nodes::timer::MOAITimer;
use crate::classes::prelude::*;

/// Takes a clip's weight to a goal, in place of any fade that is under way. With no goal it fades out, and then stops.
pub(super) fn fade(cx: &mut Cx, id: Id, goal: Option<f32>, seconds: f32) -> Fallible {
    let Some(playback) = cx.world.get_mut::<Playback>(id) else { return Ok(()) };
    let (old, weight, is_leaving) = (playback.fade, playback.weight, goal.is_none());
    let goal = goal.unwrap_or(0.0);
    let takes_time = seconds > 0.0 && weight != goal;
    playback.is_leaving = is_leaving && takes_time;
    // A game may ask for the same clip in every step.
    if takes_time && old.is_some_and(|(ease, old_goal)| old_goal == goal && cx.world.is_busy(ease)) {
        return Ok(());
    }
    if let Some((ease, _)) = old {
        action::stop(&mut Callbacks(cx), ease);
    }
    if takes_time {
        let ease = start_ease(cx, id, Aim::To, &[(ATTR_WEIGHT, &[goal])], Timing { seconds, ease: Ease::Linear })?.id;
        cx.world.get_mut::<Playback>(id).into_iter().for_each(|playback| playback.fade = Some((ease, goal)));
        // What pauses the clip pauses its fade too.
        if let Some(parent) = cx.world.get::<Action>(id).and_then(Action::parent) {
            action::start(&mut Callbacks(cx), ease, parent).map_err(|cause| Fault::Error(cause.to_string()))?;
        }
    } else if weight != goal {
        cx.world.set_attr(id, ATTR_WEIGHT, Value::Number(goal));
    }
    if is_leaving && !takes_time {
        action::stop(&mut Callbacks(cx), id);
    }
    Ok(())
}

/// A timer that plays one clip on one instance of a model. While it has any weight it takes part in the pose, even if
/// it has stopped.
#[class(extends(MOAITimer), part = Playback)]
impl MOAIModelAnim {
    const ATTR_WEIGHT: Attr = moai_model::scene::ATTR_WEIGHT;

    /// Sets the clip's share in the pose, at once or over some seconds.
    fn setWeight(cx: &mut Cx, this: Obj<Playback>, weight: f32, #[or(0.0)] seconds: f32) -> Fallible {
        fade(cx, this.id, Some(weight), seconds)
    }

    /// Returns the weight.
    getter!(getWeight() -> weight: f32 = this.share());

    /// Takes the weight to 0, and then stops.
    fn fadeOut(cx: &mut Cx, this: Obj<Playback>, #[or(0.0)] seconds: f32) -> Fallible {
        fade(cx, this.id, None, seconds)
    }

    /// Returns the end of the span, which is the clip's length unless `setSpan` has changed it.
    #[returns(seconds)]
    fn getLength(world: &mut World, this: Obj<Playback>) -> f32 {
        world.get::<action::Timer>(this.id).map_or(0.0, |timer| timer.end)
    }
}
