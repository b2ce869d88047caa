-- What all widgets have in common.
--
-- A widget is a plain table until its menu is laid out. Then `build` makes its props, `measure` gives the size that it
-- needs, and `arrange` puts its props in a rectangle. `refresh` shows its state. Nothing runs while nothing changes.
local private, options, themes = ...
local ALIGNMENTS, raise = private.stageParts.labels.ALIGNMENTS, private.arguments.raise

local ipairs, pairs, setmetatable, type, ceil, floor = ipairs, pairs, setmetatable, type, math.ceil, math.floor

-- Each level of the tree has this many priorities, so that like parts of neighbours are drawn together.
local PRIORITIES_PER_LEVEL, DISABLED_ALPHA = 8, 0.4

local widgets = {}

---A part of a menu. Its options are fields that can be read, such as `value`. Change them with `set`.
---@class moai.ui.Widget
---@field name? string # For `menu:find`.
---@field width? number # By default it is as large as it needs to be, and is stretched across its row or column.
---@field height? number
---@field grow? number # Its share of the spare room along its row or column.
---@field visible? boolean # One that is not visible takes no room.
---@field enabled? boolean # One that is not enabled is dimmed, and is skipped by the focus.
---@field [any] any
local Widget = { visible = true, enabled = true, children = {}, parts = {} }
widgets.base = Widget

local COMMON = {
  name = options.string, width = options.size, height = options.size, grow = options.size, visible = options.boolean,
  enabled = options.boolean,
}

widgets.TEXT = options.kind("a string, a number or a function that gives one", function(text)
  return type(text) == "string" or type(text) == "number" or type(text) == "function"
end)
widgets.WIDGET = options.kind("a widget", function(value) return type(value) == "table" and value.kinds end)

-- Returns a class of widgets, which has these options beside its base's.
---@param name string
---@param kinds stage.Kinds
---@param base? table
---@return any
function widgets.class(name, kinds, base)
  local class = options.join(base or Widget) --[[@as table]]
  class.__index, class.className, class.kinds = class, name, options.join(class.kinds or COMMON, kinds)
  return class
end

-- Raises an error unless a widget can be put in another.
---@param parent table
---@param child table
function widgets.checkChild(parent, child)
  if child.parent or child.menu then raise(parent.className .. ": the widget is in a box or a menu already") end
  local ancestor = parent
  while ancestor and ancestor ~= child do ancestor = ancestor.parent end
  local what = parent.add and "a box" or "a control"
  if ancestor then raise(parent.className .. ": " .. what .. " cannot be within itself") end
end

-- Frees a widget that has been taken out of another.
---@param child table
function widgets.release(child)
  child:attach(nil)
  child.parent = nil
end

---@param class table
---@param given any
---@return moai.ui.Widget
function widgets.new(class, given)
  local widget = setmetatable({}, class)
  if type(given) ~= "table" and given ~= nil and class.kinds.text then given = { text = given } end
  for name, value in pairs(options.check(class.className, given, class.kinds, class.add ~= nil)) do
    if type(name) == "string" then widget[name] = value end
  end
  if widget.picture then widgets.checkChild(widget, widget.picture) end
  if class.add then widget:setChildren(given or {}) end
  widget:normalize()
  return widget
end

-- A change to one of these needs new props.
local REBUILDING = { file = true, panel = true, markup = true, picture = true }

---Changes some of its options. That calls none of its handlers.
---@param changes table
function Widget:set(changes)
  options.checkSelf("set", self, "kinds")
  local menu, checked = self.menu, options.check("set", changes, self.kinds)
  -- This raises any error before the widget has changed.
  setmetatable(options.join(checked, { menu = false, picture = false }), { __index = self }):normalize()
  local oldPicture = self.picture
  if checked.picture and checked.picture ~= oldPicture then widgets.checkChild(self, checked.picture) end
  for name, value in pairs(checked) do
    if REBUILDING[name] and value ~= self[name] then self:attach(nil) end
    self[name] = value
  end
  self:attach(menu)
  self:normalize()
  if oldPicture and oldPicture ~= self.picture then widgets.release(oldPicture) end
  self:invalidate()
end

-- Has it measured again, with the boxes that it is in, when its menu is next laid out.
function Widget:invalidate()
  local widget = self
  while widget do widget.measuredFor, widget = nil, widget.parent end
  if self.menu then self.menu:scheduleLayout() end
end

---Gives it the focus.
function Widget:focus()
  if not self.isControl then raise("focus: a " .. self.className .. " cannot have the focus") end
  if not self.menu then raise "focus: the widget is in no menu" end
  self.menu:setFocus(self)
  if self.isField and self.menu.focused == self then self:beginEditing() end
end

---Returns its rectangle on the stage, if it is in view.
---@return number? x
---@return number? y
---@return number? width
---@return number? height
function Widget:getRect()
  if self.menu then self.menu:layOut() end
  if self.isShown then return self.x, self.y, self.w, self.h end
end

