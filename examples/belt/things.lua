-- Makes the entities. Each is a prop, with some of these components:
--
--   layer      where it is drawn
--   velocity   { x, y, z } a second, on top of the belt's own drift
--   spin       degrees a second about each axis
--   life       the seconds over which it shrinks away
--   rock, ring its radius
--   near       it is close enough to the ship's lane to be hit
--   ship, bolt what the player steers, and fires
local shapes = require "shapes"
local stage = require "stage"

local things = { LANE_X = 26, LANE_Y = 13, DEPTH = 600 }

---@param reach number
---@return number
local function spread(reach) return (2 * math.random() - 1) * reach end

---@param deck MOAIMesh|MOAIGfxQuad2D
---@param size number
---@param x number
---@param y number
---@param z number
---@return MOAIProp
local function newProp(deck, size, x, y, z)
  local prop = MOAIProp.new()
  prop:setDeck(deck)
  prop:setScl(size, size, size)
  prop:setLoc(x, y, z)
  prop:setDepthTest(MOAIProp.DEPTH_TEST_LESS)
  prop:setDepthMask(deck ~= stage.glow)
  return prop
end

---@param world moai.ecs.World
---@param z number
---@param isNear boolean
local function spawnRock(world, z, isNear)
  local x, y, radius = spread(things.LANE_X), spread(things.LANE_Y), 2 + 3 * math.random()
  if not isNear then
    radius = 2.5 + 13 * math.random() ^ 4
    repeat
      x = spread(300)
      y = spread(60) * math.random() - 0.17 * x
    until math.abs(x) > things.LANE_X + radius + 8 or math.abs(y) > things.LANE_Y + radius + 10
  end
  local prop = newProp(shapes.rocks[math.random(#shapes.rocks)], radius, x, y, z)
  prop:setCullMode(MOAIProp.CULL_BACK)
  prop:setRot(spread(180), spread(180), 0)
  local spin = { spread(30), spread(30), spread(30) }
  world:spawn({ layer = stage.solids, rock = radius, spin = spin, near = isNear or nil }, prop)
end

---@param world moai.ecs.World
---@param z number
local function spawnRing(world, z)
  local prop = newProp(shapes.ring, 5, spread(things.LANE_X - 6), spread(things.LANE_Y - 4), z)
  prop:setColor(1.6, 1.15, 0.3)
  world:spawn({ layer = stage.solids, ring = 5, spin = { 0, 0, 90 } }, prop)
end

---Tops the belt up.
---@param world moai.ecs.World
---@param depth fun(): number Gives the z of each new thing.
function things.fill(world, depth)
  for _ = world:query("rock", "!near"):count() + 1, 500 do spawnRock(world, depth(), false) end
  for _ = world:query("rock", "near"):count() + 1, 30 do spawnRock(world, depth(), true) end
  for _ = world:query("ring"):count() + 1, 4 do spawnRing(world, depth()) end
end

---@param world moai.ecs.World
function things.ship(world)
  local ship = { x = 0, y = 0, shields = 3, reload = 0 }
  world:spawn({ layer = stage.solids, ship = ship }, shapes.ship:instantiate())
end

---@param world moai.ecs.World
---@param source MOAIProp Where it starts.
---@param look { size: number, seconds: number, color: number[] }
---@param velocity number[]
---@return MOAIProp
function things.spark(world, source, look, velocity)
  local prop = newProp(stage.glow, look.size, source:getLoc())
  prop:setColor(unpack(look.color))
  local life = { left = look.seconds, total = look.seconds, size = look.size }
  return world:spawn({ layer = stage.lights, velocity = velocity, life = life }, prop)
end

---@param world moai.ecs.World
---@param source MOAIProp
---@param color number[]
function things.burst(world, source, color)
  for _ = 1, 40 do
    local look = { size = 0.5 + 2 * math.random(), seconds = 0.3 + 0.5 * math.random(), color = color }
    things.spark(world, source, look, { spread(22), spread(22), spread(22) - 45 })
  end
end

return things
