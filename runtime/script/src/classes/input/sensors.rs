use moai_sim::input::{ButtonState, MouseButton, key};

use crate::classes::prelude::*;

pub(crate) struct Keyboard;
pub(crate) struct Pointer;
pub(crate) struct Wheel;
pub(crate) struct Button(pub(crate) MouseButton);

impl Keyboard {
    pub(crate) const KEY_CALLBACK: Event = Event(0);
    pub(crate) const CHARACTER_CALLBACK: Event = Event(1);
}

impl Part for Keyboard {}
impl Part for Pointer {}
impl Part for Wheel {}
impl Part for Button {}

/// One key's code, or a string with a character for each key.
pub(crate) struct Keys(Vec<u32>);

lua_type!(Keys = "integer|string");

impl Arg<State> for Keys {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        (u32::read(cx, position).map(|code| Self(vec![code])))
            .or_else(|_| String::read(cx, position).map(|text| Self(text.chars().map(u32::from).collect())))
            .map_err(|_| Mismatch::new(position, "a key code or a string"))
    }
}

impl Keys {
    fn test(&self, world: &World, test: impl Fn(ButtonState) -> bool) -> Many<bool> {
        Many(self.0.iter().map(|&code| test(world.input.key(code))).collect())
    }
}

/// The keyboard. A key's code is that of its character without Shift, or else its SDL scancode plus 256: right,
/// left, down and up are 335 to 338. A string asks about each of its characters, and gets as many results.
#[class(extends(MOAILuaObject), part = Keyboard)]
impl MOAIKeyboardSensor {
    /// Either Shift key.
    const SHIFT: u32 = key::SHIFT;
    /// Either Control key.
    const CONTROL: u32 = key::CONTROL;
    /// Either Alt key.
    const ALT: u32 = key::ALT;

    /// Returns whether a key went down in this step.
    fn keyDown(world: &mut World, _this: Obj<Keyboard>, keys: Keys) -> Many<bool> {
        keys.test(world, |key| key.pressed)
    }

    /// Returns whether a key went up in this step.
    fn keyUp(world: &mut World, _this: Obj<Keyboard>, keys: Keys) -> Many<bool> {
        keys.test(world, |key| key.released)
    }

    /// Returns whether a key is held.
    fn keyIsDown(world: &mut World, _this: Obj<Keyboard>, keys: Keys) -> Many<bool> {
        keys.test(world, |key| key.held)
    }

    /// Returns whether a key is not held.
    fn keyIsUp(world: &mut World, _this: Obj<Keyboard>, keys: Keys) -> Many<bool> {
        keys.test(world, |key| !key.held)
    }

    /// Sets the function that gets a key's code and whether it went down. A held key does not repeat.
    fn setCallback(cx: &mut Cx, this: Obj<Keyboard>, callback: Option<Callback>) {
        listen(cx, this.id, Event::CALLBACK, callback);
    }

    /// Like `setCallback`, but both keys of a pair, such as Shift, have the code of `MOAIKeyCode`.
    fn setKeyCallback(cx: &mut Cx, this: Obj<Keyboard>, callback: Option<Callback>) {
        listen(cx, this.id, Keyboard::KEY_CALLBACK, callback);
    }

    /// Sets the function that gets each character that is typed, as a string.
    fn setCharCallback(cx: &mut Cx, this: Obj<Keyboard>, callback: Option<Callback>) {
        listen(cx, this.id, Keyboard::CHARACTER_CALLBACK, callback);
    }
}

/// The mouse's position, in window units from the upper left.
#[class(extends(MOAILuaObject), part = Pointer)]
impl MOAIPointerSensor {
    /// Returns the position.
    #[returns(x, y)]
    fn getLoc(world: &mut World, _this: Obj<Pointer>) -> (i32, i32) {
        world.input.pointer
    }

    /// Sets the function that gets each new x and y.
    fn setCallback(cx: &mut Cx, this: Obj<Pointer>, callback: Option<Callback>) {
        listen(cx, this.id, Event::CALLBACK, callback);
    }
}

/// A mouse button.
#[class(extends(MOAILuaObject), part = Button)]
impl MOAIButtonSensor {
    /// Returns whether it went down in this step.
    #[returns(pressed)]
    fn down(world: &mut World, this: Obj<Button>) -> bool {
        world.input.button(world[this].0).pressed
    }

    /// Returns whether it went up in this step.
    #[returns(released)]
    fn up(world: &mut World, this: Obj<Button>) -> bool {
        world.input.button(world[this].0).released
    }

    /// Returns whether it is held.
    #[returns(held)]
    fn isDown(world: &mut World, this: Obj<Button>) -> bool {
        world.input.button(world[this].0).held
    }

    /// Returns whether it is not held.
    #[returns(free)]
    fn isUp(world: &mut World, this: Obj<Button>) -> bool {
        !Self::isDown(world, this)
    }

    /// Sets the function that gets whether it went down.
    fn setCallback(cx: &mut Cx, this: Obj<Button>, callback: Option<Callback>) {
        listen(cx, this.id, Event::CALLBACK, callback);
    }
}

/// The mouse wheel, in notches. Away from the user is positive.
#[class(extends(MOAILuaObject), part = Wheel)]
impl MOAIWheelSensor {
    /// Returns how far it has turned in this step.
    #[returns(notches)]
    fn getDelta(world: &mut World, _this: Obj<Wheel>) -> f32 {
        world.input.wheel_delta
    }

    /// Returns how far it has turned in total.
    #[returns(notches)]
    fn getValue(world: &mut World, _this: Obj<Wheel>) -> f32 {
        world.input.wheel
    }

    /// Sets the function that gets each turn.
    fn setCallback(cx: &mut Cx, this: Obj<Wheel>, callback: Option<Callback>) {
        listen(cx, this.id, Event::CALLBACK, callback);
    }
}

pub(crate) struct Joystick;

impl Part for Joystick {}

/// A stick. The device has none until a game sets `MOAIInputMgr.device.joystick = MOAIJoystickSensor.new()`. It
/// follows the left stick of any gamepad or of the touch overlay, with y down.
#[class(extends(MOAILuaObject), part = Joystick)]
impl MOAIJoystickSensor {
    fn new(world: &mut World, id: Id) {
        world.add(id, Joystick);
        world.input.controls.requests.pads = true;
    }

    /// Returns the stick's position on each axis, from -1 to 1.
    #[returns(x, y)]
    fn getVector(world: &mut World, _this: Obj<Joystick>) -> (f32, f32) {
        world.input.joystick
    }

    /// Sets the function that gets each new x and y.
    fn setCallback(cx: &mut Cx, this: Obj<Joystick>, callback: Option<Callback>) {
        listen(cx, this.id, Event::CALLBACK, callback);
    }
}
