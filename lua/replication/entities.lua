-- The entities that this side has: their kinds, their owners and what they are attached to.
local private = ...
local network, native = private.network, private.replicationNative

---@class (private) moai.replication.Kind
---@field name string
---@field number integer
---@field definition moai.replication.Definition
---@field types table<string, moai.replication.Type> # of all its state
---@field fields string[] # those that are not collections
---@field fieldNumbers table<string, integer>
---@field collections string[]
---@field collectionNumbers table<string, integer>
---@field inputs string[]
---@field members (any|false)[] # oldest first, with a gap for each that has gone
---@field gaps integer

-- A record is also the metatable of its entity's state.
---@class (private) moai.replication.Record
---@field __index table<string, any> # the state's values
---@field __newindex function
---@field entity any
---@field id number
---@field kind moai.replication.Kind
---@field place integer # among the kind's members
---@field size integer # of its collections
---@field isReplica boolean
---@field isEnding? boolean
---@field owner? moai.net.Peer
---@field room? moai.replication.RoomRecord
---@field parent? moai.replication.Record
---@field children? moai.replication.Record[]
---@field references? table<string|integer, number> # the IDs of the entities in its fields
---@field holders? table<moai.replication.Node, table> # the collections that have had this entity in them
---@field beforeReplay? table<string, any> # the fields
---@field shown? table<string, table> # collections as they were before a replay
---@field events? table[] # from the server, which wait for the end of a replay
---@field confirmed? table<string, table> # collections as the server has them, while the client has changed them

-- By name, and by number.
---@type table<string|integer, moai.replication.Kind>
local kinds = {}
---@type table<any, moai.replication.Record>, table<number, any>
local records, entitiesById = {}, {}
-- For each client, its entities. Each has a number that gives their order.
---@type table<moai.net.Peer, table<any, integer>>
local ownedBy = {}
local lastOwnerChange = 0

---@type moai.replication.State
local state = private.runPart("state", private, records, entitiesById)

---@class (private) moai.replication.Entities
local entities = { kinds = kinds, records = records, byId = entitiesById, state = state }

---@param name string
---@param kind any
---@return moai.replication.Kind
function entities.checkKind(name, kind)
  private.arguments.check(name, 1, "string", kind)
  return kinds[kind] or private.arguments.raise(string.format('%s: no kind "%s" has been defined', name, kind))
end

-- Calls the kind's `create`, and checks what it returns.
---@param kind moai.replication.Kind
---@return any
function entities.createNode(kind, ...)
  local entity = kind.definition.create(...)
  native.checkObject(kind.number, entity)
  return entity
end

---@param kind moai.replication.Kind
---@param entity any
---@param id number
---@param isReplica boolean
---@return moai.replication.Record
function entities.add(kind, entity, id, isReplica)
  local place = #kind.members + 1
  local record = { entity = entity, id = id, kind = kind, place = place, isReplica = isReplica } --[[@as any]]
  state.install(record)
  records[entity], entitiesById[id], kind.members[place] = record, entity, entity
  state.updateReferences(id)
  return record
end

