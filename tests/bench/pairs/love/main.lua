-- Runs the LÖVE half of a pair, timed as scene.lua times ours. A half returns `update`, `draw` and `check`.
local WARM_UP, MEASURED = 30, 120
scene = { WIDTH = 1280, HEIGHT = 720 }
function scene.size(default) return tonumber(os.getenv("N")) or default end
function scene.spot(i)
  return (i * 0.6180339887 % 1 - 0.5) * scene.WIDTH, (i * 0.7548776662 % 1 - 0.5) * scene.HEIGHT
end
function scene.file(name) return love.filesystem.newFileData(assert(io.open(name, "rb")):read "*a", name) end
function scene.image(name) return love.graphics.newImage(scene.file(name)) end

local half, frame, start = nil, 0, nil
function love.load(arguments) half = dofile(arguments[1]) end
function love.errorhandler(message) print(debug.traceback(message)) end

function love.update()
  frame = frame + 1
  if frame == WARM_UP + 1 then start = os.clock() end
  if frame > WARM_UP + MEASURED then
    print(string.format("ms_per_frame=%.4f check=%.1f", (os.clock() - start) * 1000 / MEASURED, half.check()))
    return love.event.quit()
  end
  if half.update then half.update(frame) end
end

function love.draw()
  love.graphics.translate(scene.WIDTH / 2, scene.HEIGHT / 2)
  if half.draw then half.draw() end
end
