-- One run through the map, from its start or from the last lamp that was lit.
local input, save = require "moai.input", require "moai.save"
local Hero, settings, sounds, things = require "hero", require "settings", require "sounds", require "things"

---@class Level
---@field [any] any
local Level = {}
Level.__index = Level

---Shows the map at dusk.
---@param scene moai.stage.Scene
---@return moai.stage.Map
function Level.showMap(scene)
  local map = scene:map "art/level.tmx"
  map:layer("front"):setPriority(1)
  scene:setAmbient { 0.55, 0.55, 0.75 }
  scene.camera:setBounds(0, 0, map.width, map.height)
  return map
end

---@param scene moai.stage.Scene
---@param run table? what `saveAt` has saved
---@param screens { pause: function, won: function }
---@return Level
function Level.start(scene, run, screens)
  local map, world = Level.showMap(scene), MOAIBox2DWorld.new()
  world:setSolver(3)
  world:setUnitsToMeters(1 / 16)
  world:setGravity(0, 100)
  world:start()
  map:addCollisions(world, {
    onFixture = function(chain) chain:setFilter(chain.class == "hazard" and Hero.HAZARD or Hero.GROUND) end,
  })

  local start, self = map:object "hero", setmetatable({ scene = scene, world = world, screens = screens }, Level)
  self.run, self.total = run or { x = start.x, y = start.y, seconds = 0, caught = {} }, #map:objects "firefly"
  self.hero, self.updates = Hero.new(scene, world, self.run), {}
  for _, object in ipairs(map:objects()) do
    self.updates[#self.updates + 1] = things[object.class] and things[object.class](self, object)
  end
  self.hero.sprite:setPriority(1)
  scene.camera:follow(self.hero.body, { lag = 0.15, deadZone = { 16, 40 }, offset = { 0, -24 } })

  scene.hud:sprite("art/firefly.json", { x = 10, y = 10, play = "fly" })
  self.counter = scene.hud:text("", { x = 18, y = 5, shadow = 1 })
  self:showCount()
  local hint = scene.hud:text(settings.text "hint"(), { x = 160, y = 30, align = "center", outline = 1 })
  scene:after(3, function() hint:seekAlpha(0, 1) end)

  self.controls = scene:controls {
    move = { "arrows", "wasd", "pad:leftstick", "pad:dpad" }, jump = settings.values.jump,
    pause = { "escape", "pad:start" },
  }
  self.controls:onPress("pause", function() screens.pause(self) end)
  input.setTouchControls { "pad:leftstick", "pad:a", "pad:start" }
  scene:onStep(function(dt) self:update(dt) end)
  return self
end

---@param dt number
function Level:update(dt)
  if self.isHeld then return end
  self.run.seconds = self.run.seconds + dt
  self.hero:update(dt, self.controls)
  for _, update in ipairs(self.updates) do update() end
  local x, y = self.hero.body:getPosition()
  if self.world:overlapCircle(x, y - 5, 4, Hero.HAZARD)[1] then self:hurt() end
end

function Level:showCount()
  self.count = 0
  for _ in pairs(self.run.caught) do self.count = self.count + 1 end
  self.counter:setText(self.count .. " / " .. self.total)
end

---@param id integer
function Level:catch(id)
  self.run.caught[id] = true
  self:showCount()
  sounds.play "collect"
end

---@param lamp moai.stage.MapObject
function Level:saveAt(lamp)
  self.run.x, self.run.y = lamp.x, lamp.y
  save.write("run", self.run)
  sounds.play "lamp"
end

function Level:hurt()
  if self.isHeld then return end
  self.isHeld = true
  self.scene.camera:shake(4)
  sounds.play "hurt"
  self.scene:run(function()
    local hero = self.hero
    self.scene:wait(hero.sprite:seekAlpha(0, 0.5))
    hero.body:setTransform(self.run.x, self.run.y - 1)
    hero.dx, hero.dy, hero.airTime = 0, 0, 1
    self.scene:wait(hero.sprite:seekAlpha(1, 0.4))
    self.isHeld = false
  end)
end

function Level:win()
  local best, result = save.read "best", { count = self.count, seconds = self.run.seconds }
  if not best or result.count > best.count or result.count == best.count and result.seconds < best.seconds then
    save.write("best", result)
  end
  save.remove "run"
  self.isHeld = true
  self.hero.sprite:play "idle"
  self.scene:setAmbient({ 0.55, 0.55, 0.75 }):seekColor(1, 0.92, 0.85, 1, 2)
  self.scene:after(2, function() self.screens.won(self) end)
  sounds.play "win"
end

return Level
