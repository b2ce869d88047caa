//! The audio device. It is opened when a game first uses sound, and the game runs the same if that fails.

use std::convert::Infallible;
use std::error::Error;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use moai_audio::{Output, System};
use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

/// About 20 ms: short enough that effects keep up with the picture, and long enough for a busy machine.
const BUFFER_FRAMES: u32 = 1024;

#[derive(Default)]
pub(super) struct Speaker {
    device: Option<Device>,
}

impl Speaker {
    /// Call it after each frame's steps, or in their place while the game `stands_still`.
    pub(super) fn play(&mut self, sounds: &mut System, stands_still: bool) {
        sounds.is_held = stands_still;
        if sounds.is_in_use
            && let Some(output) = self.device.get_or_insert_with(Device::open).output()
        {
            sounds.send(output);
        }
    }
}

/// A thread owns the real device, because a sound server can take seconds to answer, or to let go.
struct Device {
    opened: Receiver<Output>,
    output: Option<Output>,
    /// Dropping it closes the device.
    _keep_open: Sender<Infallible>,
}

impl Device {
    fn open() -> Self {
        let ((announce, opened), (_keep_open, closed)) = (mpsc::channel(), mpsc::channel());
        let owner = thread::Builder::new().name("audio device".into()).spawn(move || match open_sink() {
            Ok(sink) => {
                let (output, mix) = Output::new(sink.config().sample_rate());
                sink.mixer().add(mix);
                _ = announce.send(output);
                _ = closed.recv();
            }
            Err(cause) => report_silence(&*cause),
        });
        if let Err(cause) = owner {
            report_silence(&cause);
        }
        Self { opened, output: None, _keep_open }
    }

    fn output(&mut self) -> Option<&Output> {
        self.output = self.output.take().or_else(|| self.opened.try_recv().ok());
        self.output.as_ref()
    }
}

fn report_silence(cause: &dyn Error) {
    eprintln!("warning: the audio device cannot be used, so there is no sound: {}", cause.source().unwrap_or(cause));
}

fn open_sink() -> Result<MixerDeviceSink, Box<dyn Error>> {
    // Without this, ALSA prints a screenful of its own when there is no device.
    #[cfg(target_os = "linux")]
    let _messages = alsa::Output::local_error_handler();

    let mut has_failed = false;
    let on_error = move |error: cpal::Error| {
        let is_lasting =
            !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        if is_lasting && !std::mem::replace(&mut has_failed, true) {
            report_silence(&error);
        }
    };
    let builder = DeviceSinkBuilder::from_default_device()?.with_buffer_size(BufferSize::Fixed(BUFFER_FRAMES));
    let mut sink = builder.with_error_callback(on_error).open_sink_or_fallback()?;
    sink.log_on_drop(false);
    Ok(sink)
}
