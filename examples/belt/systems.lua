-- The rules. Under --watch, change one and see it take over in the middle of a flight.
local controls = require "controls"
local lod = require "moai.lod"
local stage = require "stage"
local things = require "things"

local systems = {}

local FIRE, GOLD = { 1, 0.5, 0.15 }, { 1, 0.85, 0.3 }
local BOLT = { size = 2.2, seconds = 1, color = { 0.4, 1, 0.6 } }
local EXHAUST = { size = 0.9, seconds = 0.12, color = { 0.25, 0.55, 1 } }
local LEVEL_COLORS = { [0] = { 0.4, 1.3, 0.5 }, { 1.4, 1.2, 0.3 }, { 1.5, 0.4, 0.4 } }

---The state of the flight is the one entity with a `flight` component.
---@param world moai.ecs.World
---@return { speed: number, score: integer, showsLevels: boolean }
local function flightOf(world) return (select(2, world:query("flight"):first())) end

---@param value number
---@param reach number
---@return number
local function clamp(value, reach) return math.max(-reach, math.min(value, reach)) end

---@param a MOAIProp
---@param b MOAIProp
---@param reach number
---@return boolean
local function touches(a, b, reach)
  local ax, ay, az = a:getLoc()
  local bx, by, bz = b:getLoc()
  return (ax - bx) ^ 2 + (ay - by) ^ 2 + (az - bz) ^ 2 < reach ^ 2
end

---@param world moai.ecs.World
---@param dt number
function systems.steer(world, dt)
  for prop, ship in world:each "ship" do
    local right, up = controls:vector "steer"
    ship.x, ship.y = ship.x + (right - ship.x) * 7 * dt, ship.y + (up - ship.y) * 7 * dt
    local x, y = prop:getLoc()
    x, y = clamp(x + 38 * ship.x * dt, things.LANE_X), clamp(y + 28 * ship.y * dt, things.LANE_Y)
    prop:setLoc(x, y, 0)
    prop:setRot(18 * ship.y, -12 * ship.x, -40 * ship.x)
    stage.camera:setLoc(0.85 * x, 0.85 * y + 5, 17)
    stage.camera:setRot(-4, 0, -4 * ship.x)
    things.spark(world, prop, EXHAUST, { 0, 0, 25 - flightOf(world).speed }):addLoc(0, 0, 1.2)

    prop:play(controls:down "fire" and "attack" or "cruise", { fade = 0.15, parent = world:phase "update" })
    ship.reload = ship.reload - dt
    if controls:down "fire" and ship.reload <= 0 then
      ship.reload = 0.18
      world:set(things.spark(world, prop, BOLT, { 0, 0, -160 - flightOf(world).speed }), "bolt", true)
    end
  end
end

---The ship stays where it is, and the belt comes towards it.
---@param world moai.ecs.World
---@param dt number
function systems.move(world, dt)
  local flight = flightOf(world)
  flight.speed = math.min(flight.speed + 0.6 * dt, 140)
  for prop in world:each("layer", "!ship") do prop:addLoc(0, 0, flight.speed * dt) end
  for prop, by in world:each "velocity" do prop:addLoc(by[1] * dt, by[2] * dt, by[3] * dt) end
  for prop, by in world:each "spin" do prop:addRot(by[1] * dt, by[2] * dt, by[3] * dt) end
end

---@param world moai.ecs.World
---@param dt number
function systems.age(world, dt)
  for prop, life in world:each "life" do
    life.left = life.left - dt
    local size = life.size * life.left / life.total
    if size > 0 then prop:setScl(size, size, size) else world:destroy(prop) end
  end
end

---@param world moai.ecs.World
function systems.shoot(world)
  local flight = flightOf(world)
  for bolt in world:each "bolt" do
    for rock, radius in world:each("rock", "near") do
      if touches(bolt, rock, radius + 1.5) then
        things.burst(world, rock, FIRE)
        world:destroy(rock)
        world:destroy(bolt)
        flight.score = flight.score + 10
        break
      end
    end
  end
end

---@param world moai.ecs.World
function systems.collide(world)
  local flight = flightOf(world)
  for prop, ship in world:each "ship" do
    for ring, radius in world:each "ring" do
      if touches(prop, ring, radius) then
        things.burst(world, ring, GOLD)
        world:destroy(ring)
        flight.score = flight.score + 50
      end
    end
    for rock, radius in world:each("rock", "near") do
      if touches(prop, rock, radius + 1) then
        things.burst(world, prop, FIRE)
        world:destroy(rock)
        ship.shields = ship.shields - 1
      end
    end
    if ship.shields <= 0 then world:destroy(prop) end
  end
end

---What has passed the camera makes way for more in the distance.
---@param world moai.ecs.World
function systems.renew(world)
  for prop in world:each "spin" do
    if select(3, prop:getLoc()) > 30 then world:destroy(prop) end
  end
  things.fill(world, function() return -things.DEPTH - 30 * math.random() end)
end

---@param world moai.ecs.World
function systems.report(world)
  local flight, _, ship = flightOf(world), world:query("ship"):first()
  stage.score:setString(("%d\n<c:6cf>%s</c>"):format(flight.score, ("◆"):rep(ship and ship.shields or 0)))
  for prop in world:each "rock" do
    if flight.showsLevels then
      prop:setColor(unpack(LEVEL_COLORS[lod.levelOf(prop, stage.solids)]))
    else
      prop:setColor(1, 1, 1)
    end
  end
end

return systems
