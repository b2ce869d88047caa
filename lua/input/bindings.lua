-- Reads the text of a binding, and works out its value.
local native, switches, raise = ...

local ipairs, format, gmatch, lower, match = ipairs, string.format, string.gmatch, string.lower, string.match
local min, sqrt = math.min, math.sqrt

-- One, two or four directions: left, right, down and up. Each is a list of switches that must be held together.
---@alias moai.input.Binding moai.input.Switch[][]

local bindings = {}

---@param name string
---@return string
local function fourWays(name) return format("%s-left/%s-right/%s-down/%s-up", name, name, name, name) end

local SHORTHANDS = {
  arrows = "left/right/down/up",
  wasd = "physical:a/physical:d/physical:s/physical:w",
  ["mouse:wheel"] = "mouse:wheel-down/mouse:wheel-up",
  ["pad:dpad"] = fourWays "pad:dpad",
  ["pad:leftstick"] = fourWays "pad:leftstick",
  ["pad:rightstick"] = fourWays "pad:rightstick",
  ["pad:leftx"] = "pad:leftstick-left/pad:leftstick-right",
  ["pad:lefty"] = "pad:leftstick-down/pad:leftstick-up",
  ["pad:rightx"] = "pad:rightstick-left/pad:rightstick-right",
  ["pad:righty"] = "pad:rightstick-down/pad:rightstick-up",
}
bindings.SHORTHANDS = SHORTHANDS

-- Names from other engines, and the names to suggest for them.
local COMMON_MISTAKES = {
  ["return"] = "enter", esc = "escape", control = "ctrl", [" "] = "space", ["+"] = "plus", ["/"] = "slash",
  ["mouse:1"] = "mouse:left", ["mouse:2"] = "mouse:right", ["pad:select"] = "pad:back", ["pad:pause"] = "pad:start",
}

---@param name string
---@return string
local function suggestion(name)
  local bare = match(lower(name), "[^:]*$")
  for _, guess in ipairs { COMMON_MISTAKES[lower(name)] or lower(name), "pad:" .. bare, "touch:" .. bare, bare } do
    if SHORTHANDS[guess] or switches.exists(guess) then return format("; did you mean %q?", guess) end
  end
  return ""
end

---@param name string
---@param pad? integer
---@param context string begins the message of an error
---@return moai.input.Switch
function bindings.switch(name, pad, context)
  if SHORTHANDS[name] then raise(format("%s: %q has several directions, and one is expected", context, name)) end
  if not switches.exists(name) then
    raise(format("%s: there is no key, button or gesture %q%s", context, name, suggestion(name)))
  end
  if match(name, "^pad:") then native.wantPads(true) end
  return switches.get(name, pad)
end

---@param text string
---@param pad? integer
---@param context string begins the message of an error
---@return moai.input.Binding
function bindings.parse(text, pad, context)
  if #text == 1 then return { { bindings.switch(text, pad, context) } } end
  local binding = {}
  for direction in gmatch((SHORTHANDS[text] or text) .. "/", "([^/]*)/") do
    local chord = {}
    for name in gmatch(direction .. "+", "([^+]*)%+") do chord[#chord + 1] = bindings.switch(name, pad, context) end
    binding[#binding + 1] = chord
  end
  if #binding == 3 or #binding > 4 then
    raise(format("%s: %q has %d directions, and a binding has 1, 2 or 4", context, text, #binding))
  end
  return binding
end

---@param chord? moai.input.Switch[]
---@return number
local function valueOf(chord)
  if not chord then return 0 end
  local value = 1
  for _, switch in ipairs(chord) do value = min(value, switch.value) end
  return value
end

-- Returns the x, the y and the length of whichever binding is pushed furthest.
---@param list moai.input.Binding[]
---@return number
---@return number
---@return number
function bindings.strongest(list)
  local bestX, bestY, bestLength = 0, 0, 0
  for _, binding in ipairs(list) do
    local x, y = valueOf(binding[1]), valueOf(binding[4]) - valueOf(binding[3])
    if binding[2] then x = valueOf(binding[2]) - x end
    local length = sqrt(x * x + y * y)
    if length > bestLength then bestX, bestY, bestLength = x, y, length end
  end
  return bestX, bestY, bestLength
end

-- Like `strongest`, along x alone, so that a key that is held for up does not override a stick.
---@param list moai.input.Binding[]
---@return number
function bindings.strongestAcross(list)
  local best = 0
  for _, binding in ipairs(list) do
    local x = binding[2] and valueOf(binding[2]) - valueOf(binding[1]) or valueOf(binding[1])
    if x * x > best * best then best = x end
  end
  return best
end

return bindings
