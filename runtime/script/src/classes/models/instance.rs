use moai_model::scene::{Asset, Instance, MeshNode, Playback};
use moai_sim::action::{Mode, Timer};

use super::anim::{MOAIModelAnim, fade};
use super::choice::NameOrNumber;
use crate::classes::actions::action_mgr::get_root_action;
use crate::classes::prelude::*;
use crate::classes::scene::prop::MOAIProp;

const OPTIONS: &[&str] = &["loop", "reverse", "speed", "weight", "fade", "time", "parent"];

/// A table of options for playing a clip, which is checked when the clip starts.
pub(crate) struct ClipOptions(Local);

lua_type!(ClipOptions = "moai.model.PlayOptions?");

impl Arg<State> for ClipOptions {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        Local::read(cx, position).map(Self)
    }
}

fn at_least_zero(cx: &mut Cx, options: &OptionTable, name: &str) -> Fallible<Option<f32>> {
    let read = |cx: &mut Cx, value| cx.number(value).map(|it| it as f32).filter(|it| it.is_finite() && *it >= 0.0);
    options.get(cx, name, "a number of at least 0", read)
}

/// Starts a clip. Returns its action, and the seconds over which it fades in.
fn start_clip(cx: &mut Cx, this: Obj<Instance>, clip: &NameOrNumber, options: ClipOptions) -> Fallible<(Id, f32)> {
    let options = OptionTable::new(cx, options.0, OPTIONS)?;
    let loops = options.boolean(cx, "loop")?.unwrap_or(true);
    let reverses = options.boolean(cx, "reverse")?.unwrap_or(false);
    let (speed, time) = (at_least_zero(cx, &options, "speed")?, at_least_zero(cx, &options, "time")?);
    let (weight, seconds) = (at_least_zero(cx, &options, "weight")?, at_least_zero(cx, &options, "fade")?);
    let parent = options.get(cx, "parent", "an action", |cx, value| Obj::<Action>::find(&cx.world, cx.id(value)))?;
    let root = get_root_action(cx);

    let clips = Instance::model(&cx.world, this.id).into_iter().flat_map(|model| &model.clips);
    let clip = clip.among(&clips.map(|clip| clip.name.as_str()).collect::<Vec<_>>(), "clip")?;
    let id = cx[this].playback(&cx.world, clip).unwrap_or_else(|| {
        let id = create_bare::<MOAIModelAnim>(cx).id;
        Playback::add_to(&mut cx.world, id, this.id, clip);
        id
    });
    let goes_on = loops && cx.world.is_busy(id);
    if let Some(timer) = cx.world.get_mut::<Timer>(id) {
        timer.set_mode(match (loops, reverses) {
            (true, false) => Mode::Loop,
            (true, true) => Mode::LoopReverse,
            (false, false) => Mode::Normal,
            (false, true) => Mode::Reverse,
        });
        timer.speed = speed.unwrap_or(1.0);
    }
    let parent = parent.map(Id::from).filter(|&parent| cx.world.contains(parent)).unwrap_or(root);
    action::start(&mut Callbacks(cx), id, parent).map_err(|cause| Fault::Error(cause.to_string()))?;
    if let Some(timer) = cx.world.get_mut::<Timer>(id).filter(|_| time.is_some() || !goes_on) {
        timer.set_time(time.unwrap_or(if reverses { timer.end } else { timer.start }));
    }
    cx.world.mark(id);
    let seconds = seconds.unwrap_or(0.0);
    fade(cx, id, Some(weight.unwrap_or(1.0)), seconds).map(|()| (id, seconds))
}

fn fade_out_others(cx: &mut Cx, this: Obj<Instance>, kept: Option<Id>, seconds: f32) -> Fallible {
    let others: Vec<_> = cx[this].playbacks.iter().copied().filter(|&id| Some(id) != kept).collect();
    others.into_iter().try_for_each(|id| cx.scope(|cx| fade(cx, id, None, seconds)))
}

/// One copy of a model: a prop with the model's nodes below it. They follow it into a layer, and take its transform,
/// colour and visibility. Its own bounds are those of the rest pose.
#[class(extends(MOAIProp), part = Instance)]
impl MOAIModelInstance {
    /// Returns the first node of a name, or nil. It is a `MOAIModelMesh`, a `MOAILight`, or else a `MOAITransform`.
    #[returns(node)]
    fn find(world: &mut World, this: Obj<Instance>, name: String) -> OrNil<Obj<Transform>> {
        let position = Instance::model(world, this.id).and_then(|it| it.nodes.iter().position(|it| it.name == name));
        OrNil(Obj::find(world, position.map(|position| world[this].nodes[position])))
    }

    /// Returns a list of the nodes that have a mesh.
    #[returns(meshes)]
    fn getMeshes(cx: &mut Cx, this: Obj<Instance>) -> Table {
        let nodes = cx[this].nodes.iter().copied();
        let meshes: Vec<_> = nodes.filter(|&id| cx.world.get::<MeshNode>(id).is_some()).collect();
        Table(cx.list_of(meshes, Cx::push))
    }

    /// Returns the instance itself, so that whatever picking finds of a model has this function.
    #[returns(instance)]
    fn getInstance(world: &mut World, this: Obj<Instance>) -> Option<Obj<Instance>> {
        Obj::of(world, this.id)
    }

    /// Returns the model that it is an instance of.
    #[returns(model)]
    fn getModel(world: &mut World, this: Obj<Instance>) -> Option<Obj<Asset>> {
        Obj::of(world, world[this].asset)
    }

    /// Plays a clip, by its name or its number, while all the others fade out. A clip that loops and is playing already
    /// goes on from where it is. Each clip of an instance always has the same action.
    #[returns(action)]
    fn play(
        cx: &mut Cx,
        this: Obj<Instance>,
        clip: NameOrNumber,
        options: ClipOptions,
    ) -> Fallible<Option<Obj<Playback>>> {
        let (id, seconds) = start_clip(cx, this, &clip, options)?;
        fade_out_others(cx, this, Some(id), seconds)?;
        Ok(Obj::of(&cx.world, id))
    }

    /// Like `play`, but the other clips go on, and are blended with this one by their weights.
    #[returns(action)]
    fn blend(
        cx: &mut Cx,
        this: Obj<Instance>,
        clip: NameOrNumber,
        options: ClipOptions,
    ) -> Fallible<Option<Obj<Playback>>> {
        let (id, _) = start_clip(cx, this, &clip, options)?;
        Ok(Obj::of(&cx.world, id))
    }

    /// Fades all the clips out, which takes their nodes back to the rest pose.
    fn stop(cx: &mut Cx, this: Obj<Instance>, #[or(0.0)] seconds: f32) -> Fallible {
        fade_out_others(cx, this, None, seconds)
    }

    /// Sets whether its meshes cast shadows. By default they do.
    setter!(setCastsShadows(#[or(true)] casts: bool) => this.casts_shadows);
}
