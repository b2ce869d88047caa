-- Glowing bullets from a pool: N are fired in each step, and each ends at the window's edge or on the player.
local scene = dofile("scene.lua")
local rate, live, pool, fired, hits = scene.size(200), {}, {}, 0, 0
local player = scene.sprite(1)
player:setScl(4, 4)
local function newBullet()
  local prop = MOAIProp2D.new()
  prop:setDeck(scene.deck)
  prop:setBlendMode(MOAIProp.BLEND_ADD)
  prop:setScl(1.5, 0.75)
  return { prop = prop }
end
scene.measure("bullets", function(frame)
  local playerX, playerY = 300 * math.cos(frame / 30), 200 * math.sin(frame / 30)
  player:setLoc(playerX, playerY)
  for _ = 1, rate do
    fired = fired + 1
    local b, gun, angle = table.remove(pool) or newBullet(), fired % 20, fired * 0.37
    b.x, b.y = scene.spot(gun + 1)
    b.dx, b.dy = (5 + gun % 4) * math.cos(angle), (5 + gun % 4) * math.sin(angle)
    b.prop:setRot(math.deg(angle) % 360)
    b.prop:setColor(1, gun / 20, 0.3, 1)
    scene.layer:insertProp(b.prop)
    live[#live + 1] = b
  end
  for i = #live, 1, -1 do
    local b = live[i]
    b.x, b.y = b.x + b.dx, b.y + b.dy
    local hit = (b.x - playerX) ^ 2 + (b.y - playerY) ^ 2 < 256
    if hit or math.abs(b.x) > scene.WIDTH / 2 or math.abs(b.y) > scene.HEIGHT / 2 then
      if hit then hits = hits + 1 end
      scene.layer:removeProp(b.prop)
      pool[#pool + 1], live[i] = b, live[#live]
      live[#live] = nil
    else
      b.prop:setLoc(b.x, b.y)
    end
  end
end, function() return #live + hits end)
