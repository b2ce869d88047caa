-- Handles the end of a collection, of an object and of the program.
local native, private = ...

local rawGetmetatable, rawSetmetatable = debug.getmetatable, debug.setmetatable
local newBlankUserdata, rawNewproxy, print, tonumber, type = native.newBlankUserdata, newproxy, print, tonumber, type

private.collectgarbage = collectgarbage
rawget(gameGlobals.jit, "attach")(native.reportFinalizerError, "errfin")
private.newBlankUserdata = newBlankUserdata

-- A sentinel is garbage as soon as it is made, so its finalizer runs once in each collection.
local sentinel = {}
local function createSentinel() rawSetmetatable(newBlankUserdata(), sentinel) end
function sentinel.__gc()
  native.noteCollection()
  createSentinel()
end
createSentinel()

-- The fast paths read a userdata's first bytes to see whether it is an object, and a proxy has none.
---@param template? boolean|userdata
---@return userdata
rawset(gameGlobals, "newproxy", function(template)
  local original, padded = rawNewproxy(template or false), newBlankUserdata()
  rawSetmetatable(padded, rawGetmetatable(original))
  rawSetmetatable(original, nil)
  return padded
end)

---@param finalizer function|string
function private.finalize(finalizer)
  if type(finalizer) == "function" then return finalizer() end
  print(finalizer)
end

---@param status? integer|boolean
rawset(os, "exit", function(status) native.exit(status == false and 1 or tonumber(status) or 0) end)
