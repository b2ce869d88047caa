local rate, live, pool, fired, hits = scene.size(200), {}, {}, 0, 0
local image, playerX, playerY = scene.image("dot.png"), 0, 0
local batch = love.graphics.newSpriteBatch(image, rate * 100, "stream")
return {
  update = function(frame)
    playerX, playerY = 300 * math.cos(frame / 30), 200 * math.sin(frame / 30)
    for _ = 1, rate do
      fired = fired + 1
      local b, gun, angle = table.remove(pool) or {}, fired % 20, fired * 0.37
      b.x, b.y = scene.spot(gun + 1)
      b.dx, b.dy = (5 + gun % 4) * math.cos(angle), (5 + gun % 4) * math.sin(angle)
      b.angle, b.green = angle % (2 * math.pi), gun / 20
      live[#live + 1] = b
    end
    batch:clear()
    for i = #live, 1, -1 do
      local b = live[i]
      b.x, b.y = b.x + b.dx, b.y + b.dy
      local hit = (b.x - playerX) ^ 2 + (b.y - playerY) ^ 2 < 256
      if hit or math.abs(b.x) > scene.WIDTH / 2 or math.abs(b.y) > scene.HEIGHT / 2 then
        if hit then hits = hits + 1 end
        pool[#pool + 1], live[i] = b, live[#live]
        live[#live] = nil
      else
        batch:setColor(1, b.green, 0.3, 1)
        batch:add(b.x, b.y, b.angle, 1.5, 0.75, 4, 4)
      end
    end
  end,
  draw = function()
    love.graphics.draw(image, playerX, playerY, 0, 4, 4, 4, 4)
    love.graphics.setBlendMode "add"
    love.graphics.draw(batch)
    love.graphics.setBlendMode "alpha"
  end,
  check = function() return #live + hits end,
}
