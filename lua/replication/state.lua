-- An entity's `state`: its fields, its references to other entities, and the callbacks for their changes.
local private, records, entitiesById = ...
local network, native = private.network, private.replicationNative
local raise, format, rawGetmetatable = private.arguments.raise, string.format, debug.getmetatable

local types = private.runPart("types", private, records)
local collections = private.runPart("collections", private, types, records, entitiesById)

---@class (private) moai.replication.State
---@field moving? moai.replication.Record # the one whose `move` is running
---@field isReplay? boolean # that `move` runs an input again, or another player's last input
---@field onParentChange? fun(record: moai.replication.Record, parent: any)
local state = { types = types, collections = collections }

-- The key among a replica's references for the entity that it is attached to.
state.PARENT = 0

-- Callbacks

---@param hasSucceeded boolean
---@param result any
---@return any
local function resultOrReport(hasSucceeded, result)
  if hasSucceeded then return result end
  network.native.reportError(result)
end

-- Calls one of the game's callbacks. An error is reported, and ends only that call.
---@param callback? function
---@return any
local function callProtected(callback, ...)
  if callback then return resultOrReport(xpcall(callback, private.describeError, ...)) end
end

-- Callbacks wait here until all of a change has been made, so that each sees a whole state.
---@type function[]
local waiting = {}

