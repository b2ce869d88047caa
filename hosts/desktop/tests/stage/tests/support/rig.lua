local test = require "moai.test"

local rig = { BLACK = { 0, 0, 0 }, WHITE = { 1, 1, 1 }, RED = { 1, 0, 0 }, GREEN = { 0, 1, 0 }, BLUE = { 0, 0, 1 } }

-- Returns a stage of 200 x 100 unless the options say otherwise, and the game.
function rig.open(options)
  local game, all = test.start { draws = true }, { width = 200, height = 100, filter = "nearest" }
  for name, value in pairs(options or {}) do all[name] = value end
  return require("moai.stage").open(all), game
end

-- Returns the colours of the next frame at points, given as x, y, x, y and so on.
function rig.colors(...)
  local image, points, colors = MOAIImage.new(), { ... }, {}
  MOAIRenderMgr.grabNextFrame(image)
  test.step()
  for at = 1, #points, 2 do
    local r, g, b = image:getRGBA(points[at], points[at + 1])
    colors[#colors + 1] = { r, g, b }
  end
  return colors
end

function rig.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

-- Writes strip.png, which has a red, a green, a blue and a white square of 8 pixels.
function rig.writeStrip()
  local image = MOAIImage.new()
  image:init(32, 8)
  for number, color in ipairs { rig.RED, rig.GREEN, rig.BLUE, rig.WHITE } do
    image:fillRect(8 * number - 8, 0, 8 * number, 8, color[1], color[2], color[3], 1)
  end
  image:writePNG "strip.png"
end

return rig
