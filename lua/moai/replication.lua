local _, private = ...
local network, arguments = private.network, private.arguments
local native, check, badArgument = private.replicationNative, arguments.check, arguments.badArgument
local raise, format = arguments.raise, string.format

-- Loading `moai.net` gives peers their methods.
local net = require "moai.net"

---@type moai.replication.Entities
local entities = private.runPart("entities", private)
local kinds, records, state, checkKind = entities.kinds, entities.records, entities.state, entities.checkKind
private.runPart("replicas", private, entities)

-- The longest chain of attached entities, and the longest reason for a despawn.
local MAX_CHAIN, MAX_REASON = 8, 64

local DEFINITION = {
  create = "function", destroy = "function", attrs = "table", state = "table", onChange = "table", input = "table",
  move = "function", visible = "function", global = "boolean", interpolate = "boolean", events = "table",
  body = "boolean", predict = "string",
}
local SPAWN = { owner = "table", state = "table" }
local VIEW = { center = "userdata", radius = "number", budget = "number" }
local OPTIONS = { budget = "number", maxRewind = "number" }

-- Arguments

---@param name string
---@param position integer
---@param options any
---@param types table<string, type>
local function checkOptions(name, position, options, types)
  check(name, position, "table", options)
  for option, value in pairs(options) do
    if not types[option] then raise(format("%s: there is no option '%s'", name, tostring(option))) end
    if type(value) ~= types[option] then badArgument(name, position, types[option] .. " for " .. option, value) end
    if (option == "radius" or option == "budget") and not (value > 0 and value < 1e18) then
      badArgument(name, position, "positive number for " .. option, value)
    end
  end
end

-- Returns nil for an entity that has been despawned. That can happen at any time, so it is no error.
---@param name string
---@param entity any
---@return moai.replication.Record?
local function checkEntity(name, entity)
  local record = records[entity]
  if not record and not (type(entity) == "userdata" and entity.state) then badArgument(name, 1, "entity", entity) end
  return record
end

-- An owner must be connected, because the entities of a client that has left already would never be despawned.
---@param name string
---@param position integer
---@param peer? moai.net.Peer
---@return number?
local function checkOwner(name, position, peer)
  if peer == nil then return nil end
  local key = network.checkPeer(name, position, peer)
  if not network.hasSeat(peer) then raise(format("%s: %s is not connected", name, tostring(peer))) end
  return key
end

---@param kind any
---@param options any
---@param room? moai.replication.RoomRecord
---@return any
local function spawn(kind, options, room)
  local defined = checkKind("spawn", kind)
  if options == nil then options = {} else checkOptions("spawn", 2, options, SPAWN) end
  native.checkAuthority "spawn"
  local owner, values, size = checkOwner("spawn", 2, options.owner), nil, 0
  if options.state then values, size = state.checkAll(defined, state.export(options.state) or options.state) end
  local entity = room and entities.createNode(defined, room.room) or entities.createNode(defined)
  local record = entities.add(defined, entity, native.spawn(defined.number, entity), false)
  if room then
    entities.setRoom(record, room)
    native.setRoom(entity, room.id)
  end
  if owner then
    entities.setOwner(record, options.owner)
    native.setOwner(entity, owner)
  end
  if values then state.replace(record, values, size) end
  return entity
end

local rooms = private.runPart("rooms", private, entities, spawn)

-- Peers

-- Each peer's view. This also keeps the node that the view follows alive.
---@type table<moai.net.Peer, moai.replication.View>
local views = {}

-- This runs after the game's `disconnect` handlers, so they can keep the peer's entities.
---@param peer moai.net.Peer
function network.forgetPeer(peer)
  entities.forgetPeer(peer)
  rooms.movePeer(peer, nil)
  views[peer] = nil
end

-- Gives a peer's new connection all that its held seat had.
---@param peer moai.net.Peer
function network.restorePeer(peer)
  local key, view = network.checkPeer("resume", 1, peer), views[peer]
  for _, entity in ipairs(entities.ownedBy(peer)) do native.setOwner(entity, key) end
  rooms.movePeer(peer, rooms.find(peer))
  if view then native.setView(key, view.center, view.radius, view.budget) end
end

---Entities: nodes that the server has, and that its clients see. See [Replication](multiplayer/replication.md).
---@class moai.replication
local replication = {}

