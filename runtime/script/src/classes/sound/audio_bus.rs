use moai_audio::{Bus, BusSettings, System};
use moai_sim::graph::attr::group;
use moai_sim::graph::{NodePart, Value};

use super::seeks::seek;
use crate::classes::nodes::ease_driver::{Eased, Timing};
use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;

const MASTER: &str = "master";

pub(crate) struct BusNode(pub(crate) Bus);

impl Part for BusNode {}

fn field(settings: &mut BusSettings, attr: Attr) -> Option<&mut f32> {
    match attr {
        MOAIAudioBus::ATTR_VOLUME => Some(&mut settings.volume),
        MOAIAudioBus::ATTR_LOW_PASS => Some(&mut settings.low_pass),
        MOAIAudioBus::ATTR_REVERB => Some(&mut settings.reverb),
        _ => None,
    }
}

impl NodePart for BusNode {
    fn attr(&self, attr: Attr) -> Option<Value> {
        field(&mut self.0.settings(), attr).map(|number| Value::Number(*number))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        self.0.edit(|settings| field(settings, attr).zip(value.number()).into_iter().for_each(|(old, new)| *old = new));
    }
}

/// Part of the anchor.
#[derive(Default)]
struct BusesByName(FxHashMap<String, Id>);

impl Part for BusesByName {}

/// Returns the bus of a name, which is made if it is new.
pub(crate) fn bus_named(cx: &mut Cx, name: String) -> Fallible<Option<Obj<BusNode>>> {
    let anchor = cx.singletons.anchor;
    if let Some(&id) = cx.world.get_or_add::<BusesByName>(anchor).0.get(&name) {
        return Ok(Obj::of(&cx.world, id));
    }
    let bus = if name == MASTER { Some(cx.audio.master_bus()) } else { cx.audio.add_bus() };
    let bus = bus.ok_or_else(|| Fault::Error(format!("a game can have at most {} buses", System::MAX_BUSES)))?;
    let id = create_bare::<MOAIAudioBus>(cx).id;
    cx.world.add_node_part(id, BusNode(bus));
    cx.world.retain(anchor, [id]);
    cx.world.get_or_add::<BusesByName>(anchor).0.insert(name, id);
    Ok(Obj::of(&cx.world, id))
}

/// A group of voices with one volume and one set of effects. `moai.audio` makes it.
#[class(extends(MOAINode), part = BusNode)]
impl MOAIAudioBus {
    const ATTR_VOLUME: Attr = Attr::new(group::FIRST_FREE, 0);
    const ATTR_LOW_PASS: Attr = Attr::new(group::FIRST_FREE, 1);
    const ATTR_REVERB: Attr = Attr::new(group::FIRST_FREE, 2);

    /// Returns the volume.
    getter!(getVolume() -> volume: f32 = this.0.settings().volume);

    /// Sets the volume, from 0 to 16. It begins at 1.
    fn setVolume(world: &mut World, this: Obj<BusNode>, volume: f32) {
        world.set_attr(this.id, Self::ATTR_VOLUME, Value::Number(volume));
    }

    /// Takes the volume to a goal over time, or at once and with no result if the time is 0.
    fn seekVolume(cx: &mut Cx, this: Obj<BusNode>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_VOLUME, goal, timing)
    }

    /// Returns the cutoff of the low-pass filter.
    getter!(getLowPass() -> hertz: f32 = this.0.settings().low_pass);

    /// Muffles the frequencies above a cutoff, from 20 hertz on. At 20,000, or with no argument, the filter is off.
    fn setLowPass(world: &mut World, this: Obj<BusNode>, #[or(BusSettings::UNFILTERED)] hertz: f32) {
        world.set_attr(this.id, Self::ATTR_LOW_PASS, Value::Number(hertz));
    }

    /// Takes the cutoff of the low-pass filter to a goal over time, or at once and with no result if the time is 0.
    fn seekLowPass(cx: &mut Cx, this: Obj<BusNode>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_LOW_PASS, goal, timing)
    }

    /// Returns the amount of reverb.
    getter!(getReverb() -> reverb: f32 = this.0.settings().reverb);

    /// Sets how much reverb is added, from 0 to 1.
    fn setReverb(world: &mut World, this: Obj<BusNode>, reverb: f32) {
        world.set_attr(this.id, Self::ATTR_REVERB, Value::Number(reverb));
    }

    /// Takes the amount of reverb to a goal over time, or at once and with no result if the time is 0.
    fn seekReverb(cx: &mut Cx, this: Obj<BusNode>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_REVERB, goal, timing)
    }

    /// Sets how long the reverb lasts, and how much sooner its high notes fade. Both are from 0 to 1, and begin at 0.5.
    fn setRoom(this: &BusNode, size: f32, #[or(0.5)] damping: f32) {
        this.0.edit(|settings| (settings.room_size, settings.damping) = (size, damping));
    }

    /// Holds all its voices where they are, including those that start later.
    fn pause(this: &BusNode) {
        this.0.edit(|settings| settings.is_paused = true);
    }

    /// Lets its voices go on.
    fn resume(this: &BusNode) {
        this.0.edit(|settings| settings.is_paused = false);
    }

    /// Returns whether it is paused.
    getter!(isPaused() -> paused: bool = this.0.settings().is_paused);

    /// Stops all its voices, after a fade of this long. The master bus stops every sound.
    fn stopVoices(state: &mut State, this: Obj<BusNode>, #[or(0.0)] seconds: f32) {
        state.audio.fade_out_bus(&state.world[this].0, seconds);
    }
}
