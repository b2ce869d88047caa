-- What the files in lua/ are written with:
--
--   local t = dofile "../testing.lua"
--   t.test("a prop starts at the origin", function() t.equal({ MOAIProp2D.new():getLoc() }, { 0, 0 }) end)
--
-- The tests of a file run one after another in a coroutine, so they may wait for steps and frames.
local t = {}
local tests = {}

t.isOnWeb = MOAIEnvironment.osBrand == "Web"
-- The disks of the other systems find a name whatever its case.
t.isCaseSensitive = t.isOnWeb or MOAIEnvironment.osBrand == "Linux"

function t.test(name, body) tests[#tests + 1] = { name = name, body = body } end

function t.wait(steps)
  for _ = 1, steps or 1 do coroutine.yield() end
end

local function show(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (type(key) == "number" and "" or tostring(key) .. " = ") .. show(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local function same(a, b, tolerance)
  if type(a) == "number" and type(b) == "number" then return a == b or math.abs(a - b) <= tolerance end
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for _, side in ipairs { a, b } do
    for key in pairs(side) do
      if not same(a[key], b[key], tolerance) then return false end
    end
  end
  return true
end

-- Tables are compared by their contents, and numbers to within `tolerance`.
function t.equal(actual, expected, tolerance)
  if not same(actual, expected, tolerance or 1e-4) then
    error(("got %s, expected %s"):format(show(actual), show(expected)), 2)
  end
end

function t.contains(text, part)
  if not text:find(part, 1, true) then error(("%q is not in %q"):format(part, text), 2) end
end

-- Expects a call to raise an error with `part` in its message, and returns that message.
function t.raises(part, body, ...)
  local ok, problem = pcall(body, ...)
  assert(not ok, "no error was raised")
  t.contains(problem, part)
  return problem
end

-- Returns a function like `raises`, which also expects the message to name a line of this file.
function t.raisesIn(file)
  return function(...) t.contains(t.raises(...), file .. ":") end
end

function t.readFile(path)
  local file = assert(io.open(path, "rb"))
  local contents = file:read "*a"
  file:close()
  return contents
end

-- Calls `body` with the path of a temporary file.
function t.withFile(contents, body)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  file:write(contents)
  file:close()
  body(path)
  os.remove(path)
end

-- Returns what the runtime logs while `body` runs.
function t.log(body)
  local path = os.tmpname()
  MOAILogMgr.openFile(path)
  local ok, problem = pcall(body)
  MOAILogMgr.closeFile()
  local text = t.readFile(path)
  os.remove(path)
  assert(ok, problem)
  return text
end

function t.warns(part, body)
  local text = t.log(body)
  if not text:find(part, 1, true) then error(("expected a warning with %q, got %q"):format(part, text), 2) end
end

-- Opens a black window with one layer, whose origin is in the middle and whose y points up.
function t.stage(width, height)
  MOAISim.openWindow("test", width, height)
  MOAIGfxDevice.setClearColor(0, 0, 0, 1)
  local layer, viewport = MOAILayer.new(), MOAIViewport.new()
  viewport:setSize(width, height)
  viewport:setScale(width, height)
  layer:setViewport(viewport)
  MOAIRenderMgr.setRenderTable { layer }
  return layer, viewport
end

-- A white rectangle around the origin, in a layer if one is given.
function t.box(width, height, layer)
  local deck, prop = MOAIGfxQuad2D.new(), MOAIProp.new()
  deck:setRect(-width / 2, -height / 2, width / 2, height / 2)
  prop:setDeck(deck)
  if layer then layer:insertProp(prop) end
  return prop, deck
end

-- Waits for the next frame, and returns it as an image.
function t.frame()
  local image, done = MOAIImage.new(), false
  MOAIRenderMgr.grabNextFrame(image, function() done = true end)
  repeat t.wait() until done
  return image
end

function t.rgb(image, x, y)
  local r, g, b = image:getRGBA(x, y)
  return { r, g, b }
end

MOAICoroutine.new():run(function()
  local failures = 0
  for _, test in ipairs(tests) do
    local ok, problem = xpcall(test.body, debug.traceback)
    if not ok then
      failures = failures + 1
      print(("FAILED %s\n%s"):format(test.name, problem))
    end
  end
  if failures == 0 and #tests > 0 then print "all passed" end
  os.exit(failures == 0 and 0 or 1)
end)

return t
