-- Topple: pull the stone back with the mouse, let go, and knock every grump off its perch.
-- R starts the level again, D shows what Box2D sees, and Escape quits.
local stage = require "stage"
local game = require "game"

local ESCAPE = 27
local device = MOAIInputMgr.device

device.pointer:setCallback(function(x, y) game.drag(stage.things:wndToWorld(x, y)) end)
device.mouseLeft:setCallback(function(isDown)
  if isDown then game.press(stage.things:wndToWorld(device.pointer:getLoc())) else game.release() end
end)
device.keyboard:setCallback(function(key, isDown)
  if not isDown then return end
  if key == ESCAPE then os.exit() end
  if key == ("r"):byte() then game.start(game.level) end
  if key == ("d"):byte() then stage.toggleOutlines() end
end)

game.start(1)
MOAICoroutine.new():run(function()
  while true do
    game.update()
    coroutine.yield()
  end
end)
