local t = dofile "../testing.lua"

local F = MOAIVertexFormat
local RED, GREEN, WHITE, BLACK = { 1, 0, 0 }, { 0, 1, 0 }, { 1, 1, 1 }, { 0, 0, 0 }
local SQUARE = { { -8, -8 }, { 8, -8 }, { 8, 8 }, { -8, 8 } }

local function fill(buffer, points, color)
  buffer:reserveVerts(#points)
  for _, point in ipairs(points) do
    buffer:writeFloat(point[1], point[2], point[3] or 0)
    buffer:writeColor32(unpack(color or WHITE))
  end
  buffer:bless()
end

local function meshProp(layer, kind, points, color)
  local format, buffer, mesh, prop = F.new(), MOAIVertexBuffer.new(), MOAIMesh.new(), MOAIProp.new()
  format:declareCoord(1, F.GL_FLOAT, 3)
  format:declareColor(3, F.GL_UNSIGNED_BYTE)
  buffer:setFormat(format)
  fill(buffer, points, color)
  mesh:setVertexBuffer(buffer)
  mesh:setPrimType(MOAIMesh[kind])
  prop:setDeck(mesh)
  layer:insertProp(prop)
  return prop, mesh, buffer
end

local function shows(color, x, y) t.equal(t.rgb(t.frame(), x or 16, y or 16), color, 0.01) end

local function litPixels()
  local image, count = t.frame(), 0
  for index = 0, 32 * 32 - 1 do count = count + image:getRGBA(index % 32, math.floor(index / 32)) end
  return count
end

t.test("each kind of primitive", function()
  local expected = { GL_POINTS = 4, GL_LINES = 32, GL_LINE_STRIP = 48, GL_LINE_LOOP = 64, GL_TRIANGLE_FAN = 256 }
  for kind, count in pairs(expected) do
    meshProp(t.stage(32, 32), kind, SQUARE):setLoc(0.5, 0.5)
    t.equal({ kind, litPixels() }, { kind, count }, 2)
  end
  local _, mesh = meshProp(t.stage(32, 32), "GL_POINTS", SQUARE)
  mesh:setPointSize(4)
  t.equal(litPixels(), 64)
  mesh:setPrimType(MOAIMesh.GL_LINES)
  mesh:setPenWidth(2)
  -- WebGL has no wide lines.
  t.equal(litPixels(), t.isOnWeb and 32 or 64)
end)

t.test("a rewritten buffer shows, and blessing it moves the bounds", function()
  local prop, _, buffer = meshProp(t.stage(32, 32), "GL_TRIANGLE_FAN", { { 100, 0 }, { 110, 0 }, { 100, 5, 1 } })
  t.equal({ prop:getBounds() }, { 100, 0, 0, 110, 5, 1 })
  shows(BLACK)
  fill(buffer, SQUARE, RED)
  shows(RED)
  buffer:reset()
  shows(BLACK)
  fill(buffer, SQUARE, GREEN)
  prop:setColor(1, 0.4, 1)
  shows { 0, 0.4, 0 }
  buffer:release()
  shows(BLACK)
end)

t.test("a buffer that changes in the middle of a frame is drawn both ways", function()
  local layer = t.stage(32, 32)
  local left, mesh, buffer = meshProp(layer, "GL_TRIANGLE_FAN", SQUARE, RED)
  local script, right = t.box(1, 1, layer), t.box(1, 1, layer)
  local deck = MOAIScriptDeck.new()
  deck:setRect(-1, -1, 1, 1)
  deck:setDrawCallback(function() fill(buffer, SQUARE, GREEN) end)
  script:setDeck(deck)
  right:setDeck(mesh)
  left:setLoc(-8, 0)
  right:setLoc(8, 0)
  local image = t.frame()
  t.equal({ t.rgb(image, 8, 16), t.rgb(image, 24, 16) }, { RED, GREEN })
end)

t.test("whole numbers of each size, normalized or not, at any alignment", function()
  local prop, _, buffer = meshProp(t.stage(32, 32), "GL_TRIANGLE_FAN", SQUARE)
  local format = F.new()
  format:declareNormal(4, F.GL_BYTE)
  format:declareCoord(1, F.GL_SHORT, 2)
  format:declareUV(2, F.GL_UNSIGNED_BYTE, 4)
  format:declareAttribute(3, F.GL_UNSIGNED_SHORT, 3, true)
  buffer:setFormat(format)
  buffer:reserve(4 * 17)
  for _, point in ipairs(SQUARE) do
    buffer:writeInt8(0, 0, -1)
    buffer:writeInt16(point[1] / 2, point[2])
    buffer:writeInt32(0)
    buffer:writeInt16(65535, 13107, 0)
  end
  buffer:bless()
  t.equal({ prop:getBounds() }, { -4, -8, 0, 4, 8, 0 })
  shows { 1, 0.2, 0 }
  t.warns("full", function() buffer:writeInt8(0) end)
end)

t.test("a bad index skips that mesh and no more of the frame", function()
  local layer = t.stage(32, 32)
  local _, mesh = meshProp(layer, "GL_TRIANGLES", SQUARE, RED)
  t.box(2, 2, layer):setLoc(-12, 0)
  local indices = MOAIIndexBuffer.new()
  indices:reserve(3)
  for position, vertex in ipairs { 1, 3, 4 } do indices:setIndex(position, vertex) end
  mesh:setIndexBuffer(indices)
  shows(RED, 10, 10)
  shows(BLACK, 22, 22)
  indices:setIndex(3, 5)
  t.warns("4 vertices, and an index of 5", function() shows(BLACK, 10, 10) end)
  shows(WHITE, 4, 16)
  indices:release()
  shows(BLACK, 22, 22)
  mesh:setIndexBuffer(nil)
  shows(RED, 22, 22)
end)

t.test("senseless sizes warn", function()
  local format, buffer = F.new(), MOAIVertexBuffer.new()
  t.warns("from 1 to 4", function() format:declareCoord(1, F.GL_FLOAT, 0) end)
  t.warns("from 1 to 16", function() format:declareColor(17, F.GL_FLOAT) end)
  t.warns("at most 16", function() for _ = 1, 17 do format:declareNormal(1, F.GL_FLOAT) end end)
  t.warns("no format", function() buffer:reserveVerts(3) end)
  t.warns("holds from", function() buffer:reserve(0 / 0) end)
  t.warns("holds from", function() buffer:reserve(2 ^ 40) end)

  local _, _, vertices = meshProp(t.stage(32, 32), "GL_TRIANGLE_FAN", SQUARE)
  vertices:setFormat(F.new())
  shows(BLACK)
end)

t.test("depth tests, depth masks and culling", function()
  local layer = t.stage(32, 32)
  layer:setClearDepth(true)
  local camera = MOAICamera.new()
  camera:setLoc(0, 0, camera:getFocalLength(32))
  layer:setCamera(camera)
  local near, far = meshProp(layer, "GL_TRIANGLE_FAN", SQUARE, RED), meshProp(layer, "GL_TRIANGLE_FAN", SQUARE, GREEN)
  far:setLoc(0, 0, -5)
  shows(GREEN)
  near:setDepthTest(MOAIProp.DEPTH_TEST_LESS)
  far:setDepthTest(MOAIProp.DEPTH_TEST_LESS)
  shows(RED)
  near:setDepthMask(false)
  far:setCullMode(MOAIProp.CULL_BACK)
  shows(GREEN)
  far:setRot(0, 180, 0)
  shows(RED)
end)

t.test("a billboard faces the camera", function()
  local layer = t.stage(32, 32)
  local camera = MOAICamera.new()
  camera:setLoc(camera:getFocalLength(32), 0, 0)
  camera:setRot(0, 90, 0)
  layer:setCamera(camera)
  local prop = meshProp(layer, "GL_TRIANGLE_FAN", SQUARE)
  t.equal(litPixels(), 0)
  prop:setBillboard(true)
  t.equal(litPixels(), 256)
end)

t.test("a buffer with more vertices than can be drawn warns", function()
  local layout, buffer, batch = MOAIVertexFormat.new(), MOAIVertexBuffer.new(), { ("\0"):rep(1024):byte(1, -1) }
  layout:declareAttribute(1, MOAIVertexFormat.GL_BYTE, 1)
  buffer:setFormat(layout)
  buffer:reserve(2 ^ 22 + 1)
  for _ = 1, 2 ^ 22 / #batch do buffer:writeInt8(unpack(batch)) end
  buffer:bless()
  buffer:writeInt8(0)
  t.warns("only the first 4194304 vertices", function() buffer:bless() end)
end)
