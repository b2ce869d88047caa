-- What a level is built from: each piece is a Box2D body with a prop that rides on it.
local art = require "art"
local stage = require "stage"

local pieces = { GRAVITY = 600 }

-- Box2D likes things of about a metre.
local PIXELS_PER_METER = 40
-- Impulses, in kilograms times pixels a second.
local DUSTY_IMPULSE, FATAL_IMPULSE = 250, 110

---@class Grump
---@field body MOAIBox2DBody
---@field prop MOAIProp2D

---@type MOAIBox2DWorld, MOAIBox2DBody, MOAIBox2DFixture
local world, ground, turf
---Those that are left.
---@type Grump[]
pieces.grumps = {}
---@type { prop: MOAIProp2D, joint: MOAIBox2DRopeJoint }[]
local ropes = {}

---Starts a new, empty world. The old one is garbage.
function pieces.clear()
  if world then world:stop() end
  world = MOAIBox2DWorld.new()
  world:setSolver(3)
  world:setUnitsToMeters(1 / PIXELS_PER_METER)
  world:setGravity(0, -pieces.GRAVITY)
  world:start()
  ground = world:addBody(MOAIBox2DBody.STATIC)
  turf = ground:addRect(-stage.WIDTH, -60, 2 * stage.WIDTH, 0)
  turf:setFriction(0.9)
  pieces.grumps, ropes = {}, {}
  stage.things:clear()
  stage.outlines:setBox2DWorld(world)
end

---@param body MOAIBox2DBody
---@param fixture MOAIBox2DFixture
---@param density number kilograms to a square metre
---@param deck MOAIGfxQuad2D
---@return MOAIProp2D
local function finish(body, fixture, density, deck)
  fixture:setDensity(density / PIXELS_PER_METER ^ 2)
  fixture:setFriction(0.6)
  body:resetMassData()
  local prop = stage.show(stage.things, deck)
  prop:setParent(body)
  return prop
end

---@param x number the middle
---@param y number the underside
---@param width integer
---@param height integer
---@return MOAIBox2DBody
function pieces.plank(x, y, width, height)
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, x, y + height / 2)
  finish(body, body:addRect(-width / 2, -height / 2, width / 2, height / 2), 1, art.plank(width, height))
  return body
end

---A plank that turns on top of a post.
---@param x number
---@param y number
---@param width integer
function pieces.seesaw(x, y, width)
  stage.show(stage.things, art.plank(12, y), x, y / 2):setColor(0.6, 0.6, 0.6, 1)
  local hinge = world:addRevoluteJoint(ground, pieces.plank(x, y, width, 14), x, y + 7)
  -- A motor that wants to stand still is a stiff hinge.
  hinge:setMotor(0, 8000, true)
  stage.show(stage.things, art.dot, x, y + 7):setColor(0.3, 0.2, 0.2, 1)
end

---A plank that hangs from the sky.
---@param x number
---@param y number
---@param width integer
function pieces.swing(x, y, width)
  local TOP, seat = 490, pieces.plank(x, y, width, 14)
  seat:setLinearDamping(0.3)
  for _, side in ipairs { x - width / 2 + 4, x + width / 2 - 4 } do
    local joint = world:addRopeJoint(ground, seat, TOP - y - 14, side, TOP, side, y + 14, true)
    ropes[#ropes + 1] = { joint = joint, prop = stage.show(stage.things, art.cord) }
  end
end

---@param grump Grump
local function pop(grump)
  for index, other in ipairs(pieces.grumps) do
    if other == grump then
      table.remove(pieces.grumps, index)
      local x, y = grump.body:getPosition()
      stage.burst(x, y, art.GREEN, 24)
      stage.things:removeProp(grump.prop)
      -- This is safe in a collision handler: the body goes when the step ends.
      grump.body:destroy()
      return
    end
  end
end

---It pops when it is hit hard, or touches the ground.
---@param x number
---@param y number the underside
function pieces.grump(x, y)
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, x, y + art.GRUMP_RADIUS)
  local fixture = body:addCircle(0, 0, art.GRUMP_RADIUS)
  local grump = { body = body, prop = finish(body, fixture, 0.8, art.grump) }
  body:setAngularDamping(1)
  fixture:setCollisionHandler(function(_, _, other, arbiter)
    if other == turf or arbiter:getNormalImpulse() > FATAL_IMPULSE then pop(grump) end
  end, MOAIBox2DArbiter.POST_SOLVE)
  table.insert(pieces.grumps, grump)
end

---@param x number
---@param y number
---@param speedX number
---@param speedY number
function pieces.stone(x, y, speedX, speedY)
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, x, y)
  local fixture = body:addCircle(0, 0, art.STONE_RADIUS)
  finish(body, fixture, 4, art.stone)
  fixture:setRestitution(0.25)
  fixture:setCollisionHandler(function(_, _, _, arbiter)
    local atX, atY = body:getPosition()
    if arbiter:getNormalImpulse() > DUSTY_IMPULSE then stage.burst(atX, atY, art.DUST, 6) end
  end, MOAIBox2DArbiter.POST_SOLVE)
  body:setBullet(true)
  body:setAngularDamping(3)
  body:setLinearVelocity(speedX, speedY)
end

---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return boolean
function pieces.isBlocked(x0, y0, x1, y1)
  return (world:getRayCast(x0, y0, x1, y1))
end

---Lays a prop with `art.cord` between two points.
---@param cord MOAIProp2D
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
function pieces.stretch(cord, x0, y0, x1, y1)
  cord:setLoc(x0, y0)
  cord:setRot(math.deg(math.atan2(y1 - y0, x1 - x0)))
  cord:setScl(math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2), 1)
end

function pieces.update()
  for _, rope in ipairs(ropes) do
    local x, y = rope.joint:getAnchorA()
    pieces.stretch(rope.prop, x, y, rope.joint:getAnchorB())
  end
end

return pieces
