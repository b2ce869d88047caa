-- All that is drawn. An entity's props are its children, so a host draws them only while its player sees the entity.
local caves = require "caves"

local TILE = caves.TILE
local TILE_COLORS = {
  { 0.2, 0.17, 0.2 }, { 0.5, 0.35, 0.24 }, { 0.5, 0.35, 0.24 }, { 0.42, 0.45, 0.52 },
  { 0.04, 0.1, 0.12 }, { 0.2, 0.17, 0.2 },
}
-- The rectangles on top of a tile: x, y, width, height and colour.
local DETAILS = {
  [caves.ORE] = { { 2, 3, 4, 3, "#fd6" }, { 10, 5, 3, 3, "#fea" }, { 5, 10, 4, 3, "#fc4" } },
  [caves.STAIRS] = { { 1, 1, 4, 14, "#9fe" }, { 6, 3, 4, 10, "#5cb" }, { 11, 5, 4, 6, "#387" } },
  [caves.CHEST] = { { 1, 3, 14, 11, "#e54" }, { 1, 7, 14, 1, "#611" }, { 7, 6, 2, 4, "#fe8" } },
}
local PICK = { 4, 0, 11, 0, 9, -4, 11, 0, 9, 4 }
local HERO_COLORS = { { 0.45, 0.8, 1 }, { 1, 0.5, 0.6 }, { 0.55, 0.95, 0.5 }, { 0.85, 0.65, 1 } }
local GEM_COLORS = { copper = { 1, 0.55, 0.3 }, silver = { 0.85, 0.92, 1 }, gold = { 1, 0.88, 0.2 } }

local stage = require("moai.stage").open { title = "Dungeon", width = 800, height = 560, background = "#0d0b10" }
local look = { stage = stage }
stage.camera:setLoc(200, 140)
stage.camera:setScl(0.5, 0.5)
stage:setAmbient "#9a90a8"

local bagText = stage.hud:text("Waiting for the server...", { x = 12, y = 456, size = 18 })
local newsText = stage.hud:text("", { x = 788, y = 456, size = 18, align = "right", color = "#cba" })
stage.hud:text("Arrows: walk   Space: dig   E: use the red chest", { x = 12, y = 532, size = 16, color = "#aa9" })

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
  cave.details = {}
  for cell = 0, caves.COLUMNS * caves.ROWS - 1 do
    local x, y = cell % caves.COLUMNS * TILE, math.floor(cell / caves.COLUMNS) * TILE
    tiles[cell + 1] = stage:rect { parent = cave, x = x, y = y, width = TILE, height = TILE }
  end
  return tiles
end)

look.newHero = maker(function(hero)
  return {
    stage:circle { parent = hero, radius = 6, priority = 2 },
    stage:line { parent = hero, points = PICK, stroke = 1.5, color = "#eee", priority = 3 },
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
function look.removeCave(cave)
  for _, details in pairs(cave.details) do look.remove(details) end
  look.remove(cave)
end

---@param cave any
---@param tile integer
---@param column integer
---@param row integer
function look.showTile(cave, tile, _, column, row)
  local color, shade = TILE_COLORS[tile], 1 - (column * 7 + row * 13) % 5 * 0.035
  local cell, props = (row - 1) * caves.COLUMNS + column, {}
  cave.props[cell]:setColor(color[1] * shade, color[2] * shade, color[3] * shade)
  for number, detail in ipairs(DETAILS[tile] or {}) do
    local x, y = (column - 1) * TILE + detail[1], (row - 1) * TILE + detail[2]
    props[number] = stage:rect { parent = cave, x = x, y = y, width = detail[3], height = detail[4], color = detail[5] }
  end
  if cave.details[cell] then look.remove(cave.details[cell]) end
  cave.details[cell] = { props = props }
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
  local banner = stage.hud:text(text, { x = 400, y = 4, size = 20, align = "center", outline = 2 })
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
