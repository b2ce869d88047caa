//! What `moai.audio` needs from Rust. It has checked the arguments.

use crate::bind::prelude::*;
use crate::classes::sound::audio_bus::{BusNode, bus_named};
use crate::classes::sound::audio_clip::{AudioClip, MOAIAudioClip, PlayOptions};
use crate::classes::sound::audio_voice::{LiveVoices, MOAIAudioVoice, Voice};
use crate::classes::sound::untz_sample_buffer::{SampleBuffer, load_clip};
use crate::watch::assets::Origin;

fn new_clip(cx: &mut Cx, clip: Rc<moai_audio::Clip>) -> Id {
    let id = create_bare::<MOAIAudioClip>(cx).id;
    cx.world.add(id, AudioClip(clip));
    id
}

/// The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not name it.
#[class(hidden, singleton)]
impl Native {
    /// Says what a value is to this module, if anything.
    fn kindOf(cx: &mut Cx, value: Local) -> Option<&'static str> {
        let (world, id) = (&cx.world, cx.id(value)?);
        (world.get::<AudioClip>(id).map(|_| "clip"))
            .or(world.get::<Voice>(id).map(|_| "voice"))
            .or(world.get::<SampleBuffer>(id).map(|_| "buffer"))
            .or(world.get::<Transform>(id).map(|_| "transform"))
    }

    /// Returns a clip, or nil and the reason.
    fn load(cx: &mut Cx, path: String, streams: bool) -> Fallible<(OrNil<Obj<AudioClip>>, Option<String>)> {
        match load_clip(cx, &path, !streams) {
            Ok(clip) => {
                let id = new_clip(cx, clip);
                note_origin(cx, id, &path, Origin::Sound { preload: !streams });
                Ok((OrNil(Obj::of(&cx.world, id)), None))
            }
            Err(Fault::Warning(warning)) => {
                let reason = warning.text.clone();
                cx.warn(*warning).map(|()| (OrNil(None), Some(reason)))
            }
            Err(other) => Err(other),
        }
    }

    /// Returns a clip that plays a buffer's samples.
    fn fromBuffer(cx: &mut Cx, buffer: Obj<SampleBuffer>) -> Fallible<Option<Obj<AudioClip>>> {
        let samples = cx[buffer].samples().map_err(|fault| Fault::Error(fault.into_text()))?;
        let id = new_clip(cx, Rc::new(samples.into()));
        cx.audio.is_in_use = true;
        Ok(Obj::of(&cx.world, id))
    }

    /// Starts a clip, and fades a voice out.
    fn crossFade(
        cx: &mut Cx,
        old: Option<Obj<Voice>>,
        clip: Obj<AudioClip>,
        seconds: f32,
        options: PlayOptions,
    ) -> Fallible<New<MOAIAudioVoice>> {
        let voice = MOAIAudioClip::play(cx, clip, options)?;
        old.into_iter().for_each(|old| cx[old].sound.fade_out(seconds));
        Ok(voice)
    }

    /// Returns the bus of a name.
    fn bus(cx: &mut Cx, name: String) -> Fallible<Option<Obj<BusNode>>> {
        bus_named(cx, name)
    }

    /// Sets the transform from which voices are heard.
    fn setListener(state: &mut State, listener: Option<Obj<Transform>>) {
        let anchor = state.singletons.anchor;
        state.world.get_or_add::<LiveVoices>(anchor);
        state.world.set_held(anchor, listener.map(Id::from), |live: &mut LiveVoices| &mut live.listener);
    }

    /// Sets the most voices that are heard at once.
    fn setVoiceLimit(state: &mut State, count: u32) {
        state.audio.voice_limit = count as usize;
    }
}
