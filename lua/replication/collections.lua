-- Maps, lists, records and grids. A script gets a userdata, so that no write can go unnoticed.
--
-- The userdata's metatable is its node, which holds the contents. A change to an entry goes through `change`, which
-- tells the `listener` that its caller has chosen: to send the change, to call back, both or neither.
local private, types, records, entitiesById = ...
local native, arguments = private.replicationNative, private.arguments
local rawGetmetatable, rawSetmetatable, format = debug.getmetatable, debug.setmetatable, string.format

-- The most that one entity's collections may count for.
local MAX_SIZE = 4 * 2 ^ 20
-- An assignment that changes more of a grid's cells than this sends the grid whole.
local MAX_CELL_EDITS = 256

---@class (private) moai.replication.Node
---@field type moai.replication.Type
---@field data table # a collection within this one is there as its userdata
---@field count integer
---@field parent? moai.replication.Node
---@field key? any # in its parent
---@field owner? moai.replication.Record # only at the top, and only while it is the entity's field
---@field field? string
---@field export fun(node: moai.replication.Node): table

---@class (private) moai.replication.Listener
---@field send? fun(record: moai.replication.Record, field: string, action: string, value: any, ...: any)
---@field notify? fun(record: moai.replication.Record, field: string, type: table, new: any, old: any, ...: any)

-- `state.lua` sets `beginEdit`, which returns the listener for a script's change, and `endEdit`.
local collections = {}
local QUIET = {}
local build, assign

---@param node moai.replication.Node
---@param key any
---@return moai.replication.Type
local function typeAt(node, key) return node.type.item or node.type.fields[key] end

-- Reading

---@param node moai.replication.Node
---@param key any
---@return any
local function read(node, key)
  local value = node.data[key]
  if node.type.hasEntities and type(value) == "number" and typeAt(node, key).name == "entity" then
    return entitiesById[value]
  end
  return value
end

