-- A tree of widgets on a scene. A change marks the menu's node, so the node graph lays it out once in a step at most.
local private, options, widgets, themes, focus, routerOf = ...
local input = require "moai.input"

local ipairs, max, min = ipairs, math.max, math.min

local ORDER = 2000

---A tree of widgets that is on show.
---@class moai.ui.Menu
---@field root moai.ui.Widget
---@field focused? moai.ui.Widget # The control that keys and pads work.
---@field layer moai.stage.Layer # Ease its location or its colour to move or fade the whole menu.
---@field [any] any
local Menu = {}
Menu.__index = Menu

---@param widget table
---@param name string
---@return moai.ui.Widget?
local function find(widget, name)
  if widget.name == name then return widget end
  for _, child in ipairs(widget.children) do
    local found = find(child, name)
    if found then return found end
  end
end

---Returns the first widget with a name. It is an error if there is none.
---@param name string
---@return moai.ui.Widget widget
function Menu:find(name)
  options.checkSelf("find", self, "root")
  options.expect("find", "name", options.string, name)
  return find(self.root, name) or private.arguments.raise("find: the menu has no widget called '" .. name .. "'")
end

---Lays it out again at the end of this step, and asks again for each text that is a function.
function Menu:invalidate()
  self.revision = self.revision + 1
  self:scheduleLayout()
end

function Menu:scheduleLayout()
  self.isStale = true
  self.node:scheduleUpdate()
end

---Returns whether the mouse or a finger is over it, so that a game can ignore a click.
---@return boolean isOver
function Menu:isUnderPointer()
  self:layOut()
  return self.root:hit(self.layer:wndToWorld(input.pointer())) ~= nil
end

---Takes it off its scene. Its widgets can be shown again.
function Menu:remove()
  options.checkSelf("remove", self, "root")
  if self.root.menu ~= self then return end
  for position, menu in ipairs(self.router.menus) do
    if menu == self then table.remove(self.router.menus, position) end
  end
  self.layer:remove()
  self.root:attach(nil)
  self.focused, self.isStale = nil, false
end

-- Scrolls the lists around a widget until it is in view, from the outermost in.
---@param widget table
local function reveal(widget)
  if not widget.parent then return end
  reveal(widget.parent)
  if widget.parent.isList then widget.parent:reveal(widget.top, widget.neededHeight) end
end

---@param control table?
---@param isPointedAt? boolean
function Menu:setFocus(control, isPointedAt)
  self:layOut()
  local old = self.focused
  if old == control or control and not focus.isReachable(control, self) then return end
  self.focused = control
  if old and old == self.router.editing then self.router:setEditing(nil) end
  if control and not isPointedAt then reveal(control) end
  for _, changed in ipairs { old or control, control } do
    if changed.isShown then changed:refresh() end
  end
end

function Menu:layOut()
  if not self.isStale then return end
  self.isStale = false
  local root, margin = self.root, self.margin
  local roomX, roomY = max(self.scene.width - 2 * margin, 0), max(self.scene.height - 2 * margin, 0)
  if root.visible then
    local width, height = root:measureAndCache(roomX, 0, true)
    local x, y = options.toAnchor(self.anchor == "fill" and "topleft" or self.anchor)
    if self.anchor == "fill" then width, height = roomX, roomY end
    root:place(margin + x * (roomX - min(width, roomX)), margin + y * (roomY - min(height, roomY)), width, height, nil)
  else
    root:hide()
  end
  if self.focused and focus.isReachable(self.focused, self) then return end
  if self.focused then self.router:forget(self.focused) end
  self:setFocus(not self.isPointerOnly and focus.firstIn(root, 1) or nil)
end

---What `show` takes.
---@class moai.ui.Options
---@field anchor? string|number[] # Where it lies, such as `"topright"`, or `"fill"`. `"center"` by default.
---@field margin? number # From the stage's edges. By default it is the theme's gap.
---@field theme? moai.ui.Theme # In place of that from `setTheme`.
---@field onBack? function # Is called for Escape, or a pad's B.
---@field keys? boolean # With false, only the mouse and fingers work it, as suits buttons beside a game.

local OPTIONS = {
  anchor = options.kind(options.anchor.name .. ", or fill", function(anchor)
    return anchor == "fill" or options.anchor.accepts(anchor)
  end),
  margin = options.size, theme = options.table, onBack = options.callback, keys = options.boolean,
}

---@param scene moai.stage.Scene
---@param root moai.ui.Widget
---@param given? table
---@param usualTheme table
---@return moai.ui.Menu
return function(scene, root, given, usualTheme)
  local own = options.check("show", given, OPTIONS)
  local theme = options.check("theme", own.theme or usualTheme, themes.OPTIONS)
  if root.parent or root.menu then private.arguments.raise "show: the widget is in a box or a menu already" end
  local menu = setmetatable({
    scene = scene, root = root, anchor = own.anchor or "center", onBack = own.onBack, isPointerOnly = own.keys == false,
    layer = scene:layer { order = ORDER, fixed = true }, node = private.MOAIScriptNode.new(), router = routerOf(scene),
    dimmed = widgets.newDimmer(), isStale = true, revision = 0,
  }, Menu)
  menu.theme = themes.complete(menu.layer, theme)
  menu.margin = own.margin or menu.theme.gap
  menu.node:setCallback(function() menu:layOut() end)
  table.insert(menu.router.menus, menu)
  root:attach(menu)
  menu:layOut()
  return menu
end
