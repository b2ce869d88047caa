//! Turns winit's events into those of any platform.

use moai_host_screen::{DeviceEvent, KeyEvent, Scroll};
use moai_sim::input::MouseButton;
use moai_sim::touch::TouchPhase;
use winit::event::{self, Ime, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, NamedKey, PhysicalKey};

pub(super) fn device_event(event: &WindowEvent, modifiers: ModifiersState) -> Option<DeviceEvent> {
    Some(match *event {
        WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => DeviceEvent::Key(key(event, modifiers)),
        WindowEvent::Ime(Ime::Commit(ref text)) => DeviceEvent::Text(text.clone()),
        WindowEvent::Ime(Ime::Preedit(ref text, _)) => DeviceEvent::Composition(text.clone()),
        WindowEvent::Ime(Ime::Disabled) => DeviceEvent::Composition(String::new()),
        WindowEvent::Focused(focused) => DeviceEvent::Focus(focused),
        WindowEvent::CursorMoved { position, .. } => DeviceEvent::Pointer { x: position.x, y: position.y },
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                event::MouseButton::Left => MouseButton::Left,
                event::MouseButton::Middle => MouseButton::Middle,
                event::MouseButton::Right => MouseButton::Right,
                _ => return None,
            };
            DeviceEvent::Button { button, down: state.is_pressed() }
        }
        WindowEvent::Touch(event::Touch { id, phase, location, .. }) => {
            let phase = match phase {
                event::TouchPhase::Started => TouchPhase::Down,
                event::TouchPhase::Moved => TouchPhase::Move,
                event::TouchPhase::Ended => TouchPhase::Up,
                event::TouchPhase::Cancelled => TouchPhase::Cancel,
            };
            DeviceEvent::Touch { finger: id, phase, x: location.x, y: location.y }
        }
        WindowEvent::MouseWheel { delta, .. } => DeviceEvent::Wheel(match delta {
            MouseScrollDelta::LineDelta(_, notches) => Scroll::Notches(notches),
            MouseScrollDelta::PixelDelta(pixels) => Scroll::Pixels(pixels.y as f32),
        }),
        _ => return None,
    })
}

/// Games get a phone's back button as Escape, which is what closes their menus.
pub(super) fn is_back_button(event: &event::KeyEvent) -> bool {
    event.logical_key == NamedKey::BrowserBack
}

fn key(event: &event::KeyEvent, modifiers: ModifiersState) -> KeyEvent {
    // winit's names are the W3C's, but for one.
    let place = match event.physical_key {
        _ if is_back_button(event) => "Escape".into(),
        PhysicalKey::Code(code) => format!("{code:?}").replace("Super", "Meta"),
        PhysicalKey::Unidentified(native) => format!("{native:?}"),
    };
    let character = plain_character(event);
    // Control with Alt is AltGr on Windows, and on a Mac Alt alone types characters.
    let (control, alt) = (modifiers.control_key(), modifiers.alt_key());
    let is_shortcut = modifiers.super_key() || if cfg!(target_os = "macos") { control } else { control != alt };
    let text = event.text.as_deref().filter(|_| !is_shortcut).map(String::from);
    KeyEvent { place, character, text, down: event.state.is_pressed(), repeat: event.repeat }
}

#[cfg(not(target_os = "android"))]
fn plain_character(event: &event::KeyEvent) -> Option<char> {
    use winit::keyboard::Key;
    use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

    match event.key_without_modifiers() {
        Key::Character(text) => text.chars().next(),
        Key::Dead(character) => character,
        _ => None,
    }
}

/// Android does not tell what a key types with no modifier, so there a key has the code of its place.
#[cfg(target_os = "android")]
fn plain_character(_: &event::KeyEvent) -> Option<char> {
    None
}
