-- A tile map of four layers that scroll at different rates, with tiles of the ground changing around the camera.
local scene = dofile("scene.lua")
local TILE, LAYERS, CHANGES, side = 16, 4, 500, scene.size(256)
local deck, camera, layers, grids = MOAITileDeck2D.new(), MOAICamera2D.new(), {}, {}
deck:setTexture("sheet.png")
deck:setSize(8, 8)
for depth = 1, LAYERS do
  local layer, grid, map = MOAILayer2D.new(), MOAIGrid.new(), MOAIProp2D.new()
  grid:initRectGrid(side, side, TILE, TILE)
  for y = 0, side - 1 do
    for x = 0, side - 1 do
      if (x * 7 + y * 5) % depth == 0 then grid:setTile(x + 1, y + 1, (x + y) % 16 + depth * 16 - 15) end
    end
  end
  map:setDeck(deck)
  map:setGrid(grid)
  map:setLoc(-side * TILE / 2, -side * TILE / 2)
  layer:setViewport(scene.viewport)
  layer:setCamera(camera)
  layer:setParallax(0.75 + depth / 4, 0.75 + depth / 4)
  layer:insertProp(map)
  layers[depth], grids[depth] = layer, grid
end
MOAIRenderMgr.setRenderTable(layers)
local ground, seen = grids[1], 0
scene.measure("tiles", function(frame)
  local left, top = 600 * math.cos(frame / 60), 600 * math.sin(frame / 60)
  camera:setLoc(left, top)
  for i = 1, CHANGES do
    local x, y = scene.spot(frame * CHANGES + i)
    x, y = math.floor((left + x) / TILE + side / 2) % side + 1, math.floor((top + y) / TILE + side / 2) % side + 1
    local tile = ground:getTile(x, y) % 16 + 1
    ground:setTile(x, y, tile)
    seen = seen + tile
  end
end, function() return seen end)
