local t = dofile "../testing.lua"

-- On the web a fast path is in C, so there another function that is built in Lua stands in.
local fastPath = t.isOnWeb and io.lines or MOAIProp2D.new().setLoc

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

t.test("a stack gives the functions that the game has already", function()
  local function describe() return debug.getinfo(1), debug.getinfo(2, "fS"), debug.getinfo(99) end
  local _, own, caller, beyond = pcall(describe)
  assert(own.func == describe and own.currentline == debug.getinfo(describe, "S").linedefined)
  assert(caller.what == "C" and caller.func == pcall and beyond == nil)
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

t.test("the environment of a built-in function is the game's own, and stays as it is", function()
  for _, body in ipairs { fastPath, io.open, MOAIProp2D.extend, require("moai.graphviz").nodeGraph } do
    assert(getfenv(body) == _G and debug.getfenv(body) == _G)
    fails("cannot change a built-in function", setfenv, body, {})
    fails("cannot change a built-in function", debug.setfenv, body, {})
    fails("unable to dump", string.dump, body)
  end
  MOAIProp2D.extend("Extended", function()
    assert(getfenv(2) == _G)
    fails("cannot change a built-in function", function() return (setfenv(5, {})) end)
  end)
  fails("module must be called by", MOAIProp2D.extend, "Extended", module)
  assert(rawget(_G, "gameGlobals") == nil)
end)

t.test("a game's own environments work as in Lua 5.1", function()
  local globals = { answer = 42, getfenv = getfenv }
  local function swap()
    setfenv(1, globals)
    return getfenv(), (getfenv(1))
  end
  local first, second = swap()
  assert(first == globals and second == globals and getfenv(swap) == globals and getfenv(0) == _G)
  loadstring "module('made', package.seeall) answer = type(1)" ()
  t.equal(package.loaded.made.answer, "number")
  fails("invalid level", getfenv, 99)
end)

t.test("the JIT and the FFI hand nothing over", function()
  assert(rawget(jit, "attach") == nil)
  fails("invalid option", debug.getinfo, coroutine.create(print), 0, ">f")
  if t.isOnWeb then return fails("malformed number", assert, loadstring "return 1LL") end
  local cdata = loadstring "return 1LL" ()
  assert(debug.getmetatable(cdata) == nil)
  fails("cannot change a cdata value", debug.setmetatable, cdata, {})
end)

t.test("the id of an upvalue can be compared, and is no address to read through", function()
  local prop, closures, ids = MOAIProp2D.new(), {}, {}
  local function first() return prop end
  local function second() return prop, ids end
  assert(debug.upvalueid(first, 1) == debug.upvalueid(second, 1))
  assert(debug.upvalueid(first, 1) ~= debug.upvalueid(second, 2))
  for i = 1, 400000 do closures[i] = function() return i end end
  for i = 1, #closures, 1000 do ids[#ids + 1] = debug.upvalueid(closures[i], 1) end
  for i = 1, #closures do closures[i] = nil end
  collectgarbage()
  collectgarbage()
  t.warns("self should be", function()
    for _, id in ipairs(ids) do prop.setLoc(id, 1, 2) end
  end)
end)

t.test("built-in Lua looks like C", function()
  local info = debug.getinfo(fastPath, "SluL")
  t.equal(info, {
    what = "C", source = "=[C]", short_src = "[C]", linedefined = -1, lastlinedefined = -1, currentline = -1,
    nups = 0, nparams = 0, isvararg = true,
  })
end)

t.test("a profiler that counts calls by function sees each frame", function()
  local prop, calls, lines = MOAIProp2D.new(), {}, {}
  local function work()
    for i = 1, 3 do prop:setLoc(i, math.random(5)) end
    loadstring "return 1" ()
  end
  local function hook(event)
    local info = debug.getinfo(2, "fnS")
    if event == "line" then lines[info.what] = true end
    if event == "call" then calls[info.func] = (calls[info.func] or 0) + 1 end
    assert(debug.getinfo(info.func, "S").what == info.what)
  end
  debug.sethook(hook, "crl")
  work()
  local current, mask = debug.gethook()
  debug.sethook()
  assert(current == hook and mask == "crl" and debug.gethook() == nil)
  t.equal({ calls[work], calls[prop.setLoc], calls[math.random], calls[loadstring] }, { 1, 3, 3, 1 })
  assert(calls[type] == nil, "the calls within a fast path are hidden")
  t.equal(lines, { Lua = true, main = true })
end)

t.test("a frame of the runtime's own gives a stand-in, which cannot be called", function()
  local function outer()
    local info
    load(function() info = info or debug.getinfo(2) end)
    return info
  end
  assert(outer().what == "C" and outer().func == outer().func)
  fails("belongs to the runtime", outer().func)
end)