---@param kind moai.replication.Kind
---@return any[]
function entities.listMembers(kind)
  local list = {}
  for _, entity in ipairs(kind.members) do
    if entity then list[#list + 1] = entity end
  end
  return list
end

---@param record moai.replication.Record
---@param peer? moai.net.Peer
function entities.setOwner(record, peer)
  if record.owner and ownedBy[record.owner] then ownedBy[record.owner][record.entity] = nil end
  record.owner = peer
  if not peer then return end
  lastOwnerChange, ownedBy[peer] = lastOwnerChange + 1, ownedBy[peer] or {}
  ownedBy[peer][record.entity] = lastOwnerChange
end

-- Returns a peer's entities, in the order in which it got them.
---@param peer moai.net.Peer
---@return any[]
function entities.ownedBy(peer)
  local owned, list = ownedBy[peer] or {}, {}
  for entity in pairs(owned) do list[#list + 1] = entity end
  table.sort(list, function(a, b) return owned[a] < owned[b] end)
  return list
end

-- Moves an entity to a room, with all that is attached to it.
---@param record moai.replication.Record
---@param room? moai.replication.RoomRecord
function entities.setRoom(record, room)
  if record.room then record.room.entities[record] = nil end
  record.room = room
  if room then room.entities[record] = true end
  for _, child in ipairs(record.children or {}) do entities.setRoom(child, room) end
end

---@param record moai.replication.Record
---@param parent? moai.replication.Record
function entities.setParent(record, parent)
  local siblings = record.parent and record.parent.children or {}
  for place = #siblings, 1, -1 do
    if siblings[place] == record then
      table.remove(siblings, place)
      break
    end
  end
  record.parent = parent
  if not parent then return end
  parent.children = parent.children or {}
  table.insert(parent.children, record)
  entities.setRoom(record, parent.room)
end

-- Forgets an entity, and tells the game.
---@param entity any
---@param reason? string
function entities.destroy(entity, reason)
  local record = records[entity]
  if not record then return end
  local kind = record.kind
  state.collections.removeEntity(record)
  if record.owner then entities.setOwner(record, nil) end
  if record.parent then entities.setParent(record, nil) end
  if record.room then record.room.entities[record], record.room = nil, nil end
  records[entity], kind.members[record.place], kind.gaps = nil, false, kind.gaps + 1
  if entitiesById[record.id] == entity then entitiesById[record.id] = nil end
  if 2 * kind.gaps > #kind.members then
    kind.members, kind.gaps = entities.listMembers(kind), 0
    for place, member in ipairs(kind.members) do records[member].place = place end
  end
  state.dropReferences(record)
  state.updateReferences(record.id)
  state.runCallbacks()
  state.callProtected(kind.definition.destroy, entity, reason or "despawned")
end

-- Ends an entity on the server, after all that is attached to it.
---@param entity any
---@param reason? string
function entities.despawn(entity, reason)
  local record = records[entity]
  if not record or record.isEnding then return end
  record.isEnding = true
  while record.children and record.children[1] do
    local child = record.children[#record.children]
    if child.isEnding then entities.detach(child) else entities.despawn(child.entity, reason) end
  end
  native.despawn(entity, reason)
  entities.destroy(entity, reason)
end

-- Leaves an entity where it is in the world, with no parent.
---@param record moai.replication.Record
function entities.detach(record)
  local entity, Transform = record.entity, private.MOAITransform
  entity:forceUpdate()
  local x, y, z = entity:getWorldLoc()
  local angle = entity:getAttr(Transform.ATTR_WORLD_Z_ROT)
  entities.setParent(record, nil)
  native.attach(entity, nil)
  entity:setParent(nil)
  entity:setLoc(x, y, z)
  entity:setAttr(Transform.ATTR_Z_ROT, angle)
end

-- Despawns a client's entities.
---@param peer moai.net.Peer
function entities.forgetPeer(peer)
  for _, entity in ipairs(entities.ownedBy(peer)) do
    if records[entity] and records[entity].owner == peer then entities.despawn(entity, "owner left") end
  end
  ownedBy[peer] = nil
end

-- What the runtime calls. `replicas.lua` has the rest.

local hooks = { destroy = entities.destroy, runCallbacks = state.runCallbacks }
private.replicationHooks = hooks

function hooks.move(entity, dt, isReplay, ...)
  local record, input, outer, wasReplay = records[entity], {}, state.moving, state.isReplay
  if not record then return end
  for number, field in ipairs(record.kind.inputs) do input[field] = (select(number, ...)) end
  state.moving, state.isReplay = record, isReplay
  state.callProtected(record.kind.definition.move, entity, input, dt, isReplay)
  state.moving, state.isReplay = outer, wasReplay
end

function hooks.isVisible(entity, key)
  local peer, record = network.connected[key], records[entity]
  return peer ~= nil and record ~= nil and not not state.callProtected(record.kind.definition.visible, entity, peer)
end

return entities