-- Returns plain tables, with entities as themselves. A list leaves out the entities that this side does not have.
---@param node moai.replication.Node
---@return table
local function export(node)
  local copy, name = {}, node.type.name
  local function valueAt(key)
    if typeAt(node, key).isCollection then return export(rawGetmetatable(node.data[key])) end
    return read(node, key)
  end
  if name == "grid" then
    for cell = 1, node.count do copy[cell] = node.data[cell] or 0 end
  elseif name == "list" then
    for place = 1, node.count do copy[#copy + 1] = valueAt(place) end
  else
    for key in next, node.data do copy[key] = valueAt(key) end
  end
  return copy
end

local function nextEntry(node, key)
  local value
  repeat
    key = next(node.data, key)
    value = key ~= nil and read(node, key)
  until value ~= nil
  return key, value
end

local function nextItem(node, place)
  for later = place + 1, node.type.name == "list" and node.count or 0 do
    local value = read(node, later)
    if value ~= nil then return later, value end
  end
end

local function iterateInOrder(proxy)
  local node = rawGetmetatable(proxy)
  if node.type.name ~= "list" then arguments.raise(format("ipairs is for a list, and this is a %s", node.type.name)) end
  return nextItem, node, 0
end

local function iterate(proxy)
  local node = rawGetmetatable(proxy)
  if node.type.name == "grid" then arguments.raise "a grid has no pairs; use its get method" end
  if node.type.name == "list" then return nextItem, node, 0 end
  return nextEntry, node, nil
end

local function countEntries(proxy) return rawGetmetatable(proxy).count end
local function readEntities(proxy, key) return read(rawGetmetatable(proxy), key) end

-- Changing. Values here have been checked.

-- Returns the node at the top, and the keys that lead from there.
---@param node moai.replication.Node
---@return moai.replication.Node, any ...
local function locate(node, ...)
  if node.parent then return locate(node.parent, node.key, ...) end
  return node, ...
end

---@param listener moai.replication.Listener
---@param top moai.replication.Node
local function report(listener, action, value, entryType, new, old, top, ...)
  if not top.owner then return end
  if listener.send then listener.send(top.owner, top.field, action, value, ...) end
  if not listener.notify then return end
  if top.type.name ~= "grid" then return listener.notify(top.owner, top.field, entryType, new, old, ...) end
  local width, cell = top.type.width, ... - 1
  listener.notify(top.owner, top.field, entryType, new or 0, old or 0, cell % width + 1, math.floor(cell / width) + 1)
end

local WEAK_KEYS, lastHolder = { __mode = "k" }, 0

-- Notes on the server that a collection has gained or lost an entity, so that a despawn finds the entry.
---@param node moai.replication.Node
---@param id? number
---@param isHeld? true
local function noteHolder(node, key, id, isHeld)
  local target = records[entitiesById[id]]
  if not target or target.isReplica then return end
  target.holders = target.holders or setmetatable({}, WEAK_KEYS)
  lastHolder = lastHolder + 1
  target.holders[node] = target.holders[node] or { order = lastHolder, keys = {} }
  if node.type.name ~= "list" then target.holders[node].keys[key] = isHeld and lastHolder end
end

-- Makes one change: "set", "insert" or "remove". Returns the entry that was there.
---@param node moai.replication.Node
---@param action string
---@param listener moai.replication.Listener
local function change(node, action, key, value, listener)
  local data, entryType, name = node.data, typeAt(node, key), node.type.name
  local new, old = value, nil
  if entryType.isCollection and action ~= "remove" then new = build(entryType, value, node, key) end
  if action == "insert" then
    table.insert(data, key, new)
  elseif action == "remove" and name == "list" then
    old = table.remove(data, key)
  else
    old, data[key] = data[key], new
  end
  if entryType.name == "entity" then
    noteHolder(node, key, old, nil)
    noteHolder(node, key, new, true)
  end
  if name ~= "grid" then node.count = node.count + (new ~= nil and 1 or 0) - (old ~= nil and 1 or 0) end
  if entryType.isCollection and old then rawGetmetatable(old).parent = nil end
  if entryType.isCollection and name == "list" and action ~= "set" then
    for place = key, node.count do rawGetmetatable(data[place]).key = place end
  end
  if name == "grid" then value = value or 0 end
  report(listener, action, value, entryType, new, old, locate(node, key))
  return old
end

-- Gives an entry a value, with the fewest changes.
---@param node moai.replication.Node
---@param listener moai.replication.Listener
local function set(node, key, value, listener)
  local old, name = node.data[key], node.type.name
  if name == "grid" and value == 0 then value = nil end
  if old and typeAt(node, key).isCollection and (value or name == "record") then
    assign(rawGetmetatable(old), value or {}, listener)
  elseif value ~= old then
    local isRemoval = value == nil and (name == "map" or name == "list")
    change(node, isRemoval and "remove" or old == nil and name == "list" and "insert" or "set", key, value, listener)
  end
end

---@param node moai.replication.Node
---@param contents table
---@param listener moai.replication.Listener
local function assignGrid(node, contents, listener)
  local changed = {}
  for cell = 1, node.count do
    if (contents[cell] or 0) ~= (node.data[cell] or 0) then changed[#changed + 1] = cell end
  end
  if listener.send and node.owner and #changed > MAX_CELL_EDITS then
    listener.send(node.owner, node.field, "set", contents)
    listener = { notify = listener.notify }
  end
  for _, cell in ipairs(changed) do set(node, cell, contents[cell], listener) end
end

-- Gives a collection new contents, with the fewest changes.
---@param node moai.replication.Node
---@param contents table
---@param listener moai.replication.Listener
function assign(node, contents, listener)
  local name = node.type.name
  if name == "grid" then
    assignGrid(node, contents, listener)
  elseif name == "record" then
    for _, field in ipairs(node.type.names) do set(node, field, contents[field], listener) end
  elseif name == "list" then
    for place = node.count, #contents + 1, -1 do set(node, place, nil, listener) end
    for place = 1, #contents do set(node, place, contents[place], listener) end
  else
    for key in next, node.data do
      if contents[key] == nil then set(node, key, nil, listener) end
    end
    for key, value in next, contents do set(node, key, value, listener) end
  end
end

-- What scripts do

---@param node moai.replication.Node
---@param problem string
local function refuse(node, keys, problem)
  local path = { locate(node) } --[[@as any[] ]]
  local top = path[1]
  for place = 2, #path do path[place] = types.describeKey(path[place]) end
  path[1] = top.field or "a collection"
  local kind = top.owner and format('kind "%s": ', top.owner.kind.name) or ""
  arguments.raise(format("%s%s%s %s", kind, table.concat(path), keys, problem))
end

---@param kind moai.replication.Kind
---@param size integer
function collections.checkSize(kind, size)
  if size > MAX_SIZE then
    arguments.raise(format('kind "%s": the collections of an entity hold at most 4 MiB', kind.name))
  end
end

-- Raises an error if an entity's collections cannot grow by this much.
---@param record moai.replication.Record
---@param growth integer
function collections.grow(record, growth)
  if record.isReplica then return end
  collections.checkSize(record.kind, record.size + growth)
  record.size = record.size + growth
end

-- Checks a script's change, and makes it. Returns the entry that was there.
---@param node moai.replication.Node
---@param action string
local function edit(node, action, key, value)
  local entryType, problem = types.entryOf(node.type, key, node.count + (action == "remove" and 0 or 1))
  if not entryType then return refuse(node, types.describeKey(key), problem --[[@as string]]) end
  local checked, cause, path = nil, nil, nil
  if value ~= nil then checked, cause, path = types.check(entryType, value) end
  if cause then refuse(node, types.describeKey(key) .. path, cause) end
  if checked == nil and node.type.name == "list" and (action == "insert" or action == "set" and key < node.count) then
    refuse(node, types.describeKey(key), "cannot be nil, because a list has no holes")
  end

  local old, top, listener = nil, locate(node), QUIET
  if action ~= "insert" then old = node.data[key] end
  local contents = old and entryType.isCollection and types.contentsOf(rawGetmetatable(old))
  if top.owner then
    listener = collections.beginEdit(top.owner, top.field)
    local before = types.sizeOfEntry(node.type, key, contents or old)
    collections.grow(top.owner, types.sizeOfEntry(node.type, key, checked) - before)
  end
  if action ~= "set" then
    change(node, action, key, checked, listener)
  else
    -- As with a table, whoever holds the old collection keeps its contents.
    if contents then change(node, "set", key, contents, QUIET) end
    set(node, key, checked, listener)
  end
  if top.owner then collections.endEdit(top.owner) end
  return old
end

local function write(proxy, key, value)
  local node = rawGetmetatable(proxy)
  if node.type.name == "grid" then refuse(node, "", "is a grid; use its set method") end
  edit(node, "set", key, value)
end

---@param method string
---@param proxy any
---@param name string
---@return moai.replication.Node
local function checkSelf(method, proxy, name)
  local node = types.nodeOf(proxy)
  return node and node.type.name == name and node or arguments.badArgument(method, 0, name, proxy)
end

local List, Grid = {}, {}

function List:insert(...)
  local node = checkSelf("insert", self, "list")
  if select("#", ...) < 2 then edit(node, "insert", node.count + 1, ...) else edit(node, "insert", ...) end
end

function List:remove(place)
  local node = checkSelf("remove", self, "list")
  if place == nil and node.count == 0 then return nil end
  local old = edit(node, "remove", place or node.count, nil)
  if node.type.hasEntities then return entitiesById[old] end
  return old
end

-- Returns a cell's number, or nil for a place outside the grid.
---@param method string
---@param node moai.replication.Node
local function cellAt(method, node, x, y)
  if type(x) ~= "number" or x % 1 ~= 0 then arguments.badArgument(method, 1, "whole number", x) end
  if type(y) ~= "number" or y % 1 ~= 0 then arguments.badArgument(method, 2, "whole number", y) end
  local width = node.type.width
  return x >= 1 and x <= width and y >= 1 and y <= node.type.height and (y - 1) * width + x or nil
end

function Grid:get(x, y)
  local node = checkSelf("get", self, "grid")
  local cell = cellAt("get", node, x, y)
  return cell and (node.data[cell] or 0)
end

function Grid:set(x, y, value)
  local node = checkSelf("set", self, "grid")
  edit(node, "set", cellAt("set", node, x, y) or refuse(node, "", format("has no cell at %d, %d", x, y)), value)
end

function Grid:fill(value)
  local node, cells = checkSelf("fill", self, "grid"), {}
  local checked, problem = native.checkValue(node.type.item.name, value)
  if problem then refuse(node, "", "cells " .. problem) end
  for cell = 1, node.count do cells[cell] = checked end
  assign(node, cells, node.owner and collections.beginEdit(node.owner, node.field) or QUIET)
  if node.owner then collections.endEdit(node.owner) end
end

function Grid:getSize()
  local gridType = checkSelf("getSize", self, "grid").type
  return gridType.width, gridType.height
end

local listMetatable = { __index = List }

-- Returns a new collection with these contents.
---@param valueType moai.replication.Type
---@param contents? table
---@param parent? moai.replication.Node
---@return userdata
function build(valueType, contents, parent, key)
  local data, name = {}, valueType.name
  local node = {
    [types] = true, type = valueType, data = data, count = 0, export = export,
    __index = name == "grid" and Grid or valueType.hasEntities and readEntities or data,
    __newindex = write, __len = countEntries, __pairs = iterate, __ipairs = iterateInOrder, __metatable = name,
  }
  if name == "list" then setmetatable(data, listMetatable) end
  if name == "grid" then node.count = valueType.width * valueType.height end
  for _, field in ipairs(valueType.names or QUIET) do
    if valueType.fields[field].isCollection then change(node, "set", field, nil, QUIET) end
  end
  if contents then assign(node, contents, QUIET) end
  node.parent, node.key = parent, key
  local proxy = private.newBlankUserdata()
  rawSetmetatable(proxy, node)
  return proxy
end

-- Applies an edit from the server. The runtime has checked it against the server's contents.
---@param node moai.replication.Node
---@param serverEdit table # the keys, and `action` and `value`
---@param listener moai.replication.Listener
function collections.apply(node, serverEdit, listener)
  local depth, action, value = #serverEdit, serverEdit.action, serverEdit.value
  if depth == 0 then return assign(node, value, listener) end
  for level = 1, depth - 1 do node = rawGetmetatable(node.data[serverEdit[level]]) end
  if action == "set" then return set(node, serverEdit[depth], value, listener) end
  change(node, action, serverEdit[depth], value, listener)
end

---@param map table
---@param rank fun(value: any): number
---@return any[]
local function sortedKeys(map, rank)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return rank(map[a]) < rank(map[b]) end)
  return keys
end

-- Takes an entity out of every collection, before the server despawns it.
---@param target moai.replication.Record
function collections.removeEntity(target)
  for _, node in ipairs(sortedKeys(target.holders or QUIET, function(holder) return holder.order end)) do
    local top, keys = locate(node), sortedKeys(target.holders[node].keys, tonumber)
    for place = node.type.name == "list" and node.count or 0, 1, -1 do
      if node.data[place] == target.id then keys[#keys + 1] = place end
    end
    for _, key in ipairs(keys) do
      if top.owner then top.owner.size = top.owner.size - types.sizeOfEntry(node.type, key, target.id) end
      set(node, key, nil, top.owner and collections.beginEdit(top.owner, top.field) or QUIET)
    end
  end
end

collections.build, collections.assign, collections.QUIET = build, assign, QUIET

return collections
