-- The window, the camera and the layers. The origin is at the lower left, and y points up.

local stage = { WIDTH = 960, HEIGHT = 540 }

MOAISim.openWindow("Firefly", stage.WIDTH, stage.HEIGHT)

local viewport = MOAIViewport.new()
viewport:setSize(stage.WIDTH, stage.HEIGHT)
viewport:setScale(stage.WIDTH, stage.HEIGHT)
viewport:setOffset(-1, -1)

stage.camera = MOAICamera2D.new()

local layers = {}
MOAIRenderMgr.setRenderTable(layers)

---Adds a layer in front of the others.
---@param parallax number How much it scrolls: 0 not at all, and 1 with the firefly.
---@return MOAILayer2D
local function addLayer(parallax)
  local layer = MOAILayer2D.new()
  layer:setViewport(viewport)
  layer:setCamera(stage.camera)
  layer:setParallax(parallax, parallax)
  layers[#layers + 1] = layer
  return layer
end

stage.FAR, stage.NEAR = 0.35, 0.6
stage.sky, stage.far, stage.near = addLayer(0), addLayer(stage.FAR), addLayer(stage.NEAR)
stage.rock, stage.lights, stage.hud = addLayer(1), addLayer(1), addLayer(0)

---@param layer MOAILayer2D
---@param deck MOAIDeck
---@return MOAIProp2D
function stage.put(layer, deck)
  local prop = MOAIProp2D.new()
  prop:setDeck(deck)
  layer:insertProp(prop)
  return prop
end

function stage.shake()
  MOAICoroutine.new():run(function()
    for _, offset in ipairs { 7, -12, 8, -3 } do MOAICoroutine.blockOnAction(stage.camera:movePiv(0, offset, 0.05)) end
  end)
end

return stage
