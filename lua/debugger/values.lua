-- Describes values and lists their parts, without calling any of the game's code.
local private, native = ...
local frames, className, inspection = private.debuggerFrames, private.toolsNative.className, private.inspection

local concat, format, match, sub = table.concat, string.format, string.match, string.sub
local rawGetmetatable = debug.getmetatable

local MAX_ENTRIES, MAX_TEXT, PREVIEW_ENTRIES, PREVIEW_TEXT = 1000, 2000, 6, 30

local values = {}
private.debuggerValues = values

-- A replicated state keeps its fields in its metatable, and so does a collection.
---@param value any
---@return table?
local function replicatedContents(value)
  local metatable = rawGetmetatable(value)
  if type(metatable) ~= "table" or not rawget(metatable, "__newindex") then return nil end
  if type(value) == "userdata" then return rawget(metatable, "export") and rawget(metatable, "data") end
  return rawget(metatable, "entity") and rawget(metatable, "kind") and rawget(metatable, "__index")
end

---@param value any
---@param maxText integer
---@return string
local function describeShallow(value, maxText)
  local kind, class = type(value), className(value)
  if kind == "string" then return inspection.quote(sub(value, 1, maxText)) .. (#value > maxText and "..." or "") end
  if kind == "number" then return format(tonumber(format("%.14g", value)) == value and "%.14g" or "%.17g", value) end
  if kind == "nil" or kind == "boolean" then return format("%s", value) end
  if kind == "table" or replicatedContents(value) then return "{...}" end
  if class then return class .. (private.nameOf(value) and " " .. inspection.quote(private.nameOf(value)) or "") end
  local origin = kind == "function" and debug.getinfo(value, "S")
  if origin and origin.linedefined > 0 then return format("function at %s:%d", origin.short_src, origin.linedefined) end
  return format("%s: %p", kind, value)
end

---@param key any
---@return string
local function nameOfKey(key)
  if type(key) == "table" then return format("[table: %p]", key) end
  local address = className(key) and format(" %p", key) or ""
  return type(key) == "string" and match(key, "^[%a_][%w_]*$") or format("[%s%s]", describeShallow(key, 200), address)
end

---@param value any
---@return string
function values.describe(value)
  local contents, entries = replicatedContents(value) or type(value) == "table" and value, {}
  if not contents then return native.asUtf8(describeShallow(value, MAX_TEXT)) end
  for key, entry in next, contents do
    if #entries == PREVIEW_ENTRIES then
      entries[#entries + 1] = "..."
      break
    end
    local label = key == #entries + 1 and "" or nameOfKey(key) .. " = "
    entries[#entries + 1] = label .. describeShallow(entry, PREVIEW_TEXT)
  end
  return native.asUtf8(#entries == 0 and "{}" or format("{ %s }", concat(entries, ", ")))
end

-- Returns the length of a list that is too long to be shown at once.
---@param value any
---@return integer?
function values.pagedLength(value) return type(value) == "table" and #value > 100 and #value or nil end

-- Lists a table's entries, or with `page` a part of a long list, or all that is not in that list.
---@param contents table
---@param set fun(key: any, value: any)
---@param page table the arguments of the request
---@return moai.debugger.Variable[]
local function entriesOf(contents, set, page)
  local keys, list, length = {}, {}, page.filter and values.pagedLength(contents) or 0
  if page.filter == "indexed" then
    local first = (page.start or 0) + 1
    for key = first, math.min(length, first - 1 + math.min(page.count or length, MAX_ENTRIES)) do
      keys[#keys + 1] = key
    end
  else
    for key in next, contents do
      if not (type(key) == "number" and key >= 1 and key <= length and key % 1 == 0) then keys[#keys + 1] = key end
    end
    table.sort(keys, inspection.precedes)
  end
  for position = 1, math.min(#keys, MAX_ENTRIES) do
    local key = keys[position]
    list[position] = { name = nameOfKey(key), value = rawget(contents, key), set = function(new) set(key, new) end }
  end
  if #keys > MAX_ENTRIES then
    list[#list + 1] = { name = "(entries that are not shown)", value = #keys - MAX_ENTRIES }
  end
  return list
end

---@param object userdata
---@return moai.debugger.Variable[]
local function partsOfObject(object)
  local fields, attributes, links = inspection.fieldsOf(object) or {}, native.attributes(object), {}
  local list = entriesOf(fields, function(key, new) object[key] = new end, {})
  local function setAttribute(name, new)
    native.setAttribute(object, name, tonumber(new) or error("an attribute must be a number", 0))
  end
  for position, link in ipairs(native.links(object)) do links[position] = { name = link[1], value = link[2] } end
  if next(attributes) then
    list[#list + 1] = { name = "(attributes)", parts = entriesOf(attributes, setAttribute, {}) }
  end
  if links[1] then list[#list + 1] = { name = "(links)", parts = links } end
  return list
end

---@param value any
---@return boolean
function values.hasParts(value)
  if type(value) == "function" then return frames.upvalues(value)[1] ~= nil end
  if type(value) == "table" then return next(value) ~= nil or rawGetmetatable(value) ~= nil end
  return className(value) ~= nil or not not replicatedContents(value)
end

---@param value any
---@param page table
---@return moai.debugger.Variable[]
function values.partsOf(value, page)
  if type(value) == "function" then return frames.upvalues(value) end
  if className(value) then return partsOfObject(value) end
  local contents = replicatedContents(value)
  if contents then return entriesOf(contents, function(key, new) value[key] = new end, {}) end
  local list, metatable = entriesOf(value, function(key, new) rawset(value, key, new) end, page), rawGetmetatable(value)
  if metatable and page.filter ~= "indexed" then list[#list + 1] = { name = "(metatable)", value = metatable } end
  return list
end
