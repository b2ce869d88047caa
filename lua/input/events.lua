-- The functions that the runtime calls with input events, one for each kind of event.
local native, switches, actions, listeners, run = ...

local ipairs, abs, max, min = ipairs, math.abs, math.max, math.min

local events = {}

---@param event string
function events.event(event, ...) run(listeners[event], ...) end

---@return boolean isRefused
function events.close() return run(listeners.close) end

---@param source string
---@param isDown boolean
function events.button(source, isDown)
  if not switches.move(switches.get(source), isDown and 1 or 0) then return end
  actions.updateAll()
  run(listeners[isDown and "press" or "release"], source)
end

-- The key that opens a text field does not type into it.
local skipsText = false

---@param text string
function events.text(text)
  if not skipsText then run(listeners.text, text) end
  skipsText = false
end

---@param name string
---@param place string the name of the key in its place on a US keyboard
---@param isDown boolean
function events.key(name, place, isDown)
  local value, wasEnteringText = isDown and 1 or 0, native.isEnteringText()
  switches.move(switches.get(name), value)
  switches.move(switches.get("physical:" .. place), value)
  switches.joinSides()
  actions.updateAll()
  run(listeners[isDown and "press" or "release"], name)
  if isDown then run(listeners.key, name, false) end
  skipsText = isDown and not wasEnteringText and native.isEnteringText()
end

---@param name string
function events.keyRepeat(name) run(listeners.key, name, true) end

local STICK_AXES = {
  leftx = { "pad:leftstick-left", "pad:leftstick-right" }, lefty = { "pad:leftstick-down", "pad:leftstick-up" },
  rightx = { "pad:rightstick-left", "pad:rightstick-right" }, righty = { "pad:rightstick-down", "pad:rightstick-up" },
}

---@param source string
---@param pad integer
---@param value number
local function moveOnPad(source, pad, value)
  local number, hasFlipped = switches.moveOnPad(source, pad, value)
  actions.updateAll()
  if hasFlipped then run(listeners[switches.get(source, number).isDown and "press" or "release"], source, number) end
end

---@param pad integer
---@param control string
---@param value number
function events.pad(pad, control, value)
  local halves = STICK_AXES[control]
  if not halves then return moveOnPad("pad:" .. control, pad, value) end
  moveOnPad(halves[value < 0 and 2 or 1], pad, 0)
  moveOnPad(halves[value < 0 and 1 or 2], pad, abs(value))
end

-- An input with no duration, such as a tap or a notch of the wheel, counts as held until the next step.
---@type string[]
local pulses = {}

---@param source string
local function pulse(source)
  events.button(source, false)
  pulses[#pulses + 1] = source
  events.button(source, true)
end

---@type function?
local pending

-- Sets a function to call once, before the input of the next step.
---@param callback function?
function events.callBeforeInput(callback) pending = callback end

function events.step()
  switches.step, skipsText = switches.step + 1, false
  for index, source in ipairs(pulses) do
    pulses[index] = nil
    events.button(source, false)
  end
  local callback = pending
  pending = nil
  if callback then callback() end
end

---@param source string
---@param event string
function events.gesture(source, event, ...)
  pulse(source)
  run(listeners[event], ...)
end

-- A touchpad turns the wheel by a little at a time.
local turned = 0

---@param notches number
function events.wheel(notches)
  turned = notches > 0 and max(turned, 0) + notches or min(turned, 0) + notches
  if abs(turned) < 1 then return end
  pulse(turned > 0 and "mouse:wheel-up" or "mouse:wheel-down")
  turned = 0
end

return events
