-- Sends a scene's input to its menus. Keys and pads work the newest menu that has a control. The pointer works any.
local focus = ...
local input = require "moai.input"

local ipairs, abs, match = ipairs, math.abs, string.match

local REPEAT_DELAY, REPEAT_SECONDS = 0.4, 0.1
-- What a notch of the wheel, or a key, scrolls.
local SCROLL_LINES = 2
local MOVES = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local CONFIRMS = { enter = true, kpenter = true, space = true, ["pad:a"] = true }
-- As typing does, these begin the editing of a field that has the focus.
local FIELD_KEYS = { backspace = true, delete = true, home = true, ["end"] = true }
local WHEEL = { ["mouse:wheel-up"] = -1, ["mouse:wheel-down"] = 1 }

---@class ui.Router
---@field scene any
---@field menus any[]
---@field editing any the text field that is in use
---@field rebinding any the control that waits for a key
---@field pressed any the control under the mouse button
---@field dragged any what follows the mouse or a finger
---@field panned any the list that follows a finger
---@field repeater MOAIAction?
---@field heldSource string?
local Router = {}
Router.__index = Router

function Router:invalidate()
  for _, menu in ipairs(self.menus) do menu:invalidate() end
end

---@param field table?
function Router:setEditing(field)
  local old = self.editing
  if old == field then return end
  self.editing = field
  if old then old:endEditing() end
  if self.scene.hasInput then self.scene:setInput(true, field ~= nil) end
end

function Router:stopRepeating()
  if self.repeater then self.repeater:stop() end
  self.repeater, self.heldSource = nil, nil
end

---@param control table?
function Router:setPressed(control)
  local old = self.pressed
  self.pressed = control
  for _, changed in ipairs { old or control, control } do
    changed.isPressed = changed == control
    if changed.isShown then changed:refresh() end
  end
end

-- Lets go of a widget that is leaving its menu, or can no longer be reached.
---@param widget table
function Router:forget(widget)
  if self.editing == widget then self:setEditing(nil) end
  if self.pressed == widget then self:setPressed(nil) end
  for _, role in ipairs { "dragged", "panned", "rebinding" } do
    if self[role] == widget then self[role] = nil end
  end
end

-- Lets go of all that is in progress.
function Router:suspend()
  self:setEditing(nil)
  self:setPressed(nil)
  self:stopRepeating()
  if self.rebinding and self.rebinding.menu then self.rebinding:finish() end
  self.dragged, self.panned, self.rebinding = nil, nil, nil
end

-- Returns the menu that keys work, once it is laid out.
---@return table?
function Router:activeMenu()
  if self.editing then return self.editing.menu end
  for position = #self.menus, 1, -1 do
    local menu = self.menus[position]
    menu:layOut()
    if menu.focused and not menu.isPointerOnly or menu.onBack then return menu end
  end
end

-- Returns the widget under a point of the window, and the point within the widget's menu.
---@param x number
---@param y number
---@return table? widget, number x, number y
function Router:hit(x, y)
  for position = #self.menus, 1, -1 do
    local menu = self.menus[position]
    menu:layOut()
    local menuX, menuY = menu.layer:wndToWorld(x, y)
    local widget = menu.root:hit(menuX, menuY)
    if widget then return widget, menuX, menuY end
  end
  return nil, x, y
end

---@param widget table?
---@return table?
local function listAround(widget)
  while widget and not (widget.isList and widget.reach > 0) do widget = widget.parent end
  return widget
end

---@param control table
local function activate(control)
  if not control.activate then return end
  if control.theme.onPress then control.theme.onPress(control) end
  control:activate()
end

---@param menu table
---@param control table?
local function moveFocus(menu, control)
  if not control or control == menu.focused then return end
  menu:setFocus(control)
  if control.isField and input.lastDevice() == "keyboard" then control:beginEditing() end
  if menu.theme.onFocus then menu.theme.onFocus(control) end
end

---@param x integer
---@param y integer
function Router:move(x, y)
  local menu = self:activeMenu()
  local focused = menu and menu.focused
  if not (menu and focused) then return end
  if focused == self.editing and input.lastDevice() == "pad" then return focused:padMove(x, y) end
  if x ~= 0 and focused.nudge then return focused:nudge(x) end
  if focused.isList and focused:scrollTo(focused.scroll + y * SCROLL_LINES * menu.theme.lineHeight) then return end
  moveFocus(menu, focus.next(focused, x + y, x ~= 0))
end

