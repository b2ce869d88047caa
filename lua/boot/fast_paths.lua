-- Wraps bound functions so that compiled Lua calls them through the FFI, without leaving its trace.
-- It takes the FFI away from all that runs after it: a script could crash the process with it.
local _, private = ...

-- A browser has neither the JIT compiler nor the FFI.
local ffi = package.preload.ffi and require "ffi"
local concat, dump, format, sub = table.concat, string.dump, string.format, string.sub

for _, name in ipairs { "ffi", "string.buffer", "jit.util", "jit.profile" } do
  package.loaded[name], package.preload[name] = nil, nil
end
rawset(gameGlobals, "ffi", nil)

local isCompiling = rawget(gameGlobals.jit, "status")()

local ENTRY_TYPE = ffi and ffi.typeof "int (*)(const void *, const void *, uint32_t)"
local CHUNK_NAME = "=[moai-host] fast path"

-- `entry` reads the first bytes of `self`, so no light userdata may reach a script. See `debug.upvalueid`. It returns
-- the number of results. If an argument has the wrong type, or that number is negative, `plain` takes over.
local TEMPLATE = [[
local plain, binding, entry, values, type, select = ...
return function(%s)
  local given = 0
  %s
  do
    local count = entry(binding, %s, given)
    if count == %d then return %s elseif count == 0 then return end
  end
  ::plain::
  return plain(%s)
end]]

local TAKE = {
  n = 'if type($) == "number" then given, values[#] = given + @, $ elseif $ ~= nil then goto plain end',
  b = 'if type($) == "boolean" then given, values[#] = given + @, $ and 1 or 0 elseif $ ~= nil then goto plain end',
  -- A nil in a list of numbers does not end the list.
  ["*"] = 'if type($) == "number" then given, values[#] = given + @, $ elseif extra > ^ then goto plain end',
}

-- Returns the source of a wrapper. `parameters` and `results` have a letter for each value, from `fast_layout`.
---@param isMethod boolean
---@param parameters string
---@param results string
---@param capacity integer
---@return string
local function sourceOf(isMethod, parameters, results, capacity)
  local names, steps, returned = { isMethod and "self" or nil }, {}, {}
  -- On x86 the JIT moves a load down to its use, past any call but not past a store. Without this store, an earlier
  -- call's result could be read after this call has overwritten it.
  if #results > 0 then steps[1] = "values[0] = 0" end
  if isMethod then steps[#steps + 1] = 'if type(self) ~= "userdata" then goto plain end' end
  local function take(kind, slot, name, skipped)
    local fields = { ["$"] = name, ["#"] = slot - 1, ["@"] = 2 ^ (slot - 1), ["^"] = skipped }
    steps[#steps + 1] = string.gsub(TAKE[kind], "[$#@^]", fields)
  end
  for slot = 1, #parameters do
    local kind = sub(parameters, slot, slot)
    names[#names + 1] = kind == "*" and "..." or "a" .. slot
    if kind == "*" then
      local room = capacity - slot + 1
      steps[#steps + 1] = format('do local extra = select("#", ...) if extra > %d then goto plain end', room)
      for later = slot, capacity do
        steps[#steps + 1] = format("local number = select(%d, ...)", later - slot + 1)
        take(kind, later, "number", later - slot)
      end
      steps[#steps + 1] = "end"
    else
      take(kind, slot, names[#names])
    end
  end
  for slot = 1, #results do
    returned[slot] = format(sub(results, slot, slot) == "b" and "values[%d] ~= 0" or "values[%d]", slot - 1)
  end
  local list, receiver = concat(names, ", "), isMethod and "self" or "nil"
  return format(TEMPLATE, list, concat(steps, "\n"), receiver, #results, concat(returned, ", "), list)
end

---@type table<string, string>
local bytecodes = {}

-- Each wrapper is loaded by itself, so that the JIT can treat its upvalues as constants.
---@param plain function
---@param isMethod boolean
---@param parameters string
---@param results string
---@param binding userdata
---@param entry lightuserdata
---@param values lightuserdata
---@param capacity integer
---@param makeInC? function takes the place of this function on the web
---@return function
function private.makeFast(plain, isMethod, parameters, results, binding, entry, values, capacity, makeInC)
  if makeInC then return makeInC(plain, isMethod, parameters, results, binding, entry, values, capacity) end
  -- The interpreter takes longer over a call through the FFI than over a plain one.
  if not isCompiling then return plain end
  local signature = format("%s:%s:%s", isMethod, parameters, results)
  bytecodes[signature] = bytecodes[signature]
    or dump((assert(private.loadBuiltIn(sourceOf(isMethod, parameters, results, capacity), CHUNK_NAME))))
  local chunk = assert(private.rawLoad(bytecodes[signature], CHUNK_NAME, "b", private.environment))
  return chunk(plain, binding, ffi.cast(ENTRY_TYPE, entry), ffi.cast("double *", values), type, select)
end
