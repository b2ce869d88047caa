-- Notes all the input that it gets, and shows a square that the tests can move.
local state = require "state"
local device, input = MOAIInputMgr.device, require "moai.input"

MOAISim.openWindow("Probe", 64, 48)
local viewport, layer, deck = MOAIViewport.new(), MOAILayer2D.new(), MOAIGfxQuad2D.new()
viewport:setSize(64, 48)
viewport:setScale(64, 48)
layer:setViewport(viewport)
MOAIRenderMgr.setRenderTable { layer }
deck:setRect(-8, -8, 8, 8)
state.layer, state.square = layer, MOAIProp2D.new()
state.square:setDeck(deck)
layer:insertProp(state.square)

local function noter(kind)
  return function(...) table.insert(state.events, table.concat({ kind, ... }, " ")) end
end
for _, event in ipairs { "press", "release", "text", "pointer", "padConnect", "swipe" } do
  input.on(event, noter(event))
end
device.wheel:setCallback(noter "wheel")

MOAICoroutine.new():run(function()
  while true do
    coroutine.yield()
    state.steps = state.steps + 1
    if device.keyboard:keyDown "q" then os.exit() end
  end
end)
