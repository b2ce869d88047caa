-- Belt: fly through the rings, and shoot or dodge the rocks. Everything is an entity of moai.ecs, moai.lod draws
-- distant rocks with fewer triangles, and the ship is a glTF model.
local controls = require "controls"
local ecs = require "moai.ecs"
local stage = require "stage"
local systems = require "systems"
local things = require "things"

local START_SPEED = 55
local HELP = "Arrows steer  ·  Space or A fires  ·  L or Y shows the levels of detail"

local world = ecs.newWorld()
local flight = { speed = START_SPEED, score = 0, showsLevels = false, isPaused = false }

---@param prop MOAIProp
---@param layer MOAILayer
local function show(prop, layer) layer:insertProp(prop) end

---@param prop MOAIProp
---@param layer MOAILayer
local function hide(prop, layer) layer:removeProp(prop) end

local function launch()
  for prop in world:each "near" do
    if select(3, prop:getLoc()) > -120 then world:destroy(prop) end
  end
  flight.speed, flight.score = START_SPEED, 0
  world:phase("update"):throttle(1)
  things.ship(world)
  stage.heading:setString ""
  stage.footer:setString(HELP)
end

local function loseShip()
  world:phase("update"):throttle(0.2)
  stage.heading:setString "Game over"
  stage.footer:setString "Enter, Start or a tap flies again"
end

-- This is in a phase of its own, which goes on while the rest is paused.
local function obey()
  if controls:pressed "quit" then os.exit() end
  if controls:pressed "levels" then flight.showsLevels = not flight.showsLevels end
  if world:query("ship"):count() == 0 then
    if controls:pressed "again" then launch() end
  elseif controls:pressed "pause" then
    flight.isPaused = not flight.isPaused
    world:phase("update"):pause(flight.isPaused)
    stage.heading:setString(flight.isPaused and "Paused" or "")
  end
end

world:query("layer"):onEnter(show)
world:query("layer"):onLeave(hide)
world:query("ship"):onLeave(loseShip)

world:system("input", obey)
world:system("update", systems.steer)
world:system("update", systems.move)
world:system("update", systems.age)
world:system("update", systems.shoot)
world:system("update", systems.collide)
world:system("update", systems.renew)
world:system("late", systems.report)

world:spawn { flight = flight }
things.fill(world, function() return -things.DEPTH * math.random() end)
launch()
