-- Lists of the functions that a game wants called.
local native = ...

local ipairs, select = ipairs, select

---@alias moai.input.Handlers { handler: function, isRemoved?: boolean }[]

local handlers = {}

-- A list is replaced and never changed, so handlers may come and go while it is being run.
---@param lists table<string, moai.input.Handlers>
---@param subject string
---@param handler function
---@param noteChange fun()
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
    noteChange()
  end
  replaceList(entry)
  return function() replaceList(nil) end
end

-- Returns whether any handler has returned false.
---@param list moai.input.Handlers
---@return boolean
function handlers.run(list, ...)
  local isRefused = false
  for _, entry in ipairs(list) do
    if not entry.isRemoved and native.callHandler(entry.handler, select("#", ...), ...) then isRefused = true end
  end
  return isRefused
end

return handlers
