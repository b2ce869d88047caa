//! The runtime for Android. All that can run on a desktop is in `moai-host-window` and `moai-host-native`.
#![cfg(target_os = "android")]

mod activity;
mod entry;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use moai_host_common::Failure;
use moai_host_common::platform::{DesktopServices, Factory};
use moai_host_native::Cli;
use winit::event_loop::EventLoop;
use winit::platform::android::EventLoopBuilderExtAndroid;
use winit::platform::android::activity::AndroidApp;

use self::activity::Activity;

static NOTICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/notices"));

/// How long Android shows a message.
const MESSAGE_TIME: Duration = Duration::from_millis(3500);

fn run(app: AndroidApp) {
    // Only `package` reads them, so the linker would drop them.
    std::hint::black_box(NOTICES);
    let activity = Activity(app.clone());
    if let Err(failure) = play(&activity) {
        activity.show_message(format!("The game has stopped: {}", failure.text()));
        failure.report();
        // Java's thread cannot show the message while it waits for this one to take an event.
        let end = Instant::now() + MESSAGE_TIME;
        while let Some(wait) = end.checked_duration_since(Instant::now()) {
            app.poll_events(Some(wait), |_| {});
        }
    }
    // winit can make only one event loop in a process, so the next start needs a new process.
    activity.end_process();
}

fn play(activity: &Activity) -> Result<ExitCode, Failure> {
    let found = activity.apk().and_then(|apk| Ok((apk, activity.folders()?)));
    let (apk, folders) = found.map_err(|cause| Failure::System(format!("cannot find the app's files: {cause}")))?;
    let events = EventLoop::builder().with_android_app(activity.0.clone()).build();
    let events = events.map_err(|cause| Failure::System(format!("cannot get the app's events: {cause}")))?;
    let services = activity.clone();
    let services: Factory<dyn DesktopServices> = Box::new(move || Box::new(services.clone()));
    moai_host_native::try_load_and_run(&Cli::for_app(apk, folders), Some(services), |game| {
        moai_host_window::run_with_events(game, events, Some(Box::new(activity.clone())))
    })
}
