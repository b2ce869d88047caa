-- Keeps the debug library to the game's own code. The runtime trusts what its functions, its registry and its objects
-- hold, and LuaJIT trusts a loop's hidden variables, so a write to any of them could crash the process.
local native, private = ...

local getinfo, getlocal, setlocal, getfenv, setfenv =
  debug.getinfo, debug.getlocal, debug.setlocal, debug.getfenv, debug.setfenv
local getupvalue, setupvalue, upvaluejoin = debug.getupvalue, debug.setupvalue, debug.upvaluejoin
local find, running, tonumber, type = string.find, coroutine.running, tonumber, type
local check, raise = private.arguments.check, private.arguments.raise

---@param source debuginfo
---@return boolean
local function isGames(source) return source.what ~= "C" and not find(source.short_src, "^%[moai%-host%]") end

---@param name string
---@param position integer
---@param body function
local function checkIsGames(name, position, body)
  check(name, position, "function", body)
  if not isGames(getinfo(body, "S")) then raise("debug." .. name .. " cannot change a built-in function") end
end

-- Calls one of the library's functions, which take a thread first or not at all. As a tail call, it adds no level.
---@param thread thread|false
---@param call function
local function on(thread, call, ...)
  if thread then return call(thread, ...) end
  return call(...)
end

-- Sorts out the arguments of a call about a local, and counts its level from one of the functions below.
---@param name string
---@return thread|false thread false for the one that is running
---@return integer level
---@return boolean isGames
---@return any index
---@return any value
local function frameOf(name, ...)
  local thread, level, index, value = ...
  if type(thread) ~= "thread" then thread, level, index, value = false, ... end
  if thread == running() then thread = false end
  check(name, 1, "number", tonumber(level) or level)
  check(name, 2, "number", tonumber(index) or index)
  local skipped = thread and 0 or 1
  local source = on(thread, getinfo, level + 2 * skipped, "S")
  if not source then raise("bad argument #1 to '" .. name .. "' (level out of range)") end
  return thread, level + skipped, isGames(source), index, value
end

---@param variable string
---@return boolean
local function isHidden(variable) return find(variable, "^%(") ~= nil and variable ~= "(*vararg)" end

local guarded, registry = {}, { _LOADED = package.loaded, _PRELOAD = package.preload }

-- The built-in functions on a stack include those that the game must not have, such as the library's own.
function guarded.getinfo(...)
  local thread, level, wanted = ...
  if type(thread) ~= "thread" then thread, level, wanted = false, ... end
  if type(level) == "function" then return getinfo(level, wanted) end
  check("getinfo", 1, "number", tonumber(level) or level)
  if not thread or thread == running() then thread, level = false, level + 1 end
  local frame = on(thread, getinfo, level, wanted)
  if frame and frame.func and not isGames(getinfo(frame.func, "S")) then frame.func = nil end
  return frame
end

function guarded.getlocal(...)
  local first, second = ...
  if type(type(first) == "thread" and second or first) == "function" then return getlocal(...) end
  local thread, level, isInGame, index = frameOf("getlocal", ...)
  if not isInGame then return nil end
  local variable, value = on(thread, getlocal, level, index)
  if not variable or isHidden(variable) then return variable end
  return variable, value
end

function guarded.setlocal(...)
  local thread, level, isInGame, index, value = frameOf("setlocal", ...)
  if not isInGame then raise "debug.setlocal cannot change a built-in function" end
  local variable = on(thread, getlocal, level, index)
  if variable and isHidden(variable) then raise("debug.setlocal cannot change " .. variable) end
  return (on(thread, setlocal, level, index, value))
end

function guarded.getupvalue(body, index)
  check("getupvalue", 1, "function", body)
  if isGames(getinfo(body, "S")) then return getupvalue(body, index) end
end

function guarded.setupvalue(body, index, value)
  checkIsGames("setupvalue", 1, body)
  return setupvalue(body, index, value)
end

function guarded.upvaluejoin(body, index, other, otherIndex)
  checkIsGames("upvaluejoin", 1, body)
  checkIsGames("upvaluejoin", 3, other)
  upvaluejoin(body, index, other, otherIndex)
end

function guarded.getfenv(value)
  if not native.isObject(value) then return getfenv(value) end
  return nil
end

function guarded.setfenv(value, environment)
  if native.isObject(value) then raise "debug.setfenv cannot change a Moai object" end
  return setfenv(value, environment)
end

function guarded.getregistry() return registry end

for name, body in pairs(guarded) do rawset(debug, name, body) end
