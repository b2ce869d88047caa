use std::sync::Arc;

use moai_audio::{Clip, Error, Format, Samples};

use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;

/// Samples are always held as floats.
const BITS_PER_SAMPLE: u32 = 32;

#[derive(Default)]
pub(crate) struct SampleBuffer(Option<Arc<Samples>>);

impl Part for SampleBuffer {}

impl SampleBuffer {
    pub(crate) fn samples(&self) -> Fallible<Arc<Samples>> {
        Ok(self.0.clone().ok_or_else(|| Warning::new("the buffer is empty; call its load or prepareBuffer first"))?)
    }
}

/// Reads and decodes a sound file. One that is damaged part of the way through warns, and gives what it can.
fn decode_sound<T>(
    cx: &mut Cx,
    path: &str,
    decode: impl FnOnce(&mut Cx, Vec<u8>) -> Result<(T, Option<Error>), Error>,
) -> Fallible<T> {
    let warning = |verb, cause| {
        Warning::new(format!("cannot {verb} '{path}': {cause}")).known_as(Message::FileUnreadable, [path])
    };
    let file = read_file(cx, path)?;
    let (decoded, damage) = decode(cx, file).map_err(|cause| warning("load", cause))?;
    if let Some(cause) = damage {
        cx.warn(warning("load all of", cause))?;
    }
    Ok(decoded)
}

/// Loads a file as a clip, and notes that the game needs an audio device.
pub(crate) fn load_clip(cx: &mut Cx, path: &str, preload: bool) -> Fallible<Rc<Clip>> {
    let clip = decode_sound(cx, path, |cx, file| {
        let State { audio, outside, .. } = &mut **cx;
        audio.load_or_stream(file, preload, || outside.vfs.open_shared(&outside.vfs.locate(path)?).ok())
    })?;
    cx.audio.is_in_use = true;
    Ok(clip)
}

/// Samples from -1 to 1, with the channels interleaved. Sounds that have loaded a buffer play what is written to it
/// afterwards too, until its next `load` or `prepareBuffer`.
#[class(extends(MOAINode), part = SampleBuffer, new(SampleBuffer, Node))]
impl MOAIUntzSampleBuffer {
    /// Decodes the whole of a sound file.
    fn load(cx: &mut Cx, this: Obj<SampleBuffer>, path: String) -> Fallible {
        let samples = decode_sound(cx, &path, |_, file| Samples::decode(file))?;
        cx[this].0 = Some(Arc::new(samples));
        Ok(())
    }

    /// Fills the buffer with silence. A frame is one sample for each channel, and the rate is in frames a second.
    fn prepareBuffer(this: &mut SampleBuffer, channels: u32, frames: u32, rate: u32) -> Fallible {
        let samples = Format::new(channels as usize, rate).and_then(|format| Samples::silence(format, frames as usize));
        this.0 = Some(Arc::new(samples.map_err(|cause| Warning::new(format!("cannot make the buffer: {cause}")))?));
        Ok(())
    }

    /// Describes the samples, with zeros if there are none.
    #[returns(bits, channels, frames, rate, seconds)]
    fn getInfo(this: &SampleBuffer) -> (u32, usize, u32, u32, f64) {
        this.0.as_ref().map_or_else(Default::default, |samples| {
            let format = samples.format();
            (BITS_PER_SAMPLE, format.channels(), samples.frames(), format.rate(), samples.seconds())
        })
    }

    /// Returns all the samples in a new table.
    #[returns(samples)]
    fn getData(cx: &mut Cx, this: Obj<SampleBuffer>) -> Table {
        let samples = cx[this].0.clone();
        Table(cx.list_of(samples.iter().flat_map(|samples| samples.to_vec()), Cx::push))
    }

    /// Copies a list of samples in, from position `start` on, as far as they fit.
    fn setData(cx: &mut Cx, this: Obj<SampleBuffer>, data: Table, start: Ordinal) -> Fallible {
        let samples = cx[this].samples()?;

        samples.write(start.within(samples.count())?, (1..).map_while(|index| number_at(cx, data.0, index)));
        Ok(())
    }

    /// Like `setData`, from the first `length` bytes of a string of signed, little-endian, 16-bit samples.
    fn setRawData(this: &mut SampleBuffer, data: Bytes, length: u32, start: Ordinal) -> Fallible {
        let samples = this.samples()?;
        let pairs = data.0.as_chunks().0.iter().take(length as usize / 2);
        let levels = pairs.map(|&pair| f32::from(i16::from_le_bytes(pair)) / f32::from(i16::MAX));
        samples.write(start.within(samples.count())?, levels);
        Ok(())
    }
}