---Defines a kind of entity. Both sides define it, in any order. Defining it again replaces its functions.
---@param name string
---@param definition moai.replication.Definition
function replication.define(name, definition)
  check("define", 1, "string", name)
  checkOptions("define", 2, definition, DEFINITION)
  local function refuse(problem, ...) raise(format('kind "%s": ' .. problem, name, ...)) end
  if not definition.create then refuse "create is missing" end
  if (next(definition.input or {}) == nil) ~= (definition.move == nil) then refuse "input and move go together" end
  for field, callback in pairs(definition.onChange or {}) do
    if not (definition.state or {})[field] then refuse('onChange has "%s", and state does not', tostring(field)) end
    if type(callback) ~= "function" then refuse("onChange.%s must be a function", tostring(field)) end
  end
  for event, handler in pairs(definition.events or {}) do
    if type(event) ~= "string" or type(handler) ~= "function" then
      refuse "events must be like { jump = function() end }"
    end
  end
  if (definition.predict or "owner") ~= "owner" and definition.predict ~= "everyone" then
    refuse 'predict must be "owner" or "everyone"'
  end
  if definition.predict == "everyone" and not definition.body then refuse 'predict = "everyone" needs body = true' end
  local number, fields, inputs, collections = native.define(name, definition)
  local kind = kinds[name] or {
    name = name, number = number, types = {}, fields = fields, fieldNumbers = {}, collections = collections,
    collectionNumbers = {}, inputs = inputs, members = {}, gaps = 0,
  }
  for index, field in ipairs(fields) do kind.fieldNumbers[field] = index end
  for index, field in ipairs(collections) do kind.collectionNumbers[field] = index end
  for field, fieldType in pairs(definition.state or {}) do kind.types[field] = state.types.compile(fieldType) end
  kind.definition, kinds[name], kinds[number] = definition, kind, kind
end

---Creates an entity, on the server or offline. Returns the node that the kind's `create` returns, with a `state` added.
---@param kind string
---@param options? moai.replication.SpawnOptions
---@return any entity
function replication.spawn(kind, options) return spawn(kind, options) end

---Removes an entity from the server and all clients, with all that is attached to it. Its kind's `destroy` gets the
---reason, which is "despawned" by default. Returns false if the entity has been removed already.
---@param entity any
---@param reason? string
---@return boolean existed
function replication.despawn(entity, reason)
  native.checkAuthority "despawn"
  local existed = checkEntity("despawn", entity) ~= nil
  -- `despawn` can be given as a callback, and then gets arguments that are no reason.
  if type(reason) ~= "string" then reason = nil end
  if reason and #reason > MAX_REASON then
    badArgument("despawn", 2, format("string of at most %d bytes", MAX_REASON), reason)
  end
  entities.despawn(entity, reason)
  return existed
end

---Runs one of the kind's `events` on every side that sees the entity, once, when that side draws this moment. On a
---client it runs the event ahead of the server if the client predicts the entity, and otherwise does nothing.
---@param entity any
---@param event string
---@param ... any
function replication.emit(entity, event, ...)
  local record = checkEntity("emit", entity)
  check("emit", 2, "string", event)
  if not record then return end
  local handler = (record.kind.definition.events or {})[event]
  if not handler then raise(format('emit: kind "%s" has no event "%s"', record.kind.name, event)) end
  if native.emit(entity, event, state.isReplay == true, ...) then state.callProtected(handler, entity, ...) end
end

---@param record moai.replication.Record
---@return integer
local function chainBelow(record)
  local longest = 0
  for _, child in ipairs(record.children or {}) do longest = math.max(longest, chainBelow(child)) end
  return longest + 1
end

---Makes an entity a child of another on every side. Its location and rotation are then within the parent, and only
---those who see the parent see it. With no parent, it is detached where it is in the world.
---@param entity any
---@param parent? any
function replication.attach(entity, parent)
  native.checkAuthority "attach"
  local record, above = checkEntity("attach", entity), records[parent]
  if parent ~= nil and not above then badArgument("attach", 2, "entity that exists", parent) end
  if not record or record.parent == above then return end
  if not above then return entities.detach(record) end
  if record.kind.definition.body or not entity.setLoc or not parent.getWorldLoc then
    raise "attach: both entities must be transforms, and the child cannot have a body"
  end
  local length, ancestor = chainBelow(record), above
  while ancestor do
    if ancestor == record then raise "attach: an entity cannot be attached to itself, or to what is attached to it" end
    length, ancestor = length + 1, ancestor.parent
  end
  if length > MAX_CHAIN then raise(format("attach: a chain has at most %d entities", MAX_CHAIN)) end
  entities.setParent(record, above)
  entity:setParent(parent)
  native.attach(entity, parent)
