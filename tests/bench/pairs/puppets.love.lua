local count, bones, quads, puppets = scene.size(800), dofile("skeleton.lua"), {}, {}
local batch = love.graphics.newSpriteBatch(scene.image("sheet.png"), count * #bones, "stream")
local xs, ys, angles = {}, {}, {}
for b = 1, #bones do
  local tile = b * 4 - 1
  quads[b] = love.graphics.newQuad(tile % 8 * 16, math.floor(tile / 8) * 16, 16, 16, 128, 128)
end
for i = 1, count do
  local x, y = scene.spot(i)
  puppets[i] = { x = x, y = y, dx = (i % 4 - 1.5) / 2, time = i % 10 / 40, handX = 0 }
end
return {
  update = function()
    batch:clear()
    for _, p in ipairs(puppets) do
      p.x, p.time = p.x + p.dx, (p.time + 1 / 60) % 1
      if math.abs(p.x) > scene.WIDTH / 2 then p.dx = -p.dx end
      local key, between = math.floor(p.time * 4) + 1, p.time * 4 % 1
      for b, bone in ipairs(bones) do
        local keys, parent, x, y = bone.keys, bone.parent, p.x, p.y
        local angle = math.rad(keys[key] + (keys[key + 1] - keys[key]) * between)
        if parent then
          local turn = angles[parent]
          x, y, angle = xs[parent] + bone.x * math.cos(turn), ys[parent] + bone.x * math.sin(turn), turn + angle
        end
        xs[b], ys[b], angles[b] = x, y, angle
        batch:add(quads[b], x, y, angle, 10 / 16, 4 / 16, 0, 8)
      end
      p.handX = xs[5]
    end
  end,
  draw = function() love.graphics.draw(batch) end,
  check = function()
    local reach = 0
    for _, p in ipairs(puppets) do reach = reach + p.x - p.handX end
    return reach / count
  end,
}
