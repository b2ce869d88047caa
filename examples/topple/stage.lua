-- The window, its layers and the landscape. The origin is on the ground at the left edge, and y points up.
local art = require "art"

local WIDTH, HEIGHT, GROUND = 960, 540, 60
local stage = { WIDTH = WIDTH }

MOAISim.openWindow("Topple", WIDTH, HEIGHT)
local viewport, camera = MOAIViewport.new(), MOAICamera2D.new()
viewport:setSize(WIDTH, HEIGHT)
viewport:setScale(WIDTH, HEIGHT)
camera:setLoc(WIDTH / 2, HEIGHT / 2 - GROUND)

---@return MOAILayer2D
local function newLayer()
  local layer = MOAILayer2D.new()
  layer:setViewport(viewport)
  layer:setCamera(camera)
  return layer
end

local scenery = newLayer()
stage.things, stage.outlines, stage.signs = newLayer(), newLayer(), newLayer()
MOAIRenderMgr.setRenderTable { scenery, stage.things, stage.outlines, stage.signs }

local showsOutlines = false
stage.outlines:showDebugLines(showsOutlines)

function stage.toggleOutlines()
  showsOutlines = not showsOutlines
  stage.outlines:showDebugLines(showsOutlines)
end

---@param layer MOAILayer2D
---@param deck MOAIGfxQuad2D
---@param x? number
---@param y? number
---@return MOAIProp2D
function stage.show(layer, deck, x, y)
  local prop = MOAIProp2D.new()
  prop:setDeck(deck)
  prop:setLoc(x or 0, y or 0)
  layer:insertProp(prop)
  return prop
end

---Scatters specks that fade away.
---@param x number
---@param y number
---@param color Color
---@param count integer
function stage.burst(x, y, color, count)
  for _ = 1, count do
    local speck = stage.show(stage.things, art.dot, x, y)
    local angle, reach = math.random() * 2 * math.pi, math.random(20, 70)
    speck:setColor(color[1], color[2], color[3], 1)
    speck:setScl(0.6 + math.random())
    speck:moveLoc(reach * math.cos(angle), reach * math.sin(angle), 0.6, MOAIEaseType.EASE_IN)
    local fade = assert(speck:seekColor(0, 0, 0, 0, 0.6, MOAIEaseType.EASE_OUT))
    fade:setListener(MOAIAction.EVENT_STOP, function() stage.things:removeProp(speck) end)
  end
end

stage.show(scenery, art.sky(WIDTH, HEIGHT), WIDTH / 2, HEIGHT / 2 - GROUND)
stage.show(scenery, art.hills(WIDTH, 200, 1, { 0.62, 0.42, 0.55 }), WIDTH / 2, 100)
stage.show(scenery, art.hills(WIDTH, 110, 2.3, { 0.4, 0.32, 0.48 }), WIDTH / 2, 55)
stage.show(scenery, art.ground(WIDTH, GROUND), WIDTH / 2, -GROUND / 2)

return stage