-- Brings its fields within their ranges.
function Widget.normalize() end

function Widget.build() end

function Widget.refresh() end

---@param menu table?
function Widget:attach(menu)
  if self.menu == menu then return end
  if self.menu then self.menu.router:forget(self) end
  self:hide()
  self.menu, self.theme, self.parts, self.isBuilt, self.measuredFor = menu, menu and menu.theme, {}, false, nil
  for _, child in ipairs(self.children) do child:attach(menu) end
end

-- Takes its props out of the layer.
function Widget:hide()
  if not self.isShown then return end
  self.isShown = false
  for _, part in ipairs(self.parts) do part:remove() end
  for _, child in ipairs(self.children) do child:hide() end
end

---@param part any
---@return any
function Widget:keep(part)
  self.parts[#self.parts + 1] = part
  part:remove()
  return part
end

-- Adds a part of the theme. Later parts are in front.
---@param name string
---@param width? number
---@param height? number
---@return moai.stage.Rect
function Widget:addPart(name, width, height)
  return self:keep(themes.newPart(self.theme, self.menu.layer, name, width or 0, height or 0))
end

---@return moai.stage.Text
function Widget:addText()
  local theme = self.theme --[[@as table]]
  return self:keep(self.menu.layer:text("", { font = theme.font, size = theme.size, color = theme.color }))
end

-- Puts its `text` in a label, and returns the size that it needs within a width.
---@param label moai.stage.Text
---@param room number
---@return number width, number height
function Widget:measureText(label, room)
  local text = self.text
  if type(text) == "function" then text = text() end
  if label.shownText ~= (text or "") then
    label.shownText = text or ""
    if self.markup then label:setString(tostring(label.shownText)) else label:setText(label.shownText) end
  end
  local width, height = label:measure(room)
  return ceil(width or 0), math.max(ceil(height or 0), self.theme.lineHeight)
end

-- Returns the size that it needs, and keeps that as `neededWidth` and `neededHeight`.
---@param room number the most that it may be wide
---@param level integer
---@param isEnabled boolean whether all that it is in are enabled
---@return number width, number height
function Widget:measureAndCache(room, level, isEnabled)
  if not self.isBuilt then
    self.isBuilt = true
    self:build()
  end
  local isUsable = isEnabled and self.enabled
  -- What has fitted in its room, with no line broken, stays the same in any room that it fits in.
  local fits = room == self.measuredRoom or self.isNatural and room >= self.neededWidth
  if not (self.measuredFor == self.menu.revision and fits and isUsable == self.isUsable and level == self.level) then
    self.level, self.isUsable, self.measuredFor, self.measuredRoom = level, isUsable, self.menu.revision, room
    local width, height = self:measure(self.width or room)
    self.neededWidth, self.neededHeight, self.isNatural = self.width or width, self.height or height, room == math.huge
  end
  return self.neededWidth, self.neededHeight
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param clip MOAIScissorRect?
function Widget:place(x, y, width, height, clip)
  self.x, self.y, self.clip = floor(x + 0.5), floor(y + 0.5), clip
  self.w, self.h = floor(x + width + 0.5) - self.x, floor(y + height + 0.5) - self.y
  for position, part in ipairs(self.parts) do
    part:setPriority(self.level * PRIORITIES_PER_LEVEL + position)
    part:setScissorRect(clip)
    part:setParent(not self.isUsable and self.menu.dimmed or nil)
    if not self.isShown then self.menu.layer:insertProp(part) end
  end
  self.isShown = true
  self:arrange()
  self:refresh()
end

-- Returns the innermost widget at a point.
---@param x number
---@param y number
---@return moai.ui.Widget?
function Widget:hit(x, y)
  if not (self.isShown and x >= self.x and x < self.x + self.w and y >= self.y and y < self.y + self.h) then return end
  for _, child in ipairs(self.shownChildren or self.children) do
    local found = child:hit(x, y)
    if found then return found end
  end
  return self
end

-- Calls one of its handlers, if it has that.
---@param name string
function Widget:report(name, ...)
  if self[name] then self[name](...) end
end

---@param part moai.stage.Rect
---@param x number
---@param y number
---@param width number
---@param height number
function widgets.put(part, x, y, width, height)
  part:setLoc(floor(x), floor(y))
  part:setSize(math.max(floor(width), 0), math.max(floor(height), 0))
end

---@param label moai.stage.Text
---@param x number
---@param y number
---@param width number
---@param height number
---@param align? string
function widgets.putText(label, x, y, width, height, align)
  label:setRect(0, 0, math.max(width, 0), height)
  label:setRectLimits(true, false)
  label:setLoc(floor(x), floor(y))
  label:setAlignment(ALIGNMENTS[align or "left"], ALIGNMENTS.center)
end

---@return MOAIColor
function widgets.newDimmer()
  local color = private.MOAIColor.new()
  color:setColor(DISABLED_ALPHA, DISABLED_ALPHA, DISABLED_ALPHA, DISABLED_ALPHA)
  return color
end

return widgets
