-- Lists of the functions that a game wants called.
local native, private = ...

local ipairs, select = ipairs, select

---@alias moai.Handlers { handler: function, isRemoved?: boolean }[]

local handlers = { call = native.callHandler }
private.handlers = handlers

-- A list is replaced and never changed, so handlers may come and go while it is being run.
---@param lists table<string|integer, moai.Handlers>
---@param subject string|integer
---@param handler function
---@param noteChange? fun()
---@return fun() remove
function handlers.add(lists, subject, handler, noteChange)
  local entry = { handler = handler }
  local function replaceList(addition)
    local list = {}
    for _, other in ipairs(lists[subject]) do
      if other ~= entry then list[#list + 1] = other end
    end
    list[#list + 1], entry.isRemoved = addition, not addition
    lists[subject] = list
    if noteChange then noteChange() end
  end
  replaceList(entry)
  return function() replaceList(nil) end
end

-- Returns whether any handler has returned false.
---@param list moai.Handlers
---@return boolean
function handlers.run(list, ...)
  local isRefused = false
  for _, entry in ipairs(list) do
    if not entry.isRemoved and handlers.call(entry.handler, select("#", ...), ...) then isRefused = true end
  end
  return isRefused
end
