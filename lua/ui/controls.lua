-- Labels, pictures, and the controls that are a line of text with something beside it.
local private, options, widgets, themes = ...
local ALIGNMENTS, put, putText = private.stageParts.labels.ALIGNMENTS, widgets.put, widgets.putText

local floor, max, min = math.floor, math.max, math.min

-- A slider's track is this many lines wide. A key moves a slider by a tenth.
local TRACK_LINES, SLIDER_STEPS = 6, 10

local controls = {}

local Label = widgets.class("label", {
  text = widgets.TEXT, align = options.oneOf(ALIGNMENTS), size = options.positive, color = options.color,
  markup = options.boolean,
})
controls.label = Label

function Label:build() self.label = self:addText() end

---@param room number
---@return number width, number height
function Label:measure(room)
  if self.size then self.label:setTextSize(self.size) end
  self.label:setColor(options.toColor(self.color or self.theme.color))
  return self:measureText(self.label, room)
end

function Label:arrange() putText(self.label, self.x, self.y, self.w, self.h, self.align) end

local Picture = widgets.class("picture", {
  file = options.string, frame = private.stageParts.sprites.FRAME, scale = options.positive,
})
controls.picture = Picture

function Picture:build()
  self.sprite = self:keep(self.menu.layer:sprite(self.file, { frame = self.frame, anchor = "center" }))
end

---@return number width, number height
function Picture:measure()
  if self.frame then self.sprite:show(self.frame) end
  local scale, width, height = self.scale or 1, self.sprite:getSize()
  self.sprite:setScl(scale)
  return width * scale, height * scale
end

function Picture:arrange() self.sprite:setLoc(self.x + floor(self.w / 2), self.y + floor(self.h / 2)) end

local Space = widgets.class("space", {})
controls.space = Space

---@return number width, number height
function Space.measure() return 0, 0 end

function Space.arrange() end

local Button = widgets.class("button", { text = widgets.TEXT, onPress = options.callback, picture = widgets.WIDGET })
controls.button, Button.isControl, Button.textAlign, Button.extraWidth = Button, true, "center", 0

function Button:normalize()
  self.children, self.shownChildren = { self.picture }, {}
  if not self.picture then return end
  self.picture.parent = self
  self.picture:attach(self.menu)
end

function Button:build() self.background, self.label = self:addPart "button", self:addText() end

---@param room number
---@return number width, number height
function Button:measure(room)
  local side, pictureWidth, pictureHeight = 2 * self.theme.padding, 0, 0
  if self.picture then
    pictureWidth, pictureHeight = self.picture:measureAndCache(room, self.level + 1, self.isUsable)
  end
  self.textLeft = side + (self.picture and pictureWidth + side or 0)
  local sides = self.textLeft + side + (self.extraWidth > 0 and self.extraWidth + side or 0)
  local width, height = self:measureText(self.label, max(room - sides, self.theme.lineHeight))
  return width + sides, max(height, pictureHeight) + side
end

-- What is beside the text begins at `extraLeft`.
function Button:arrange()
  local side, left = 2 * self.theme.padding, self.x + self.textLeft
  self.extraLeft = self.x + self.w - side - self.extraWidth
  put(self.background, self.x, self.y, self.w, self.h)
  putText(self.label, left, self.y, self.extraLeft - left, self.h, self.picture and "left" or self.textAlign)
  if self.picture then self.picture:place(self.x + side, self.y, self.picture.neededWidth, self.h, self.clip) end
end

function Button:refresh()
  local look = self.isPressed and "buttonPressed" or self.menu.focused == self and "buttonFocused" or "button"
  themes.show(self.theme, self.background, look)
end

function Button:activate() self:report("onPress", self) end

-- Puts a part, at its own height, in the middle of a control's height.
---@param control table
---@param part moai.stage.Rect
---@param x number
---@param width? number
local function putBeside(control, part, x, width)
  local ownWidth, height = part:getSize()
  put(part, x, control.y + (control.h - height) / 2, width or ownWidth, height)
end

local Toggle = widgets.class("toggle", { value = options.boolean, onChange = options.callback }, Button)
controls.toggle, Toggle.value, Toggle.textAlign, Toggle.kinds.onPress = Toggle, false, "left", nil

function Toggle:build()
  Button.build(self)
  local side = floor(self.theme.lineHeight * 0.8)
  local inner = side - 2 * floor(side / 4)
  self.box, self.mark = self:addPart("off", side, side), self:addPart("on", inner, inner)
  self.extraWidth = self.box:getSize()
end

function Toggle:refresh()
  Button.refresh(self)
  putBeside(self, self.box, self.extraLeft)
  putBeside(self, self.mark, self.extraLeft + (self.extraWidth - self.mark:getSize()) / 2)
  self.mark:setVisible(self.value)
end

function Toggle:activate()
  self.value = not self.value
  self:refresh()
  self:report("onChange", self.value, self)
end

local Slider = widgets.class("slider", {
  value = options.number, min = options.number, max = options.number, step = options.positive,
  onChange = options.callback,
}, Button)
controls.slider, Slider.min, Slider.max, Slider.textAlign, Slider.kinds.onPress = Slider, 0, 1, "left", nil
Slider.activate = nil

function Slider:normalize()
  Button.normalize(self)
  if self.max <= self.min then private.arguments.raise "slider: 'max' should be greater than 'min'" end
  local value = self.value or self.min
  if self.step then value = self.min + floor((value - self.min) / self.step + 0.5) * self.step end
  -- Ten steps of a tenth do not quite add up to 1.
  value = math.abs(value) > 1e-12 and tonumber(string.format("%.12g", value)) or 0
  self.value = max(self.min, min(value, self.max))
end

function Slider:build()
  Button.build(self)
  local line = self.theme.lineHeight
  self.track, self.fill = self:addPart("track", 0, floor(line / 3)), self:addPart("fill", 0, floor(line / 3))
  self.knob, self.extraWidth = self:addPart("knob", floor(line / 2), floor(line * 0.8)), TRACK_LINES * line
end

function Slider:refresh()
  Button.refresh(self)
  local knobWidth = self.knob:getSize()
  local travelled = (self.extraWidth - knobWidth) * (self.value - self.min) / (self.max - self.min)
  putBeside(self, self.track, self.extraLeft, self.extraWidth)
  putBeside(self, self.fill, self.extraLeft, travelled + knobWidth / 2)
  putBeside(self, self.knob, self.extraLeft + travelled)
end

---@param value number
function Slider:change(value)
  local old = self.value
  self.value = value
  self:normalize()
  self:refresh()
  if self.value ~= old then self:report("onChange", self.value, self) end
end

---@param direction -1|1
function Slider:nudge(direction)
  self:change(self.value + direction * (self.step or (self.max - self.min) / SLIDER_STEPS))
end

---@param x number
---@return boolean
function Slider:isDraggedAt(x) return x >= self.extraLeft - self.theme.padding end

---@param x number
function Slider:drag(x)
  local knobWidth = self.knob:getSize()
  self:change(self.min + (self.max - self.min) * (x - self.extraLeft - knobWidth / 2) / (self.extraWidth - knobWidth))
end

return controls
