-- What the player can do, on keys, a gamepad or the touch overlay.
local input = require "moai.input"

input.setTouchControls { "pad:leftstick", "pad:a", "pad:y", "pad:start" }

return input.new {
  steer = { "arrows", "wasd", "pad:leftstick", "pad:dpad" },
  fire = { "space", "pad:a" },
  again = { "enter", "pad:start", "touch:tap" },
  pause = { "p", "pad:start" },
  levels = { "l", "pad:y" },
  quit = "escape",
}
