-- Play with `moai-host --watch`. Edit art/level.tmx in Tiled, or the numbers in hero.lua, and save as you play.
local stage = require("moai.stage").open {
  title = "GAME_NAME", width = 320, height = 180, scale = "integer", background = "#6a5a9c",
}
local Hero, sounds = require "hero", require "sounds"

local map, world = stage:map "art/level.tmx", MOAIBox2DWorld.new()
world:setSolver(3)
world:setUnitsToMeters(1 / 16)
world:setGravity(0, 100)
world:start()
map:addCollisions(world, {
  onFixture = function(chain) chain:setFilter(chain.class == "hazard" and Hero.HAZARD or Hero.GROUND) end,
})

local start = map:object "hero"
local hero = Hero.new(stage, world, start)
stage:setAmbient "#bbd"
stage.camera:setBounds(0, 0, map.width, map.height)
stage.camera:follow(hero.body, { lag = 0.15, deadZone = { 16, 40 } })

local flies, score = {}, 0
local label = stage.hud:text(score, { x = 6, y = 4, size = 10, outline = 1 })
for number, object in ipairs(map:objects "firefly") do
  flies[number] = stage:sprite("art/firefly.json", { x = object.x, y = object.y, play = "fly" })
end

local controls = stage:controls {
  move = { "arrows", "wasd", "pad:leftstick", "pad:dpad" },
  jump = { "space", "pad:a" },
}

local function catchFlies()
  for number = #flies, 1, -1 do
    if hero:isNear(flies[number], 12) then
      table.remove(flies, number):remove()
      score = score + 1
      label:setText(#flies > 0 and score or "All caught!")
      sounds.play "collect"
    end
  end
end

local function update(dt)
  hero:update(dt, controls)
  catchFlies()
  local x, y = hero.body:getPosition()
  if y > map.height or world:overlapCircle(x, y - 5, 4, Hero.HAZARD)[1] then
    hero.body:setTransform(start.x, start.y - 1)
    stage.camera:shake(4)
  end
end

stage:onStep(update)
