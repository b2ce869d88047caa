-- The hooks that the runtime calls on a client, when snapshots change its entities.
local private, entities = ...
local native, hooks, rawGetmetatable = private.replicationNative, private.replicationHooks, debug.getmetatable
local kinds, records, state = entities.kinds, entities.records, entities.state
local collections, types = state.collections, state.types

local NONE = {}

-- An entity whose parent has yet to arrive hangs from this, so that it is not drawn in the wrong place.
local nowhere = private.MOAITransform.new()
nowhere:setScl(0, 0, 0)

---@param record moai.replication.Record
---@param parent any
function state.onParentChange(record, parent)
  local isAttached = record.references[state.PARENT] ~= nil
  record.entity:setParent(parent or isAttached and nowhere or nil)
end

function hooks.create(number, id)
  local entity = state.callProtected(entities.createNode, kinds[number])
  return entity and entities.add(kinds[number], entity, id, true).entity
end

---@param record moai.replication.Record
---@return table<string, any>
local function copyFields(record)
  local copy = {}
  for _, field in ipairs(record.kind.fields) do copy[field] = record.__index[field] end
  return copy
end

---@param record moai.replication.Record
---@param name string
---@param bytes string
local function deferEvent(record, name, bytes)
  state.defer(function()
    local values, count = native.decodeEvent(bytes)
    if values then state.callProtected(record.kind.definition.events[name], record.entity, unpack(values, 1, count)) end
  end)
end

-- Gives an entity the server's state. The last arguments are pairs: a field's number and then its value.
---@param record moai.replication.Record
---@param extra? table # the edits, the events and the parent
local function applyChanges(record, extra, ...)
  local kind, fields = record.kind, { ... }
  record.beforeReplay = copyFields(record)
  for index = 1, select("#", ...), 2 do state.store(record, kind.fields[fields[index]], fields[index + 1]) end
  for field, contents in pairs(record.confirmed or NONE) do
    state.keepContents(record, "shown", field)
    collections.assign(rawGetmetatable(record.__index[field]), contents, collections.QUIET)
  end
  record.confirmed = nil
  if not extra then return end
  for _, edit in ipairs(extra.edits) do
    local field = kind.collections[edit.collection]
    local listener = record.shown and record.shown[field] and collections.QUIET or state.NOTIFY
    collections.apply(rawGetmetatable(record.__index[field]), edit, listener)
  end
  if extra.parent and record.entity.setParent then
    state.onParentChange(record, state.refer(record, state.PARENT, extra.parent ~= 0 and extra.parent or nil))
  end
  record.events = extra.events
end

-- Leaves callbacks waiting for all that differs from before the changes and any replay, and then for the events.
---@param record moai.replication.Record
local function notifyChanges(record)
  local old, shown, events = record.beforeReplay or NONE, record.shown, record.events
  record.beforeReplay, record.shown, record.events = nil, nil, nil
  for _, field in ipairs(record.kind.fields) do state.notify(record, field, nil, record.__index[field], old[field]) end
  for _, field in ipairs(shown and record.kind.collections or NONE) do
    if shown and shown[field] then
      local node = rawGetmetatable(record.__index[field])
      local contents = types.contentsOf(node)
      collections.assign(node, shown[field], collections.QUIET)
      collections.assign(node, contents, state.NOTIFY)
    end
  end
  for _, event in ipairs(events or NONE) do deferEvent(record, event[1], event[2]) end
end

function hooks.change(entity, extra, ...)
  local record, wasWaiting = records[entity], state.hasCallbacks()
  applyChanges(record, extra, ...)
  notifyChanges(record)
  -- Edits and events may name an entity that comes later in the same snapshot, so their callbacks wait for its end.
  if not extra and not wasWaiting then state.runCallbacks() end
end

function hooks.rollBack(entity, ...)
  if records[entity] then applyChanges(records[entity], ...) end
end

function hooks.endReplay(entity)
  local record = records[entity]
  if record and record.beforeReplay then notifyChanges(record) end
  state.runCallbacks()
end
