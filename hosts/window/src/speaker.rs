//! The audio device. It is opened when a game first uses sound, and tried again for as long as that fails.
//! The game runs the same either way.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use moai_audio::{Output, System};
use moai_host_common::platform::Audio;
use moai_script::log_line;
use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, Source};

/// About 20 ms: short enough that effects keep up with the picture, and long enough for a busy machine.
const BUFFER_FRAMES: u32 = 1024;
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// How long a stream has to recover from an error, and how much sound it must take to show that it has.
const ERROR_GRACE: Duration = Duration::from_millis(250);
const PULL_CHECK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Speaker {
    device: Option<Device>,
}

impl Speaker {
    /// An open device keeps a phone awake, even while it is silent. The next sound opens it again.
    pub(super) fn close(&mut self) {
        self.device = None;
    }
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

/// Opens the device, and opens it again after each failure. cpal does not reopen a failed stream: it either gives up,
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
                let is_pulled = Arc::new(AtomicBool::new(false));
                let note = {
                    let is_pulled = Arc::clone(&is_pulled);
                    move |_: &mut _| is_pulled.store(true, Relaxed)
                };
                sink.mixer().add(mix.for_channels(sink.config().channel_count()).periodic_access(PULL_CHECK, note));
                _ = announce.send(Some(output));
                let Some(cause) = wait_for_failure(messages, &is_pulled) else { return };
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

/// Returns an error after which the device has taken no more sound, or `None` when the game ends. Some errors pass by
/// themselves, such as that of ALSA's plugin for PulseAudio until the server has told it the latency.
fn wait_for_failure(messages: &Receiver<Message>, is_pulled: &AtomicBool) -> Option<cpal::Error> {
    loop {
        let Ok(Message::StreamFailed(cause)) = messages.recv() else { return None };
        is_pulled.store(false, Relaxed);
        thread::sleep(ERROR_GRACE);
        if !is_pulled.load(Relaxed) {
            return Some(cause);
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

    let (failures, mut reported_at) = (failures.clone(), None::<Instant>);
    let on_error = move |error: cpal::Error| {
        let may_last = !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        // cpal may report one error without end.
        if may_last && reported_at.is_none_or(|time| time.elapsed() > ERROR_GRACE) {
            reported_at = Some(Instant::now());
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
