-- A scene's lights. They are added up in a frame buffer, which then multiplies the layers behind it.
--
-- The buffer holds half of each light, and the blend doubles it, so that a light can make things brighter than their
-- art.
local private, options, props, newLayer, display = ...
local MOAIProp, MOAITexture = private.MOAIProp, private.MOAITexture

local max = math.max

local ORDER, GLOW_SIDE, DEFAULT_AMBIENT, DEFAULT_RADIUS = 100, 128, 0.3, 64

local lights = {}

-- A white disc of radius 1 that fades to its edge.
---@type MOAIGfxQuad2D?
local glow

---@return MOAIGfxQuad2D
local function newGlow()
  local image, deck, half = private.MOAIImage.new(), private.MOAIGfxQuad2D.new(), GLOW_SIDE / 2
  image:init(GLOW_SIDE, GLOW_SIDE)
  for y = 0, GLOW_SIDE - 1 do
    for x = 0, GLOW_SIDE - 1 do
      local level = max(1 - ((x + 0.5 - half) ^ 2 + (y + 0.5 - half) ^ 2) / half ^ 2, 0) ^ 3
      image:setRGBA(x, y, level, level, level, level)
    end
  end
  deck:setTexture(image):setFilter(MOAITexture.GL_LINEAR)
  deck:setRect(-1, -1, 1, 1)
  return deck
end

-- Returns a scene's lighting, which is made when it is first needed.
---@param scene table
---@return table
function lights.of(scene)
  if scene.lighting then return scene.lighting end
  local ambient, halved, layer = private.MOAIColor.new(), private.MOAIColor.new(), newLayer(scene)
  ambient:setColor(DEFAULT_AMBIENT, DEFAULT_AMBIENT, DEFAULT_AMBIENT)
  halved:setColor(0.5, 0.5, 0.5)
  halved:setParent(ambient)
  layer:setColor(0.5, 0.5, 0.5)
  local surface = display.newSurface(scene.stage, scene:layer { order = ORDER, fixed = true })
  surface.buffer:setClearColor(halved)
  surface.buffer:setRenderTable { layer }
  surface.buffer:setFilter(MOAITexture.GL_LINEAR)
  surface.prop:setBlendMode(MOAIProp.GL_DST_COLOR, MOAIProp.GL_SRC_COLOR)
  scene.lighting = { ambient = ambient, layer = layer, surface = surface }
  display.compose(scene.stage)
  return scene.lighting
end

---What `light` takes. It has no `priority` and no `blend`.
---@class moai.stage.LightOptions: moai.stage.PropOptions
---@field radius? number # 64 by default.

local OPTIONS = options.join(props.OPTIONS, { radius = options.size })
OPTIONS.blend, OPTIONS.priority = nil, nil

---@param scene table
---@param given? table
---@return moai.stage.Prop
function lights.new(scene, given)
  local own, light = options.check("light", given, OPTIONS), props.new()
  glow = glow or newGlow()
  light:setDeck(glow)
  light:setBlendMode(MOAIProp.GL_ONE, MOAIProp.GL_ONE)
  props.place(light, lights.of(scene).layer, own)
  local radius, x, y = own.radius or DEFAULT_RADIUS, light:getScl()
  light:setScl(x * radius, y * radius)
  return light
end

return lights
