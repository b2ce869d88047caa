local RANGE, count, creeps, towers, kills = 48, scene.size(4000), {}, {}, 0
local batch = love.graphics.newSpriteBatch(scene.image("dot.png"), count * 3, "stream")
-- Cells as wide as the range, with a margin so that every tower has all eight neighbours.
local COLUMNS, ROWS, cells, sizes = math.ceil(scene.WIDTH / RANGE) + 3, math.ceil(scene.HEIGHT / RANGE) + 3, {}, {}
for cell = 1, COLUMNS * ROWS do cells[cell] = {} end
local function cellAt(x, y)
  return (math.floor((y + scene.HEIGHT / 2) / RANGE) + 1) * COLUMNS + math.floor((x + scene.WIDTH / 2) / RANGE) + 2
end
for i = 1, count do
  local x, y = scene.spot(i)
  creeps[i] = { x = x, y = y, speed = 0.5 + i % 5 / 4, health = 4 }
end
for i = 1, math.ceil(count / 10) do
  local x, y = scene.spot(i * 3 + 0.5)
  towers[i] = { x = x, y = y, angle = 0, cell = cellAt(x, y) }
end
local function nearestTo(tower)
  local nearest, target = RANGE * RANGE, nil
  for middle = tower.cell - COLUMNS, tower.cell + COLUMNS, COLUMNS do
    for cell = middle - 1, middle + 1 do
      for i = 1, sizes[cell] do
        local creep = cells[cell][i]
        local distance = (creep.x - tower.x) ^ 2 + (creep.y - tower.y) ^ 2
        if distance < nearest and creep.health > 0 then nearest, target = distance, creep end
      end
    end
  end
  return target
end
return {
  update = function(frame)
    for cell = 1, #cells do sizes[cell] = 0 end
    for _, creep in ipairs(creeps) do
      creep.x = creep.x + creep.speed
      if creep.health <= 0 or creep.x > scene.WIDTH / 2 then
        if creep.health <= 0 then kills = kills + 1 end
        creep.x, creep.health = -scene.WIDTH / 2, 4
      end
      local cell = cellAt(creep.x, creep.y)
      sizes[cell] = sizes[cell] + 1
      cells[cell][sizes[cell]] = creep
    end
    for i, tower in ipairs(towers) do
      local target = nearestTo(tower)
      if target then
        tower.angle = math.atan2(target.y - tower.y, target.x - tower.x)
        if (frame + i) % 12 == 0 then target.health = target.health - 1 end
      end
    end
    batch:clear()
    batch:setColor(1, 1, 1, 1)
    for _, creep in ipairs(creeps) do batch:add(creep.x - 4, creep.y - 4) end
    batch:setColor(0, 1, 0, 1)
    for _, creep in ipairs(creeps) do batch:add(creep.x, creep.y + 6, 0, creep.health / 4, 0.25, 4, 4) end
    batch:setColor(1, 0.3, 0, 1)
    for _, tower in ipairs(towers) do batch:add(tower.x, tower.y, tower.angle, 3, 1, 4, 4) end
  end,
  draw = function() love.graphics.draw(batch) end,
  check = function() return kills end,
}
