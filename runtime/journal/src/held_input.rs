//! The keys, buttons and touches that the player is holding, which a restarted game must be told of.

use moai_sim::controls::PadControl;
use moai_sim::input::{InputEvent, MouseButton};
use moai_sim::touch::TouchPhase;

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Key(u32),
    Button(MouseButton),
    Pointer,
    Finger(u64),
    Joystick,
    KeyPlace(u32),
    Pad(u8),
    OnPad(u8, PadControl),
    Focus,
    WindowShape,
    Window,
    TouchControls,
    Insets,
    TouchScreen,
}

/// The control that an event leaves in a lasting state, and whether that is its state at rest.
fn control(event: &InputEvent) -> Option<(Control, bool)> {
    Some(match *event {
        InputEvent::Key { code, down } => (Control::Key(code), !down),
        InputEvent::Button { button, down } => (Control::Button(button), !down),
        InputEvent::Pointer { .. } => (Control::Pointer, false),
        InputEvent::Touch { finger, phase, .. } => {
            (Control::Finger(finger), matches!(phase, TouchPhase::Up | TouchPhase::Cancel))
        }
        InputEvent::Joystick { x, y } => (Control::Joystick, x == 0.0 && y == 0.0),
        InputEvent::KeyPlace { code, .. } => (Control::KeyPlace(code), false),
        InputEvent::PadConnected { pad, .. } => (Control::Pad(pad), false),
        InputEvent::PadDisconnected { pad } => (Control::Pad(pad), true),
        InputEvent::PadInput { pad, control, value } => (Control::OnPad(pad, control), value == 0.0),
        InputEvent::Focus { focused } => (Control::Focus, focused),
        InputEvent::WindowShape { .. } => (Control::WindowShape, false),
        InputEvent::Window(_) => (Control::Window, false),
        InputEvent::TouchControls { .. } => (Control::TouchControls, false),
        InputEvent::Insets(_) => (Control::Insets, false),
        InputEvent::TouchScreen => (Control::TouchScreen, false),
        _ => return None,
    })
}

/// The event that undoes one.
fn release(event: &InputEvent) -> Option<InputEvent> {
    Some(match *event {
        InputEvent::Key { code, .. } => InputEvent::Key { code, down: false },
        InputEvent::Button { button, .. } => InputEvent::Button { button, down: false },
        InputEvent::Touch { finger, x, y, .. } => InputEvent::Touch { finger, phase: TouchPhase::Cancel, x, y },
        InputEvent::Joystick { .. } => InputEvent::Joystick { x: 0.0, y: 0.0 },
        InputEvent::PadConnected { pad, .. } => InputEvent::PadDisconnected { pad },
        InputEvent::PadInput { pad, control, .. } => InputEvent::PadInput { pad, control, value: 0.0 },
        InputEvent::Focus { .. } => InputEvent::Focus { focused: true },
        _ => return None,
    })
}

/// The latest event of each control that is not at rest, in the order in which the controls were pressed.
#[derive(Clone, Default)]
pub(crate) struct HeldInput(Vec<(Control, InputEvent)>);

impl HeldInput {
    pub(crate) fn note(&mut self, event: &InputEvent) {
        let Some((control, is_at_rest)) = control(event) else { return };
        if let InputEvent::PadDisconnected { pad } = *event {
            self.0.retain(|(other, _)| !matches!(*other, Control::OnPad(owner, _) if owner == pad));
        }
        match self.0.iter().position(|(other, _)| *other == control) {
            Some(place) if is_at_rest => _ = self.0.remove(place),
            Some(place) => self.0[place].1 = event.clone(),
            None if is_at_rest => {}
            None => self.0.push((control, event.clone())),
        }
    }

    fn get(&self, control: Control) -> Option<&InputEvent> {
        self.0.iter().find(|(other, _)| *other == control).map(|(_, event)| event)
    }

    /// Returns the events that change this state into `goal`.
    pub(crate) fn events_to_reach(&self, goal: &Self) -> Vec<InputEvent> {
        let let_go = self.0.iter().rev().filter(|(control, _)| goal.get(*control).is_none());
        let changed = goal.0.iter().filter(|(control, event)| self.get(*control) != Some(event));
        let changed = changed.map(|(control, event)| match *event {
            InputEvent::Touch { finger, x, y, .. } => {
                let phase = if self.get(*control).is_some() { TouchPhase::Move } else { TouchPhase::Down };
                InputEvent::Touch { finger, phase, x, y }
            }
            _ => event.clone(),
        });
        let_go.filter_map(|(_, event)| release(event)).chain(changed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(events: &[InputEvent]) -> HeldInput {
        let mut controls = HeldInput::default();
        events.iter().for_each(|event| controls.note(event));
        controls
    }

    #[test]
    fn only_the_differences_are_sent() {
        let key = |code, down| InputEvent::Key { code, down };
        let touch = |phase, x| InputEvent::Touch { finger: 7, phase, x, y: 0.0 };
        let history = [key(1, true), key(2, true), key(1, false), touch(TouchPhase::Down, 1.0), key(3, true)];
        let now = after(&[&history[..], &[touch(TouchPhase::Move, 2.0)]].concat());
        assert_eq!(
            after(&history[..2]).events_to_reach(&now),
            [key(1, false), touch(TouchPhase::Down, 2.0), key(3, true)]
        );
        assert_eq!(after(&history).events_to_reach(&now), [touch(TouchPhase::Move, 2.0)]);
        assert_eq!(now.events_to_reach(&now), []);
    }
}
