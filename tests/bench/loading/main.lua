-- Does the case that CASE in the environment names, for scripts/race-loading, which makes the files.
-- A case is timed up to the end of the frame that follows it. It returns a value that shows the work was done.
MOAISim.openWindow("bench", 1280, 720)
local viewport, layer = MOAIViewport.new(), MOAILayer2D.new()
viewport:setSize(1280, 720)
viewport:setScale(1280, -720)
layer:setViewport(viewport)
MOAIRenderMgr.setRenderTable { layer }

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

local cases = {}

function cases.picture(path)
  local deck, prop = MOAIGfxQuad2D.new(), MOAIProp2D.new()
  local texture = deck:setTexture(path)
  deck:setRect(-360, -360, 360, 360)
  prop:setDeck(deck)
  layer:insertProp(prop)
  return (texture:getSize())
end

function cases.font(path)
  local font, text, y = MOAIFont.new(), read "ascii.txt", -360
  font:load(path)
  for _, size in ipairs { 12, 16, 24, 32, 48, 64 } do
    local label = MOAITextBox.new()
    label:setFont(font)
    label:setTextSize(size)
    label:setRect(-640, y, 640, y + 720)
    label:setString(text)
    layer:insertProp(label)
    y = y + size * 3
  end
  return #text
end

-- MOAIUntzSound would stream a file this long.
function cases.sound(path)
  local buffer = MOAIUntzSampleBuffer.new()
  buffer:load(path)
  return (select(3, buffer:getInfo()))
end

function cases.json(path) return #MOAIJsonParser.decode(read(path)) end

function cases.files(count)
  local bytes = 0
  for i = 1, tonumber(count) do bytes = bytes + #read("data/" .. i .. ".txt") end
  return bytes
end

local function mark(name, check)
  print(string.format("%s %.6f %d", name, os.clock(), check or 0))
  io.flush()
end

MOAICoroutine.new():run(function()
  local case, check = cases[os.getenv "CASE"], nil
  if case then
    for _ = 1, 3 do coroutine.yield() end
    mark "begin"
    check = case(os.getenv "INPUT")
  end
  coroutine.yield()
  mark("end", check)
end)
