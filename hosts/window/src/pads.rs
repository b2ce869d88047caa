//! Gamepads. They are read on a thread of their own, so that no frame waits while a device is found and opened.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, SendError, Sender};
use std::time::Duration;

use gilrs::ev::filter::{Jitter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};
use moai_host_common::Game;
use moai_host_screen::{PlayerSlots, deliver_pad_event};
use moai_script::{Rumble, log_line};
use moai_sim::controls::PadControl;
use moai_sim::input::InputEvent;

/// How long a rumble may wait while the pads send nothing.
const RUMBLE_DELAY: Duration = Duration::from_millis(20);

/// With the pad's number.
type PadRumble = (u8, Rumble);

#[derive(Default)]
pub(super) struct Pads {
    /// `None` until the game has a use for them.
    thread: Option<(Receiver<InputEvent>, Sender<PadRumble>)>,
}

impl Pads {
    pub(super) fn poll(&mut self, game: &mut Game) {
        let is_wanted = game.runtime.controls().requests.pads || game.shows_error_to_player();
        // gilrs has no gamepads on Android.
        if self.thread.is_none() && is_wanted && !cfg!(target_os = "android") {
            let ((sender, events), (rumbles, receiver)) = (mpsc::channel(), mpsc::channel());
            if let Err(cause) =
                std::thread::Builder::new().name("gamepads".into()).spawn(move || _ = read(&sender, &receiver))
            {
                log_line!("warning: there will be no gamepads: {cause}");
            }
            self.thread = Some((events, rumbles));
        }
        let Some((events, rumbles)) = &self.thread else { return };
        events.try_iter().for_each(|event| deliver_pad_event(game, event));
        game.runtime.take_rumbles().into_iter().for_each(|rumble| _ = rumbles.send(rumble));
    }
}

/// Reads the gamepads until the receiver is dropped.
fn read(sender: &Sender<InputEvent>, rumbles: &Receiver<PadRumble>) -> Result<(), SendError<InputEvent>> {
    // Among the default filters is a dead zone, which loses the value of a trigger that is pulled all the way at once.
    let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
    let mut gilrs = match builder.build() {
        Ok(gilrs) => gilrs,
        Err(cause) => {
            let advice = if cfg!(target_os = "linux") { " (they need libudev.so.1)" } else { "" };
            log_line!("warning: there will be no gamepads{advice}: {cause}");
            return Ok(());
        }
    };
    let mut slots = PlayerSlots::default();
    for (id, gamepad) in gilrs.gamepads() {
        slots.connect(id.into(), gamepad.name()).map_or(Ok(()), |event| sender.send(event))?;
    }
    // An effect stops when it is dropped.
    let mut effects = HashMap::new();
    loop {
        for (pad, rumble) in rumbles.try_iter() {
            effects.insert(pad, slots.device(pad).and_then(|device| start_rumble(&mut gilrs, device, rumble)));
        }
        let next = gilrs.next_event_blocking(Some(RUMBLE_DELAY)).filter_ev(&axis_dpad_to_button, &mut gilrs);
        let Some(next @ gilrs::Event { id, event, .. }) = next.filter_ev(&Jitter::new(), &mut gilrs) else { continue };
        gilrs.update(&next);
        let translated = match event {
            EventType::Connected => slots.connect(id.into(), gilrs.gamepad(id).name()),
            EventType::Disconnected => slots.disconnect(id.into()),
            EventType::ButtonChanged(button, value, _) => slots.input(id.into(), button_control(button), value),
            EventType::AxisChanged(axis, value, _) => slots.input(id.into(), axis_control(axis), value),
            _ => None,
        };
        translated.map_or(Ok(()), |event| sender.send(event))?;
    }
}

/// Returns `None` for a pad that has no motors.
fn start_rumble(gilrs: &mut Gilrs, device: usize, Rumble { strong, weak, seconds }: Rumble) -> Option<Effect> {
    let (id, _) = gilrs.gamepads().find(|(id, _)| usize::from(*id) == device).filter(|_| seconds > 0.0)?;
    let [strong, weak] = [strong, weak].map(|strength| (strength * f32::from(u16::MAX)) as u16);
    let (length, mut builder) = (Ticks::from_ms((1000.0 * seconds).ceil() as u32), EffectBuilder::new());
    for kind in [BaseEffectType::Strong { magnitude: strong }, BaseEffectType::Weak { magnitude: weak }] {
        builder.add_effect(BaseEffect {
            kind,
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        });
    }
    builder.repeat(Repeat::For(length)).gamepads(&[id]).finish(gilrs).ok().filter(|effect| effect.play().is_ok())
}

fn button_control(button: Button) -> Option<PadControl> {
    Some(match button {
        Button::South => PadControl::A,
        Button::East => PadControl::B,
        Button::West => PadControl::X,
        Button::North => PadControl::Y,
        Button::Select => PadControl::Back,
        Button::Mode => PadControl::Guide,
        Button::Start => PadControl::Start,
        Button::LeftTrigger => PadControl::LeftShoulder,
        Button::RightTrigger => PadControl::RightShoulder,
        Button::LeftTrigger2 => PadControl::LeftTrigger,
        Button::RightTrigger2 => PadControl::RightTrigger,
        Button::LeftThumb => PadControl::LeftStickClick,
        Button::RightThumb => PadControl::RightStickClick,
        Button::DPadLeft => PadControl::DpadLeft,
        Button::DPadRight => PadControl::DpadRight,
        Button::DPadDown => PadControl::DpadDown,
        Button::DPadUp => PadControl::DpadUp,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

fn axis_control(axis: Axis) -> Option<PadControl> {
    Some(match axis {
        Axis::LeftStickX => PadControl::LeftX,
        Axis::LeftStickY => PadControl::LeftY,
        Axis::RightStickX => PadControl::RightX,
        Axis::RightStickY => PadControl::RightY,
        // The triggers of a pad that has no mapping.
        Axis::LeftZ => PadControl::LeftTrigger,
        Axis::RightZ => PadControl::RightTrigger,
        // These come as buttons too.
        Axis::DPadX | Axis::DPadY | Axis::Unknown => return None,
    })
}