-- Handles a key, or a button of a pad.
---@param source string
---@param isRepeat? boolean
function Router:command(source, isRepeat)
  local menu = self:activeMenu()
  if not menu then return end
  local move, list = MOVES[source], listAround(menu.focused)
  if menu.focused and menu.focused.isField and FIELD_KEYS[source] then menu.focused:beginEditing() end
  if self.editing and self.editing:key(source) then return end
  if move then
    self:move(move[1], move[2])
  elseif source == "tab" and menu.focused then
    moveFocus(menu, focus.next(menu.focused, input.down "shift" and -1 or 1, nil))
  elseif (source == "pageup" or source == "pagedown") and list then
    list:scrollTo(list.scroll + (source == "pageup" and -1 or 1) * list.viewHeight)
    local shown = list.shownChildren
    moveFocus(menu, focus.firstIn(shown[source == "pageup" and 1 or #shown], 1))
  elseif CONFIRMS[source] and menu.focused and not isRepeat then
    activate(menu.focused)
  elseif (source == "escape" or source == "pad:b") and not isRepeat then
    if self.editing then self:setEditing(nil) elseif menu.onBack then menu.onBack() end
  end
end

---@param name string
---@param isRepeat boolean
function Router:key(name, isRepeat)
  if not self.rebinding then return self:command(name, isRepeat) end
  if not isRepeat then self.rebinding:finish(name ~= "escape" and name or nil) end
end

---@param source string
function Router:padPress(source)
  local move = MOVES[match(source, "^pad:dpad%-(%a+)$") or match(source, "^pad:leftstick%-(%a+)$")]
  if not move then return self:command(source) end
  self:stopRepeating()
  self.heldSource, self.repeater = source, self.scene:run(function()
    self.scene:wait(REPEAT_DELAY)
    while true do
      self:move(move[1], move[2])
      self.scene:wait(REPEAT_SECONDS)
    end
  end)
  self:move(move[1], move[2])
end

-- Begins a press or a drag at a point of the window. Returns the widget there.
---@param windowX number
---@param windowY number
---@return table?
function Router:grab(windowX, windowY)
  local widget, x, y = self:hit(windowX, windowY)
  if widget ~= self.editing then self:setEditing(nil) end
  if not (widget and widget.isUsable) then return widget end
  if widget.isControl then widget.menu:setFocus(widget, true) end
  if widget.drag and widget:isDraggedAt(x) then
    self.dragged = widget
    widget:drag(x, y, true)
  end
  return widget
end

---@param source string
function Router:press(source)
  local device = match(source, "^(%a+):")
  if self.rebinding then
    local isTap = input.lastDevice() == "touch"
    if device == "pad" or device == "mouse" then self.rebinding:finish(not isTap and source or nil) end
  elseif device == "pad" then
    self:padPress(source)
  elseif source == "mouse:left" then
    local widget = self:grab(input.pointer())
    if widget and widget.isUsable and widget.activate and not self.dragged then self:setPressed(widget) end
  elseif WHEEL[source] then
    local list = listAround((self:hit(input.pointer())))
    if list then list:scrollTo(list.scroll + WHEEL[source] * SCROLL_LINES * list.theme.lineHeight) end
  end
end

---@param source string
function Router:release(source)
  if source == self.heldSource then self:stopRepeating() end
  if source ~= "mouse:left" then return end
  local pressed = self.pressed
  self.dragged = nil
  self:setPressed(nil)
  if pressed and pressed == self:hit(input.pointer()) and pressed.isUsable then activate(pressed) end
end

---@param x number
---@param y number
function Router:pointer(x, y)
  local dragged = self.dragged
  if dragged and dragged.isShown then return dragged:drag(dragged.menu.layer:wndToWorld(x, y)) end
  if self.editing or self.rebinding or self.pressed or input.lastDevice() == "touch" then return end
  local widget = self:hit(x, y)
  for _, menu in ipairs(self.menus) do
    if menu.isPointerOnly and menu.focused ~= widget then menu:setFocus(nil) end
  end
  if not (widget and widget.isControl and widget.isUsable) or widget == widget.menu.focused then return end
  widget.menu:setFocus(widget, true)
  if widget.theme.onFocus then widget.theme.onFocus(widget) end
end

-- A finger that sets off up or down scrolls a list. Any other works what it has landed on.
---@param phase string
---@param x number
---@param y number
---@param dx number
---@param dy number
function Router:pan(phase, x, y, dx, dy)
  if phase == "begin" and not self.rebinding then
    local widget, menuX = self:hit(x - dx, y - dy)
    local isOnBar = widget and widget.isList and widget:isDraggedAt(menuX)
    self.panned = abs(dy) >= abs(dx) and not isOnBar and listAround(widget) or nil
    if not self.panned then self:grab(x - dx, y - dy) end
  end
  local list = self.panned
  if phase == "end" or phase == "cancel" then
    self.panned, self.dragged = nil, nil
  elseif list and list.isShown then
    local layer = list.menu.layer
    list:scrollTo(list.scroll - select(2, layer:wndToWorld(x, y)) + select(2, layer:wndToWorld(x, y - dy)))
  elseif self.dragged then
    self:pointer(x, y)
  end
end

---@param text string
function Router:text(text)
  local menu = not self.rebinding and self:activeMenu()
  if menu and menu.focused and menu.focused.isField then menu.focused:beginEditing() end
  if self.editing then self.editing:insert(text) end
end

---@param text string
function Router:compose(text)
  if self.editing then self.editing:compose(text) end
end

-- Returns a scene's router, which is made with its first menu.
---@param scene moai.stage.Scene
---@return ui.Router
return function(scene)
  if scene.router then return scene.router end
  local router = setmetatable({ scene = scene, menus = {} }, Router)
  for _, event in ipairs { "key", "press", "release", "pointer", "pan", "text", "compose" } do
    scene:on(event, function(...) router[event](router, ...) end)
  end
  scene.router = router
  return router
end
