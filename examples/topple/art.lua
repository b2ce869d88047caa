-- Every picture, painted at start-up. A shape is a distance from its edge, which makes smooth outlines easy.
local art = {}

---@alias Color number[] red, green and blue
---@alias Brush fun(distance: number, color: Color, light?: number)

local WHITE, INK, WOOD = { 1, 1, 1 }, { 0.16, 0.1, 0.18 }, { 0.85, 0.58, 0.32 }
art.GREEN, art.DUST = { 0.5, 0.85, 0.35 }, { 1, 0.9, 0.75 }

local function clamp(value) return math.max(0, math.min(1, value)) end

local function length(x, y) return math.sqrt(x * x + y * y) end

local function toLine(x, y, x0, y0, x1, y1)
  local dx, dy = x1 - x0, y1 - y0
  local along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy))
  return length(x - x0 - along * dx, y - y0 - along * dy)
end

local function toBox(x, y, width, height, rounding)
  local dx, dy = math.abs(x) - width / 2 + rounding, math.abs(y) - height / 2 + rounding
  return length(math.max(dx, 0), math.max(dy, 0)) + math.min(math.max(dx, dy), 0) - rounding
end

---Calls `draw` for each pixel, with y up and the origin in the middle. Later strokes cover earlier ones.
---@param width integer
---@param height integer
---@param draw fun(x: number, y: number, brush: Brush)
---@return MOAIGfxQuad2D
local function paint(width, height, draw)
  local image, pixel = MOAIImage.new(), {}
  image:init(width, height)
  local function brush(distance, color, light)
    local cover = clamp(0.5 - distance)
    for channel = 1, 3 do pixel[channel] = pixel[channel] * (1 - cover) + color[channel] * (light or 1) * cover end
    pixel[4] = pixel[4] * (1 - cover) + cover
  end
  for row = 0, height - 1 do
    for column = 0, width - 1 do
      pixel[1], pixel[2], pixel[3], pixel[4] = 0, 0, 0, 0
      draw(column + 0.5 - width / 2, height / 2 - row - 0.5, brush)
      image:setRGBA(column, row, clamp(pixel[1]), clamp(pixel[2]), clamp(pixel[3]), pixel[4])
    end
  end
  local texture, deck = MOAITexture.new(), MOAIGfxQuad2D.new()
  texture:load(image)
  texture:setFilter(MOAITexture.GL_LINEAR)
  deck:setTexture(texture)
  deck:setRect(-width / 2, -height / 2, width / 2, height / 2)
  return deck
end

local painted = {}

---Paints a picture the first time that it is asked for.
---@param name string
---@return MOAIGfxQuad2D
local function paintOnce(name, ...)
  painted[name] = painted[name] or paint(...)
  return painted[name]
end

---@param width integer
---@param height integer
function art.sky(width, height)
  local HIGH, LOW, SUN, COARSE = { 0.2, 0.25, 0.52 }, { 1, 0.66, 0.48 }, { 1, 0.95, 0.78 }, 2
  local deck = paint(width / COARSE, height / COARSE, function(x, y, brush)
    local fromSun = length(x + 70, y + 18)
    brush(-1, LOW)
    brush(0.5 - clamp(y * COARSE / height * 1.25 + 0.4), HIGH)
    brush(0.5 - 0.6 * math.exp(-fromSun / 55), SUN)
    brush(fromSun - 24, SUN)
  end)
  deck:setRect(-width / 2, -height / 2, width / 2, height / 2)
  return deck
end

---@param width integer
---@param height integer
---@param pitch number how close together the summits are
---@param color Color
function art.hills(width, height, pitch, color)
  return paint(width, height, function(x, y, brush)
    local ridge = 0.12 + 0.24 * math.sin(x * pitch / 130 + 0.4) + 0.1 * math.sin(x * pitch / 47)
    brush(y - ridge * height, color, 1 - 0.25 * y / height)
  end)
end

