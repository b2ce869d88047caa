local _, private = ...
local native, handlers, runPart = private.inputNative, private.handlers, private.runPart
local badArgument, raise = private.arguments.badArgument, private.arguments.raise

local ipairs, pairs, setmetatable, tostring, type = ipairs, pairs, setmetatable, tostring, type
local abs, concat, format, min, sort = math.abs, table.concat, string.format, math.min, table.sort

local switches = runPart("switches", native)
local bindings = runPart("bindings", native, switches, raise)
local actions = runPart("actions", switches, bindings, handlers)

local DEAD_ZONE, MAX_PAD, MAX_RUMBLE_SECONDS = 0.15, 255, 5
local EVENTS = {
  "press", "release", "key", "text", "compose", "pointer", "tap", "longPress", "pan", "pinch", "swipe",
  "padConnect", "padDisconnect", "focus", "resize", "close",
}

-- Arguments

---@param isRight any
---@param name string the function that has been called
---@param position integer
---@param expected string
---@param value any
local function check(isRight, name, position, expected, value)
  if not isRight then badArgument(name, position, expected, value) end
end

---@param pad any
---@return boolean
local function isPad(pad)
  return pad == nil or type(pad) == "number" and pad % 1 == 0 and pad >= 1 and pad <= MAX_PAD
end

