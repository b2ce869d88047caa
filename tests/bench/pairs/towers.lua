-- Creeps with health bars, and towers that each turn to the nearest creep in range and hurt it five times a second.
local scene = dofile("scene.lua")
local RANGE, count, creeps, towers, kills = 48, scene.size(4000), {}, {}, 0
local above, field = MOAILayer2D.new(), MOAIPartition.new()
scene.layer:setPartition(field)
above:setViewport(scene.viewport)
MOAIRenderMgr.setRenderTable { scene.layer, above }
local function overlay(width, height, red, green, blue)
  local prop = MOAIProp2D.new()
  prop:setDeck(scene.deck)
  prop:setScl(width, height)
  prop:setColor(red, green, blue, 1)
  above:insertProp(prop)
  return prop
end
for i = 1, count do
  local creep = scene.sprite(i)
  creep.x, creep.y = scene.spot(i)
  creep.speed, creep.health, creep.bar = 0.5 + i % 5 / 4, 4, overlay(1, 0.25, 0, 1, 0)
  creep.bar:setLoc(0, 6)
  creep.bar:setParent(creep)
  creeps[i] = creep
end
for i = 1, math.ceil(count / 10) do
  local x, y = scene.spot(i * 3 + 0.5)
  towers[i] = { x = x, y = y, prop = overlay(3, 1, 1, 0.3, 0) }
  towers[i].prop:setLoc(x, y)
end
scene.measure("towers", function(frame)
  for _, creep in ipairs(creeps) do
    creep.x = creep.x + creep.speed
    if creep.health <= 0 or creep.x > scene.WIDTH / 2 then
      if creep.health <= 0 then kills = kills + 1 end
      creep.x, creep.health = -scene.WIDTH / 2, 4
      creep.bar:setScl(1, 0.25)
    end
    creep:setLoc(creep.x, creep.y)
  end
  for i, tower in ipairs(towers) do
    local x, y, nearest, target = tower.x, tower.y, RANGE * RANGE, nil
    for _, creep in ipairs { field:propListForRect(x - RANGE, y - RANGE, x + RANGE, y + RANGE) } do
      local distance = (creep.x - x) ^ 2 + (creep.y - y) ^ 2
      if distance < nearest and creep.health > 0 then nearest, target = distance, creep end
    end
    if target then
      tower.prop:setRot(math.deg(math.atan2(target.y - y, target.x - x)))
      if (frame + i) % 12 == 0 then
        target.health = target.health - 1
        target.bar:setScl(target.health / 4, 0.25)
      end
    end
  end
end, function() return kills end)
