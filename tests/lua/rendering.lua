local t = dofile "../testing.lua"
local BLACK, WHITE = { 0, 0, 0 }, { 1, 1, 1 }

local function centre() return t.rgb(t.frame(), 8, 8) end

t.test("ten thousand sprites on one texture take one draw call", function()
  local layer, deck = t.stage(16, 16), MOAITileDeck2D.new()
  deck:setTexture "../conformance/assets/tiles.png"
  deck:setSize(2, 2)
  for i = 1, 10000 do
    local prop = t.box(1, 1, layer)
    prop:setDeck(deck)
    prop:setIndex(i % 4 + 1)
    prop:setRot(0, 0, i)
    if i % 100 == 0 then prop:setBlendMode(MOAIProp.BLEND_NORMAL) end
  end
  t.frame()
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), 1)
  t.equal(MOAIGfxDevice.getFrameBuffer():getPerformanceDrawCount(), 1)
end)

t.test("a blend equation takes effect", function()
  local layer = t.stage(16, 16)
  t.box(16, 16, layer)
  local shade = t.box(16, 16, layer)
  shade:setColor(1, 0.25, 0, 1)
  shade:setBlendMode(MOAIProp.GL_ONE, MOAIProp.GL_ONE)
  shade:setBlendEquation(MOAIProp.GL_FUNC_REVERSE_SUBTRACT)
  t.equal(centre(), { 0, 0.75, 1 }, 0.01)
end)

t.test("a layer tints its props, clears its viewport, and may lie partly outside the window", function()
  local layer = t.stage(16, 16)
  t.box(4, 4, layer):setColor(1, 0.5, 1, 1)
  layer:setColor(0.5, 1, 0, 1)
  layer:setClearColor(0, 0, 1)
  layer:setLoc(-8, -8)
  local frame = t.frame()
  t.equal({ t.rgb(frame, 0, 0), t.rgb(frame, 5, 5), t.rgb(frame, 9, 9) }, { { 0.5, 0.5, 0 }, { 0, 0, 1 }, BLACK }, 0.01)
end)

-- The first and last column and row that are not black.
local function litArea(frame)
  local area = { math.huge, math.huge, -1, -1 }
  for y = 0, 15 do
    for x = 0, 15 do
      if math.max(unpack(t.rgb(frame, x, y))) > 0 then
        area = { math.min(area[1], x), math.min(area[2], y), math.max(area[3], x), math.max(area[4], y) }
      end
    end
  end
  return area
end

t.test("a prop in a render table has the view of the last layer drawn, but not its colour", function()
  local layer, viewport = t.stage(16, 16)
  local hidden, camera, prop = t.stage(16, 16), MOAICamera2D.new(), t.box(4, 4)
  viewport:setSize(0, 0, 8, 8)
  viewport:setScale(8, 8)
  camera:setLoc(-3, 0)
  layer:setCamera(camera)
  layer:setColor(1, 0, 0, 1)
  hidden:setVisible(false)
  -- Before the first layer, the last one drawn is that of the frame before.
  for _, passes in ipairs { { layer, hidden, prop }, { prop, layer } } do
    MOAIRenderMgr.setRenderTable(passes)
    local frame = t.frame()
    t.equal({ litArea(frame), t.rgb(frame, 6, 4) }, { { 5, 2, 7, 5 }, WHITE })
  end
end)

t.test("a viewport and a scissor round their lower left corner down, and their size to the nearest", function()
  local layer, viewport = t.stage(16, 16)
  local prop = t.box(100, 100, layer)
  viewport:setSize(2.75, 3, 9.5, 10.25)
  t.equal(litArea(t.frame()), { 2, 4, 8, 10 })
  -- The picture moves with the viewport's edges.
  viewport:setScale(7, 7)
  prop:setScl(0.0105, 0.0105)
  prop:setLoc(-3, -3)
  t.equal(litArea(t.frame()), { 2, 10, 2, 10 })

  local scissor = MOAIScissorRect.new()
  scissor:setRect(2.75 - 8, 8 - 10.25, 9.5 - 8, 8 - 3)
  t.box(100, 100, t.stage(16, 16)):setScissorRect(scissor)
  t.equal(litArea(t.frame()), { 2, 4, 8, 10 })
end)

t.test("a prop whose deck grows into view is drawn", function()
  local prop, deck = t.box(2, 2, t.stage(16, 16))
  prop:setLoc(100, 0)
  t.equal(centre(), BLACK)
  deck:setRect(-200, -8, 0, 8)
  t.equal(centre(), WHITE)
end)

t.test("rings of tables and of layers are drawn once", function()
  local layer, viewport = t.stage(16, 16)
  local inner, passes = MOAILayer.new(), { layer }
  inner:setViewport(viewport)
  layer:insertProp(inner)
  inner:insertProp(layer)
  t.box(16, 16, inner):setColor(0.25, 0.25, 0.25, 0)
  passes[2] = passes
  local warnings = t.log(function()
    MOAIRenderMgr.setRenderTable(passes)
    t.equal(centre(), { 0.25, 0.25, 0.25 }, 0.01)
    MOAIRenderMgr.clearRenderStack()
  end)
  t.contains(warnings, "a render table contains itself")
  t.contains(warnings, "a layer is not drawn: it contains itself")
end)

