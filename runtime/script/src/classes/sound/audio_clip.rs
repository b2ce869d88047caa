use glam::Vec3A;
use moai_audio::{Clip, Falloff, Sound, SoundSettings};
use moai_sim::Held;

use super::audio_bus::{BusNode, bus_named};
use super::audio_voice::{LiveVoices, MOAIAudioVoice, Voice, start_voice};
use crate::classes::prelude::*;

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "volume", "pitch", "pan", "bus", "loop", "loopStart", "loopEnd", "position", "fadeIn", "priority", "follow",
    "x", "y", "z", "near", "far", "onEnd",
];

pub(crate) struct AudioClip(pub(crate) Rc<Clip>);

impl Part for AudioClip {}

/// Gives a clip's object the new contents of its file. Its voices go on from the same second.
pub(crate) fn replace_clip(cx: &mut Cx, id: Id, clip: &Rc<Clip>) {
    let Some(AudioClip(old)) = cx.world.get_mut(id) else { return };
    *old = Rc::clone(clip);
    let live = cx.world.get::<LiveVoices>(cx.singletons.anchor).into_iter().flat_map(|live| &live.voices);
    for voice in live.filter_map(|&voice| cx.world.get::<Voice>(voice)).filter(|voice| voice.clip == id) {
        voice.sound.replace_clip(Rc::clone(clip));
    }
}

fn read_sound(cx: &mut Cx, clip: Rc<Clip>, options: &OptionTable) -> Fallible<Sound> {
    let bus = options.get(cx, "bus", "a bus or its name", |cx, value| match cx.kind(value) {
        Kind::String => cx.text(value).map(|name| bus_named(cx, name)),
        _ => Obj::<BusNode>::find(&cx.world, cx.id(value)).map(|bus| Ok(Some(bus))),
    })?;
    let bus = bus.transpose()?.flatten().map_or_else(|| cx.audio.master_bus(), |bus| cx[bus].0.clone());
    let (length, sound, usual) = (clip.seconds(), Sound::on_bus(clip, &bus), SoundSettings::default());
    let settings = SoundSettings {
        volume: options.float(cx, "volume")?.unwrap_or(usual.volume),
        pitch: options.float(cx, "pitch")?.unwrap_or(usual.pitch),
        pan: options.float(cx, "pan")?.unwrap_or(usual.pan),
        priority: options.number(cx, "priority")?.map_or(usual.priority, |priority| priority as i32),
        ..usual
    };
    sound.edit(|old| *old = settings);
    let (start, end) = (options.number(cx, "loopStart")?, options.number(cx, "loopEnd")?);
    let (first, last) = (start.unwrap_or(0.0), end.unwrap_or(f64::INFINITY));
    if (start.or(end).is_some() && !(0.0..last.min(length)).contains(&first)) || !sound.set_loop_points(first, last) {
        return Err(Fault::Error("the option 'loopStart' should be within the clip, and before 'loopEnd'".into()));
    }
    sound.set_looping(options.boolean(cx, "loop")?.unwrap_or(start.or(end).is_some()));
    sound.set_position(options.number(cx, "position")?.unwrap_or(0.0));
    sound.fade_in(options.float(cx, "fadeIn")?.unwrap_or(0.0));
    Ok(sound)
}

fn read_falloff(cx: &mut Cx, options: &OptionTable) -> Fallible<Falloff> {
    let (near, far, usual) = (options.float(cx, "near")?, options.float(cx, "far")?, Falloff::default());
    // One distance alone keeps the usual proportion to the other.
    let ratio = usual.far / usual.near;
    let near = near.or(far.map(|far| far / ratio)).unwrap_or(usual.near);
    let falloff = Some(Falloff { near, far: far.unwrap_or(if near > 0.0 { near * ratio } else { usual.far }) })
        .filter(|it| 0.0 <= it.near && it.near < it.far);
    falloff.ok_or_else(|| Fault::Error("the option 'near' should be at least 0, and less than 'far'".into()))
}

/// A table of `play`'s options, which is checked there.
pub(crate) struct PlayOptions(pub(crate) Local);

lua_type!(PlayOptions = "moai.audio.Options?");

impl Arg<State> for PlayOptions {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        Local::read(cx, position).map(Self)
    }
}

/// A sound file, which can play as any number of voices at once. `moai.audio` loads it.
#[class(extends(MOAILuaObject), part = AudioClip)]
impl MOAIAudioClip {
    /// Starts a new voice. An unknown option, or one of the wrong type, raises an error. A volume, a pitch or a pan is
    /// kept within its range.
    #[returns(voice)]
    fn play(cx: &mut Cx, this: Obj<AudioClip>, options: PlayOptions) -> Fallible<New<MOAIAudioVoice>> {
        let options = OptionTable::new(cx, options.0, OPTIONS)?;
        let (sound, falloff) = (read_sound(cx, Rc::clone(&cx[this].0), &options)?, read_falloff(cx, &options)?);
        let followed = options.get(cx, "follow", "a prop, a body or another transform", |cx, value| {
            Obj::<Transform>::find(&cx.world, cx.id(value)).map(Id::from)
        })?;
        let point = [options.float(cx, "x")?, options.float(cx, "y")?, options.float(cx, "z")?];
        let place =
            (followed.is_some() || point != [None; 3]).then(|| Vec3A::from(point.map(|axis| axis.unwrap_or(0.0))));
        let on_end =
            options.get(cx, "onEnd", "a function", |cx, value| (cx.kind(value) == Kind::Function).then_some(value))?;

        let voice = create_bare::<MOAIAudioVoice>(cx);
        cx.world.add_node_part(voice.id, Voice { sound, clip: this.id, place, followed: Held::NONE, falloff });
        cx.world.set_held(voice.id, followed, |voice: &mut Voice| &mut voice.followed);
        cx.world.retain(voice.id, [this.id]);
        on_end.into_iter().for_each(|callback| hold(cx, voice.id, Event::CALLBACK, callback));
        start_voice(cx, voice.id)?;
        Ok(voice)
    }

    /// Returns the length.
    getter!(getLength() -> seconds: f64 = this.0.seconds());
}
