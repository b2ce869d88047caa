-- Topple: pull the stone back, let go, and knock every grump off its perch. Drag it with the mouse or a finger, or
-- move it with the arrows or a stick and shoot with Space or A. R or Y starts the level again, D or X shows what Box2D
-- sees, P or Start pauses, and Escape quits.
local input = require "moai.input"
local stage = require "stage"
local game = require "game"

-- In pixels a second.
local AIM_SPEED = 110

local controls = input.new {
  grab = "mouse:left",
  aim = { "arrows", "pad:leftstick", "pad:dpad" },
  shoot = { "space", "pad:a" },
  restart = { "r", "pad:y" },
  outlines = { "d", "pad:x" },
  pause = { "p", "pad:start" },
  quit = "escape",
}
input.setTouchControls { "pad:leftstick", "pad:a", "pad:y", "pad:start" }

local playing, paused = MOAIActionMgr.getRoot(), MOAIAction.new()

-- Time passes only under the root action, but input handlers run whatever that is.
local function togglePause()
  local wasPlaying = MOAIActionMgr.getRoot() == playing
  MOAIActionMgr.setRoot(wasPlaying and paused or playing)
  game.showPause(wasPlaying)
end

-- A finger would hide the stone, so it pulls from wherever it lands.
---@param phase string
---@param dx number
---@param dy number
local function pullWithFinger(phase, _, _, dx, dy)
  if MOAIActionMgr.getRoot() == paused then return end
  game.nudge(dx, -dy)
  if phase == "end" then game.shoot() end
end

local function followMouse()
  local x, y = stage.things:wndToWorld(input.pointer())
  -- A tap clicks too, and must not waste a stone.
  local isStrayTap = input.lastDevice() == "touch" and game.state == "playing"
  if controls:pressed "grab" and not isStrayTap then game.press(x, y) end
  game.drag(x, y)
  if not controls:down "grab" then game.release() end
end

---@param seconds number
local function update(seconds)
  followMouse()
  local x, y = controls:vector "aim"
  game.nudge(x * AIM_SPEED * seconds, y * AIM_SPEED * seconds)
  if controls:pressed "shoot" then game.shoot() end
  if controls:pressed "restart" then game.start(game.level) end
  game.showHint(input.lastDevice() == "pad" or input.lastDevice() == "touch")
  game.update()
end

input.on("pan", pullWithFinger)
controls:onPress("outlines", stage.toggleOutlines)
controls:onPress("pause", togglePause)
controls:onPress("quit", os.exit)

game.start(1)
MOAICoroutine.new():run(function()
  while true do update(coroutine.yield()) end
end)
