-- The text and the gauges. A style with no font uses the built-in one.

local art = require "art"
local stage = require "stage"

local LEFT, RIGHT, TOP, GAUGE = 24, stage.WIDTH - 24, stage.HEIGHT - 14, 200
local GOLD, WHITE, PINK = { 1, 0.87, 0.4 }, { 0.9, 0.93, 1 }, { 1, 0.6, 0.88 }

local hud = {}

---@param size number
---@param color number[]
---@return MOAITextStyle
local function newStyle(size, color)
  local style = MOAITextStyle.new()
  style:setSize(size)
  style:setColor(unpack(color))
  return style
end

---@param top number
---@param size number
---@param color number[]
---@param alignment integer
---@return MOAITextBox
local function newLine(top, size, color, alignment)
  local box = MOAITextBox.new()
  box:setStyle(newStyle(size, color))
  box:setStyle("key", newStyle(size, GOLD))
  box:setRect(LEFT, top - 2 * size, RIGHT, top)
  box:setYFlip(true)
  box:setAlignment(alignment)
  stage.hud:insertProp(box)
  return box
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param color number[]
---@return MOAIProp2D
local function newBar(x, y, width, height, color)
  local bar = stage.put(stage.hud, art.bar)
  bar:setLoc(x, y)
  bar:setScl(width, height)
  bar:setColor(unpack(color))
  return bar
end

local banner = newBar(0, 14, stage.WIDTH, 88, { 0, 0, 0, 0 })
local heading = newLine(480, 84, GOLD, MOAITextBox.CENTER_JUSTIFY)
local message = newLine(90, 22, WHITE, MOAITextBox.CENTER_JUSTIFY)
local prompt = newLine(54, 22, WHITE, MOAITextBox.CENTER_JUSTIFY)
local pause = newLine(300, 44, WHITE, MOAITextBox.CENTER_JUSTIFY)
local points = newLine(TOP, 30, WHITE, MOAITextBox.RIGHT_JUSTIFY)
local bonus = newLine(TOP - 36, 20, PINK, MOAITextBox.RIGHT_JUSTIFY)
local gauge = newBar(LEFT - 2, TOP - 24, 0, 14, { 0.1, 0.1, 0.12, 0.7 })
local lightLeft = newBar(LEFT, TOP - 22, 0, 10, GOLD)
local journey = newBar(0, 0, 0, 4, PINK)
local promptText = ""

---Shows a heading and two lines; empty ones clear it.
---@param title string
---@param text string
---@param action string With %s in place of the key.
function hud.announce(title, text, action)
  banner:setColor(0, 0, 0, title == "" and 0 or 0.45)
  heading:setString(title)
  message:setString(text)
  message:setSpeed(90)
  message:spool()
  promptText = action
end

---@param key string What the player presses, on the device that they are using.
function hud.nameKey(key) prompt:setString(promptText:format(key)) end

---@param isPaused boolean
function hud.showPause(isPaused) pause:setString(isPaused and "Paused" or "") end

---@param score integer
---@param streak integer
---@param light number From 0 to 1.
---@param progress number From 0 to 1.
function hud.update(score, streak, light, progress)
  points:setString(tostring(score))
  bonus:setString(streak > 1 and "×" .. streak or "")
  gauge:setScl(GAUGE + 4, 14)
  lightLeft:setScl(GAUGE * light, 10)
  lightLeft:setColor(unpack(light > 0.3 and GOLD or { 1, 0.35, 0.25 }))
  journey:setScl(stage.WIDTH * progress, 4)
end

return hud
