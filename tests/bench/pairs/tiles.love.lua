local TILE, LAYERS, CHANGES, CHUNK, side = 16, 4, 500, 32, scene.size(256)
local image, quads, layers, ground, slots = scene.image("sheet.png"), {}, {}, {}, {}
local across, corner = math.ceil(side / CHUNK), -side * TILE / 2
for i = 0, 63 do quads[i + 1] = love.graphics.newQuad(i % 8 * 16, math.floor(i / 8) * 16, 16, 16, 128, 128) end
local function chunkAt(depth, x, y) return layers[depth][math.floor(y / CHUNK) * across + math.floor(x / CHUNK) + 1] end
-- With "dynamic" batches for the ground, Mesa crashes when it is told to skip the drawing.
for depth = 1, LAYERS do
  layers[depth] = {}
  for i = 1, across * across do
    layers[depth][i] = love.graphics.newSpriteBatch(image, CHUNK * CHUNK, depth == 1 and "stream" or "static")
  end
  for y = 0, side - 1 do
    for x = 0, side - 1 do
      if (x * 7 + y * 5) % depth == 0 then
        local tile = (x + y) % 16 + depth * 16 - 15
        local slot = chunkAt(depth, x, y):add(quads[tile], x * TILE, y * TILE)
        if depth == 1 then ground[y * side + x + 1], slots[y * side + x + 1] = tile, slot end
      end
    end
  end
end
local function inView(origin, length)
  local first, last = (-length / 2 - origin) / TILE / CHUNK, (length / 2 - origin) / TILE / CHUNK
  return math.max(math.floor(first), 0), math.min(math.floor(last), across - 1)
end
local left, top, seen = 0, 0, 0
return {
  update = function(frame)
    left, top = 600 * math.cos(frame / 60), 600 * math.sin(frame / 60)
    for i = 1, CHANGES do
      local x, y = scene.spot(frame * CHANGES + i)
      x, y = math.floor((left + x) / TILE + side / 2) % side, math.floor((top + y) / TILE + side / 2) % side
      local cell = y * side + x + 1
      local tile = ground[cell] % 16 + 1
      ground[cell], seen = tile, seen + tile
      chunkAt(1, x, y):set(slots[cell], quads[tile], x * TILE, y * TILE)
    end
  end,
  draw = function()
    for depth, chunks in ipairs(layers) do
      local x, y = corner - left * (0.75 + depth / 4), corner - top * (0.75 + depth / 4)
      local firstColumn, lastColumn = inView(x, scene.WIDTH)
      local firstRow, lastRow = inView(y, scene.HEIGHT)
      for row = firstRow, lastRow do
        for column = firstColumn, lastColumn do love.graphics.draw(chunks[row * across + column + 1], x, y) end
      end
    end
  end,
  check = function() return seen end,
}
