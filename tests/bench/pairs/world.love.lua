local CELL, REACH_X, REACH_Y = 256, scene.WIDTH / 2 + 8, scene.HEIGHT / 2 + 8
local quads, cells, wanderers, shown, cameraX, cameraY = {}, {}, {}, {}, 0, 0
local batch = love.graphics.newSpriteBatch(scene.image("sheet.png"), 4000, "stream")
for i = 0, 63 do quads[i + 1] = love.graphics.newQuad(i % 8 * 16, math.floor(i / 8) * 16, 16, 16, 128, 128) end
for i = 1, scene.size(150000) do
  local x, y = scene.spot(i)
  local thing = { x = x * 8, y = y * 8, quad = quads[i % 64 + 1] }
  if i % 50 == 0 then
    thing.dx, thing.dy = math.cos(i), math.sin(i)
    wanderers[#wanderers + 1] = thing
  else
    local key = math.floor(thing.y / CELL) * 1000 + math.floor(thing.x / CELL)
    cells[key] = cells[key] or {}
    table.insert(cells[key], thing)
  end
end
local function gather(things)
  for _, thing in ipairs(things) do
    if math.abs(thing.x - cameraX) < REACH_X and math.abs(thing.y - cameraY) < REACH_Y then
      shown[#shown + 1] = thing
    end
  end
end
local function higher(a, b) return a.y > b.y end
return {
  update = function(frame)
    cameraX, cameraY, shown = frame * 12 - 900, frame * 5 - 400, {}
    for _, w in ipairs(wanderers) do w.x, w.y = w.x + w.dx, w.y + w.dy end
    gather(wanderers)
    for row = math.floor((cameraY - REACH_Y) / CELL), math.floor((cameraY + REACH_Y) / CELL) do
      for column = math.floor((cameraX - REACH_X) / CELL), math.floor((cameraX + REACH_X) / CELL) do
        gather(cells[row * 1000 + column] or {})
      end
    end
    table.sort(shown, higher)
    batch:clear()
    for _, thing in ipairs(shown) do batch:add(thing.quad, thing.x - 8, thing.y - 8) end
  end,
  draw = function() love.graphics.draw(batch, -cameraX, -cameraY) end,
  check = function() return #shown end,
}
