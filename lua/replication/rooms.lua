-- Rooms: groups of peers, with entities that only they see.
local private, entities, spawn = ...
local network, native, arguments = private.network, private.replicationNative, private.arguments
local records, format = entities.records, string.format

---@class (private) moai.replication.RoomRecord
---@field room moai.replication.Room
---@field id number
---@field peers moai.net.Peer[]
---@field entities table<moai.replication.Record, true>
---@field root? MOAIAction
---@field isClosed? boolean

local rooms = {}
local lastId = 0
---@type table<moai.net.Peer, moai.replication.RoomRecord>
local roomOfPeer = {}

---A room, on the server or offline. A game may add fields of its own.
---@class moai.replication.Room
---@field root MOAIAction # Start the room's actions under it, as in `timer:start(room.root)`. It stops with the room.
---@field [any] any
local Room = {}

---@param method string
---@param room any
---@param mustBeOpen? boolean
---@return moai.replication.RoomRecord
local function checkRoom(method, room, mustBeOpen)
  local metatable = type(room) == "table" and debug.getmetatable(room)
  local own = metatable and rawget(metatable, rooms) or arguments.badArgument(method, 0, "room", room)
  if mustBeOpen and own.isClosed then arguments.raise(format("%s: the room has been closed", method)) end
  return own
end

-- A room gets its action when it is first asked for, so that a room with no actions is never visited in a step.
local function index(room, key)
  if key ~= "root" then return Room[key] end
  local own = checkRoom("root", room)
  if not own.root then
    own.root = private.MOAIAction.new()
    own.root:setAutoStop(false)
    if not own.isClosed then own.root:start(private.persistentAction or private.MOAIActionMgr.getRoot()) end
  end
  return own.root
end

---@return moai.replication.Room
function rooms.new()
  lastId = lastId + 1
  local own = { id = lastId, peers = {}, entities = {} }
  own.room = setmetatable({}, { __index = index, [rooms] = own })
  return own.room
end

---@param peer moai.net.Peer
---@param own? moai.replication.RoomRecord
function rooms.movePeer(peer, own)
  local old = roomOfPeer[peer]
  if old ~= own then
    for place = old and #old.peers or 0, 1, -1 do
      if old.peers[place] == peer then table.remove(old.peers, place) end
    end
    if own then table.insert(own.peers, peer) end
  end
  roomOfPeer[peer] = own
  native.setPeerRoom(network.checkPeer("add", 1, peer), own and own.id or 0)
end

---@param member any
---@return moai.replication.RoomRecord?
function rooms.find(member) return roomOfPeer[member] or records[member] and records[member].room end

---@param method string
---@param member any
---@param own? moai.replication.RoomRecord
local function move(method, member, own)
  native.checkAuthority(method)
  local record = records[member]
  if type(member) == "table" then
    network.checkPeer(method, 1, member)
    if network.isJoining(member) then
      arguments.raise(format("%s: %s has not connected yet; do this in a connect handler", method, tostring(member)))
    end
    if network.hasSeat(member) then rooms.movePeer(member, own) end
  elseif record and record.parent then
    arguments.raise(format("%s: an attached entity is always in its parent's room", method))
  elseif record then
    entities.setRoom(record, own)
    native.setRoom(member, own and own.id or 0)
  elseif type(member) ~= "userdata" or not member.state then
    arguments.badArgument(method, 1, "peer or entity", member)
  end
end

---Moves a peer or an entity into the room, from any other. A peer's entities do not move with it.
---@param member moai.net.Peer|any
function Room:add(member) move("add", member, checkRoom("add", self, true)) end

---Takes a peer or an entity out of the room, if it is there. Everyone sees an entity that is in no room.
---@param member moai.net.Peer|any
function Room:remove(member)
  if checkRoom("remove", self) == rooms.find(member) then move("remove", member, nil) end
end

---As `replication.spawn`, for an entity in this room. The kind's `create` gets the room as its argument.
---@param kind string
---@param options? moai.replication.SpawnOptions
---@return any entity
function Room:spawn(kind, options) return spawn(kind, options, checkRoom("spawn", self, true)) end

---Returns a new list of the room's peers, in the order in which they came. It has those whose seats are held.
---@return moai.net.Peer[] peers
function Room:peers()
  local list = {}
  for place, peer in ipairs(checkRoom("peers", self).peers) do list[place] = peer end
  return list
end

---Returns a new list of the room's entities, or of those of one kind, oldest first.
---@param kind? string
---@return any[] entities
function Room:objects(kind)
  local own, list = checkRoom("objects", self), {}
  local wanted = kind ~= nil and entities.checkKind("objects", kind)
  for record in pairs(own.entities) do
    if not wanted or record.kind == wanted then list[#list + 1] = record.entity end
  end
  table.sort(list, function(a, b) return records[a].id < records[b].id end)
  return list
end

---Runs an RPC on the room's peers, and returns how many it has reached.
---@param procedure moai.rpc.Procedure
---@param ... any
---@return integer count
function Room:broadcast(procedure, ...)
  local peers, count = Room.peers(self), 0
  if type(procedure) ~= "table" or not procedure.sendTo then
    arguments.badArgument("broadcast", 1, "procedure", procedure)
  end
  for _, peer in ipairs(peers) do count = count + (procedure:sendTo(peer, ...) and 1 or 0) end
  return count
end

---Despawns the room's entities, takes its peers out, and stops its actions.
function Room:close()
  local own = checkRoom("close", self)
  own.isClosed = true
  for _, entity in ipairs(Room.objects(self)) do
    if rooms.find(entity) == own then entities.despawn(entity, "room closed") end
  end
  for _, peer in ipairs(Room.peers(self)) do rooms.movePeer(peer, nil) end
  if own.root then own.root:stop() end
end

return rooms
