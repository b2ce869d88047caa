use glam::Vec3A;
use moai_audio::{Falloff, Sound, SoundSettings};
use moai_sim::Held;
use moai_sim::graph::attr::group;
use moai_sim::graph::{NodePart, Value};

use super::seeks::seek;
use crate::classes::nodes::ease_driver::{Eased, Timing};
use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;

/// The most voices that are playing or paused. Each takes time in every step, even if it is not heard.
const MAX_LIVE_VOICES: usize = 4096;

pub(crate) struct Voice {
    pub(crate) sound: Sound,
    /// The voice retains it, so that a saved file is reloaded for as long as it plays.
    pub(crate) clip: Id,
    /// Where it is, within the transform that it follows if there is one. `None` if it is heard alike from anywhere.
    pub(crate) place: Option<Vec3A>,
    pub(crate) followed: Held,
    pub(crate) falloff: Falloff,
}

impl Part for Voice {}

impl Voice {
    fn is_live(&self) -> bool {
        self.sound.is_playing() || self.sound.is_paused()
    }

    fn update_place(&self, world: &World, listener: &Affine3A) {
        let Some(place) = self.place else { return };
        let parent = world.follow::<Transform>(&self.followed);
        let heard =
            self.falloff.heard_from(listener, parent.map_or(place, |parent| parent.world.transform_point3a(place)));
        self.sound.edit(|settings| (settings.attenuation, settings.direction) = heard);
    }
}

fn field(settings: &mut SoundSettings, attr: Attr) -> Option<&mut f32> {
    match attr {
        MOAIAudioVoice::ATTR_VOLUME => Some(&mut settings.volume),
        MOAIAudioVoice::ATTR_PITCH => Some(&mut settings.pitch),
        MOAIAudioVoice::ATTR_PAN => Some(&mut settings.pan),
        _ => None,
    }
}

impl NodePart for Voice {
    fn attr(&self, attr: Attr) -> Option<Value> {
        field(&mut self.sound.settings(), attr).map(|number| Value::Number(*number))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        self.sound
            .edit(|settings| field(settings, attr).zip(value.number()).into_iter().for_each(|(old, new)| *old = new));
    }
}

/// Part of the anchor, which keeps these voices alive until they end.
#[derive(Default)]
pub(crate) struct LiveVoices {
    pub(crate) voices: Vec<Id>,
    pub(crate) listener: Held,
}

impl Part for LiveVoices {}

impl LiveVoices {
    fn listener(&self, world: &World) -> Affine3A {
        world.follow::<Transform>(&self.listener).map_or(Affine3A::IDENTITY, |listener| listener.world)
    }
}

/// Starts a new voice. If there are too many, the voice stays stopped.
pub(crate) fn start_voice(cx: &mut Cx, id: Id) -> Fallible {
    let (anchor, State { world, audio, .. }) = (cx.singletons.anchor, &mut **cx);
    let live = &mut world.get_or_add::<LiveVoices>(anchor).voices;
    let is_refused = live.len() >= MAX_LIVE_VOICES;
    // A refused voice is listed too, so that its end is reported.
    live.push(id);
    world.retain(anchor, [id]);
    if is_refused {
        let text = format!("a voice does not start: {MAX_LIVE_VOICES} are playing or paused already");
        return cx.warn(Warning::new(text));
    }
    if let Some((live, voice)) = world.get::<LiveVoices>(anchor).zip(world.get::<Voice>(id)) {
        voice.sound.play(audio);
        voice.update_place(world, &live.listener(world));
    }
    Ok(())
}

/// Moves all sounds on by a step, places the voices, and reports those that have ended.
pub(crate) fn advance_sounds(cx: &mut Cx, dt: f64) {
    cx.audio.advance(dt);
    let (anchor, world) = (cx.singletons.anchor, &cx.world);
    let Some(live) = world.get::<LiveVoices>(anchor) else { return };
    let listener = live.listener(world);
    let is_live = |&id: &Id| {
        world.get::<Voice>(id).inspect(|voice| voice.update_place(world, &listener)).is_some_and(Voice::is_live)
    };
    let (playing, ended): (Vec<_>, Vec<_>) = live.voices.iter().copied().partition(is_live);
    cx.world.get_or_add::<LiveVoices>(anchor).voices = playing;
    for id in ended {
        fire(cx, id, Event::CALLBACK, |cx| _ = cx.push(id));
        cx.world.release(anchor, [id]);
    }
}