end

---Returns the entity that an entity is attached to, if any.
---@param entity any
---@return any parent
function replication.parentOf(entity)
  local record = checkEntity("parentOf", entity)
  if not record or not record.isReplica then return record and record.parent and record.parent.entity end
  return record.references and entities.byId[record.references[state.PARENT]]
end

---Returns a new room, on the server or offline.
---@return moai.replication.Room room
function replication.room()
  native.checkAuthority "room"
  return rooms.new()
end

---Returns the room that a peer or an entity is in, if any. A client knows of no rooms.
---@param member moai.net.Peer|any
---@return moai.replication.Room? room
function replication.roomOf(member)
  local own = rooms.find(member)
  return own and own.room
end

---Returns whether a peer sees an entity, or will with the next snapshot.
---@param peer moai.net.Peer
---@param entity any
---@return boolean sees
function replication.sees(peer, entity)
  native.checkAuthority "sees"
  return native.sees(network.checkPeer("sees", 1, peer), entity)
end

---Returns a state or one of its collections as plain tables. A grid becomes a list of its cells, row by row.
---@param value any
---@return table copy
function replication.copy(value)
  local node = state.types.nodeOf(value)
  return node and node.export(node) or state.export(value) or badArgument("copy", 1, "state or collection", value)
end

---Returns whether a client is running inputs and steps of physics again after a correction. It is for collision
---handlers, which run again too.
---@return boolean isReplay
function replication.isReplay() return native.isReplaying() end

---Returns a new list of the entities of a kind that this side has, oldest first.
---@param kind string
---@return any[] entities
function replication.objects(kind) return entities.listMembers(checkKind("objects", kind)) end

---Returns the name of an entity's kind, or nil for anything else, such as an entity that has gone.
---@param value any
---@return string? kind
function replication.kindOf(value) return records[value] and records[value].kind.name end

---Makes a client the owner of an entity, or with nil leaves it with no owner. Distance never hides a client's own
---entities, it can steer them, and they are despawned when it leaves.
---@param entity any
---@param peer? moai.net.Peer
function replication.setOwner(entity, peer)
  native.checkAuthority "setOwner"
  local record, key = checkEntity("setOwner", entity), checkOwner("setOwner", 2, peer)
  if not record then return end
  entities.setOwner(record, peer)
  native.setOwner(entity, key)
end

---Returns an entity's owner and the owner's ID, if it has an owner. A client gets the peer only for its own entities.
---@param entity any
---@return moai.net.Peer? peer
---@return integer? id
function replication.owner(entity)
  local record = checkEntity("owner", entity)
  if record and record.owner then return record.owner, select(2, network.checkPeer("owner", 1, record.owner)) end
  local id, isOurs = native.owner(entity)
  return isOurs and net.peers()[1] or nil, id
end

---Returns the oldest entity of a kind that this client or the local player owns, if there is one yet.
---@param kind string
---@return any entity
function replication.mine(kind)
  local localPeer = network.localPeer()
  for _, entity in ipairs(checkKind("mine", kind).members) do
    local isLocal = entity and localPeer and records[entity].owner == localPeer
    if isLocal or entity and select(2, native.owner(entity)) then return entity end
  end
  return nil
end

---Runs the kind's `move` with an input, at once. A client calls it once a step for an entity that it owns, and the
---server then runs the same. Returns false if the entity has gone, or is not this client's.
---@param entity any
---@param input table<string,number|boolean>
---@return boolean hasMoved
function replication.steer(entity, input)
  local record = checkEntity("steer", entity)
  check("steer", 2, "table", input)
  if not record then return false end
  local kind = record.kind
  local types = kind.definition.move and kind.definition.input
  if not types then return raise(format('steer: kind "%s" has no input', kind.name)) end
  if state.moving == record then raise "steer: an entity cannot be steered from its own move" end
  for field in pairs(input) do
    if not types[field] then raise(format('kind "%s" has no input "%s"', kind.name, tostring(field))) end
  end
  return native.steer(entity, input)
end

---Makes clients show the entity's move in this step as a jump. On a client, such as in `move`, it does nothing.
---@param entity any
function replication.teleport(entity)
  if checkEntity("teleport", entity) then native.teleport(entity) end
