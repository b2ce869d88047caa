-- What the tests' games begin with: a blue window with a green, textured box in its middle.
-- luacheck: globals input save layer box
input, save = require "moai.input", require "moai.save"

MOAISim.openWindow("", 320, 240)
MOAIGfxDevice.setClearColor(0, 0, 1, 1)
local viewport, image, texture, deck = MOAIViewport.new(), MOAIImage.new(), MOAITexture.new(), MOAIGfxQuad2D.new()
viewport:setSize(320, 240)
viewport:setScale(320, 240)
layer, box = MOAILayer.new(), MOAIProp.new()
layer:setViewport(viewport)
MOAIRenderMgr.setRenderTable { layer }

image:init(2, 2)
image:fillRect(0, 0, 2, 2, 0, 1, 0, 1)
texture:load(image)
deck:setTexture(texture)
deck:setRect(-20, -20, 20, 20)
box:setDeck(deck)
layer:insertProp(box)

MOAICoroutine.new():run(function()
  coroutine.yield()
  print "running"
end)
