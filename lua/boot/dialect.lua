-- The parts of Lua 5.1's library that LuaJIT has dropped or changed.
local native = ...

local error, select, tonumber, type = error, select, tonumber, type
local ceil, floor, random = math.ceil, math.floor, math.random

rawset(math, "mod", math.fmod)
rawset(string, "gfind", string.gmatch)

-- A browser has no JIT compiler. A script that tunes the compiler must still run.
if not jit.opt then
  local function ignore() end
  rawset(jit, "on", ignore)
  rawset(jit, "opt", { start = ignore })
end

-- Source that uses the implicit `arg` is rewritten to call this.
setmetatable(gameGlobals.string, {
  __index = {
    __packArguments = function(...) return { n = select("#", ...), ... } end,
  },
})

---@param bound any
---@param position integer
---@return integer
local function whole(bound, position)
  local number = tonumber(bound)
  if not number then error("bad argument #" .. position .. " to 'random' (number expected)", 3) end
  return number < 0 and ceil(number) or floor(number)
end

-- Lua 5.1 cuts the bounds down to whole numbers, so its results are whole too.
---@param first? number
---@param second? number
---@return number
rawset(math, "random", function(first, second)
  if first == nil and second == nil then return random() end
  local low, high = 1, whole(first, 1)
  if second ~= nil then
    low, high = high, whole(second, 2)
  end
  if low > high then error("bad argument to 'random' (interval is empty)", 2) end
  return random(low, high)
end)

-- Lua 5.1 stops runaway recursion through C with an error, where LuaJIT would overflow the machine's stack. These
-- are the ways to it that the limit on a Lua stack does not close.
local gsub, isStackFull = string.gsub, native.isStackFull

rawset(string, "gsub", function(text, pattern, replacement, limit)
  if type(replacement) ~= "string" and isStackFull() then error("C stack overflow", 2) end
  return gsub(text, pattern, replacement, limit)
end)

-- The check costs as much as a resume, so only one resume in several makes it.
local create, resume, wrap, untilCheck = coroutine.create, coroutine.resume, coroutine.wrap, 0

---@return boolean
local function isTooDeep()
  local isFull = isStackFull()
  untilCheck = isFull and 0 or 16
  return isFull
end

rawset(coroutine, "create", function(body)
  if isStackFull() then error("C stack overflow", 2) end
  return create(body)
end)

rawset(coroutine, "resume", function(...)
  untilCheck = untilCheck - 1
  if untilCheck < 0 and isTooDeep() then return false, "C stack overflow" end
  return resume(...)
end)

rawset(coroutine, "wrap", function(body)
  if isStackFull() then error("C stack overflow", 2) end
  local goOn = wrap(body)
  return function(...)
    untilCheck = untilCheck - 1
    if untilCheck < 0 and isTooDeep() then error("C stack overflow", 2) end
    return goOn(...)
  end
end)
