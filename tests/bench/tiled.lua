-- Scrolls a map of N by N tiles in four layers, from Tiled or, with BY_HAND in the environment, from plain grids.
local scene = dofile("scene.lua")
local stage = require("moai.stage").open { width = scene.WIDTH, height = scene.HEIGHT, filter = "nearest" }
local TILE, LAYERS, size = 16, 4, scene.size(1000)

local function tileAt(x, y, layer) return (x * 7 + y * 5 + layer) % 17 end

local function writeMap()
  local picture, parts = MOAIImage.new(), {}
  picture:init(4 * TILE, 4 * TILE)
  local picturePath, path = os.tmpname(), os.tmpname()
  picture:writePNG(picturePath)
  for layer = 1, LAYERS do
    local tiles = {}
    for cell = 0, size * size - 1 do tiles[cell + 1] = tileAt(cell % size + 1, math.floor(cell / size) + 1, layer) end
    parts[layer] = ('<layer width="%d" height="%d"><data encoding="csv">%s</data></layer>')
      :format(size, size, table.concat(tiles, ","))
  end
  local file = assert(io.open(path, "w"))
  file:write(([[<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">
    <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="%s"/></tileset>%s</map>]])
    :format(size, size, picturePath, table.concat(parts)))
  file:close()
  return path, picturePath
end

if os.getenv "BY_HAND" then
  local deck = MOAITileDeck2D.new()
  deck:setTexture("dot.png")
  deck:setSize(4, 4)
  for layer = 1, LAYERS do
    local grid, prop = MOAIGrid.new(), MOAIProp2D.new()
    grid:initRectGrid(size, size, TILE, TILE)
    for cell = 0, size * size - 1 do
      local x, y = cell % size + 1, math.floor(cell / size) + 1
      grid:setTile(x, y, tileAt(x, y, layer))
    end
    prop:setDeck(deck)
    prop:setGrid(grid)
    stage.world:insertProp(prop)
  end
else
  local path, picturePath = writeMap()
  local start = os.clock()
  stage:map(path)
  print(("loaded in %.1f ms"):format(1000 * (os.clock() - start)))
  os.remove(path)
  os.remove(picturePath)
end

scene.measure("tiled", function(frame)
  stage.camera:setLoc(size * TILE / 2 + 350 * math.cos(frame / 25), size * TILE / 2 + 600 * math.sin(frame / 25))
end, function() return (stage.camera:getWorldLoc()) end)
