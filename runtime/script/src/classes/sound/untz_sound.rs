use moai_audio::Sound;
use moai_sim::graph::attr::group;
use moai_sim::graph::{NodePart, Value};

use super::untz_sample_buffer::{SampleBuffer, load_clip};
use crate::classes::nodes::ease_driver::{Aim, Eased, Timing, ease_attrs};
use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;
use crate::watch::assets::Origin;

/// Empty until something has been loaded.
#[derive(Default)]
pub(crate) struct SoundNode(pub(crate) Option<Sound>);

impl SoundNode {
    fn loaded(&self) -> Fallible<&Sound> {
        Ok(self.0.as_ref().ok_or_else(|| Warning::new("no sound has been loaded"))?)
    }
}

impl Part for SoundNode {}

impl NodePart for SoundNode {
    fn attr(&self, attr: Attr) -> Option<Value> {
        (attr == MOAIUntzSound::ATTR_VOLUME).then(|| Value::Number(self.0.as_ref().map_or(1.0, Sound::volume)))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (MOAIUntzSound::ATTR_VOLUME, Some(sound), Value::Number(volume)) = (attr, &self.0, value) {
            sound.set_volume(volume);
        }
    }
}

pub(crate) enum SoundSource {
    Buffer(Obj<SampleBuffer>),
    File(String),
}

lua_type!(SoundSource = "string|MOAIUntzSampleBuffer");

impl Arg<State> for SoundSource {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        (String::read(cx, position).map(Self::File))
            .or_else(|_| Obj::read(cx, position).map(Self::Buffer))
            .map_err(|_| Mismatch::new(position, "a file name or a sample buffer"))
    }
}

/// A sound or a piece of music. Its position and its end follow the simulation's time. Its getters return nothing
/// until it is loaded. If it is collected while it plays, it goes on to its end, unless it loops.
#[class(extends(MOAINode), part = SoundNode, node = SoundNode)]
impl MOAIUntzSound {
    const ATTR_VOLUME: Attr = Attr::new(group::FIRST_FREE, 0);

    /// Takes a buffer, or a WAV, Ogg Vorbis, MP3, AIFF or FLAC file, and is then stopped, at full volume and not
    /// looping. A file is decoded as it plays if it is long or `preload` is false.
    fn load(cx: &mut Cx, this: Obj<SoundNode>, source: SoundSource, #[or(true)] preload: bool) -> Fallible {
        let clip = match source {
            SoundSource::Buffer(buffer) => {
                // As in Moai, an empty buffer gives a sound of no length.
                let samples = cx[buffer].samples();
                let samples = cx.tolerate(samples)?.unwrap_or_default();
                forget_origin(cx, this.id);
                Rc::new(samples.into())
            }
            SoundSource::File(path) => {
                let clip = load_clip(cx, &path, preload)?;
                note_origin(cx, this.id, &path, Origin::Sound { preload });
                clip
            }
        };
        Self::stop(&mut cx.world, this);
        cx[this].0 = Some(Sound::new(clip));
        cx.audio.is_in_use = true;
        Ok(())
    }

    /// Plays from the position, or from the start if it is playing already.
    fn play(state: &mut State, this: Obj<SoundNode>) -> Fallible {
        state.world[this].loaded()?.play(&mut state.audio);
        Ok(())
    }

    /// Stops, and keeps the position.
    fn pause(this: &SoundNode) {
        this.0.iter().for_each(Sound::pause);
    }

    /// Stops, and goes back to the start.
    fn stop(world: &mut World, this: Obj<SoundNode>) {
        world[this].0.iter().for_each(Sound::stop);
    }

    /// Returns whether it is playing, which a paused sound is not.
    getter!(isPlaying() -> playing: Option<bool> = this.0.as_ref().map(Sound::is_playing));

    /// Returns whether it is paused.
    getter!(isPaused() -> paused: Option<bool> = this.0.as_ref().map(Sound::is_paused));

    /// Returns the length.
    getter!(getLength() -> seconds: Option<f64> = this.0.as_ref().map(Sound::length));

    /// Returns how far into the sound it is.
    getter!(getPosition() -> seconds: Option<f64> = this.0.as_ref().map(Sound::position));

    /// Goes to a point in the sound.
    fn setPosition(this: &SoundNode, #[or(0.0)] seconds: f64) -> Fallible {
        this.loaded().map(|sound| sound.set_position(seconds))
    }

    /// Returns whether it repeats.
    getter!(isLooping() -> looping: Option<bool> = this.0.as_ref().map(Sound::is_looping));

    /// Sets whether it repeats, with no gap.
    fn setLooping(this: &SoundNode, #[or(false)] looping: bool) -> Fallible {
        this.loaded().map(|sound| sound.set_looping(looping))
    }

    /// Sets the part that repeats while it loops, in seconds. Equal points mean the whole sound.
    fn setLoopPoints(this: &SoundNode, #[or(0.0)] start: f64, #[or(0.0)] finish: f64) -> Fallible {
        let is_set = this.loaded()?.set_loop_points(start, finish);
        ensure!(is_set, "a loop cannot start at {start} s and end at {finish} s");
        Ok(())
    }

    /// Returns the volume.
    getter!(getVolume() -> volume: Option<f32> = this.0.as_ref().map(Sound::volume));

    /// Sets the volume, from 0 to 1.
    fn setVolume(world: &mut World, this: Obj<SoundNode>, #[or(0.0)] volume: f32) -> Fallible {
        world[this].loaded()?.set_volume(volume);
        world.mark(this.id);
        Ok(())
    }

    /// Changes the volume over time, or at once and with no result if the time is 0.
    fn moveVolume(
        cx: &mut Cx,
        this: Obj<SoundNode>,
        change: f32,
        seconds: f32,
        #[or(Ease::Smooth)] ease: Ease,
    ) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(Self::ATTR_VOLUME, &[change])], Timing { seconds, ease })
    }

    /// Takes the volume to a goal over time, or at once and with no result if the time is 0.
    fn seekVolume(cx: &mut Cx, this: Obj<SoundNode>, goal: f32, seconds: f32, #[or(Ease::Smooth)] ease: Ease) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(Self::ATTR_VOLUME, &[goal])], Timing { seconds, ease })
    }
}
