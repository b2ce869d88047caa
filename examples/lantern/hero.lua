-- The lamplighter. A capsule slides along the map's chains, and the sprite is its child. Negative y is up.
local sounds = require "sounds"

local SPEED, ACCELERATION, JUMP, GRAVITY, FASTEST_FALL = 100, 900, 300, 850, 320
-- A jump still works this long after the ground has ended, or before it has been reached.
local GRACE = 0.1
-- Ground can be walked on if its normal points up by this much, which allows slopes of 45 degrees.
local LEVEL = 0.65

---@class Hero
---@field [any] any
local Hero = { GROUND = 1, HAZARD = 2 }
Hero.__index = Hero

---@param scene moai.stage.Scene
---@param world MOAIBox2DWorld
---@param place { x: number, y: number }
---@return Hero
function Hero.new(scene, world, place)
  local body = world:addBody(MOAIBox2DBody.KINEMATIC, place.x, place.y - 1)
  local capsule, sprite = body:addCapsule(0, -5, 0, -11, 5), scene:sprite("art/hero.json", { parent = body })
  capsule:setFilter(4, Hero.GROUND)
  scene:light { parent = sprite, x = 7, y = -9, radius = 80, color = "#ffb860" }
  return setmetatable({ body = body, capsule = capsule, sprite = sprite, dx = 0, dy = 0, airTime = 1, wish = 0 }, Hero)
end

---@param distance number
function Hero:walk(distance)
  local x, y = self.body:getPosition()
  local _, movedY, normalX, normalY = self.capsule:moveAndSlide(distance, 0)
  if -normalY < LEVEL and normalX * distance < 0 then
    self.dx = 0
    if movedY < -0.01 then self.body:setTransform(x, y) end
  elseif self.airTime == 0 and -normalY < LEVEL then -- Follow the ground down a slope, or else fall.
    x, y = self.body:getPosition()
    if -select(4, self.capsule:moveAndSlide(0, math.abs(distance) + 1)) < LEVEL then
      self.body:setTransform(x, y)
      self.airTime = 0.001
    end
  end
end

---@param dt number
---@param isRising boolean
function Hero:fall(dt, isRising)
  self.dy = math.min(self.dy + GRAVITY * dt * (self.dy < 0 and not isRising and 2.5 or 1), FASTEST_FALL)
  local _, _, _, normalY = self.capsule:moveAndSlide(0, self.dy * dt)
  local hasLanded = -normalY >= LEVEL and self.dy > 0
  if hasLanded or normalY >= LEVEL and self.dy < 0 then self.dy = 0 end
  self.airTime = hasLanded and 0 or self.airTime + dt
end

---@param strength number
function Hero:jump(strength) self.dy, self.airTime, self.wish = -JUMP * strength, GRACE, 0 end

local function onStep() sounds.play("step", 0.5) end

---@param dt number
---@param controls moai.input.Controls
function Hero:update(dt, controls)
  local push = controls:axis "move"
  self.dx = self.dx + math.max(-ACCELERATION * dt, math.min(push * SPEED - self.dx, ACCELERATION * dt))
  self.wish = controls:pressed "jump" and GRACE or self.wish - dt
  if self.wish > 0 and self.airTime < GRACE then
    self:jump(1)
    sounds.play "jump"
  end
  self:walk(self.dx * dt)
  if self.airTime > 0 then self:fall(dt, controls:down "jump") end

  if push ~= 0 then self.sprite:setFlip(push < 0) end
  local animation = self.airTime < GRACE and (push == 0 and "idle" or "run") or self.dy < 0 and "jump" or "fall"
  self.sprite:play(animation, { onEvent = onStep })
end

---Returns whether the middle of the hero is near a prop.
---@param prop MOAIProp2D
---@param reach number
---@return boolean
function Hero:isNear(prop, reach)
  local x, y = self.body:getPosition()
  local propX, propY = prop:getLoc()
  return (x - propX) ^ 2 + (y - 8 - propY) ^ 2 < reach ^ 2
end

return Hero
