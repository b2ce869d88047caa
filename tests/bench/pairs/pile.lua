-- Boxes and balls that fall into a pit, with a handler for each new contact and a hundred rays a step.
local scene = dofile("scene.lua")
local world, bodies, contacts = MOAIBox2DWorld.new(), {}, 0
if world.setSolver then world:setSolver(3) end
world:setUnitsToMeters(1 / 8)
world:setGravity(0, -80)
world:setIterations(8, 3)
local pit = world:addBody(MOAIBox2DBody.STATIC, 0, -360)
pit:addRect(-320, -16, 320, 0)
pit:addRect(-256, 0, -240, 8000)
pit:addRect(240, 0, 256, 8000)
local function touch() contacts = contacts + 1 end
for i = 0, scene.size(1500) - 1 do
  local row = math.floor(i / 50)
  local x, y = (i % 50 * 1.15 - 28.5 + row % 2 * 0.3) * 8, (1 + row * 1.1) * 8 - 360
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, x, y)
  local fixture = i % 2 == 0 and body:addRect(-4, -4, 4, 4) or body:addCircle(0, 0, 4)
  fixture:setDensity(1 / 64)
  fixture:setCollisionHandler(touch, MOAIBox2DArbiter.BEGIN)
  body:resetMassData()
  local prop = scene.sprite(i)
  prop:setLoc(0, 0)
  prop:setParent(body)
  bodies[i + 1] = body
end
world:start()
scene.measure("pile", function()
  for i = 1, 100 do world:getRayCast(i * 4 - 200, 300, i * 4 - 190, -359) end
end, function()
  local sum = 0
  for _, body in ipairs(bodies) do sum = sum + select(2, body:getPosition()) end
  return contacts > #bodies and sum / #bodies or 0
end)
