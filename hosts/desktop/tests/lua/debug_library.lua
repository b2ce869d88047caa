local t = dofile "../testing.lua"

local function fails(part, ...)
  local ok, problem = pcall(...)
  assert(not ok, "expected an error with " .. part)
  t.contains(problem, part)
end

local function swapLocal()
  local answer = 41
  local name, value = debug.getlocal(1, 1)
  return { name, value, debug.setlocal(1, 1, 42), answer }
end
local onMainThread = swapLocal()

t.test("a game reads and writes its own locals", function()
  t.equal(onMainThread, { "answer", 41, "answer", 42 })
  t.equal(swapLocal(), onMainThread)
  t.equal(debug.getlocal(function(first) return first end, 1), "first")
  fails("level out of range", debug.getlocal, 99, 1)
  fails("bad argument #2", debug.getlocal, 1)
end)

t.test("and those of a coroutine, its own included", function()
  local thread = coroutine.create(function(kept)
    coroutine.yield(debug.getlocal(coroutine.running(), 1, 1))
    return kept
  end)
  t.equal({ coroutine.resume(thread, "old") }, { true, "kept", "old" })
  t.equal({ debug.getlocal(thread, 1, 1) }, { "kept", "old" })
  debug.setlocal(thread, 1, 1, "new")
  t.equal({ coroutine.resume(thread) }, { true, "new" })
end)

t.test("a game reads, writes and joins its own upvalues", function()
  local first, second = 1, 2
  local function readFirst() return first end
  local function readSecond() return second end
  t.equal({ debug.getupvalue(readFirst, 1) }, { "first", 1 })
  debug.setupvalue(readSecond, 1, 3)
  debug.upvaluejoin(readFirst, 1, readSecond, 1)
  t.equal(readFirst(), 3)
end)

t.test("a loop's hidden variables stay as they are", function()
  for _ in pairs { 1, 2 } do
    t.equal({ debug.getlocal(1, 2) }, { "(for state)" })
    fails("cannot change (for state)", function() return (debug.setlocal(4, 2, 0)) end)
  end
end)

t.test("built-in functions keep their upvalues and locals to themselves", function()
  local prop = MOAIProp2D.new()
  for _, body in ipairs { prop.setLoc, prop.setDeck, MOAIProp2D.new, pairs, coroutine.wrap(print), debug.setlocal } do
    t.equal({ debug.getupvalue(body, 1) }, {})
    fails("cannot change a built-in function", debug.setupvalue, body, 1, 0)
    fails("cannot change a built-in function", debug.upvaluejoin, swapLocal, 1, body, 1)
  end
  string.gsub("a", "a", function()
    t.equal({ debug.getlocal(2, 1) }, {})
    fails("cannot change a built-in function", function() return (debug.setlocal(5, 1, 0)) end)
  end)
end)

t.test("a game gets only its own functions from a stack", function()
  local function describe() return debug.getinfo(1), debug.getinfo(2, "fS"), debug.getinfo(99) end
  local _, own, caller, beyond = pcall(describe)
  assert(own.func == describe and own.currentline == debug.getinfo(describe, "S").linedefined)
  assert(caller.what == "C" and caller.func == nil and beyond == nil)
  assert(debug.getinfo(print).func == print)
end)

t.test("objects and the registry are closed", function()
  local prop = MOAIProp2D.new()
  t.equal(debug.getfenv(prop), nil)
  fails("cannot change a Moai object", debug.setfenv, prop, {})
  assert(debug.getfenv(swapLocal) == _G and debug.getregistry()._LOADED == package.loaded)
  for key in pairs(debug.getregistry()) do debug.getregistry()[key] = nil end
  collectgarbage()
  prop:moveLoc(1, 2, 0.01)
  t.wait(3)
  t.equal({ prop:getLoc() }, { 1, 2 })
end)