-- A copy of a list of strings, or nothing if it is something else. A lone string is a list too.
---@param value any
---@return string[]?
local function listOfStrings(value)
  if type(value) == "string" then return { value } end
  if type(value) ~= "table" then return nil end
  local list = {}
  for _ in pairs(value) do
    if type(value[#list + 1]) ~= "string" then return nil end
    list[#list + 1] = value[#list + 1]
  end
  return list
end

---@param map table<string, any>
---@return string[]
local function sortedKeys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  sort(keys)
  return keys
end

-- Events

---@type table<string, moai.Handlers>
local listeners = {}
for _, event in ipairs(EVENTS) do listeners[event] = {} end

local function noteWindowHandlers() native.setHandled(#listeners.resize > 0, #listeners.close > 0) end

-- Actions

local states, lastSerial = actions.states, 0
-- Controls are the game's to drop, unless they have handlers.
---@type table<moai.input.Controls, true>
local kept = {} -- luacheck: ignore 241

---@param state moai.input.State
---@param name string
---@param sources any
local function bind(state, name, sources)
  local texts = listOfStrings(sources)
    or raise(format("action %q: a string or a list of strings is expected", name))
  actions.bind(state, name, texts)
end

---@param caller string
---@param controls any
---@return moai.input.State
local function stateOf(caller, controls)
  return states[controls] or raise(format("'%s' is a method of controls; call it with a colon", caller))
end

---@param caller string
---@param controls any
---@param name any
---@return moai.input.Action
---@return moai.input.State
local function actionOf(caller, controls, name)
  local state = stateOf(caller, controls)
  local action = state.actions[name]
  if action then return action, state end
  local names = concat(sortedKeys(state.actions), ", ")
  return raise(format("there is no action %q; there are: %s", tostring(name), names))
end

---@param caller string
---@param name any
---@param pad any
---@return moai.input.Switch
local function switchOf(caller, name, pad)
  check(type(name) == "string", caller, 1, "string", name)
  check(isPad(pad), caller, 2, "a pad's number", pad)
  return bindings.switch(name, pad, caller)
end

---Keys, the mouse, gamepads and touch, by name, and the window's events. [Input](guides/input.md) is its guide.
---@class moai.input
local input = {}

---@class moai.input.Controls
local Controls = {}
local controlsMetatable = { __index = Controls }

---Makes a set of named actions. Each is bound to a source, such as `"space"`, `"pad:a"` or `"wasd"`, or to a list.
---@param sources table<string, string|string[]>
---@param options? moai.input.Options
---@return moai.input.Controls controls
function input.new(sources, options)
  check(type(sources) == "table", "new", 1, "table", sources)
  check(options == nil or type(options) == "table", "new", 2, "table", options)
  for name in pairs(sources) do check(type(name) == "string", "new", 1, "names as keys", name) end
  for key in pairs(options or {}) do check(key == "pad" or key == "deadZone", "new", 2, '"pad" or "deadZone"', key) end
  local pad, deadZone = options and options.pad, options and options.deadZone or DEAD_ZONE
  check(isPad(pad), "new", 2, "a pad's number", pad)
  local isFraction = type(deadZone) == "number" and deadZone >= 0 and deadZone < 1
  check(isFraction, "new", 2, "a deadZone from 0 to below 1", deadZone)

  lastSerial = lastSerial + 1
  local state = { serial = lastSerial, actions = {}, ordered = {}, pad = pad, deadZone = deadZone, isEnabled = true }
  for _, name in ipairs(sortedKeys(sources)) do bind(state, name, sources[name]) end
  local controls = setmetatable({}, controlsMetatable)
  states[controls] = state
  return controls
end

---Returns whether one key or button is held. For a pad's, with no number any pad counts.
---@param source string
---@param pad? integer
---@return boolean isDown
function input.down(source, pad) return switchOf("down", source, pad).isDown end

---Returns whether it went down in this step.
---@param source string
---@param pad? integer
---@return boolean wasPressed
function input.pressed(source, pad) return switchOf("pressed", source, pad).pressedAt == switches.step end

---Returns whether it went up in this step.
---@param source string
---@param pad? integer
---@return boolean wasReleased
function input.released(source, pad) return switchOf("released", source, pad).releasedAt == switches.step end

---Adds a handler for an event: `press(source, pad)`, `release(source, pad)`, `key(name, isRepeat)`, `text(text)`,
---`compose(text)`, `pointer(x, y)`, `tap(x, y, count)`, `longPress(x, y)`, `pan(phase, x, y, dx, dy)`,
---`pinch(phase, x, y, scale)`, `swipe(direction, x, y)`, `padConnect(pad, name)`, `padDisconnect(pad)`,
---`focus(hasFocus)`, `resize(width, height)` or `close()`, which may return false to keep the window open. Returns a
---function that removes it.
---@param event moai.input.Event
---@param handler function
---@return function remove
function input.on(event, handler)
  check(listeners[event], "on", 1, "one of " .. concat(EVENTS, ", "), event)
  check(type(handler) == "function", "on", 2, "function", handler)
  if event == "press" or event == "release" or event == "padConnect" then native.wantPads(false) end
  return handlers.add(listeners, event, handler, noteWindowHandlers)
end

---@alias moai.input.Event moai.input.PressEvent|moai.input.PointerEvent|moai.input.WindowEvent
---@alias moai.input.PressEvent "press"|"release"|"key"|"text"|"compose"|"padConnect"|"padDisconnect"
---@alias moai.input.PointerEvent "pointer"|"tap"|"longPress"|"pan"|"pinch"|"swipe"
---@alias moai.input.WindowEvent "focus"|"resize"|"close"

---Returns where the mouse or a lone finger is, in window units from the upper left.
---@return integer x
---@return integer y
function input.pointer() return native.pointer() end

---Returns a new list of the gamepads, by number.
---@return moai.input.Pad[] pads
function input.pads()
  native.wantPads(false)
  return native.pads()
end

---Shakes a gamepad for up to 5 seconds, in place of any shake before. The strengths of its heavy and its light motor
---are from 0 to 1. A pad that is absent, or has no motors, does nothing.
---@param pad integer
---@param strong number
---@param weak number
---@param seconds number
function input.rumble(pad, strong, weak, seconds)
  check(pad ~= nil and isPad(pad), "rumble", 1, "a pad's number", pad)
  check(type(strong) == "number" and strong >= 0 and strong <= 1, "rumble", 2, "a number from 0 to 1", strong)
  check(type(weak) == "number" and weak >= 0 and weak <= 1, "rumble", 3, "a number from 0 to 1", weak)
  local isBrief = type(seconds) == "number" and seconds >= 0 and seconds <= MAX_RUMBLE_SECONDS
  check(isBrief, "rumble", 4, "a number from 0 to " .. MAX_RUMBLE_SECONDS, seconds)
  native.wantPads(false)
  native.rumble(pad, strong, weak, seconds)
end

---Returns what the player has pressed last, so that a game can word its prompts.
---@return "keyboard"|"mouse"|"pad"|"touch" device
function input.lastDevice() return native.lastDevice() end

---Returns whether the window has the focus.
---@return boolean hasFocus
function input.hasFocus() return native.hasFocus() end

---Turns the system's input method on, with its suggestions at a point in window units. Call it again to move them.
---@param x? number
---@param y? number
function input.beginTextEntry(x, y)
  check(x == nil or type(x) == "number", "beginTextEntry", 1, "number", x)
  check(y == nil or type(y) == "number", "beginTextEntry", 2, "number", y)
  native.setTextEntry(true, x or 0, y or 0)
end

---Turns the input method off.
function input.endTextEntry() native.setTextEntry(false, 0, 0) end

local TOUCH_CONTROLS = { "pad:leftstick", "pad:a", "pad:b", "pad:x", "pad:y", "pad:start" }

---Chooses what the touch overlay has, from `"pad:leftstick"`, `"pad:a"`, `"pad:b"`, `"pad:x"`, `"pad:y"` and
---`"pad:start"`. An empty list hides it, and with no list it has them all.
---@param controls? string[]
function input.setTouchControls(controls)
  local list, chosen = listOfStrings(controls == nil and TOUCH_CONTROLS or controls), {}
  check(list, "setTouchControls", 1, "a list of strings", controls)
  for _, name in ipairs(TOUCH_CONTROLS) do chosen[name] = false end
  for _, name in ipairs(list or {}) do
    check(chosen[name] ~= nil, "setTouchControls", 1, "any of " .. concat(TOUCH_CONTROLS, ", "), name)
    chosen[name] = true
  end
  native.chooseTouchControls(chosen)
end

---A set of named actions. A game may add fields of its own.
---@class moai.input.Controls
---@field [any] any

---Returns whether an action is held. A stick or a trigger is from half way.
---@param action string
---@return boolean isDown
function Controls:down(action) return actionOf("down", self, action).isDown end

---Returns whether it went down in this step.
---@param action string
---@return boolean wasPressed
function Controls:pressed(action) return actionOf("pressed", self, action).pressedAt == switches.step end

---Returns whether it went up in this step.
---@param action string
---@return boolean wasReleased
function Controls:released(action) return actionOf("released", self, action).releasedAt == switches.step end

-- What to multiply by, so that the edge of the dead zone gives 0 and nothing gives more than 1.
---@param state moai.input.State
---@param length number
---@return number
local function gain(state, length)
  if length <= state.deadZone or not state.isEnabled then return 0 end
  return min((length - state.deadZone) / (1 - state.deadZone), 1) / length
end

---Returns how far it is pushed from left to right, from -1 to 1. A button or a trigger gives 0 to 1.
---@param action string
---@return number x
function Controls:axis(action)
  local found, state = actionOf("axis", self, action)
  local x = bindings.strongestAcross(found.bindings)
  -- Adding 0 turns a negative zero into a plain one.
  return x * gain(state, abs(x)) + 0
end

---Returns how far it is pushed to the right and upwards. The length is at most 1.
---@param action string
---@return number x
---@return number y
function Controls:vector(action)
  local found, state = actionOf("vector", self, action)
  local x, y, length = bindings.strongest(found.bindings)
  return x * gain(state, length) + 0, y * gain(state, length) + 0
end

---@param caller string
---@param controls moai.input.Controls
---@param name string
---@param edge "press"|"release"
---@param handler function
---@return function
local function listenToAction(caller, controls, name, edge, handler)
  local action, state = actionOf(caller, controls, name)
  check(type(handler) == "function", caller, 2, "function", handler)
  return handlers.add(action.handlers, edge, handler, function()
    kept[controls] = nil
    for _, other in ipairs(state.ordered) do
      if other.handlers.press[1] or other.handlers.release[1] then kept[controls] = true end
    end
  end)
end

---Adds a handler for when it goes down, which runs even while the game's actions are paused. Returns a function
---that removes it.
---@param action string
---@param handler fun()
---@return function remove
function Controls:onPress(action, handler) return listenToAction("onPress", self, action, "press", handler) end

---The same, for when it goes up.
---@param action string
---@param handler fun()
---@return function remove
function Controls:onRelease(action, handler) return listenToAction("onRelease", self, action, "release", handler) end

---Replaces an action's sources, or adds an action.
---@param action string
---@param sources string|string[]
function Controls:bind(action, sources)
  local state = stateOf("bind", self)
  check(type(action) == "string", "bind", 1, "string", action)
  bind(state, action, sources)
end

---Returns a new table of each action's sources, which can be saved and given to `new`.
---@return table<string,string[]> sources
function Controls:bindings()
  local sources = {}
  for _, action in ipairs(stateOf("bindings", self).ordered) do sources[action.name] = listOfStrings(action.texts) end
  return sources
end

---Listens to one gamepad only, or with nil to all.
---@param pad? integer
function Controls:setPad(pad)
  local state = stateOf("setPad", self)
  check(isPad(pad), "setPad", 1, "a pad's number", pad)
  state.pad = pad
  for _, action in ipairs(state.ordered) do actions.bind(state, action.name, action.texts) end
end

---While they are not enabled, all the actions are at rest.
---@param isEnabled boolean
function Controls:setEnabled(isEnabled)
  local state = stateOf("setEnabled", self)
  check(type(isEnabled) == "boolean", "setEnabled", 1, "boolean", isEnabled)
  state.isEnabled = isEnabled
  for _, action in ipairs(state.ordered) do actions.resume(state, action) end
end

---What `new` takes.
---@class moai.input.Options
---@field pad? integer # The one gamepad to listen to. By default, all of them.
---@field deadZone? number # How far a stick leans before `axis` and `vector` leave 0. 0.15 by default.

---An entry of the list that `pads` returns.
---@class moai.input.Pad
---@field number integer # From 1. It is kept for as long as the pad is plugged in.
---@field name string

private.inputEvents = runPart("events", native, switches, actions, listeners, handlers.run)

-- Lets controls be collected even if they have handlers.
---@param controls moai.input.Controls
function private.releaseControls(controls) kept[controls] = nil end
private.callBeforeInput, private.inputBindings = private.inputEvents.callBeforeInput, bindings

native.open()
return input
