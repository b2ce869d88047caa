local _, private = ...
local native, check = private.saveNative, private.arguments.check

---Tables that last from one run to the next. [Files and data](guides/files-and-data.md#saves) is the guide.
---@class moai.save
local save = {}

---Replaces a save in one go, so that a crash leaves the old one whole. The table may hold booleans, numbers, strings
---and more such tables; anything else raises an error. Returns true, or nil and what the system has refused.
---@param name string
---@param data table
---@return boolean? isSaved
---@return string? problem
function save.write(name, data)
  check("write", 1, "string", name)
  check("write", 2, "table", data)
  return native.write(name, data)
end

---Like `write`, but only the coroutine waits while the file is written. It saves the table as it is at the call.
---Outside a coroutine it is the same as `write`.
---@param name string
---@param data table
---@return boolean? isSaved
---@return string? problem
function save.writeAsync(name, data)
  check("writeAsync", 1, "string", name)
  check("writeAsync", 2, "table", data)
  if not private.canSuspend() then return native.write(name, data) end
  local call = {}
  native.writeAsync(call, name, data)
  return private.await(call)
end

---Returns a save's table, or nil if there is no such save, or nil and the reason if it cannot be read. It runs no code.
---@param name string
---@return table? data
---@return string? problem
function save.read(name)
  check("read", 1, "string", name)
  return native.read(name)
end

---Deletes a save, if there is one. Returns true, or nil and the reason.
---@param name string
---@return boolean? isGone
---@return string? problem
function save.remove(name)
  check("remove", 1, "string", name)
  return native.remove(name)
end

---Returns the names of all saves, sorted by their bytes.
---@return string[] names
function save.list() return native.list() end

---Returns the folder that has the saves. It need not exist before the first is written.
---@return string folder
function save.folder() return native.folder() end

return save