---@param width integer
---@param height integer
function art.ground(width, height)
  local SOIL, GRASS = { 0.24, 0.17, 0.24 }, { 0.33, 0.55, 0.33 }
  return paint(width, height, function(x, y, brush)
    brush(-1, SOIL, 1 + 0.4 * y / height)
    brush(height / 2 - 9 - 5 * math.abs(math.sin(x / 9)) - y, GRASS, 0.6 + y / height)
  end)
end

---@param width integer
---@param height integer
function art.plank(width, height)
  return paintOnce(width .. "x" .. height, width + 2, height + 2, function(x, y, brush)
    local along, across, edge = x, y, toBox(x, y, width, height, 3)
    if height > width then along, across = y, x end
    brush(edge, WOOD, 0.45)
    brush(edge + 1.5, WOOD, 0.97 + 0.07 * math.sin(across * 1.3 + 2 * math.sin(along / 17)) + across / 90)
  end)
end

---@param radius number
---@param color Color
---@param decorate? fun(x: number, y: number, brush: Brush)
local function ball(radius, color, decorate)
  return paint(2 * radius + 2, 2 * radius + 2, function(x, y, brush)
    brush(length(x, y) - radius, color, 0.4)
    brush(length(x, y) - radius + 1.5, color, 1.2 - 0.3 * length(x + radius / 3, y - radius / 3) / radius)
    if decorate then decorate(x, y, brush) end
  end)
end

art.STONE_RADIUS, art.GRUMP_RADIUS = 14, 18
art.stone = ball(art.STONE_RADIUS, { 0.95, 0.35, 0.3 }, function(x, y, brush)
  brush(length(x + 5, y - 5) - 2, WHITE)
end)
art.grump = ball(art.GRUMP_RADIUS, art.GREEN, function(x, y, brush)
  x = math.abs(x)
  brush(length(x - 6.5, y - 2) - 5, WHITE)
  brush(length(x - 5.5, y - 1.5) - 2.2, INK)
  brush(toLine(x, y, 2, 5.5, 11, 9) - 1.4, INK)
  brush(toLine(x, y, 0, -7.5, 5, -9.5) - 1.1, INK)
end)
art.dot = paint(10, 10, function(x, y, brush) brush(length(x, y) - 4, WHITE) end)
art.cord = paint(4, 6, function(_, y, brush) brush(math.abs(y) - 1.5, INK, 1.5) end)
art.cord:setRect(0, -3, 1, 3)
art.fork = paint(56, 120, function(x, y, brush)
  local edge = math.min(toLine(x, y, 0, -64, 0, 10), toLine(math.abs(x), y, 0, 10, 19, 50)) - 6
  brush(edge, WOOD, 0.35)
  brush(edge + 1.5, WOOD, 0.75 - x / 150)
end)

-- Each stroke joins points, as pairs of digits, on a grid that is 5 wide and 7 high.
local LETTERS = {
  A = "002640 1232", D = "00062645412000", E = "46060040 0333", G = "45361605011030414323",
  I = "1636 2620 1030", L = "060040", N = "00064046", O = "100105163645413010", R = "00063645443303 2340",
  P = "00063645443303", S = "453616050413334241301001",
  T = "0646 2620", U = "060110304146", V = "062046", W = "0610243046",
  Y = "062346 2320", ["1"] = "152620 1030", ["2"] = "05163645440040", ["3"] = "05163645443323 334241301001",
}

---@param text string
---@param size integer pixels to a square of the letters' grid
function art.words(text, size)
  local advance = 6.2
  local width = math.ceil(#text * advance * size / 2) * 2
  return paintOnce(text, width, 10 * size, function(x, y, brush)
    local place = (x + width / 2) / size / advance
    local index, nearest = math.floor(place) + 1, math.huge
    x, y = place % 1 * advance - 1.1, y / size + 3
    for stroke in (LETTERS[text:sub(index, index)] or ""):gmatch "%d+" do
      for at = 1, #stroke - 3, 2 do
        local x0, y0, x1, y1 = stroke:byte(at, at + 3)
        nearest = math.min(nearest, toLine(x, y, x0 - 48, y0 - 48, x1 - 48, y1 - 48))
      end
    end
    brush((nearest - 1) * size, INK)
    brush((nearest - 0.6) * size, art.DUST, 1.05)
  end)
end

return art