---@param callback function
function state.defer(callback) waiting[#waiting + 1] = callback end

---@return boolean
function state.hasCallbacks() return waiting[1] ~= nil end

function state.runCallbacks()
  if not waiting[1] then return end
  local due = waiting
  waiting = {}
  for _, callback in ipairs(due) do callback() end
end

---@param record moai.replication.Record
---@param field string
local function callOnChange(record, field, new, old, ...)
  local callbacks = record.kind.definition.onChange
  if callbacks and new ~= old and records[record.entity] == record then
    callProtected(callbacks[field], record.entity, new, old, ...)
  end
end

---@param record moai.replication.Record
---@param field string
---@param valueType? moai.replication.Type # of an entry, whose entities are still IDs
local function notify(record, field, valueType, new, old, ...)
  local callbacks = record.kind.definition.onChange
  if not callbacks or not callbacks[field] or new == old then return end
  local keys, isEntity = { ... }, valueType and valueType.name == "entity"
  -- The old entity may be about to go, and the new one about to come.
  local oldEntity = isEntity and entitiesById[old]
  state.defer(function()
    if isEntity then new, old = entitiesById[new], oldEntity or entitiesById[old] end
    callOnChange(record, field, new, old, unpack(keys))
  end)
end

---@param record moai.replication.Record
---@param field string
local function send(record, field, action, value, ...)
  native.edit(record.entity, record.kind.collectionNumbers[field], action, value, ...)
end

local QUIET, NOTIFY, SEND = collections.QUIET, { notify = notify }, { notify = notify, send = send }
state.NOTIFY = NOTIFY

-- References

-- For each entity's ID, the records that refer to it. The entity may not have arrived.
---@type table<number, table<moai.replication.Record, integer>>
local referrers = {}

-- Notes which entity a field refers to, and returns that entity if this side has it.
---@param record moai.replication.Record
---@param field string|integer
---@param id? number
---@return any
function state.refer(record, field, id)
  record.references = record.references or {}
  local old = record.references[field]
  if old then
    local counts = referrers[old]
    counts[record] = counts[record] > 1 and counts[record] - 1 or nil
    if not next(counts) then referrers[old] = nil end
  end
  record.references[field] = id
  if id then
    referrers[id] = referrers[id] or {}
    referrers[id][record] = (referrers[id][record] or 0) + 1
  end
  return entitiesById[id]
end

-- Gives a field a checked value, and returns what a script then reads.
---@param record moai.replication.Record
---@param field string
---@return any
function state.store(record, field, value)
  if record.kind.types[field].name == "entity" then value = state.refer(record, field, value) end
  record.__index[field] = value
  return value
end

-- Brings the references to an entity up to date, after it has come or gone.
---@param id number
function state.updateReferences(id)
  if not referrers[id] then return end
  local holders = {}
  for record in pairs(referrers[id]) do holders[#holders + 1] = record end
  table.sort(holders, function(a, b) return a.id < b.id end)
  for _, record in ipairs(holders) do
    if record.references[state.PARENT] == id then state.onParentChange(record, entitiesById[id]) end
    for number, field in ipairs(record.kind.fields) do
      if record.references[field] == id then
        local old = record.__index[field]
        if not record.isReplica then native.setField(record.kind.number, record.entity, number, nil) end
        notify(record, field, nil, state.store(record, field, record.isReplica and id or nil), old)
      end
    end
  end
end

---@param record moai.replication.Record
function state.dropReferences(record)
  for field in pairs(record.references or QUIET) do state.refer(record, field, nil) end
end

-- What scripts do

---@param record moai.replication.Record
---@param field any
local function checkWritable(record, field)
  if not record.isReplica or state.moving == record then return end
  if record.kind.definition.body and native.isPredicted(record.entity) then return end
  raise(format('kind "%s": a client can set the field "%s" only in move', record.kind.name, tostring(field)))
end

-- Keeps a collection's contents in one of the record's tables, unless that table has them already.
---@param record moai.replication.Record
---@param name "confirmed"|"shown"
---@param field string
function state.keepContents(record, name, field)
  record[name] = record[name] or {}
  record[name][field] = record[name][field] or types.contentsOf(rawGetmetatable(record.__index[field]))
end

---@param record moai.replication.Record
---@param field string
---@return moai.replication.Listener
function collections.beginEdit(record, field)
  checkWritable(record, field)
  if not record.isReplica then return records[record.entity] == record and SEND or QUIET end
  state.keepContents(record, "confirmed", field)
  if not record.beforeReplay then return NOTIFY end
  state.keepContents(record, "shown", field)
  return QUIET
end

---@param record moai.replication.Record
function collections.endEdit(record)
  if not record.beforeReplay then state.runCallbacks() end
end

---@param record moai.replication.Record
---@param field string
---@param contents? table
local function addCollection(record, field, contents)
  local proxy = collections.build(record.kind.types[field], contents)
  local node = rawGetmetatable(proxy)
  node.owner, node.field, record.__index[field] = record, field, proxy
  return node
end

---@param kind moai.replication.Kind
---@param field any
---@param value any
---@return any checked
local function check(kind, field, value)
  local fieldType = kind.types[field] or raise(format('kind "%s" has no field "%s"', kind.name, tostring(field)))
  local checked, problem, path = types.check(fieldType, value)
  if path == "" and problem then raise(format('kind "%s": field "%s" %s', kind.name, field, problem)) end
  if problem then raise(format('kind "%s": %s%s %s', kind.name, field, path, problem)) end
  return checked
end

-- Checks the values for several fields. Returns them, and how much their collections count for.
---@param kind moai.replication.Kind
---@param values table<string, any>
---@return table<string, any>, integer
function state.checkAll(kind, values)
  local checked, size = {}, 0
  for field, value in pairs(values) do checked[field] = check(kind, field, value) end
  for _, field in ipairs(kind.collections) do size = size + types.sizeOf(kind.types[field], checked[field]) end
  collections.checkSize(kind, size)
  return checked, size
end

-- Gives a field a checked value. Its callbacks are left waiting.
---@param record moai.replication.Record
---@param field string
local function put(record, field, value)
  local kind, old = record.kind, record.__index[field]
  if kind.types[field].isCollection then
    local listener, oldNode = collections.beginEdit(record, field), rawGetmetatable(old)
    -- As with a table, whoever holds the old collection keeps its contents.
    oldNode.owner = nil
    return collections.assign(addCollection(record, field, types.contentsOf(oldNode)), value or {}, listener)
  end
  local isLive = records[record.entity] == record
  native.setField(kind.number, isLive and record.entity or nil, kind.fieldNumbers[field], value)
  local new = state.store(record, field, value)
  if not isLive then state.dropReferences(record) end
  if not record.beforeReplay then notify(record, field, nil, new, old) end
end

---@param proxy table
---@param field any
local function setField(proxy, field, value)
  local record = getmetatable(proxy)
  checkWritable(record, field)
  local kind = record.kind
  local fieldType = kind.types[field]
  if fieldType and not fieldType.isCollection and fieldType.name ~= "entity" then
    -- This is what `put` would do. Most writes are of this sort, and here they allocate nothing.
    local entity, old = records[record.entity] == record and record.entity or nil, record.__index[field]
    local new = native.setField(kind.number, entity, kind.fieldNumbers[field], value)
    record.__index[field] = new
    if not record.beforeReplay then callOnChange(record, field, new, old) end
    return
  end
  local checked = check(kind, field, value)
  if fieldType.isCollection then
    local before = types.sizeOf(fieldType, types.contentsOf(rawGetmetatable(record.__index[field])))
    collections.grow(record, types.sizeOf(fieldType, checked) - before)
  end
  put(record, field, checked)
  collections.endEdit(record)
end

-- Replaces the whole state with values from `checkAll`.
---@param record moai.replication.Record
---@param checked table<string, any>
---@param size integer
function state.replace(record, checked, size)
  record.size = size
  for _, field in ipairs(record.kind.fields) do
    if checked[field] ~= nil or record.__index[field] ~= nil then put(record, field, checked[field]) end
  end
  for _, field in ipairs(record.kind.collections) do put(record, field, checked[field]) end
  collections.endEdit(record)
end

-- Returns the fields of a state as plain tables, or nil if the value is no state.
---@param value any
---@return table?
function state.export(value)
  local record = type(value) == "table" and rawGetmetatable(value)
  if not record or rawget(record, "__newindex") ~= setField then return nil end
  local copy = {}
  for field, entry in pairs(record.__index) do
    local node = types.nodeOf(entry)
    if node then copy[field] = node.export(node) else copy[field] = entry end
  end
  return copy
end

local function setMember(entity, key, value)
  local record = key == "state" and records[entity]
  if not record then
    private.membersOf(entity)[key] = value
    return
  end
  if type(value) ~= "table" then
    raise(format('kind "%s": state must be a table, not %s', record.kind.name, type(value)))
  end
  checkWritable(record, "state")
  state.replace(record, state.checkAll(record.kind, state.export(value) or value))
end

-- Gives a new entity its state. An assignment to `entity.state` then sets the fields.
---@param record moai.replication.Record
function state.install(record)
  record.__index, record.__newindex, record.size = {}, setField, 0
  for _, field in ipairs(record.kind.collections) do
    addCollection(record, field)
    record.size = record.size + types.sizeOf(record.kind.types[field], nil)
  end
  rawset(private.membersOf(record.entity), "state", setmetatable({}, record))
  rawGetmetatable(record.entity).__newindex = setMember
end

state.callProtected, state.notify = callProtected, notify

return state
