-- The cases of ../main.lua in LÖVE 11.
local graphics, cases, shown = love.graphics, {}, {}
local cjson = os.getenv "CASE" == "json" and select(2, pcall(require, "cjson"))

function cases.picture(path)
  local image = graphics.newImage(path)
  shown[1] = { image, 280, 0, 0, 720 / image:getWidth() }
  return image:getWidth()
end

function cases.font(path)
  local file, text, y = love.filesystem.newFileData(path), love.filesystem.read "ascii.txt", 0
  for i, size in ipairs { 12, 16, 24, 32, 48, 64 } do
    local label = graphics.newText(graphics.newFont(file, size))
    label:setf(text, 1280, "left")
    shown[i], y = { label, 0, y }, y + size * 3
  end
  return #text
end

function cases.sound(path) return love.sound.newSoundData(path):getSampleCount() end

-- LÖVE has no JSON of its own. Without lua-cjson the result is -1, and the case is skipped.
function cases.json(path) return type(cjson) == "table" and #cjson.decode((love.filesystem.read(path))) or -1 end

function cases.files(count)
  local bytes = 0
  for i = 1, tonumber(count) do bytes = bytes + #love.filesystem.read("data/" .. i .. ".txt") end
  return bytes
end

local function mark(name, check)
  print(string.format("%s %.6f %d", name, os.clock(), check or 0))
  io.flush()
end

love.update = coroutine.wrap(function()
  local case, check = cases[os.getenv "CASE"], nil
  if case then
    for _ = 1, 3 do coroutine.yield() end
    mark "begin"
    check = case(os.getenv "INPUT")
  end
  coroutine.yield()
  mark("end", check)
  love.event.quit()
end)

function love.draw()
  for _, arguments in ipairs(shown) do graphics.draw(unpack(arguments)) end
end

function love.errorhandler(message) io.stderr:write(debug.traceback(message), "\n") end

-- The default loop sleeps for a millisecond after each frame.
function love.timer.sleep() end
