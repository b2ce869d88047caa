//! Gamepads. They are read on a thread of their own, so that no frame waits while a device is found and opened.

use std::sync::mpsc::{self, Receiver, SendError, Sender};

use gilrs::ev::filter::{Jitter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Filter, GilrsBuilder};
use moai_host_common::Game;
use moai_host_screen::{PlayerSlots, deliver_pad_event};
use moai_script::log_line;
use moai_sim::controls::PadControl;
use moai_sim::input::InputEvent;

#[derive(Default)]
pub(super) struct Pads {
    /// `None` until the game has a use for them.
    events: Option<Receiver<InputEvent>>,
}

impl Pads {
    pub(super) fn poll(&mut self, game: &mut Game) {
        if self.events.is_none() && (game.runtime.controls().requests.pads || game.shows_error_to_player()) {
            let (sender, receiver) = mpsc::channel();
            if let Err(cause) = std::thread::Builder::new().name("gamepads".into()).spawn(move || _ = read(&sender)) {
                log_line!("warning: there will be no gamepads: {cause}");
            }
            self.events = Some(receiver);
        }
        self.events.iter().flat_map(Receiver::try_iter).for_each(|event| deliver_pad_event(game, event));
    }
}

/// Reads the gamepads until the receiver is dropped.
fn read(sender: &Sender<InputEvent>) -> Result<(), SendError<InputEvent>> {
    // Among the default filters is a dead zone, which loses the value of a trigger that is pulled all the way at once.
    let builder = GilrsBuilder::new().with_force_feedback(false).with_default_filters(false).set_update_state(false);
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
    loop {
        let next = gilrs.next_event_blocking(None).filter_ev(&axis_dpad_to_button, &mut gilrs);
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
