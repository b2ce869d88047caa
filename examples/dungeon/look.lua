-- All that is drawn. An entity's props are its children, so a host draws them only while its own player sees the entity.
local caves = require "caves"

local TILE = caves.TILE
local TILE_COLORS = {
  { 0.2, 0.17, 0.2 }, { 0.5, 0.35, 0.24 }, { 0.85, 0.66, 0.3 }, { 0.38, 0.4, 0.47 }, { 0.3, 0.8, 0.75 }, { 0.8, 0.3, 0.25 },
}
local HERO_COLORS = { { 0.45, 0.8, 1 }, { 1, 0.5, 0.6 }, { 0.55, 0.95, 0.5 }, { 0.85, 0.65, 1 } }
local GEM_COLORS = { copper = { 1, 0.55, 0.3 }, silver = { 0.85, 0.92, 1 }, gold = { 1, 0.88, 0.2 } }

local stage = require("moai.stage").open { title = "Dungeon", width = 400, height = 280, background = "#0d0b10" }
local look = { stage = stage }
stage:setAmbient "#776a80"

local bagText = stage.hud:text("", { x = 6, y = 228, size = 9 })
local newsText = stage.hud:text("", { x = 394, y = 228, size = 9, align = "right", color = "#cba" })
stage.hud:text("Arrows: walk   Space: dig   E: use the red chest", { x = 6, y = 267, size = 8, color = "#887" })

---@param dress fun(entity: any): any[] returns its props
---@return fun(): any
local function maker(dress)
  return function()
    local entity = MOAITransform2D.new() --[[@as any]]
    entity.props = dress(entity)
    return entity
  end
end

look.newCave = maker(function(cave)
  local tiles = {}
  for cell = 0, caves.COLUMNS * caves.ROWS - 1 do
    local x, y = cell % caves.COLUMNS * TILE, math.floor(cell / caves.COLUMNS) * TILE
    tiles[cell + 1] = stage:rect { parent = cave, x = x, y = y, width = TILE, height = TILE }
  end
  return tiles
end)

look.newHero = maker(function(hero)
  return {
    stage:circle { parent = hero, radius = 6, priority = 2 },
    stage:line { parent = hero, points = { 4, 0, 11, 0, 9, -4, 11, 0, 9, 4 }, stroke = 1.5, color = "#eee", priority = 3 },
  }
end)

look.newLamp = maker(function(lamp)
  return {
    stage:circle { parent = lamp, radius = 2, color = "#ffa", priority = 3 },
    stage:light { parent = lamp, radius = 80, color = "#fc8" },
  }
end)

look.newGem = maker(function(gem)
  return { stage:polygon { parent = gem, points = { 0, -5, 4, 0, 0, 5, -4, 0 }, priority = 1 } }
end)

---@param entity any
function look.remove(entity)
  for _, prop in ipairs(entity.props) do prop:remove() end
end

---@param cave any
---@param tile integer
---@param column integer
---@param row integer
function look.showTile(cave, tile, _, column, row)
  local color, shade = TILE_COLORS[tile], 1 - (column * 7 + row * 13) % 5 * 0.035
  cave.props[(row - 1) * caves.COLUMNS + column]:setColor(color[1] * shade, color[2] * shade, color[3] * shade)
end

---@param hero any
---@param number integer
function look.paint(hero, number) hero.props[1]:setColor(unpack(HERO_COLORS[number % #HERO_COLORS + 1])) end

---@param hero any
---@param facing integer
function look.face(hero, facing) hero.props[2]:setRot((facing - 1) * 90) end

---@param gem any
---@param sort string
function look.showSort(gem, sort) gem.props[1]:setColor(unpack(GEM_COLORS[sort])) end

---@param x number
---@param y number
---@param color string
---@param parent? any
local function burst(x, y, color, parent)
  for number = 1, 6 do
    local speck = stage:rect { parent = parent, x = x, y = y, width = 2, height = 2, color = color, priority = 4 }
    speck:moveLoc(10 * math.cos(number), 10 * math.sin(number), 0.3)
    stage:after(0.3, function() speck:remove() end)
  end
end

---@param column integer
---@param row integer
function look.showDig(_, column, row) burst((column - 0.5) * TILE, (row - 0.5) * TILE, "#c96") end

---@param gem any
function look.sparkle(gem) burst(0, 0, "#fff", gem) end

---@param text string
function look.announce(text)
  local banner = stage.hud:text(text, { x = 200, y = 4, size = 10, align = "center", outline = 1 })
  stage:after(2, function() banner:remove() end)
end

---@param contents table<string, integer>
---@return string
local function describe(contents)
  local parts = {}
  for sort, count in pairs(contents) do parts[#parts + 1] = ("%s %d"):format(sort, count) end
  table.sort(parts)
  return #parts > 0 and table.concat(parts, ", ") or "empty"
end

---@param mine? any
function look.update(mine)
  if not mine or not mine.state.cave then return end
  local news = {}
  for place, line in ipairs(mine.state.news) do news[place] = line end
  bagText:setText(("Bag: %s\nChest: %s"):format(describe(mine.state.bag), describe(mine.state.cave.state.chest)))
  newsText:setText(table.concat(news, "\n"))
end

return look
