//! The audio device. It is opened when a game first uses sound, and tried again for as long as that fails.
//! The game runs the same either way.

use std::error::Error;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use moai_audio::{Output, System};
use moai_host_common::platform::Audio;
use moai_script::log_line;
use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink};

/// About 20 ms: short enough that effects keep up with the picture, and long enough for a busy machine.
const BUFFER_FRAMES: u32 = 1024;
const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Speaker {
    device: Option<Device>,
}

impl Audio for Speaker {
    fn play(&mut self, sounds: &mut System) {
        if !sounds.is_in_use {
            return;
        }
        let device = self.device.get_or_insert_with(Device::open);
        for output in device.outputs.try_iter() {
            if output.is_none() {
                sounds.skip_pending_starts();
            }
            device.output = output;
        }
        if let Some(output) = &device.output {
            sounds.send(output);
        }
    }
}

/// A thread owns the real device, because a sound server can take seconds to open or to close it.
struct Device {
    /// Gets an output each time that the device opens, and `None` each time that it fails.
    outputs: Receiver<Option<Output>>,
    output: Option<Output>,
    to_thread: Sender<Message>,
}

enum Message {
    StreamFailed(cpal::Error),
    GameEnded,
}

impl Device {
    fn open() -> Self {
        let ((announce, outputs), (to_thread, messages)) = (mpsc::channel(), mpsc::channel());
        let failures = to_thread.clone();
        let owner = thread::Builder::new().name("audio device".into());
        if let Err(cause) = owner.spawn(move || keep_open(&announce, &failures, &messages)) {
            report_silence(&cause);
        }
        Self { outputs, output: None, to_thread }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        _ = self.to_thread.send(Message::GameEnded);
    }
}

/// Opens the device, and opens it again after each failure. cpal never recovers a failed stream: it either gives up,
/// or spins on the error until the stream is dropped.
fn keep_open(announce: &Sender<Option<Output>>, failures: &Sender<Message>, messages: &Receiver<Message>) {
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    if let Err(cause) = super::alsa::load() {
        return log_line!("warning: there is no sound, because ALSA cannot be loaded: {cause}");
    }
    let mut has_failed = false;
    loop {
        match open_sink(failures) {
            Ok(sink) => {
                let (output, mix) = Output::new(sink.config().sample_rate());
                sink.mixer().add(mix.for_channels(sink.config().channel_count()));
                _ = announce.send(Some(output));
                let Ok(Message::StreamFailed(cause)) = messages.recv() else { return };
                _ = announce.send(None);
                if !std::mem::replace(&mut has_failed, true) {
                    log_line!("warning: the audio device has failed, so there is no sound until it is back: {cause}");
                }
            }
            Err(_) if has_failed => {}
            Err(cause) => {
                has_failed = true;
                report_silence(&cause);
            }
        }
        thread::sleep(RETRY_AFTER);
        if messages.try_iter().any(|message| matches!(message, Message::GameEnded)) {
            return;
        }
    }
}

fn report_silence(cause: &dyn Error) {
    let cause = cause.source().unwrap_or(cause);
    log_line!("warning: the audio device cannot be used, so there is no sound for now: {cause}");
}

fn open_sink(failures: &Sender<Message>) -> Result<MixerDeviceSink, DeviceSinkError> {
    // Without this, ALSA prints a screenful of its own when there is no device.
    #[cfg(target_os = "linux")]
    let _messages = alsa::Output::local_error_handler();

    let mut failures = Some(failures.clone());
    let on_error = move |error: cpal::Error| {
        let is_lasting =
            !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        if let Some(failures) = failures.take_if(|_| is_lasting) {
            _ = failures.send(Message::StreamFailed(error));
        }
    };
    let builder = |size| {
        let builder = DeviceSinkBuilder::from_default_device()?;
        Ok(builder.with_buffer_size(size).with_error_callback(on_error.clone()))
    };
    // rodio's fallback begins at the highest rate that a device claims, so its default rate is tried again first.
    let opened = builder(BufferSize::Fixed(BUFFER_FRAMES))?.open_stream();
    let mut sink = opened.or_else(|_| builder(BufferSize::Default)?.open_sink_or_fallback())?;
    sink.log_on_drop(false);
    Ok(sink)
}
