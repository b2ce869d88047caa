use moai_sim::input::{InputEvent, MouseButton, key};

use super::sensors::{
    Button, Joystick, Keyboard, MOAIButtonSensor, MOAIKeyboardSensor, MOAIPointerSensor, MOAIWheelSensor, Pointer,
    Wheel,
};
use super::touch_sensor;
use crate::classes::prelude::*;
use crate::context::Sensors;

/// Its field `device` is the `MOAIInputDevice`, and `configuration` names the host.
#[class(singleton, fields(device = "MOAIInputDevice", configuration = "string"))]
impl MOAIInputMgr {}

pub(crate) struct Device;

impl Part for Device {}

/// Has the sensors as its fields: `keyboard`, `pointer`, `mouseLeft`, `mouseMiddle`, `mouseRight` and `wheel`.
/// A game may add `touch` and `joystick`.
#[class(extends(MOAILuaObject), part = Device, fields(
    keyboard = "MOAIKeyboardSensor",
    pointer = "MOAIPointerSensor",
    mouseLeft = "MOAIButtonSensor",
    mouseMiddle = "MOAIButtonSensor",
    mouseRight = "MOAIButtonSensor",
    wheel = "MOAIWheelSensor",
    touch = "MOAITouchSensor?",
    joystick = "MOAIJoystickSensor?",
))]
impl MOAIInputDevice {
    fn install(cx: &mut Cx) {
        let (device, fields) = (create_permanent::<MOAIInputDevice>(cx), cx.new_table());
        cx.world.add(device, Device);
        let buttons = [
            ("mouseLeft", MouseButton::Left),
            ("mouseMiddle", MouseButton::Middle),
            ("mouseRight", MouseButton::Right),
        ];
        cx.singletons.sensors = Sensors {
            device,
            keyboard: add_sensor::<MOAIKeyboardSensor>(cx, fields, "keyboard", Keyboard),
            pointer: add_sensor::<MOAIPointerSensor>(cx, fields, "pointer", Pointer),
            wheel: add_sensor::<MOAIWheelSensor>(cx, fields, "wheel", Wheel),
            buttons: buttons.map(|(name, button)| add_sensor::<MOAIButtonSensor>(cx, fields, name, Button(button))),
        };

        cx.run_private(Private::SET_MEMBERS, |cx| _ = (cx.push(device), cx.push(fields)));

        let manager = cx.private(Private::named(MOAIInputMgr::NAME));
        cx.set(manager, "device", device);
        // Games that ask do so to choose key codes, and ours are those of Moai's SDL host.
        cx.set(manager, "configuration", "SDL");
        add_functions_as_methods::<Self>(cx);
    }

    /// Returns a name for people to read. It is also a method.
    #[returns(name)]
    fn getExtendedName(_cx: &mut Cx, _device: Obj<Device>) -> &'static str {
        "Keyboard and mouse"
    }
}

fn add_sensor<C: Declared<State>>(cx: &mut Cx, fields: Local, name: &str, part: impl Part) -> Id {
    let sensor = create_permanent::<C>(cx);
    cx.world.add(sensor, part);
    cx.set(fields, name, sensor);
    sensor
}

/// The sensor that a game has put in a field of the device.
fn added_sensor<P: Part>(cx: &mut Cx, name: &str) -> Option<Obj<P>> {
    let device = cx.singletons.sensors.device;
    let [members] = cx.call_private(Private::MEMBERS_OF, |cx| _ = cx.push(device))?;
    let sensor = cx.get(members, name);
    Obj::find(&cx.world, cx.id(sensor))
}

/// Calls the callback of whichever sensor an event is for.
pub(crate) fn report(cx: &mut Cx, event: &InputEvent) {
    let Sensors { keyboard, pointer, wheel, buttons, .. } = cx.singletons.sensors;
    match *event {
        InputEvent::Key { code, down } => {
            fire(cx, keyboard, Event::CALLBACK, |cx| _ = (cx.push(code), cx.push(down)));
            let code = key::either_side(code).unwrap_or(code);
            fire(cx, keyboard, Keyboard::KEY_CALLBACK, |cx| _ = (cx.push(code), cx.push(down)));
        }
        InputEvent::Text { ref text } => {
            for character in text.chars() {
                fire(cx, keyboard, Keyboard::CHARACTER_CALLBACK, |cx| _ = cx.push(character.to_string()));
            }
        }
        InputEvent::Button { button, down } => {
            fire(cx, buttons[button as usize], Event::CALLBACK, |cx| _ = cx.push(down))
        }
        InputEvent::Pointer { x, y } => fire(cx, pointer, Event::CALLBACK, |cx| _ = (cx.push(x), cx.push(y))),
        InputEvent::Wheel { delta } => fire(cx, wheel, Event::CALLBACK, |cx| _ = cx.push(delta)),
        InputEvent::Touch { phase, .. } => cx.scope(|cx| {
            if let Some(sensor) = added_sensor(cx, "touch") {
                touch_sensor::report(cx, sensor, phase);
            }
        }),
        InputEvent::Joystick { x, y } => cx.scope(|cx| {
            if let Some(sensor) = added_sensor::<Joystick>(cx, "joystick") {
                fire(cx, sensor.id, Event::CALLBACK, |cx| _ = (cx.push(x), cx.push(y)));
            }
        }),
        _ => {}
    }
}
