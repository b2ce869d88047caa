-- Prints the nanoseconds that each bound function takes in a compiled loop. `scripts/bench --report functions` runs it
-- under --strict, in an empty folder, with the path of the classes' annotations as its argument.
--
-- Arguments are made from their declared types. A function that refuses them is printed with no time.
local SECONDS = tonumber(os.getenv "SECONDS_EACH") or 0.003

-- These would end the run, wait for input, print, or change what the other calls find.
local SKIPPED_CLASSES = { MOAIFileSystem = true, MOAILogMgr = true }
local SKIPPED_NAMES = { "crash", "^report", "^dump", "openWindow", "setLeakTracking", "Async$", "^http", "Sync$" }

local function fresh(class) return rawget(_G, class) and rawget(_G[class], "new") and _G[class].new() end

local function body()
  local world = MOAIBox2DWorld.new()
  local made = world:addBody(MOAIBox2DBody.DYNAMIC)
  made.world = world
  return made
end

local function filled(class, method, ...)
  local object = fresh(class)
  object[method](object, ...)
  return object
end

local makers = {
  number = function() return 1 end,
  integer = function() return 1 end,
  any = function() return 1 end,
  boolean = function() return false end,
  string = function() return "text" end,
  table = function() return {} end,
  ["function"] = function() return function() end end,
  MOAIBox2DBody = body,
  MOAIBox2DFixture = function()
    local owner = body()
    local fixture = owner:addCircle(0, 0, 1)
    fixture.owner = owner
    return fixture
  end,
  MOAIImage = function() return filled("MOAIImage", "init", 8, 8) end,
  MOAIGrid = function() return filled("MOAIGrid", "initRectGrid", 8, 8) end,
  MOAIAnimCurve = function() return filled("MOAIAnimCurve", "reserveKeys", 1) end,
  MOAIStream = function() return filled("MOAIMemStream", "open") end,
  MOAIAnimCurveBase = function() return fresh "MOAIAnimCurve" end,
  MOAIDeck = function() return fresh "MOAIGfxQuad2D" end,
  MOAIGridSpace = function() return filled("MOAIGrid", "initRectGrid", 8, 8) end,
  MOAILuaObject = function() return fresh "MOAIProp" end,
  MOAINode = function() return fresh "MOAIProp" end,
  MOAITransformBase = function() return fresh "MOAITransform" end,
}

local function make(kind) return (makers[kind] or fresh)(kind) end

local function nanoseconds(class, separator, name, kinds)
  local names, arguments = { "receiver" }, { separator == ":" and make(class) or _G[class] }
  for position, kind in ipairs(kinds) do
    names[position + 1], arguments[position + 1] = "argument" .. position, make(kind)
  end
  local source = "local count, %s = ... for _ = 1, count do receiver%s%s(%s) end"
  local all, passed = table.concat(names, ", "), table.concat(names, ", ", 2)
  local loop = assert(loadstring(source:format(all, separator, name, passed)))
  local count, seconds = 1, 0
  while seconds < SECONDS and count < 2 ^ 17 do
    count = 2 * count
    local start = os.clock()
    loop(count, unpack(arguments, 1, #names))
    seconds = os.clock() - start
  end
  return 1e9 * seconds / count
end

local function isSkipped(class, name)
  for _, pattern in ipairs(SKIPPED_NAMES) do
    if name:find(pattern) then return true end
  end
  return SKIPPED_CLASSES[class]
end

local function timeAll()
  local kinds = {}
  for line in io.lines(arg[1]) do
    local kind = line:match "^%-%-%-@param %S+ ([%w_]+)"
    local class, separator, name = line:match "^function ([%w_]+)([.:])(%w+)"
    -- An optional argument is given only if it is a number.
    if kind and (kind == "number" or not line:find "^%S+ %S+%?") then kinds[#kinds + 1] = kind end
    if name then
      local isTimed, time = false, nil
      if not isSkipped(class, name) then isTimed, time = pcall(nanoseconds, class, separator, name, kinds) end
      print(class .. separator .. name, isTimed and ("%.1f"):format(time) or "")
      MOAIActionMgr.getRoot():clear()
      collectgarbage()
    end
    if not line:find "^%-%-" then kinds = {} end
  end
end

timeAll()
os.exit(0)
