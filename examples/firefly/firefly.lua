-- The player.

local art = require "art"
local cave = require "cave"
local sparks = require "sparks"
local stage = require "stage"

-- In pixels and seconds.
local START_X, START_SPEED, END_SPEED = 260, 200, 290
local LIFT, DRAG, BOUNCE = 680, 2.2, 200
local RADIUS, TAKE_OFF = 7, 400
local DAZED_SECONDS = 1

local firefly = { x = START_X, y = 0, light = 1 }
local climb, dazed, facing = 0, 0, 1

local halo = stage.put(stage.lights, art.glow)
local body = stage.put(stage.lights, art.body)
local wing = stage.put(stage.lights, art.wing)
halo:setParent(body)
halo:setLoc(-7, 0)
halo:setColor(0.9, 0.75, 0.25)
wing:setParent(body)
wing:setLoc(3, 3)

---@param wingbeat number Radians for each pixel flown.
local function pose(wingbeat)
  body:setLoc(firefly.x, firefly.y)
  body:setScl(facing, 1)
  body:setRot(facing * climb / 9)
  body:setVisible(dazed % 0.2 < 0.1)
  wing:setScl(1, 0.4 + 0.6 * math.sin(wingbeat * firefly.x))
  halo:setScl(2 + 4 * firefly.light)
  sparks.trail:surge(wingbeat > 0.2 and 3 or 1, firefly.x - 10 * facing, firefly.y)
end

function firefly.reset()
  firefly.x, firefly.y, firefly.light = START_X, stage.HEIGHT / 2, 1
  climb, dazed, facing = 0, 0, 1
end

---@param light number
function firefly.feed(light) firefly.light = math.max(0, math.min(firefly.light + light, 1)) end

---@return boolean
function firefly.isTooLow() return firefly.y + 0.2 * climb < cave.middle(firefly.x + 50) end

---@param seconds number
---@param rises boolean
---@return boolean wasHurt
function firefly.fly(seconds, rises)
  -- It starts gently, to give the player a moment.
  local lift = LIFT * math.min((firefly.x - START_X) / TAKE_OFF, 1)
  climb = climb + ((rises and lift or -lift) - DRAG * climb) * seconds
  dazed = math.max(0, dazed - seconds)
  local x = firefly.x + (START_SPEED + (END_SPEED - START_SPEED) * firefly.x / cave.LENGTH) * seconds
  local y = firefly.y + climb * seconds
  firefly.x, firefly.y = x, y

  local touches = cave.isRock(x + RADIUS, y) or cave.isRock(x, y - RADIUS) or cave.isRock(x, y + RADIUS)
  local wasHurt = touches and dazed == 0
  if touches then climb = y < cave.middle(x) and BOUNCE or -BOUNCE end
  if wasHurt then
    dazed = DAZED_SECONDS
    sparks.embers:surge(40, x, y)
  end
  pose(rises and 0.3 or 0.12)
  return wasHurt
end

function firefly.vanish()
  sparks.embers:surge(200, firefly.x, firefly.y)
  body:setVisible(false)
end

---Loops about in the open air.
---@param seconds number
---@param elapsed number Seconds since it left the cave.
function firefly.celebrate(seconds, elapsed)
  local x, y = cave.LENGTH + 240 + 260 * math.sin(elapsed), 230 + 70 * math.sin(2 * elapsed)
  climb, dazed, facing = 2 * (y - firefly.y), 0, x < firefly.x and -1 or 1
  firefly.x, firefly.y = firefly.x + 2 * (x - firefly.x) * seconds, firefly.y + climb * seconds
  pose(0.3)
end

return firefly
