-- The caves: their tiles, and on the server a room for each.
local replication, store = require "moai.replication", require "store"

local TILE, COLUMNS, ROWS = 16, 25, 14
local FLOOR, EARTH, ORE, ROCK, STAIRS, CHEST = 1, 2, 3, 4, 5, 6
local SORTS = { "copper", "silver", "gold" }

local caves = {
  TILE = TILE, COLUMNS = COLUMNS, ROWS = ROWS, DEPTH = #SORTS, ORE = ORE, STAIRS = STAIRS, CHEST = CHEST,
  ENTRANCE_X = 2.5 * TILE, ENTRANCE_Y = 6.5 * TILE,
}

---@param x number
---@param y number
---@return integer column
---@return integer row
function caves.cellAt(x, y) return math.floor(x / TILE) + 1, math.floor(y / TILE) + 1 end

---@param tile? number
---@return boolean
function caves.isSolid(tile) return tile ~= FLOOR and tile ~= STAIRS end

---@param cave any
---@param tile integer
---@param x number
---@param y number
---@return boolean
function caves.isBeside(cave, tile, x, y)
  local column, row = caves.cellAt(x, y)
  for place = 0, 8 do
    if cave.state.tiles:get(column + place % 3 - 1, row + math.floor(place / 3) - 1) == tile then return true end
  end
  return false
end

---@return integer[] tiles row by row
local function generate()
  local tiles = {}
  for row = 1, ROWS do
    for column = 1, COLUMNS do
      local chance, tile = math.random(), EARTH
      if row == 1 or row == ROWS or column == 1 or column == COLUMNS then
        tile = ROCK
      elseif math.abs(row - 7) <= 1 and (column <= 5 or column >= COLUMNS - 3) then
        tile = FLOOR
      elseif chance < 0.12 or row == 7 and column == 7 then
        tile = ORE
      elseif chance < 0.3 and row ~= 7 then
        tile = chance < 0.2 and ROCK or FLOOR
      end
      tiles[#tiles + 1] = tile
    end
  end
  tiles[5 * COLUMNS + 2], tiles[7 * COLUMNS - 2] = CHEST, STAIRS
  return tiles
end

local rooms = {}

-- Returns the room of the cave at a depth, which is made when the first player gets there.
---@param depth integer
---@return moai.replication.Room
function caves.room(depth)
  if not rooms[depth] then
    rooms[depth] = replication.room()
    local state = { depth = depth, tiles = generate(), chest = store.chests[depth] }
    rooms[depth].cave = rooms[depth]:spawn("cave", { state = state })
  end
  return rooms[depth]
end

---@param cave any
---@param column integer
---@param row integer
function caves.dig(cave, column, row)
  local tile, depth = cave.state.tiles:get(column, row), cave.state.depth
  if tile ~= EARTH and tile ~= ORE then return end
  cave.state.tiles:set(column, row, FLOOR)
  if tile == ORE then
    local gem = rooms[depth]:spawn("gem", { state = { sort = SORTS[math.random(depth)] } })
    gem:setLoc((column - 0.5) * TILE, (row - 0.5) * TILE)
  end
end

return caves