/// One playing of a clip. It plays to its end even if the game drops it, and cannot be started again.
#[class(extends(MOAINode), part = Voice)]
impl MOAIAudioVoice {
    const ATTR_VOLUME: Attr = Attr::new(group::FIRST_FREE, 0);
    const ATTR_PITCH: Attr = Attr::new(group::FIRST_FREE, 1);
    const ATTR_PAN: Attr = Attr::new(group::FIRST_FREE, 2);

    /// Returns whether it is playing, which a paused voice is not. A pause of its bus does not count.
    getter!(isPlaying() -> playing: bool = this.sound.is_playing());

    /// Returns whether it is paused.
    getter!(isPaused() -> paused: bool = this.sound.is_paused());

    /// Holds it where it is.
    fn pause(this: &Voice) {
        this.sound.pause();
    }

    /// Lets a paused voice go on.
    fn resume(state: &mut State, this: Obj<Voice>) {
        let sound = &state.world[this].sound;
        if sound.is_paused() {
            sound.play(&mut state.audio);
        }
    }

    /// Ends it, after a fade of this long.
    fn stop(this: &Voice, #[or(0.0)] seconds: f32) {
        this.sound.fade_out(seconds);
    }

    /// Returns the volume.
    getter!(getVolume() -> volume: f32 = this.sound.settings().volume);

    /// Sets the volume, from 0 to 16.
    fn setVolume(world: &mut World, this: Obj<Voice>, volume: f32) {
        world.set_attr(this.id, Self::ATTR_VOLUME, Value::Number(volume));
    }

    /// Takes the volume to a goal over time, or at once and with no result if the time is 0.
    fn seekVolume(cx: &mut Cx, this: Obj<Voice>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_VOLUME, goal, timing)
    }

    /// Returns the pitch.
    getter!(getPitch() -> pitch: f32 = this.sound.settings().pitch);

    /// Sets the pitch, from 0.01 to 16. At 2 it is an octave higher, and twice as fast.
    fn setPitch(world: &mut World, this: Obj<Voice>, pitch: f32) {
        world.set_attr(this.id, Self::ATTR_PITCH, Value::Number(pitch));
    }

    /// Takes the pitch to a goal over time, or at once and with no result if the time is 0.
    fn seekPitch(cx: &mut Cx, this: Obj<Voice>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_PITCH, goal, timing)
    }

    /// Returns the pan.
    getter!(getPan() -> pan: f32 = this.sound.settings().pan);

    /// Sets the pan, from -1 on the left to 1 on the right.
    fn setPan(world: &mut World, this: Obj<Voice>, pan: f32) {
        world.set_attr(this.id, Self::ATTR_PAN, Value::Number(pan));
    }

    /// Takes the pan to a goal over time, or at once and with no result if the time is 0.
    fn seekPan(cx: &mut Cx, this: Obj<Voice>, goal: f32, timing: Timing) -> Eased {
        seek(cx, this.id, Self::ATTR_PAN, goal, timing)
    }

    /// Returns the volume and the pan that go into its bus, with its fade and its place counted in.
    #[returns(volume, pan)]
    getter!(getOutput() -> (f32, f32) = this.sound.output());

    /// Returns how far into the clip it is.
    getter!(getPosition() -> seconds: f64 = this.sound.position());

    /// Goes to a point in the clip.
    fn setPosition(this: &Voice, seconds: f64) {
        this.sound.set_position(seconds);
    }

    /// Returns whether it repeats.
    getter!(isLooping() -> looping: bool = this.sound.is_looping());

    /// Sets whether it repeats. A voice that stops repeating plays on to the end of its clip.
    fn setLooping(this: &Voice, looping: bool) {
        this.sound.set_looping(looping);
    }
}
