-- A line of text that the player edits. The caret and the other end of the selection are bytes of the value, from 1.
local private, options, widgets, themes = ...
local input, window, put = require "moai.input", require "moai.window", widgets.put

local escape = private.stageParts.labels.escape
local byte, find, gsub, rep, sub = string.byte, string.find, string.gsub, string.rep, string.sub
local floor, max, min = math.floor, math.max, math.min

local DEFAULT_LINES, BLINK_SECONDS, PLACEHOLDER_ALPHA = 10, 0.5, 0.45
-- What a pad's up and down go through.
local PAD_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-. "
-- A character of several parts has at most this many that the caret skips.
local MAX_PARTS = 16

local Field = widgets.class("field", {
  value = options.string, placeholder = widgets.TEXT, maxLength = options.count, secret = options.boolean,
  onChange = options.callback, onSubmit = options.callback,
})
Field.value, Field.maxLength, Field.isControl, Field.isField, Field.composed, Field.offset = "", 256, true, true, "", 0

-- Returns the byte at which the next or the last code point begins.
---@param text string
---@param at integer
---@param direction -1|1
---@return integer
local function step(text, at, direction)
  repeat at = at + direction until at < 1 or at > #text or byte(text, at) < 0x80 or byte(text, at) >= 0xc0
  return max(1, min(at, #text + 1))
end

---@param text string
---@return integer
local function lengthOf(text) return select(2, gsub(text, "[^\128-\191]", "")) end

-- Returns the first characters of a text, as one line.
---@param text string
---@param count integer
---@return string
local function firstOf(text, count)
  local stop = 1
  for _ = 1, min(count, #text) do stop = step(text, stop, 1) end
  return (gsub(sub(text, 1, stop - 1), "[%z\1-\31\127]", " "))
end

function Field:normalize()
  self.value = firstOf(self.value, self.maxLength)
  if self.value == self.edited then return end
  self.caret, self.anchor, self.edited = #self.value + 1, #self.value + 1, self.value
end

function Field:build()
  self.background, self.selection, self.label = self:addPart "field", self:addPart "selection", self:addText()
  self.bar, self.window = self:addPart("caret", 1, 1), private.MOAIScissorRect.new()
  self.bar:setColor(options.toColor(self.theme.color))
end

---@return number width, number height
function Field:measure()
  return DEFAULT_LINES * self.theme.lineHeight, self.theme.lineHeight + 2 * self.theme.padding
end

function Field:arrange()
  self.left, self.room = self.x + self.theme.padding + 1, self.w - 2 * self.theme.padding - 3
  put(self.background, self.x, self.y, self.w, self.h)
  self.window:setRect(self.left, self.y, self.left + self.room + 1, self.y + self.h)
  self.window:setScissorRect(self.clip)
  for position = 2, #self.parts do self.parts[position]:setScissorRect(self.window) end
end

-- Returns what stands for some of the value in the label's string.
---@param text string
---@return string
function Field:display(text) return self.secret and rep("*", lengthOf(text)) or escape(text) end

-- Returns the x of the caret before a byte of the value, within the label.
---@param at integer
---@return number
function Field:xOf(at)
  local index = #self:display(sub(self.value, 1, at - 1)) + 1 + (at >= self.caret and #self:display(self.composed) or 0)
  return self.value .. self.composed ~= "" and self.label:getCaret(index) or 0
end

function Field:refresh()
  local value, label, isEditing = self.value, self.label, self.menu.router.editing == self
  local shown = self:display(sub(value, 1, self.caret - 1) .. self.composed .. sub(value, self.caret))
  local placeholder = type(self.placeholder) == "function" and self.placeholder() or self.placeholder
  if shown == "" then label:setText(placeholder or "") else label:setString(shown) end
  label:setAlpha(shown == "" and PLACEHOLDER_ALPHA or 1)
  themes.show(self.theme, self.background, self.menu.focused == self and "fieldFocused" or "field")

  local caret, anchor, height = self:xOf(self.caret), self:xOf(self.anchor), self.theme.lineHeight
  local spare = max((shown ~= "" and label:measure() or 0) - self.room, caret - self.room, 0)
  self.offset = isEditing and max(min(self.offset, caret, spare), caret - self.room) or 0
  local left, top = self.left - floor(self.offset), self.y + floor((self.h - height) / 2)
  label:setLoc(left, top)
  put(self.selection, left + min(caret, anchor), top, isEditing and math.abs(caret - anchor) or 0, height)
  put(self.bar, left + caret, top, max(floor(height / 14), 1), height)
  self.bar:setVisible(isEditing or self.menu.focused == self)
  if not isEditing then return end
  self.blinker:setTime(0)
  input.beginTextEntry(self.menu.layer:worldToWnd(left + caret, top + height))
end

function Field:beginEditing()
  local router = self.menu.router
  if router.editing == self then return end
  router:setEditing(self)
  self.blinker = self.menu.scene:every(BLINK_SECONDS, function() self.bar:setVisible(not self.bar:isVisible()) end)
  if self.isShown then self:refresh() end
end

-- The router calls this.
function Field:endEditing()
  self.blinker:stop()
  self.composed = ""
  input.endTextEntry()
  if self.isShown then self:refresh() end
end

function Field:activate()
  if self.menu.router.editing ~= self then return self:beginEditing() end
  self.menu.router:setEditing(nil)
  self:report("onSubmit", self.value, self)
end

---@return integer first, integer after
function Field:getSelection() return min(self.caret, self.anchor), max(self.caret, self.anchor) end

-- Puts text in place of the selection, as much of it as there is room for.
---@param text string
function Field:insert(text)
  local first, after = self:getSelection()
  local old, head, tail = self.value, sub(self.value, 1, first - 1), sub(self.value, after)
  head = head .. firstOf(text, self.maxLength - lengthOf(head .. tail))
  self.value, self.edited, self.caret, self.anchor, self.composed = head .. tail, head .. tail, #head + 1, #head + 1, ""
  self:refresh()
  if self.value ~= old then self:report("onChange", self.value, self) end
end

---@param text string
function Field:compose(text)
  self.composed = text
  self:refresh()
end

-- Returns the byte a character or a word away from the caret.
---@param direction -1|1
---@param isByWord boolean
---@return integer
function Field:nextStop(direction, isByWord)
  local value, at = self.value, self.caret
  if isByWord and self.secret then return direction > 0 and #value + 1 or 1 end
  if isByWord and direction > 0 then return select(2, find(value, "^ *[^ ]*", at)) + 1 end
  if isByWord then return at - #string.match(string.reverse(sub(value, 1, at - 1)), "^ *[^ ]*") end
  at = step(value, at, direction)
  -- Within a character of several parts, every caret is at the character's end.
  for _ = 1, MAX_PARTS do
    if at == 1 or at > #value or self:xOf(at) ~= self:xOf(step(value, at, 1)) then break end
    at = step(value, at, direction)
  end
  return at
end

---@param at integer
---@param extends boolean
function Field:moveCaret(at, extends)
  self.caret, self.anchor = at, extends and self.anchor or at
  self:refresh()
end

---@param name string
---@return boolean isHandled
function Field:shortcut(name)
  local first, after = self:getSelection()
  if name == "a" then
    self.anchor = 1
    self:moveCaret(#self.value + 1, true)
  elseif (name == "c" or name == "x") and after > first and not self.secret then
    if window.setClipboard(sub(self.value, first, after - 1)) and name == "x" then self:insert "" end
  elseif name == "v" then
    local text = window.getClipboard()
    if text then self:insert((gsub(sub(text, 1, 4 * self.maxLength + 2), "\n$", ""))) end
  else
    return false
  end
  return true
end

local DIRECTIONS = { left = -1, right = 1, backspace = -1, delete = 1 }

---@param name string
---@return boolean isHandled
function Field:key(name)
  -- On Windows, AltGr is Ctrl with Alt.
  local isCommand = input.down "ctrl" and not input.down "alt" or input.down "super"
  local extends, direction, first, after = input.down "shift", DIRECTIONS[name], self:getSelection()
  if self.composed ~= "" or isCommand and self:shortcut(name) then return true end
  if name == "home" or name == "end" then
    self:moveCaret(name == "home" and 1 or #self.value + 1, extends)
  elseif name == "left" or name == "right" then
    local edge = after > first and not extends and (direction < 0 and first or after)
    self:moveCaret(edge or self:nextStop(direction, isCommand or input.down "alt"), extends)
  elseif direction then
    if after == first then self.anchor = self:nextStop(direction, isCommand) end
    self:insert ""
  else
    return name == "space"
  end
  return true
end

-- A pad writes as in an arcade: right adds a letter, up and down change the last one, and left removes it.
---@param x integer
---@param y integer
function Field:padMove(x, y)
  local stop = #self.value + 1
  local last = step(self.value, stop, -1)
  local position = stop > 1 and find(PAD_LETTERS, string.upper(sub(self.value, last)), 1, true) or 0
  position = (x > 0 or stop == 1) and 1 or (position - y - 1) % #PAD_LETTERS + 1
  self.caret, self.anchor = stop, x > 0 and stop or last
  self:insert(x < 0 and "" or sub(PAD_LETTERS, position, position))
end

function Field.isDraggedAt() return true end

---@param x number
---@param y number
---@param isFirst boolean
function Field:drag(x, y, isFirst)
  local index, at = self.label:getIndexAt(x - self.label:getLoc(), y) or 1, 1
  while at <= #self.value do
    local after = step(self.value, at, 1)
    index = index - #self:display(sub(self.value, at, after - 1))
    if index < 1 then break end
    at = after
  end
  self:moveCaret(at, not isFirst or input.down "shift")
  self:beginEditing()
end

return Field
