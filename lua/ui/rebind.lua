-- A control that binds the next key or button to an action.
local private, options, widgets, Button = ...
local input, raise = require "moai.input", private.arguments.raise

local ipairs, concat, find, format, gsub = ipairs, table.concat, string.find, string.format, string.gsub

-- The room for a source's name, in lines.
local NAME_LINES = 6
-- Where each direction is in a source such as "h/l/j/k".
local DIRECTIONS = { left = 1, right = 2, down = 3, up = 4 }

local Rebind = widgets.class("rebind", {
  value = options.table, controls = options.table, action = options.string, direction = options.oneOf(DIRECTIONS),
  prompt = widgets.TEXT, onChange = options.callback,
}, Button)
Rebind.textAlign, Rebind.prompt, Rebind.kinds.onPress = "left", "...", nil

-- Returns the keys or buttons of a source: one, or two for an axis, or four for a vector.
---@param source string
---@return string[]
local function partsOf(source)
  local parts = {}
  for part in string.gmatch(private.inputBindings.SHORTHANDS[source] or source, "[^/]+") do parts[#parts + 1] = part end
  return parts
end

function Rebind:normalize()
  Button.normalize(self)
  if self.controls then
    options.expect("rebind", "action", options.oneOf(self.controls:bindings()), self.action)
    self.value = self.controls:bindings()[self.action]
  end
  options.expect("rebind", "value", options.table, self.value)
  for _, source in ipairs(self.value) do
    options.expect("rebind", "value", options.string, source)
    local count = #partsOf(source)
    if count > 1 and not self.direction then raise(format("rebind: %q has directions; give a 'direction'", source)) end
    if count < (DIRECTIONS[self.direction] or 1) then raise(format("rebind: %q has no such direction", source)) end
  end
end

function Rebind:build()
  Button.build(self)
  self.key, self.extraWidth = self:addText(), NAME_LINES * self.theme.lineHeight
end

-- Returns the position of the first source that is on a pad, or of the first that is on the keyboard or the mouse.
---@param sources string[]
---@param isOnPad boolean
---@return integer
local function positionOf(sources, isOnPad)
  for position, source in ipairs(sources) do
    if not find(source, "^touch:") and (find(source, "^pad:") ~= nil) == isOnPad then return position end
  end
  return #sources + 1
end

function Rebind:refresh()
  Button.refresh(self)
  local source = self.value[positionOf(self.value, input.lastDevice() == "pad")] or "-"
  local text = gsub(partsOf(source)[DIRECTIONS[self.direction] or 1] or "-", "^physical:", "")
  text = string.upper((gsub(text, "[:-](.)", " %1")))
  if self.menu.router.rebinding == self then text = type(self.prompt) == "function" and self.prompt() or self.prompt end
  self.key:setText(text)
  widgets.putText(self.key, self.extraLeft, self.y, self.extraWidth, self.h, "right")
  self.key:setRectLimits(false, false)
end

function Rebind:activate()
  self.menu.router.rebinding = self
  self:refresh()
end

-- Ends the wait for a key or a button. With none, nothing changes.
---@param pressed? string
function Rebind:finish(pressed)
  self.menu.router.rebinding = nil
  if not pressed then return self:refresh() end
  -- The controls of other directions may have changed the sources.
  local sources = { unpack(self.controls and self.controls:bindings()[self.action] or self.value) }
  local position = positionOf(sources, find(pressed, "^pad:") ~= nil)
  if self.direction and not sources[position] then return self:refresh() end
  local parts = self.direction and partsOf(sources[position]) or {}
  parts[DIRECTIONS[self.direction] or 1] = pressed
  self.value, sources[position] = sources, concat(parts, "/")
  if self.controls then self.controls:bind(self.action, sources) end
  self:refresh()
  self:report("onChange", sources, self)
end

return Rebind