end

---Sets what a client sees, and how much it is sent. With no view, it sees all that the `visible` functions allow.
---@param peer moai.net.Peer
---@param view? moai.replication.View
function replication.setView(peer, view)
  native.checkAuthority "setView"
  local key = network.checkPeer("setView", 1, peer)
  if view == nil then view = {} else checkOptions("setView", 2, view, VIEW) end
  if view.radius and not view.center then raise "setView: a radius needs a center" end
  if not network.hasSeat(peer) then return end
  native.setView(key, view.center, view.radius, view.budget)
  views[peer] = { center = view.center, radius = view.radius, budget = view.budget }
end

---Calls a function with the entities moved back to where a client drew them, and returns its results. In `move`, the
---moment is when the client gave the input. Elsewhere it is `time`, which the client gets from `replication.time`, or
---by default the time that the client last reported. With no peer, nothing is moved.
---@param peer? moai.net.Peer
---@param test function
---@param time? number
---@return any ...
function replication.rewind(peer, test, time)
  native.checkAuthority "rewind"
  local key = peer ~= nil and network.checkPeer("rewind", 1, peer) or nil
  check("rewind", 2, "function", test)
  if time ~= nil then check("rewind", 3, "number", time) end
  local count, results = 0, {}
  local function keep(...) count, results = select("#", ...), { ... } end
  native.rewind(key, time, function() keep(pcall(test)) end)
  if not results[1] then error(results[2], 0) end
  return unpack(results, 2, count)
end

---Returns the server's clock in seconds, and the earlier time on it that a client is drawing. Both are 0 on a client
---until its first snapshot.
---@return number now
---@return number drawn
function replication.time() return native.time() end

---Sets the server's limits.
---@param options moai.replication.Options
function replication.configure(options)
  checkOptions("configure", 1, options, OPTIONS)
  native.configure(options.budget, options.maxRewind)
end

---What `define` takes.
---@class moai.replication.Definition
---@field create function # Returns a new node, such as a prop. It runs on every side that has the entity.
---@field destroy? function # Called with the entity and the reason when it has been removed from this side.
---@field attrs? table<integer,number> # The attributes that clients get, each with its precision.
---@field state? table<string,string|table> # The [type](multiplayer/state.md) of each field.
---@field onChange? table<string,function> # By field. Gets the entity, the new and the old value, and an entry's keys.
---@field events? table<string,function> # By name. Called with the entity and the arguments of `emit`.
---@field body? boolean # The entity is a Box2D body, or the child of one. The body's motion is sent.
---@field predict? "owner"|"everyone" # Who predicts the body. By default its owner does, if the kind has an input.
---@field input? table<string,string> # The type of each field of an input: a boolean or a number.
---@field move? function # Called with the entity, an input, the step's length, and whether this is a replay.
---@field visible? function # Gets the entity and a peer in range, at each snapshot. Returns if the peer sees it.
---@field global? boolean # Distance does not hide the entity. The same holds if `attrs` has no location.
---@field interpolate? boolean # With false, attributes jump from each snapshot to the next.

---A list in an entity's state. Read and set its items by their places, and use `#` and `ipairs`.
---@class moai.replication.List
---@field insert fun(self: self, place: any, value?: any) # As `table.insert`.
---@field remove fun(self: self, place?: integer): any # As `table.remove`.

---A grid of numbers in an entity's state. Its cells count from 1, and begin as 0.
---@class moai.replication.Grid
---@field get fun(self: self, x: integer, y: integer): number? # Returns nil outside the grid.
---@field set fun(self: self, x: integer, y: integer, value: number)
---@field fill fun(self: self, value: number)
---@field getSize fun(self: self): integer, integer

---What `spawn` takes.
---@class moai.replication.SpawnOptions
---@field owner? moai.net.Peer # As for `setOwner`.
---@field state? table<string,any> # The first values of fields. The rest are nil.

---What `setView` takes.
---@class moai.replication.View
---@field center? MOAITransformBase # The node that the view follows. Near entities go first when the budget is short.
---@field radius? number # By default there is no limit.
---@field budget? number # Bytes a second, in place of the one in `configure`.

---What `configure` takes.
---@class moai.replication.Options
---@field budget? number # Bytes of snapshots a second for each client. 262,144 by default.
---@field maxRewind? number # How many seconds `rewind` may go back. 0.5 by default, and at most 1.

return replication
