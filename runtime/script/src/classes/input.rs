use glam::UVec2;
use moai_sim::Part;
use moai_sim::input::{InputEvent, MouseButton};

use super::gfx_device::MOAIGfxDevice;
use super::object::MOAILuaObject;
use super::sensors::{Button, MOAIButtonSensor, MOAIKeyboardSensor, MOAIPointerSensor, MOAIWheelSensor};
use crate::bind::prelude::*;

#[derive(Default)]
pub(crate) struct Sensors {
    keyboard: Id,
    pointer: Id,
    wheel: Id,
    buttons: [Id; 3],
}

/// Its field `device` is the `MOAIInputDevice`, and `configuration` names the host.
#[class(singleton, fields(device = "MOAIInputDevice", configuration = "string"))]
impl MOAIInputMgr {}

pub(crate) struct Device;

impl Part for Device {}

/// Has the sensors as its fields: `keyboard`, `pointer`, `mouseLeft`, `mouseMiddle`, `mouseRight` and `wheel`.
#[class(extends(MOAILuaObject), part = Device, fields(
    keyboard = "MOAIKeyboardSensor",
    pointer = "MOAIPointerSensor",
    mouseLeft = "MOAIButtonSensor",
    mouseMiddle = "MOAIButtonSensor",
    mouseRight = "MOAIButtonSensor",
    wheel = "MOAIWheelSensor",
))]
impl MOAIInputDevice {
    /// Returns a name for people to read.
    #[returns(name)]
    fn getExtendedName(_cx: &mut Cx, _this: Obj<Device>) -> &'static str {
        "Keyboard and mouse"
    }
}

pub(super) fn create_device(cx: &mut Cx) {
    let (device, fields) = (cx.create_fixture::<MOAIInputDevice>(), cx.new_table());
    cx.world.add(device, Device);
    let sensors = Sensors {
        keyboard: add_sensor::<MOAIKeyboardSensor>(cx, fields, "keyboard", super::sensors::Keyboard),
        pointer: add_sensor::<MOAIPointerSensor>(cx, fields, "pointer", super::sensors::Pointer),
        wheel: add_sensor::<MOAIWheelSensor>(cx, fields, "wheel", super::sensors::Wheel),
        buttons: [("mouseLeft", MouseButton::Left), ("mouseMiddle", MouseButton::Middle), ("mouseRight", MouseButton::Right)]
            .map(|(name, button)| add_sensor::<MOAIButtonSensor>(cx, fields, name, Button(button))),
    };
    cx.fixtures.sensors = sensors;
    cx.call_private::<0>("setMembers", |cx| _ = (cx.push(device), cx.push(fields)));

    let manager = cx.private(MOAIInputMgr::NAME);
    cx.set(manager, "device", device);
    // Games that ask do so to choose key codes, and ours are those of Moai's SDL host.
    cx.set(manager, "configuration", "SDL");
}

fn add_sensor<C: Declared>(cx: &mut Cx, fields: Local, name: &str, part: impl Part) -> Id {
    let sensor = cx.create_fixture::<C>();
    cx.world.add(sensor, part);
    cx.set(fields, name, sensor);
    sensor
}

/// Calls whichever callback an event is for.
pub(crate) fn report(cx: &mut Cx, event: &InputEvent) {
    let Sensors { keyboard, pointer, wheel, buttons } = cx.fixtures.sensors;
    match *event {
        InputEvent::Key { code, down } => cx.fire(keyboard, Event::CALLBACK, |cx| _ = (cx.push(code), cx.push(down))),
        InputEvent::Button { button, down } => cx.fire(buttons[button as usize], Event::CALLBACK, |cx| _ = cx.push(down)),
        InputEvent::Pointer { x, y } => cx.fire(pointer, Event::CALLBACK, |cx| _ = (cx.push(x), cx.push(y))),
        InputEvent::Wheel { delta } => cx.fire(wheel, Event::CALLBACK, |cx| _ = cx.push(delta)),
        InputEvent::Resize { width, height } => {
            cx.graphics.canvas = UVec2::new(width, height);
            cx.fire(cx.fixtures.gfx_device, MOAIGfxDevice::EVENT_RESIZE, |cx| _ = (cx.push(width), cx.push(height)));
        }
    }
}
