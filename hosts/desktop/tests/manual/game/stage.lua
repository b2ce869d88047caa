-- The globals that any block may take for granted: `layer`, which is in view, and `prop`, a square in its middle.
local SIDE = 200
MOAISim.openWindow("Manual", SIDE, SIDE)

local viewport, layer, square, prop = MOAIViewport.new(), MOAILayer2D.new(), MOAIGfxQuad2D.new(), MOAIProp2D.new()
viewport:setSize(SIDE, SIDE)
viewport:setScale(SIDE, SIDE)
layer:setViewport(viewport)
MOAIRenderMgr.setRenderTable { layer }
square:setRect(-4, -4, 4, 4)
prop:setDeck(square)
layer:insertProp(prop)

_G.layer, _G.prop = layer, prop
