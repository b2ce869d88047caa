-- A game whose shares of work are known, for scripts/bench-profiler and the profiler's tests. It times each kind of
-- work on the processor's clock. The three functions that the JIT inlines cannot be timed apart, but do the same
-- arithmetic once, twice and three times.
-- luacheck: globals Measure

-- Each result needs the one before, so the processor cannot overlap the functions.
local function inlinedOnce(x) return (x + 0.3) / 1.3 end
local function inlinedTwice(x) return ((x + 0.3) / 1.3 + 0.3) / 1.3 end
local function inlinedThrice(x) return (((x + 0.3) / 1.3 + 0.3) / 1.3 + 0.3) / 1.3 end

local function hotLoop()
  local x = 1
  for _ = 1, 50000 do x = inlinedThrice(inlinedTwice(inlinedOnce(x))) end
  return x
end

local function interpreted()
  local x = 1
  for round = 1, 60000 do x = (x + round % 7) / 1.3 end
  return x
end
jit.off(interpreted)

local function inCoroutine()
  local x = 1
  while true do
    for _ = 1, 100000 do x = (x + 0.3) / 1.3 end
    coroutine.yield(x)
  end
end

local image = MOAIImage.new()
image:init(512, 512)
local function boundFunction() image:fillRect(0, 0, 512, 512, 1, 0, 0, 1) end

local transform = MOAITransform.new()
local function fastPath()
  for round = 1, 30000 do transform:setLoc(round, 0) end
end

-- The node graph updates all of these in each step, with no Lua.
local root, children = MOAITransform.new(), {}
for number = 1, 20000 do
  children[number] = MOAITransform.new()
  children[number]:setParent(root)
end
root:moveRot(0, 0, 1e6, 1e6, MOAIEaseType.LINEAR)

local WORK = {
  { "hotLoop", hotLoop },
  { "interpreted", interpreted },
  { "inCoroutine", coroutine.wrap(inCoroutine) },
  { "MOAIImage:fillRect", boundFunction },
  { "fastPath", fastPath },
  { "[garbage collector]", function() collectgarbage() end },
}

---@type table<string, number>
local seconds = {}

-- Runs the work for some steps, and prints the seconds of each kind on one line. The console calls it.
---@param steps integer
function Measure(steps)
  local mark = os.clock()
  local function endPart(name)
    local now = os.clock()
    seconds[name], mark = (seconds[name] or 0) + now - mark, now
  end
  seconds = {}
  for _ = 1, steps do
    for _, work in ipairs(WORK) do
      work[2]()
      endPart(work[1])
    end
    coroutine.yield()
    endPart "no Lua"
  end
  local loop = seconds.hotLoop
  seconds.hotLoop, seconds.inlinedOnce, seconds.inlinedTwice, seconds.inlinedThrice = nil, loop / 6, loop / 3, loop / 2
  print(MOAIJsonParser.encode(seconds), children[1] and "measured")
end

-- With a number of steps as its argument, it needs no console.
if arg[1] then
  MOAICoroutine.new():run(function()
    Measure(tonumber(arg[1]) --[[@as integer]])
    os.exit()
  end)
end
