-- The types of an entity's state, and the checking of values against them.
--
-- A checked value is plain data. In it, an entity is its ID, and a grid is a list of its cells in which 0 is left out.
local private, records = ...
local native, format, rawGetmetatable = private.replicationNative, string.format, debug.getmetatable

local MAX_KEY_BYTES, MAX_KEY_NUMBER = 255, 2 ^ 52
-- What each entry of a collection counts for, on top of the bytes of its strings.
local ENTRY_SIZE = 16

---@class (private) moai.replication.Type
---@field name string # "map", "list", "record", "grid", or the name of a single value's type
---@field isCollection? boolean
---@field item? moai.replication.Type
---@field fields? table<string, moai.replication.Type>
---@field names? string[] # of the fields, in order
---@field width? integer
---@field height? integer
---@field hasEntities? boolean # as its own entries

local types = {}

-- The runtime has checked the definition.
---@param definition string|table
---@return moai.replication.Type
function types.compile(definition)
  if type(definition) == "string" then return { name = definition } end
  if definition.type then return { name = definition.type } end
  if not definition.record then
    local name = definition.map and "map" or definition.list and "list" or "grid"
    local item = types.compile(definition[name])
    local width, height, hasEntities = definition.width, definition.height, item.name == "entity"
    return { name = name, isCollection = true, item = item, width = width, height = height, hasEntities = hasEntities }
  end
  local record = { name = "record", isCollection = true, fields = {}, names = {} }
  for name, field in pairs(definition.record) do
    record.fields[name], record.names[#record.names + 1] = types.compile(field), name
    record.hasEntities = record.hasEntities or record.fields[name].name == "entity"
  end
  table.sort(record.names)
  return record
end

-- Returns the node of a collection, and nil for any other value.
---@param value any
---@return moai.replication.Node?
function types.nodeOf(value)
  local node = type(value) == "userdata" and rawGetmetatable(value)
  return node and rawget(node, types) and node or nil
end

-- Returns a collection's contents as a checked value.
---@param node moai.replication.Node
---@return table
function types.contentsOf(node)
  local contents = {}
  for key, value in next, node.data do
    contents[key] = type(value) == "userdata" and types.contentsOf(rawGetmetatable(value)) or value
  end
  return contents
end

---@param key any
---@return string
function types.describeKey(key)
  if type(key) ~= "string" then return format("[%s]", tostring(key)) end
  return string.find(key, "^[%a_][%w_]*$") and "." .. key or format("[%q]", private.network.native.printable(key))
end

-- Returns the type of the entry that a key names, or nil and what is wrong. `count` is the length of a list.
---@param collection moai.replication.Type
---@param key any
---@param count integer
---@return moai.replication.Type?, string?
function types.entryOf(collection, key, count)
  local isWhole = type(key) == "number" and key % 1 == 0
  if collection.name == "record" then return collection.fields[key], "is not a field of the record" end
  if collection.name == "map" then
    local isValid = type(key) == "string" and #key <= MAX_KEY_BYTES or isWhole and math.abs(key) <= MAX_KEY_NUMBER
    return isValid and collection.item or nil, "is not a key, which is a whole number or a string of at most 255 bytes"
  end
  if collection.name == "grid" then count = collection.width * collection.height end
  if isWhole and key >= 1 and key <= count then return collection.item end
  return nil, format("is not a place from 1 to %d", count)
end

-- Returns a checked value, or nil, what is wrong, and the keys that lead there.
---@param wanted moai.replication.Type
---@param value any
---@return any, string?, string?
function types.check(wanted, value)
  if wanted.name == "entity" then
    if value == nil or records[value] then return value and records[value].id end
    return nil, "must be an entity that exists", ""
  elseif not wanted.isCollection then
    local checked, problem = native.checkValue(wanted.name, value)
    return checked, problem, ""
  end
  local node = types.nodeOf(value)
  if node then value = node.export(node) end
  if value ~= nil and type(value) ~= "table" then return nil, format("must be a table, not a %s", type(value)), "" end
  local contents, count = {}, 0
  for _ in next, value or contents do count = count + 1 end
  for key, entry in next, value or {} do
    local entryType, problem = types.entryOf(wanted, key, count)
    if not entryType then return nil, problem, types.describeKey(key) end
    local checked, cause, path = types.check(entryType, entry)
    if cause then return nil, cause, types.describeKey(key) .. path end
    if checked ~= 0 or wanted.name ~= "grid" then contents[key] = checked end
  end
  return contents
end

-- Returns what a checked value counts for toward an entity's limit. A grid's cells have a limit of their own.
---@param valueType moai.replication.Type
---@param value any
---@return integer
function types.sizeOf(valueType, value)
  if not valueType.isCollection or valueType.name == "grid" then return type(value) == "string" and #value or 0 end
  local size = 0
  if valueType.name == "record" then
    for name, field in pairs(valueType.fields) do
      size = size + ENTRY_SIZE + types.sizeOf(field, value and value[name])
    end
    return size
  end
  for key, entry in next, value or {} do size = size + types.sizeOfEntry(valueType, key, entry) end
  return size
end

---@param collection moai.replication.Type
---@param key any
---@param value any
---@return integer
function types.sizeOfEntry(collection, key, value)
  if collection.name == "record" then return types.sizeOf(collection.fields[key], value) end
  if value == nil or collection.name == "grid" then return 0 end
  return ENTRY_SIZE + (type(key) == "string" and #key or 0) + types.sizeOf(collection.item, value)
end

return types
