-- The game's pictures, painted at start-up. They are white, so that each prop can tint them.
local art = {}

-- Pictures have this many pixels to a world unit, which keeps them sharp in a large window.
local DETAIL = 3

---@param value number
---@return number
local function saturate(value) return math.max(0, math.min(1, value)) end

-- A deck of one quad. `shade` gets a point, from the middle with y up, and returns its brightness and opacity.
---@param width number
---@param height number
---@param shade fun(x: number, y: number): number, number
---@return MOAIGfxQuad2D
local function paint(width, height, shade)
  local image = MOAIImage.new()
  image:init(width * DETAIL, height * DETAIL)
  for row = 0, height * DETAIL - 1 do
    for column = 0, width * DETAIL - 1 do
      local light, alpha = shade((column + 0.5) / DETAIL - width / 2, height / 2 - (row + 0.5) / DETAIL)
      image:setRGBA(column, row, light * alpha, light * alpha, light * alpha, alpha)
    end
  end
  local texture, deck = MOAITexture.new(), MOAIGfxQuad2D.new()
  texture:load(image)
  texture:setFilter(MOAITexture.GL_LINEAR_MIPMAP_LINEAR, MOAITexture.GL_LINEAR)
  deck:setTexture(texture)
  deck:setRect(-width / 2, -height / 2, width / 2, height / 2)
  return deck
end

-- A rounded block, lit from above, with a bright rim.
---@param width number
---@param height number
---@param radius number
---@return MOAIGfxQuad2D
function art.block(width, height, radius)
  return paint(width, height, function(x, y)
    local dx, dy = math.abs(x) - width / 2 + radius, math.abs(y) - height / 2 + radius
    local depth = radius - math.sqrt(math.max(dx, 0) ^ 2 + math.max(dy, 0) ^ 2) - math.min(math.max(dx, dy), 0)
    return saturate(0.7 + 0.4 * y / height + 0.35 * saturate(2.5 - depth)), saturate(depth * DETAIL / 2)
  end)
end

-- A soft light that fades to nothing at `radius`.
---@param radius number
---@return MOAIGfxQuad2D
function art.glow(radius)
  return paint(2 * radius, 2 * radius, function(x, y)
    return 1, saturate(1 - math.sqrt(x * x + y * y) / radius) ^ 2
  end)
end

return art
