-- Shapes and nine-patches. Each is a list of quads, so it is drawn with the sprites around it and runs no Lua.
local private, options, props, sprites = ...
local native, raise = private.stageNative, private.arguments.raise

local ceil, cos, floor, max, min, pi, sin, sqrt =
  math.ceil, math.cos, math.floor, math.max, math.min, math.pi, math.sin, math.sqrt

-- A line's corner reaches at most this many half widths from its point.
local MAX_MITRE = 4

local shapes = {}

-- Returns a deck whose one item has this many quads.
---@param count integer
---@return MOAIGfxQuadListDeck2D
local function newDeck(count)
  local deck = private.MOAIGfxQuadListDeck2D.new()
  deck:reserveQuads(count)
  deck:reserveUVQuads(count)
  deck:reservePairs(count)
  deck:reserveLists(1)
  for quad = 1, count do deck:setPair(quad, quad, quad) end
  deck:setList(1, 1, count)
  return deck
end

-- Fills a convex polygon, with two triangles in each quad.
---@param p number[]
---@return MOAIDeck
local function filled(p)
  local deck = newDeck(ceil(#p / 4 - 1))
  for quad = 1, ceil(#p / 4 - 1) do
    local at, last = 4 * quad - 1, min(4 * quad + 3, #p - 1)
    deck:setQuad(quad, p[1], p[2], p[at], p[at + 1], p[at + 2], p[at + 3], p[last], p[last + 1])
  end
  return deck
end

-- Returns the unit normal of the edge between two points, or nothing if the edge has no length.
---@param p number[]
---@param from integer
---@param to integer
---@return number? x, number? y
local function normal(p, from, to)
  if not (p[from] and p[to]) then return end
  local x, y = p[to] - p[from], p[to + 1] - p[from + 1]
  local length = sqrt(x * x + y * y)
  if length > 0 then return -y / length, x / length end
end

-- Draws a line through points, with mitred corners.
---@param p number[]
---@param width number
---@param isClosed boolean
---@return MOAIDeck
local function stroked(p, width, isClosed)
  local function side(at)
    local before, after = at - 2, at + 2
    if isClosed then before, after = (before - 1) % #p + 1, (after - 1) % #p + 1 end
    local ax, ay = normal(p, before, at)
    local bx, by = normal(p, at, after)
    ax, ay, bx, by = ax or bx or 0, ay or by or 0, bx or ax or 0, by or ay or 0
    local reach = width / 2 / max(1 + ax * bx + ay * by, 2 / MAX_MITRE ^ 2)
    return (ax + bx) * reach, (ay + by) * reach
  end
  local count = #p / 2 - (isClosed and 0 or 1)
  local deck = newDeck(count)
  for quad = 1, count do
    local a, b = 2 * quad - 1, 2 * quad % #p + 1
    local ax, ay = side(a)
    local bx, by = side(b)
    deck:setQuad(quad, p[a] + ax, p[a + 1] + ay, p[b] + bx, p[b + 1] + by, p[b] - bx, p[b + 1] - by, p[a] - ax,
      p[a + 1] - ay)
  end
  return deck
end

---@param p number[]
---@return boolean
local function isConvex(p)
  local least, most = 0, 0
  for a = 1, #p, 2 do
    local b, c = (a + 1) % #p + 1, (a + 3) % #p + 1
    local turn = (p[b] - p[a]) * (p[c + 1] - p[b + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[b])
    least, most = min(least, turn), max(most, turn)
  end
  return least > -1e-6 or most < 1e-6
end

---@param least integer
---@return stage.Kind
local function pointList(least)
  return options.kind("a list of x and y for " .. least .. " or more points", function(points)
    if type(points) ~= "table" or #points < 2 * least or #points % 2 == 1 then return false end
    for at = 1, #points do
      if not options.number.accepts(points[at]) then return false end
    end
    return true
  end)
end

---What `rect`, `circle`, `polygon`, `line` and `patch` take.
---@class moai.stage.ShapeOptions: moai.stage.PropOptions
---@field width? number # For a rectangle or a patch.
---@field height? number
---@field anchor? string|number[] # The point of a rectangle or a patch that is at its location: `"topleft"` by default.
---@field radius? number # For a circle.
---@field points? number[] # For a polygon or a line: x, y, x, y and so on, from its location.
---@field stroke? number # Draws only a line this wide, on the shape's edge. A line's is 1 by default.
---@field frame? integer|string # The frame or the slice that a patch shows.

local SHAPE = options.join(props.OPTIONS, { stroke = options.positive })
local SIZE = { width = options.size, height = options.size, anchor = options.anchor }
local RECT, PATCH = options.join(SHAPE, SIZE), options.join(props.OPTIONS, SIZE, { frame = sprites.FRAME })
local CIRCLE = options.join(SHAPE, { radius = options.size })
local LINE, POLYGON = options.join(SHAPE, { points = pointList(2) }), options.join(SHAPE, { points = pointList(3) })

---@param layer table
---@param own table
---@param deck MOAIDeck
---@return moai.stage.Prop
local function newShape(layer, own, deck)
  local prop = props.new()
  prop:setDeck(deck)
  return props.place(prop, layer, own)
end

---@param layer table
---@param given? table
---@return moai.stage.Prop
function shapes.circle(layer, given)
  local own, points = options.check("circle", given, CIRCLE), {}
  options.expect("circle", "radius", options.size, own.radius)
  local sides = 4 * min(max(ceil(2 * sqrt(own.radius)), 6), 64)
  for side = 1, sides do
    points[2 * side - 1] = own.radius * cos(2 * pi * side / sides)
    points[2 * side] = own.radius * sin(2 * pi * side / sides)
  end
  return newShape(layer, own, own.stroke and stroked(points, own.stroke, true) or filled(points))
end

---@param layer table
---@param given? table
---@return moai.stage.Prop
function shapes.polygon(layer, given)
  local own = options.check("polygon", given, POLYGON)
  options.expect("polygon", "points", POLYGON.points, own.points)
  if not (own.stroke or isConvex(own.points)) then raise("polygon: only a convex polygon can be filled") end
  return newShape(layer, own, own.stroke and stroked(own.points, own.stroke, true) or filled(own.points))
end

---@param layer table
---@param given? table
---@return moai.stage.Prop
function shapes.line(layer, given)
  local own = options.check("line", given, LINE)
  options.expect("line", "points", LINE.points, own.points)
  return newShape(layer, own, stroked(own.points, own.stroke or 1, false))
end

---A rectangle, or a nine-patch: a picture whose borders keep their size when it is stretched.
---@class moai.stage.Rect: moai.stage.Prop
local Rect = {}

---Changes its size.
---@param width number
---@param height number
function Rect:setSize(width, height)
  options.expect("setSize", "width", options.size, width)
  options.expect("setSize", "height", options.size, height)
  self.width, self.height = width, height
  local x, y = options.toAnchor(self.anchor)
  self:shape(-floor(x * width), -floor(y * height))
end

---Returns its size, before any scale.
---@return number width
---@return number height
function Rect:getSize() return self.width, self.height end

---@package
---@param left number
---@param top number
function Rect:shape(left, top)
  local right, bottom = left + self.width, top + self.height
  if self.stroke then
    self:setDeck(stroked({ left, top, right, top, right, bottom, left, bottom }, self.stroke, true))
  else
    (self:getDeck() --[[@as MOAIGfxQuad2D]]):setRect(left, top, right, bottom)
  end
end

local Patch = {}

-- Returns the four edges of a patch's columns, or of its rows. Borders that do not fit are shrunk.
---@param first number
---@param length number
---@param before number
---@param after number
---@return number[]
local function edges(first, length, before, after)
  local shrink = before + after > 0 and min(1, math.abs(length) / (before + after)) or 1
  return { first, first + before * shrink, first + length - after * shrink, first + length }
end

---@param deck any
---@param method string
---@param xs number[]
---@param ys number[]
local function cut(deck, method, xs, ys)
  for quad = 0, 8 do
    local column, row = quad % 3 + 1, floor(quad / 3) + 1
    deck[method](deck, quad + 1, xs[column], ys[row], xs[column + 1], ys[row + 1])
  end
end

local NO_BORDERS = { 0, 0, 0, 0 }

---@param self any
---@param left number
---@param top number
function Patch.shape(self, left, top)
  local borders = self.atlas.frames[self.frame].borders or NO_BORDERS
  local xs, ys = edges(left, self.width, borders[1], borders[3]), edges(top, self.height, borders[2], borders[4])
  cut(self:getDeck(), "setRect", xs, ys)
end

---@param self any
---@param name integer|string
function Patch.show(self, name)
  local atlas, deck = self.atlas, self:getDeck()
  self.frame = sprites.numberOf(atlas, name)
  local frame, u0, v0, u1, v1 = atlas.frames[self.frame], native.frameUvs(atlas.deck, self.frame)
  if not frame.isWhole then
    raise(string.format("the frame '%s' of '%s' cannot be a patch: it is trimmed or rotated", frame.name, atlas.path))
  end
  local borders = frame.borders or NO_BORDERS
  local u, v = (u1 - u0) / max(frame.size[1], 1), (v1 - v0) / max(frame.size[2], 1)
  local us, vs = edges(u0, u1 - u0, borders[1] * u, borders[3] * u), edges(v0, v1 - v0, borders[2] * v, borders[4] * v)
  cut(deck, "setUVRect", us, vs)
  deck:setTexture(atlas.texture)
  self:setSize(self.width or frame.size[1], self.height or frame.size[2])
end

local newRect = props.subclass(private.MOAIProp2D, props.methods, Rect)
local newPatch = props.subclass(private.MOAIProp2D, props.methods, Rect, Patch)

---@param layer table
---@param given? table
---@return moai.stage.Rect
function shapes.rect(layer, given)
  local own, rect = options.check("rect", given, RECT), newRect()
  options.expect("rect", "width", options.size, own.width)
  options.expect("rect", "height", options.size, own.height)
  rect.anchor, rect.stroke = own.anchor or "topleft", own.stroke
  rect:setDeck(private.MOAIGfxQuad2D.new())
  rect:setSize(own.width, own.height)
  return props.place(rect, layer, own)
end

---@param layer table
---@param path string
---@param given? table
---@return moai.stage.Rect
function shapes.patch(layer, path, given)
  options.expect("patch", "file", options.string, path)
  local own, patch = options.check("patch", given, PATCH), newPatch()
  patch.atlas, patch.anchor = sprites.atlas(layer.scene, path), own.anchor or "topleft"
  patch.width, patch.height, patch.atlas.patches[patch] = own.width, own.height, true
  patch:setDeck(newDeck(9))
  patch:show(own.frame or 1)
  return props.place(patch, layer, own)
end

return shapes
