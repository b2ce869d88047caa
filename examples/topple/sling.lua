-- The catapult, and the dots that show where its stone will fly.
local art = require "art"
local pieces = require "pieces"
local stage = require "stage"

local sling = { X = 160, Y = 108 }
local REACH, SHORTEST_PULL, SPEED_PER_PIXEL = 90, 15, 8.5
local DOT_COUNT, SECONDS_PER_DOT = 12, 0.06

local pullX, pullY = 0, 0
local cords = { stage.show(stage.signs, art.cord), stage.show(stage.signs, art.cord) }
stage.show(stage.signs, art.fork, sling.X, 60)
local stone, dots = stage.show(stage.signs, art.stone), {}
for index = 1, DOT_COUNT do
  local fade = 1 - index / (DOT_COUNT + 2)
  dots[index] = stage.show(stage.signs, art.dot)
  dots[index]:setColor(fade, fade, fade, fade)
end

local function isTaut() return pullX ^ 2 + pullY ^ 2 >= SHORTEST_PULL ^ 2 end

---Draws the pouch towards a point.
---@param x number
---@param y number
function sling.pull(x, y)
  pullX, pullY = x - sling.X, y - sling.Y
  local excess = math.max(1, math.sqrt(pullX ^ 2 + pullY ^ 2) / REACH)
  pullX, pullY = pullX / excess, pullY / excess
  x, y = sling.X + pullX, sling.Y + pullY
  stone:setLoc(x, y)
  pieces.stretch(cords[1], sling.X - 19, sling.Y, x, y)
  pieces.stretch(cords[2], sling.X + 19, sling.Y, x, y)

  local isClear, lastX, lastY = isTaut(), x, y
  for index, dot in ipairs(dots) do
    local time = index * SECONDS_PER_DOT
    local dotX = x - pullX * SPEED_PER_PIXEL * time
    local dotY = y - pullY * SPEED_PER_PIXEL * time - pieces.GRAVITY * time ^ 2 / 2
    isClear = isClear and not pieces.isBlocked(lastX, lastY, dotX, dotY)
    dot:setVisible(isClear)
    dot:setLoc(dotX, dotY)
    lastX, lastY = dotX, dotY
  end
end

---@param dx number
---@param dy number
function sling.nudge(dx, dy) sling.pull(sling.X + pullX + dx, sling.Y + pullY + dy) end

---@return boolean hasShot
function sling.release()
  local hasShot = isTaut()
  if hasShot then pieces.stone(sling.X + pullX, sling.Y + pullY, -pullX * SPEED_PER_PIXEL, -pullY * SPEED_PER_PIXEL) end
  sling.pull(sling.X, sling.Y)
  return hasShot
end

---@param isLoaded boolean
function sling.setLoaded(isLoaded) stone:setVisible(isLoaded) end

return sling