t.test("a draw callback may empty the layer and collect it", function()
  local layer, deck, calls = t.stage(16, 16), MOAIScriptDeck.new(), {}
  deck:setRectCallback(function(index) return -index, -1, index, 1 end)
  deck:setDrawCallback(function(...)
    calls[#calls + 1] = { ... }
    layer:clear()
    collectgarbage()
    MOAIProp.new()
  end)
  for _ = 1, 3 do
    local prop = t.box(1, 1, layer)
    prop:setDeck(deck)
    prop:setIndex(5 + 0x20000000)
    t.equal({ prop:getDims() }, { 10, 2, 0 })
  end
  t.frame()
  t.equal(calls[1], { 5, 0, 0, -1, 1 })
end)

t.test("render passes are pushed, removed and popped", function()
  local a, b, c = MOAILayer.new(), MOAILayer.new(), MOAILayer.new()
  MOAISim.clearRenderStack()
  for _, layer in ipairs { a, b, c, b } do MOAISim.pushRenderPass(layer) end
  MOAISim.removeRenderPass(b)
  t.equal(MOAIRenderMgr.affirmRenderTable(), { a, c, b })
  MOAIRenderMgr.popRenderPass()
  t.equal(MOAIGfxDevice.getFrameBuffer():getRenderTable(), { a, c })
end)

t.test("a texture ages, comes back after a soft release, and gives way to the default one when empty", function()
  local prop, red = t.box(16, 16, t.stage(16, 16)), MOAIImage.new()
  red:init(1, 1)
  red:setRGBA(0, 0, 1, 0, 0)
  MOAIGfxDevice.setDefaultTexture(red)
  local texture = prop:setTexture "../conformance/assets/panel.png"
  local color = centre()
  prop:setVisible(false)
  t.wait(5)
  t.equal({ texture:getAge(), texture:softRelease(100), texture:softRelease(3) }, { 6, false, true })
  prop:setVisible(true)
  t.equal(centre(), color)
  texture:release()
  t.equal(centre(), { 1, 0, 0 })
  MOAIGfxDevice.setDefaultTexture(nil)
end)

t.test("depth, culling and a tight frustum", function()
  local layer, camera = t.stage(16, 16), MOAICamera.new()
  MOAIGfxDevice.getFrameBuffer():setClearDepth(true)
  camera:setLoc(0, 0, 50)
  layer:setCamera(camera)
  layer:setPartitionCull2D(false)
  local near, far = t.box(16, 16, layer), t.box(16, 16, layer)
  near:setLoc(0, 0, 5)
  far:setColor(0, 1, 0)
  near:setDepthTest(MOAIProp.DEPTH_TEST_LESS)
  far:setDepthTest(MOAIProp.DEPTH_TEST_LESS)
  near:setCullMode(MOAIProp.CULL_BACK)
  t.equal(centre(), WHITE)
  near:setRot(0, 180, 0)
  t.equal(centre(), { 0, 1, 0 })
end)

t.test("a ray finds the nearer of two props, whichever came first", function()
  local partition, near, far = MOAIPartition.new(), t.box(2, 2), t.box(2, 2)
  near:setLoc(0, 0, 5)
  partition:reserveLevels(1)
  partition:setLevel(1, 64, 4, 4)
  partition:setPlane(MOAIPartition.PLANE_XZ)
  partition:insertProp(far)
  partition:insertProp(near)
  t.wait()
  t.equal({ partition:propForRay(0, 0, 10, 0, 0, -1), partition:propForRay(0, 0, -10, 0, 0, 1) }, { near, far })
  t.equal({ partition:propList(MOAILayer.SORT_Z_DESCENDING) }, { near, far })
end)

t.test("sixteen-bit formats hold the nearest colour", function()
  local image = MOAIImage.new()
  image:init(1, 1)
  image:setRGBA(0, 0, 1, 0.5, 0.2, 1)
  for format, step in pairs { RGB_565 = 1 / 31, RGBA_4444 = 1 / 15 } do
    local back = image:convertColors(MOAIImage["COLOR_FMT_" .. format]):convertColors(MOAIImage.COLOR_FMT_RGBA_8888)
    t.equal({ back:getRGBA(0, 0) }, { 1, 0.5, 0.2, 1 }, step / 2 + 0.003)
  end
  t.warns("too large", function() image:init(1e5, 1e5) end)
  t.equal({ image:getSize() }, { 1, 1 })
end)

local function whiteTexture(side)
  local image, texture = MOAIImage.new(), MOAITexture.new()
  image:init(side, side)
  image:fillRect(0, 0, side, side, 1, 1, 1, 1)
  texture:load(image)
  return texture
end

t.test("a sprite with straight alpha shares a draw call with a premultiplied one, and blends rightly", function()
  local layer = t.stage(16, 16)
  local back, front = t.box(16, 16, layer), t.box(16, 16, layer)
  back:setTexture(whiteTexture(2))
  front:setTexture(whiteTexture(4))
  front:setBlendMode(MOAIProp.GL_SRC_ALPHA, MOAIProp.GL_ONE_MINUS_SRC_ALPHA)
  front:setColor(1, 0, 0, 0.5)
  t.equal(t.rgb(t.frame(), 8, 8), { 1, 0.5, 0.5 }, 0.01)
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), 1)
end)

t.test("a layer's tint dims a colour above 1, however many props the layer has", function()
  local layer = t.stage(16, 16)
  for _ = 1, 100 do t.box(16, 16, layer):setColor(2, 1, 0, 1) end
  layer:setColor(0.5, 0.5, 0.5, 1)
  t.equal(t.rgb(t.frame(), 8, 8), { 1, 0.5, 0 }, 0.01)
end)
