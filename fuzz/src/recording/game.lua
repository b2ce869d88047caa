-- Asks the journal for one of everything, and listens to all input.
local device, buffer = MOAIInputMgr.device, MOAIDataBuffer.new()
for _, name in ipairs { "keyboard", "pointer", "mouseLeft", "wheel", "touch", "joystick" } do
  if device[name] then device[name]:setCallback(function() end) end
end
require "moai.input"

local file = io.open "Cargo.toml"
if file then file:close() end
buffer:load "Cargo.toml"
MOAIFileSystem.checkFileExists "absent"
MOAIFileSystem.listFiles "absent"
os.getenv "ABSENT"
os.date()

MOAICoroutine.new():run(function()
  while true do
    os.clock()
    os.time()
    MOAISim.getDeviceTime()
    coroutine.yield()
  end
end)
