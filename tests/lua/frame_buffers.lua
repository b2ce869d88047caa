-- Colour formats, multisampling and stencil masks.
local t = dofile "../testing.lua"

local function grab(buffer)
  local image, done = MOAIImage.new(), false
  buffer:grabNextFrame(image, function() done = true end)
  repeat t.wait() until done
  return image
end

local function bufferOf(format, ...)
  local buffer = MOAIFrameBufferTexture.new()
  buffer:init(32, 32, format)
  buffer:setRenderTable { ... }
  MOAIRenderMgr.setBufferTable { buffer }
  return buffer
end

t.test("a frame buffer stores what its format can", function()
  t.stage(32, 32)
  for name, expected in pairs {
    GL_RGBA8 = { 0.3, 0.5, 0.7, 0.8 }, GL_RGB8 = { 0.3, 0.5, 0.7, 1 }, GL_R8 = { 0.3, 0, 0, 1 },
    GL_RGBA16F = { 0.3, 0.5, 0.7, 0.8 },
  } do
    local buffer = bufferOf(MOAITexture[name])
    buffer:setClearColor(0.3, 0.5, 0.7, 0.8)
    t.equal({ name, grab(buffer):getRGBA(1, 1) }, { name, unpack(expected) }, 0.005)
  end
  local coarse = bufferOf(MOAITexture.GL_RGB5_A1)
  coarse:setClearColor(1, 1, 1, 0.8)
  t.equal({ grab(coarse):getRGBA(1, 1) }, { 1, 1, 1, 1 })
  t.warns("(colorFormat) should be a constant", function() coarse:init(8, 8, 12345) end)
end)

t.test("a buffer of floats holds more than 1", function()
  local scene = t.stage(32, 32)
  for _ = 1, 3 do t.box(32, 32, scene):setBlendMode(MOAIProp.GL_ONE, MOAIProp.GL_ONE) end
  for format, level in pairs { [MOAITexture.GL_RGBA16F] = 0.75, [MOAITexture.GL_RGBA8] = 0.25 } do
    local screen = t.box(32, 32, t.stage(32, 32))
    screen:setTexture(bufferOf(format, scene))
    screen:setColor(0.25, 0.25, 0.25, 0.25)
    t.equal(t.frame():getRGBA(16, 16), level, 0.01)
  end
end)

t.test("multisampling smooths edges, in a texture and in the window", function()
  local scene = t.stage(32, 32)
  local square = t.box(16, 16, scene)
  square:setRot(0, 0, 20)
  for _, buffer in ipairs { bufferOf(nil, scene), MOAIGfxDevice.getFrameBuffer() } do
    for _, samples in ipairs { 4, 1, 1000, 1 } do
      buffer:setSamples(samples)
      square:setDepthTest(samples == 1000 and MOAIProp.DEPTH_TEST_ALWAYS or MOAIProp.DEPTH_TEST_DISABLE)
      local image, greys = grab(buffer), 0
      for pixel = 0, 32 * 32 - 1 do greys = greys + math.ceil(image:getRGBA(pixel % 32, pixel / 32) % 1) end
      t.equal({ samples, greys > 20, (image:getRGBA(16, 16)) }, { samples, samples > 1, 1 })
    end
  end
end)

-- A mask whose picture is opaque on its left half only.
local function halfMask(layer)
  local image, mask = MOAIImage.new(), t.box(16, 16, layer)
  image:init(2, 1)
  image:setRGBA(0, 0, 1, 0, 0, 1)
  mask:setTexture(image)
  mask:setStencil(MOAIProp.STENCIL_WRITE)
  return mask
end

-- What is outside the mask's quad, in its opaque half, and in its clear half.
local function lit(image) return { (image:getRGBA(2, 16)), (image:getRGBA(12, 16)), (image:getRGBA(20, 16)) } end

t.test("a mask is not seen, and clips the props after it to its opaque pixels", function()
  local layer = t.stage(32, 32)
  local mask, prop = halfMask(layer), t.box(32, 32, layer)
  prop:setStencil(MOAIProp.STENCIL_INSIDE)
  t.equal(lit(t.frame()), { 0, 1, 0 })
  t.equal(lit(grab(bufferOf(nil, layer))), { 0, 1, 0 })
  mask:setLoc(8, 0)
  t.equal(lit(t.frame()), { 0, 0, 1 })
  prop:setStencil(MOAIProp.STENCIL_OUTSIDE)
  t.equal(lit(t.frame()), { 1, 1, 0 })
  prop:setStencil(MOAIProp.STENCIL_INSIDE, 2)
  t.equal(lit(t.frame()), { 0, 0, 0 })
  t.warns("from 0 to 255", function() prop:setStencil(MOAIProp.STENCIL_WRITE, 256) end)
end)

t.test("a layer's stencil applies to all its props, however many", function()
  local masks, scene = t.stage(32, 32), t.stage(32, 32)
  halfMask(masks)
  for _ = 1, 100 do t.box(32, 32, scene) end
  scene:setStencil(MOAIProp.STENCIL_OUTSIDE)
  MOAIRenderMgr.setRenderTable { masks, scene }
  t.equal(lit(t.frame()), { 1, 0, 1 })
end)
