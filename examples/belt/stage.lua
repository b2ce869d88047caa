-- The window, the camera, the sky and the text. The camera looks along negative z, and y points up.
local model = require "moai.model"

local WIDTH, HEIGHT = 960, 540
local stage = {}

MOAISim.openWindow("Belt", WIDTH, HEIGHT)
local viewport = MOAIViewport.new()
viewport:setSize(WIDTH, HEIGHT)
viewport:setScale(WIDTH, HEIGHT)
stage.camera = MOAICamera.new()
stage.camera:setFieldOfView(75)
stage.camera:setFarPlane(620)

---@param camera? MOAICamera
---@return MOAILayer
local function newLayer(camera)
  local layer = MOAILayer.new()
  layer:setViewport(viewport)
  layer:setCamera(camera)
  layer:setPartitionCull2D(not camera)
  return layer
end

local sky, signs = newLayer(), newLayer()
stage.solids, stage.lights = newLayer(stage.camera), newLayer(stage.camera)
stage.solids:setClearDepth(true)
MOAIRenderMgr.setRenderTable { sky, stage.solids, stage.lights, signs }

-- These light the ship from where the rocks' shader has its sun.
local sunlight = model.light("sun", { color = { 1, 0.85, 0.7 }, intensity = 4 })
sunlight:setRot(-35, -54, 0)
stage.solids:insertProp(sunlight)
stage.solids:insertProp(model.light("ambient", { color = { 0.6, 0.6, 1 } }))

---@param value number
---@return number
local function saturate(value) return math.max(0, math.min(value, 1)) end

---Paints a picture that reaches from -1 to 1. Colours are premultiplied, so one with an alpha of 0 adds light.
---@param size integer
---@param brush fun(x: number, y: number): number, number, number, number
---@return MOAIGfxQuad2D
local function paint(size, brush)
  local image, deck = MOAIImage.new(), MOAIGfxQuad2D.new()
  image:init(size, size)
  for y = 0, size - 1 do
    for x = 0, size - 1 do image:setRGBA(x, y, brush((2 * x + 1) / size - 1, 1 - (2 * y + 1) / size)) end
  end
  assert(deck:setTexture(image)):setFilter(MOAITexture.GL_LINEAR)
  deck:setRect(-1, -1, 1, 1)
  return deck
end

stage.glow = paint(32, function(x, y)
  local light = saturate(1 - math.sqrt(x * x + y * y)) ^ 2
  return light, light, light, 0
end)

local nebula = paint(128, function(x, y)
  local wisps = 0.12 * math.sin(5 * x + 2 * math.sin(4 * y)) + 0.05 * math.sin(13 * x + 3 * math.sin(9 * y))
  local band, sun = math.exp(-5 * (y + 0.3 * x + wisps) ^ 2), math.exp(-2 * ((x + 1) ^ 2 + (y - 0.9) ^ 2))
  return 0.03 + 0.22 * band + 0.6 * sun, 0.03 + 0.09 * band + 0.3 * sun, 0.1 + 0.24 * band + 0.1 * sun, 1
end)

local planet = paint(256, function(x, y)
  local depth = math.sqrt(saturate(1 - x * x - y * y))
  local cover, stripe = saturate(40 * depth * depth), 0.08 * math.sin(16 * (y - 0.3 * x + 0.25 * depth))
  local light = cover * (0.1 + saturate(-0.7 * x + 0.55 * y + 0.4 * depth))
  return light * (0.3 + stripe), light * (0.62 + stripe), light * 0.8 + 0.06 * cover, cover
end)

---@param deck MOAIGfxQuad2D
---@param x number
---@param y number
---@param width number
---@param height? number
local function hang(deck, x, y, width, height)
  local prop = MOAIProp.new()
  prop:setDeck(deck)
  prop:setLoc(x, y)
  prop:setScl(width / 2, (height or width) / 2, 1)
  sky:insertProp(prop)
end

hang(nebula, 0, 0, WIDTH, HEIGHT)
for _ = 1, 300 do
  hang(stage.glow, (math.random() - 0.5) * WIDTH, (math.random() - 0.5) * HEIGHT, 2 + 5 * math.random() ^ 4)
end
hang(planet, 300, 140, 230)

---@param top number
---@param size number
---@param alignment integer
---@return MOAITextBox
local function newLine(top, size, alignment)
  local box, style = MOAITextBox.new(), MOAITextStyle.new()
  style:setSize(size)
  box:setStyle(style)
  box:setRect(24 - WIDTH / 2, top - 3 * size, WIDTH / 2 - 24, top)
  box:setYFlip(true)
  box:setAlignment(alignment)
  signs:insertProp(box)
  return box
end

stage.score = newLine(HEIGHT / 2 - 14, 26, MOAITextBox.LEFT_JUSTIFY)
stage.heading = newLine(170, 64, MOAITextBox.CENTER_JUSTIFY)
stage.footer = newLine(34 - HEIGHT / 2, 18, MOAITextBox.CENTER_JUSTIFY)

return stage
