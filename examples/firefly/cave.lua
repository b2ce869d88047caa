-- The cave: three tile maps that scroll at different speeds. The firefly can hit only the front one.

local art = require "art"
local lantern = require "lantern"
local stage = require "stage"

local cave = { LENGTH = 12000 }

local TILE = 15
local ROWS = stage.HEIGHT / TILE + 2
local COLUMNS = (cave.LENGTH + stage.WIDTH) / TILE
-- The maps reach a little beyond the window, for when it shakes.
local BOTTOM = -TILE
local FIREFLY_ON_SCREEN = 260

---@class Wall
---@field grid MOAIGrid
---@field shader MOAIShader
---@field parallax number
---@field seed number

---@param layer MOAILayer2D
---@param parallax number
---@param color number[]
---@return Wall
local function newWall(layer, parallax, color)
  local wall = { grid = MOAIGrid.new(), shader = lantern.new(), parallax = parallax, seed = 0 }
  wall.grid:initRectGrid(COLUMNS, ROWS, TILE, TILE)
  local prop = stage.put(layer, art.rock)
  prop:setGrid(wall.grid)
  prop:setShader(wall.shader)
  prop:setColor(unpack(color))
  prop:setLoc(0, BOTTOM)
  return wall
end

local front = newWall(stage.rock, 1, { 0.95, 1, 0.9 })
local walls = {
  front,
  newWall(stage.near, stage.NEAR, { 0.26, 0.2, 0.42 }),
  newWall(stage.far, stage.FAR, { 0.12, 0.12, 0.3 }),
}

local sky = stage.put(stage.sky, art.dawn)
sky:setScl(stage.WIDTH, stage.HEIGHT)

---@param wall Wall
---@param x number
---@return number middle The height of the passage's centre.
---@return number room From there to the floor, or to the roof.
local function passage(wall, x)
  local progress, seed = x / cave.LENGTH, wall.seed
  local swing = math.min(x / 1500, 1) * (0.8 + 0.3 * progress)
  local middle = stage.HEIGHT / 2 + swing * (70 * math.sin(x / 310 + seed) + 40 * math.sin(x / 137 + 3 * seed))
  if wall ~= front then return middle, 150 * wall.parallax + 50 + 45 * math.sin(x / 90 + seed) end
  return middle, 165 - 75 * progress + 14 * math.sin(x / 170 + 5 * seed) + math.max(0, 50 - x / 20)
end

---@param wall Wall
local function dig(wall)
  wall.seed = 100 * math.random()
  -- Every wall ends at the same place on the screen.
  local mouth = (cave.LENGTH - FIREFLY_ON_SCREEN) * wall.parallax + FIREFLY_ON_SCREEN
  local before = {}
  for column = 0, COLUMNS do
    local x = column * TILE
    local middle, room = passage(wall, x)
    local opening = math.max(0, x - mouth + 500) ^ 2 / 1200
    local stalactite, stalagmite = math.sin(x / 23 + wall.seed) ^ 8, math.sin(x / 37 - wall.seed) ^ 8
    local roof = middle + room + opening - 40 * stalactite * math.random()
    local floor = math.max(middle - room - opening, 30) + 30 * stalagmite * math.random()
    local corners = {}
    for row = 0, ROWS do
      local y = BOTTOM + row * TILE
      corners[row] = (y < floor or y > roof) and 1 or 0
      if column > 0 and row > 0 then
        local bits = before[row - 1] + 2 * corners[row - 1] + 4 * before[row] + 8 * corners[row]
        wall.grid:setTile(column, row, bits > 0 and 1 + bits or 0)
      end
    end
    before = corners
  end
end

---Makes a new cave, unlike the last.
function cave.dig()
  for _, wall in ipairs(walls) do dig(wall) end
end

---@param x number
---@return number y
function cave.middle(x) return (passage(front, x)) end

---@param x number
---@param y number
---@return boolean
function cave.isRock(x, y)
  if y < 0 or y > stage.HEIGHT then return true end
  y = y - BOTTOM
  local tile = front.grid:getTile(front.grid:locToCoord(x, y))
  return tile > 0 and art.solidity(tile, x / TILE % 1, y / TILE % 1) > 0.5
end

---Scrolls to the firefly, and lights the rock from it.
---@param x number
---@param y number
---@param light number From 0 to 1.
function cave.show(x, y, light)
  local left = math.min(x, cave.LENGTH) - FIREFLY_ON_SCREEN
  local daylight = math.min(x / cave.LENGTH, 1) ^ 12
  stage.camera:setLoc(left, 0)
  sky:setColor(0.02 + 0.98 * daylight, 0.03 + 0.97 * daylight, 0.08 + 0.92 * daylight)
  local uniforms = { lightX = x - left, lightY = y, reach = 1 + 520 * math.sqrt(light), daylight = daylight }
  for _, wall in ipairs(walls) do
    uniforms.scroll = left * wall.parallax
    lantern.set(wall.shader, uniforms)
  end
end

return cave
