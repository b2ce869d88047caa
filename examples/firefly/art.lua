-- All the pictures, painted at start-up. Colours are premultiplied, so one with an alpha of 0 adds light.

local art = {}

---@alias Brush fun(x: number, y: number): number, number, number, number

---@param width integer
---@param height integer
---@param brush Brush Gives the colour at a point, from 0, 0 at the upper left to 1, 1.
---@return MOAITexture
local function paint(width, height, brush)
  local image, texture = MOAIImage.new(), MOAITexture.new()
  image:init(width, height)
  for y = 0, height - 1 do
    for x = 0, width - 1 do image:setRGBA(x, y, brush((x + 0.5) / width, (y + 0.5) / height)) end
  end
  texture:load(image)
  texture:setFilter(MOAITexture.GL_LINEAR)
  return texture
end

---@param value number
---@return number
local function saturate(value) return math.max(0, math.min(value, 1)) end

---@param size number
---@param brush Brush Here the point is from -1 to 1, and y points up.
---@return MOAIGfxQuad2D
local function sprite(size, brush)
  local deck = MOAIGfxQuad2D.new()
  deck:setTexture(paint(64, 64, function(x, y) return brush(2 * x - 1, 1 - 2 * y) end))
  deck:setRect(-size / 2, -size / 2, size / 2, size / 2)
  return deck
end

---How much of a point an ellipse around the origin covers.
---@param x number
---@param y number
---@param width number
---@param height number
---@return number
local function ellipse(x, y, width, height)
  return saturate((1 - math.sqrt((x / width) ^ 2 + (y / height) ^ 2)) * height * 20)
end

---How solid a point of a rock tile is: above 0.5 it is rock. Collisions use this too, so they match the picture.
---@param tile integer One more than its bits for rock: 1 lower left, 2 lower right, 4 upper left, 8 upper right.
---@param x number From 0 at the left to 1.
---@param y number From 0 at the bottom to 1.
---@return number
function art.solidity(tile, x, y)
  local solidity = 0
  for corner = 0, 3 do
    local weight = (corner % 2 == 1 and x or 1 - x) * (corner >= 2 and y or 1 - y)
    solidity = solidity + weight * (math.floor((tile - 1) / 2 ^ corner) % 2)
  end
  return solidity
end

-- Each tile has a margin, so that filtering does not mix in its neighbours.
local MARGIN = 1 / 16
art.rock = MOAITileDeck2D.new()
art.rock:setTexture(paint(128, 128, function(x, y)
  local column, row = math.floor(4 * x), math.floor(4 * y)
  local across, down = (4 * x - column - MARGIN) / (1 - 2 * MARGIN), (4 * y - row - MARGIN) / (1 - 2 * MARGIN)
  local solidity = art.solidity(1 + column + 4 * row, saturate(across), saturate(1 - down))
  local alpha, moss = saturate((solidity - 0.47) * 16), saturate((1 - solidity) * 2.4) ^ 2
  return (0.36 + 0.1 * moss) * alpha, (0.33 + 0.6 * moss) * alpha, (0.44 + 0.2 * moss) * alpha, alpha
end))
art.rock:setSize(4, 4, 1 / 4, 1 / 4, MARGIN / 4, MARGIN / 4, (1 - 2 * MARGIN) / 4, (1 - 2 * MARGIN) / 4)

art.glow = sprite(32, function(x, y)
  local light = saturate(1 - math.sqrt(x * x + y * y)) ^ 2.5
  return light, light, light, 0
end)

art.nectar = sprite(52, function(x, y)
  local halo = 0.8 * saturate(1 - math.sqrt(x * x + y * y)) ^ 2
  local star = saturate((0.85 - math.abs(x) ^ 0.6 - math.abs(y) ^ 0.6) * 5)
  return saturate(halo + star), saturate(0.3 * halo + 0.85 * star), saturate(0.7 * halo + star), 0
end)

art.body = sprite(40, function(x, y)
  local tail, eye = ellipse(x + 0.35, y + 0.05, 0.55, 0.36), ellipse(x - 0.62, y - 0.1, 0.09, 0.09)
  local shell = math.max(ellipse(x - 0.15, y, 0.3, 0.3), ellipse(x - 0.55, y - 0.05, 0.24, 0.24))
  tail, shell = tail * (1 - shell), shell * (1 - eye)
  return tail + 0.45 * shell + eye, tail + 0.2 * shell + eye, 0.55 * tail + 0.12 * shell + eye, tail + shell + eye
end)

art.wing = sprite(48, function(x, y)
  local cover = ellipse(x + 0.5 * y, y - 0.45, 0.24, 0.45)
  return 0.6 * cover, 0.7 * cover, 0.75 * cover, 0.5 * cover
end)

-- These two reach from 0, 0 to 1, 1, and are scaled to fit.
art.bar, art.dawn = MOAIGfxQuad2D.new(), MOAIGfxQuad2D.new()
art.bar:setTexture(paint(1, 1, function() return 1, 1, 1, 1 end))
art.bar:setRect(0, 0, 1, 1)
art.dawn:setTexture(paint(1, 256, function(_, y) return 0.2 + 0.8 * y, 0.22 + 0.45 * y * y, 0.5 - 0.1 * y, 1 end))
art.dawn:setRect(0, 0, 1, 1)

return art
