-- The language and its library. The web has an interpreter of its own, which must give what LuaJIT's gives.
local t = dofile "../testing.lua"

local function errorOf(source) return select(2, pcall(assert(loadstring(source, "=code")))) end
local function pack(...) return { n = select("#", ...), ... } end

t.test("goto continues a loop, and each pass has upvalues of its own", function()
  local getters = {}
  for i = 1, 4 do
    if i % 2 == 0 then goto continue end
    getters[#getters + 1] = function() return i end
    ::continue::
  end
  t.equal({ #getters, getters[1](), getters[2]() }, { 2, 1, 3 })
end)

t.test("a coroutine yields across pcall, xpcall, metamethods and iterators", function()
  local yield = coroutine.yield
  local waiting = setmetatable({}, {
    __index = function() return yield "index" end,
    __newindex = function() yield "newindex" end,
    __add = function() return yield "add" end,
    __lt = function() return yield "lt" end,
    __concat = function() return yield "concat" end,
  })
  local run = coroutine.wrap(function()
    local results = { select(2, pcall(yield, "pcall")), waiting.x, waiting + 1, waiting < waiting, "a" .. waiting .. 1 }
    waiting.x = 1
    results[6] = select(2, xpcall(function() error(yield "xpcall", 0) end, string.upper))
    for value in function(_, last) return not last and yield "iterator" or nil end do results[7] = value end
    return results
  end)
  local heard, answer = {}, run()
  while type(answer) == "string" do heard[#heard + 1], answer = answer, run(answer) end
  t.equal(heard, { "pcall", "index", "add", "lt", "concat", "newindex", "xpcall", "iterator" })
  t.equal(answer, { "pcall", "index", "add", true, "aconcat", "XPCALL", "iterator" })
end)

t.test("coroutines pass values both ways, and report their states", function()
  local thread = coroutine.create(function(...) error(pack(coroutine.yield(...))) end)
  t.equal(pack(coroutine.resume(thread, 1, nil, 3, nil)), { n = 5, true, 1, nil, 3 })
  t.equal({ coroutine.resume(thread, unpack({}, 1, 300)) }, { false, { n = 300 } })
  t.equal({ coroutine.resume(thread) }, { false, "cannot resume dead coroutine" })
  t.contains(errorOf "coroutine.wrap(function() error 'inner' end)()", "code:1: inner")
  t.contains(errorOf "table.sort({ 1, 2 }, coroutine.yield)", "attempt to yield across")
end)

t.test("calls adjust their arguments and results", function()
  local function same(...) return ... end
  local function rest(_, second, ...) return second, select("#", ...) end
  local callable = setmetatable({}, { __call = function(_, ...) return ... end })
  local function count(left) return left == 0 and "done" or (function(...) return count(...) end)(left - 1) end
  t.equal({ pack(rest()), pack(rest(1, 2, nil, nil)), pack((same(1, 2))) }, { { n = 2, nil, 0 }, pack(2, 2), pack(1) })
  t.equal({ same(1, 2), same(3, 4) }, { 1, 3, 4 })
  t.equal({ pcall(pcall, pcall, callable, 5) }, { true, true, true, 5 })
  t.equal({ (function() return callable(6, 7) end)() }, { 6, 7 })
  t.equal({ #{ same(unpack({ ("x"):rep(5000):byte(1, -1) })) }, count(200) }, { 5000, "done" })
  t.equal(loadstring "local function f(n) if n > 0 then return f(n - 1) end return n end return f(1e6)" (), 0)
end)

t.test("operators treat numbers, strings and NaN as Lua 5.1 does", function()
  local nan, seven = 0 / 0, "7"
  t.equal({ -7 % 3, 7 % -3, 5.5 % 2, 2 ^ -1, seven + 1, -seven, 1 .. 2 }, { 2, -2, 1.5, 0.5, 8, -7, "12" })
  t.equal({ nan < 1, nan >= 1, nan == nan, nan ~= nan, "a" < "b", 0 == -0 }, { false, false, false, true, true, true })
  local meta = { __eq = function() return 1 end, __lt = function() end, __unm = function() return "minus" end }
  local a, b = setmetatable({}, meta), setmetatable({}, meta)
  t.equal({ a == b, a ~= b, a < b, a <= b, -a, a == 1 }, { true, false, false, true, "minus", false })
end)

t.test("loops count in both directions, and pairs survives a replaced next", function()
  local seen = {}
  for i = 1, 0, -0.5 do seen[#seen + 1] = i end
  for i = "2", "3" do seen[#seen + 1] = i end
  for _, value in ipairs { 4, 5, nil, 6 } do seen[#seen + 1] = value end
  local next = function(_, last) return not last and 7 or nil end -- luacheck: ignore
  for key in next, {} do seen[#seen + 1] = key end
  t.equal(seen, { 1, 0.5, 0, 2, 3, 4, 5, 7 })
end)

t.test("errors name the variable and the line", function()
  for source, message in pairs {
    ["local a = 1\nreturn a.b"] = "code:2: attempt to index local 'a' (a number value)",
    ["missing.x = 1"] = "code:1: attempt to index global 'missing' (a nil value)",
    ["local t = {}\n\nt.x:y()"] = "code:3: attempt to index field 'x' (a nil value)",
    ["local t = {} return t.f()"] = "code:1: attempt to call field 'f' (a nil value)",
    ["return {} + 1"] = "code:1: attempt to perform arithmetic on a table value",
    ["return 1 < 'a'"] = "code:1: attempt to compare number with string",
    ["local t = {} t[0 / 0] = 1"] = "code:1: table index is NaN",
    ["for i = 1, {} do end"] = "code:1: 'for' limit must be a number",
    ["math.floor {}"] = "code:1: bad argument #1 to 'floor' (number expected, got table)",
    ["pairs(nil)"] = "code:1: bad argument #1 to 'pairs' (table expected, got nil)",
  } do
    t.equal(errorOf(source), message)
  end
end)

t.test("runaway recursion is an error, by whichever way it goes", function()
  for _, source in ipairs {
    "local function f() return 1 + f() end f()",
    "local function f(...) return 1 + f(1, ...) end f()",
    "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) return t.x",
    "local function f() coroutine.wrap(f)() end f()",
    "local function f() ('x'):gsub('x', f) end f()",
    "local function f() table.sort({ 1, 2 }, f) end f()",
    "local function f() assert(load(f)) end f()",
  } do
    t.contains(errorOf(source), "stack overflow")
  end
end)

t.test("bit works on 32 bits", function()
  t.equal({ bit.tobit(2 ^ 32 + 5), bit.bnot(0), bit.band(0xff, 0x3c, "15"), bit.bor(1, 4), bit.bxor(5, 1) },
    { 5, -1, 12, 5, 4 })
  t.equal({ bit.lshift(1, 33), bit.rshift(-1, 28), bit.arshift(-16, 2), bit.rol(2 ^ 31, 1), bit.ror(1, 1) },
    { 2, 15, -4, 1, -2 ^ 31 })
  t.equal(bit.tohex(bit.bswap(0x12345678)), "78563412")
end)

t.test("the fast functions of math and string convert their arguments", function()
  t.equal({ math.floor "-1.5", math.max(1, "9", 3), math.min(4, 2), math.fmod(-7, 3), math.log(8, 2) },
    { -2, 9, 2, -1, 3 })
  t.equal(math.ldexp(1, 4), 16)
  t.equal({ pack(math.modf(-2.5)), pack(math.frexp(8)) }, { pack(-2, -0.5), pack(0.5, 4) })
  t.equal({ ("hello"):sub(-3), ("hello"):sub(2, -2), ("hello"):sub(4, 2), string.sub(12345, "2", nil), ("aB"):upper() },
    { "llo", "ell", "", "2345", "AB" })
  t.equal({ tostring(1e100), tostring(0.1), tonumber "0x10", type(next), rawget({ 5 }, 1), "\x41\u{e9}\z  b" },
    { "1e+100", "0.1", 16, "function", 5, "A\195\169b" })
  t.equal(getmetatable(setmetatable({}, { __metatable = "locked" })), "locked")
end)

t.test("random numbers and the order of keys are the same on every platform", function()
  math.randomseed(42)
  local keys = {}
  for key in pairs { north = 1, south = 1, east = 1, west = 1 } do keys[#keys + 1] = key end
  t.equal({ math.random(1e6), math.random(1e6) }, { 956080, 8956 })
  t.equal(table.concat(keys, " "), "west south east north")
end)

t.test("hooks hear of calls, lines and counts", function()
  local events, counts = {}, 0
  local function subject()
    local a = 1
    return a
  end
  debug.sethook(function(event)
    if debug.getinfo(2, "f").func == subject then events[#events + 1] = event end
  end, "crl")
  subject()
  debug.sethook(function() counts = counts + 1 end, "", 10)
  for _ = 1, 20 do subject() end
  debug.sethook()
  t.equal(events, { "call", "line", "line", "return" })
  assert(counts > 0)
end)

t.test("what is stored while the collector runs stays alive", function()
  local kept, last = {}, nil
  local function remember(value) last = value end
  for i = 1, 20000 do
    kept[i % 100 + 1], kept["k" .. i % 100] = { i }, { i }
    remember { i }
    collectgarbage("step", 1)
    assert(kept[i % 100 + 1][1] == i and last[1] == i and (i < 100 or kept["k" .. (i + 1) % 100][1] == i - 99))
  end
end)

t.test("a script may tune the JIT compiler, whether or not there is one", function()
  t.equal({ (pcall(jit.opt.start, "hotloop=56")), (pcall(jit.off, pack)), (pcall(jit.on)) }, { true, true, true })
end)
