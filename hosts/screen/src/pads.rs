//! Numbers gamepads, and passes their events on.

use moai_host_common::Game;
use moai_sim::controls::PadControl;
use moai_sim::input::InputEvent;

/// Smaller values count as 0, because no stick returns exactly to its centre.
const DEAD_ZONE: f32 = 0.05;

/// Gives the game an event, unless the event dismisses the error screen.
pub fn deliver_pad_event(game: &mut Game, event: InputEvent) {
    let is_start = matches!(event, InputEvent::PadInput { control: PadControl::Start, value: 0.5.., .. });
    if is_start && game.shows_error_to_player() { game.dismiss_error() } else { game.runtime.push_input(event) }
}

/// Gives each device the lowest free number, or the one that it had before if that is still free.
#[derive(Default)]
pub struct PlayerSlots(Vec<Slot>);

struct Slot {
    device: usize,
    is_taken: bool,
}

impl PlayerSlots {
    fn number(&self, device: usize) -> Option<u8> {
        u8::try_from(self.0.iter().position(|slot| slot.device == device && slot.is_taken)? + 1).ok()
    }

    /// Returns the device that has a pad's number.
    pub fn device(&self, pad: u8) -> Option<usize> {
        self.0.get(usize::from(pad).checked_sub(1)?).filter(|slot| slot.is_taken).map(|slot| slot.device)
    }

    pub fn connect(&mut self, device: usize, name: &str) -> Option<InputEvent> {
        if self.number(device).is_some() {
            return None;
        }
        let (slot, own) = (Slot { device, is_taken: true }, self.0.iter().position(|slot| slot.device == device));
        match own.or_else(|| self.0.iter().position(|slot| !slot.is_taken)) {
            Some(index) => self.0[index] = slot,
            None => self.0.push(slot),
        }
        Some(InputEvent::PadConnected { pad: self.number(device)?, name: name.to_owned() })
    }

    pub fn disconnect(&mut self, device: usize) -> Option<InputEvent> {
        let pad = self.number(device)?;
        self.0[usize::from(pad) - 1].is_taken = false;
        Some(InputEvent::PadDisconnected { pad })
    }

    pub fn input(&self, device: usize, control: Option<PadControl>, value: f32) -> Option<InputEvent> {
        let value = if value.abs() < DEAD_ZONE { 0.0 } else { value };
        Some(InputEvent::PadInput { pad: self.number(device)?, control: control?, value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_gets_its_own_number_back_or_else_the_lowest() {
        let mut slots = PlayerSlots::default();
        (10..13).for_each(|device| _ = slots.connect(device, ""));
        assert_eq!(slots.disconnect(10), Some(InputEvent::PadDisconnected { pad: 1 }));
        assert_eq!(slots.disconnect(12), Some(InputEvent::PadDisconnected { pad: 3 }));
        assert_eq!(slots.input(12, Some(PadControl::A), 1.0), None);
        for device in [12, 13, 10] {
            slots.connect(device, "");
        }
        assert_eq!([10, 11, 12, 13].map(|device| slots.number(device)), [4, 2, 3, 1].map(Some));
        assert_eq!(slots.connect(11, ""), None);
    }
}
