local _, private = ...
local network = private.network
local native, check, badArgument = private.replicationNative, network.check, network.badArgument
local raise, format = network.native.raise, string.format

-- It gives peers their methods.
local net = require "moai.net"

local DEFINITION = {
  create = "function", destroy = "function", attrs = "table", state = "table", onChange = "table", input = "table",
  move = "function", visible = "function", global = "boolean", interpolate = "boolean",
}
local SPAWN = { owner = "table", state = "table" }
local VIEW = { center = "userdata", radius = "number", budget = "number" }
local OPTIONS = { budget = "number", maxRewind = "number" }

---@class (private) moai.replication.Kind
---@field name string
---@field number integer
---@field definition moai.replication.Definition
---@field fields string[]
---@field fieldNumbers table<string, integer>
---@field inputs string[]
---@field members (any|false)[] # oldest first, with a gap for each that has gone
---@field gaps integer

-- It is also the metatable of the entity's state.
---@class (private) moai.replication.Record
---@field __index table<string, any> # the state's values
---@field entity any
---@field kind moai.replication.Kind
---@field place integer # among the kind's members
---@field isReplica boolean
---@field owner? moai.net.Peer
---@field beforeReplay? table<string, any>

-- By name, and by number.
---@type table<string|integer, moai.replication.Kind>
local kinds = {}
---@type table<any, moai.replication.Record>
local records = {}
-- What each client owns, with a number that gives their order, and the node that its view follows.
---@type table<moai.net.Peer, table<any, integer>>, table<moai.net.Peer, any>
local belongings, centers = {}, {}
local lastGift = 0
-- The entity whose `move` is running.
---@type moai.replication.Record?
local moving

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

---@param name string
---@param kind any
---@return moai.replication.Kind
local function checkKind(name, kind)
  check(name, 1, "string", kind)
  return kinds[kind] or raise(format('%s: no kind "%s" has been defined', name, kind))
end

-- An entity can go at any time, so one that has gone is no error.
---@param name string
---@param entity any
---@return moai.replication.Record?
local function checkEntity(name, entity)
  local record = records[entity]
  if not record and not (type(entity) == "userdata" and entity.state) then badArgument(name, 1, "entity", entity) end
  return record
end

-- Callbacks

---@param hasSucceeded boolean
---@param result any
---@return any
local function settle(hasSucceeded, result)
  if hasSucceeded then return result end
  network.native.reportError(result)
end

-- An error in one of the game's callbacks is reported, and ends only that.
---@param callback? function
---@return any
local function guard(callback, ...)
  if callback then return settle(xpcall(callback, private.describeError, ...)) end
end

---@param record moai.replication.Record
---@param field string
---@param new any
---@param old any
local function announce(record, field, new, old)
  local callbacks = record.kind.definition.onChange
  if callbacks and new ~= old and records[record.entity] == record then
    guard(callbacks[field], record.entity, new, old)
  end
end

-- Callbacks run once all the fields have been set, so that each sees a whole state.
---@param record moai.replication.Record
---@param old table<string, any>
local function announceAll(record, old)
  local new = {}
  for number, field in ipairs(record.kind.fields) do new[number] = record.__index[field] end
  for number, field in ipairs(record.kind.fields) do announce(record, field, new[number], old[field]) end
end

---@param record moai.replication.Record
---@return table<string, any>
local function copyState(record)
  local copy = {}
  for field, value in pairs(record.__index) do copy[field] = value end
  return copy
end

-- Entities

---@param kind moai.replication.Kind
---@param entity any
---@param field any
---@param value any
---@return any
local function admitField(kind, entity, field, value)
  local number = kind.fieldNumbers[field] or raise(format('kind "%s" has no field "%s"', kind.name, tostring(field)))
  return (native.setField(kind.number, entity, number, value))
end

---@param state table
---@param field any
---@param value any
local function setField(state, field, value)
  local record = getmetatable(state)
  if record.isReplica and moving ~= record then
    raise(format('kind "%s": a client can set the field "%s" only in move', record.kind.name, tostring(field)))
  end
  local values, entity = record.__index, records[record.entity] == record and record.entity or nil
  local old, new = values[field], admitField(record.kind, entity, field, value)
  values[field] = new
  if not record.beforeReplay then announce(record, field, new, old) end
end

---@param kind moai.replication.Kind
---@param isReplica boolean
---@return moai.replication.Record
local function create(kind, isReplica)
  local entity = kind.definition.create()
  native.checkObject(kind.number, entity)
  local place = #kind.members + 1
  local record =
    { __index = {}, __newindex = setField, entity = entity, kind = kind, place = place, isReplica = isReplica }
  entity.state = setmetatable({}, record)
  records[entity], kind.members[place] = record, entity
  return record
end

---@param kind moai.replication.Kind
---@return any[]
local function listMembers(kind)
  local list = {}
  for _, entity in ipairs(kind.members) do
    if entity then list[#list + 1] = entity end
  end
  return list
end

---@param record moai.replication.Record
---@param peer? moai.net.Peer
local function give(record, peer)
  if record.owner and belongings[record.owner] then belongings[record.owner][record.entity] = nil end
  record.owner = peer
  if not peer then return end
  lastGift, belongings[peer] = lastGift + 1, belongings[peer] or {}
  belongings[peer][record.entity] = lastGift
end

---@param entity any
local function destroy(entity)
  local record = records[entity]
  if not record then return end
  local kind = record.kind
  give(record, nil)
  records[entity], kind.members[record.place], kind.gaps = nil, false, kind.gaps + 1
  if 2 * kind.gaps > #kind.members then
    kind.members, kind.gaps = listMembers(kind), 0
    for place, member in ipairs(kind.members) do records[member].place = place end
  end
  guard(kind.definition.destroy, entity)
end

---@param entity any
local function despawn(entity)
  native.despawn(entity)
  destroy(entity)
end

-- Nothing would ever take an entity away from a client that has left already.
---@param name string
---@param position integer
---@param peer? moai.net.Peer
---@return number?
local function checkOwner(name, position, peer)
  if peer == nil then return nil end
  local key = network.checkPeer(name, position, peer)
  if network.connected[key] ~= peer then raise(format("%s: %s is not connected", name, tostring(peer))) end
  return key
end

-- What the runtime calls

local hooks = { destroy = destroy }
private.replicationHooks = hooks

function hooks.create(number)
  local record = guard(create, kinds[number], true)
  return record and record.entity
end

-- It is given each field's number and then its value.
function hooks.change(entity, ...)
  local record, changes = records[entity], { ... }
  local old = copyState(record)
  for index = 1, select("#", ...), 2 do record.__index[record.kind.fields[changes[index]]] = changes[index + 1] end
  announceAll(record, old)
end

function hooks.move(entity, dt, isReplay, ...)
  local record, input, outer = records[entity], {}, moving
  if not record then return end
  for number, field in ipairs(record.kind.inputs) do input[field] = (select(number, ...)) end
  moving = record
  guard(record.kind.definition.move, entity, input, dt, isReplay)
  moving = outer
end

function hooks.rollBack(entity, ...)
  local record = records[entity]
  record.beforeReplay = copyState(record)
  for number, field in ipairs(record.kind.fields) do record.__index[field] = (select(number, ...)) end
end

function hooks.endReplay(entity)
  local record = records[entity]
  local old = record and record.beforeReplay
  if not old then return end
  record.beforeReplay = nil
  announceAll(record, old)
end

function hooks.isVisible(entity, key)
  local peer = network.connected[key]
  return peer ~= nil and not not guard(records[entity].kind.definition.visible, entity, peer)
end

-- This runs after the game's `disconnect` handlers, which can thus save a client's entities.
---@param peer moai.net.Peer
function network.forgetPeer(peer)
  local owned, list = belongings[peer] or {}, {}
  for entity in pairs(owned) do list[#list + 1] = entity end
  table.sort(list, function(a, b) return owned[a] < owned[b] end)
  for _, entity in ipairs(list) do
    if owned[entity] then despawn(entity) end
  end
  belongings[peer], centers[peer] = nil, nil
end

---Entities: nodes that the server has, and that its clients see. [Replication](replication.md) is its guide.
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
  local number, fields, inputs = native.define(name, definition)
  local kind = kinds[name]
    or { name = name, number = number, fields = fields, fieldNumbers = {}, inputs = inputs, members = {}, gaps = 0 }
  for index, field in ipairs(fields) do kind.fieldNumbers[field] = index end
  kind.definition, kinds[name], kinds[number] = definition, kind, kind
end

---Makes an entity, on the server or offline. It is what the kind's `create` returns, with a `state`.
---@param kind string
---@param options? moai.replication.SpawnOptions
---@return any entity
function replication.spawn(kind, options)
  local defined, state = checkKind("spawn", kind), {}
  if options == nil then options = {} else checkOptions("spawn", 2, options, SPAWN) end
  native.checkAuthority "spawn"
  local owner = checkOwner("spawn", 2, options.owner)
  for field, value in pairs(options.state or {}) do state[field] = admitField(defined, nil, field, value) end
  local record = create(defined, false)
  local entity = record.entity
  native.spawn(defined.number, entity)
  if owner then
    give(record, options.owner)
    native.setOwner(entity, owner)
  end
  if next(state) == nil then return entity end
  for field, value in pairs(state) do record.__index[field] = admitField(defined, entity, field, value) end
  announceAll(record, {})
  return entity
end

---Ends an entity everywhere, and calls its kind's `destroy`. Returns false if it has gone already.
---@param entity any
---@return boolean existed
function replication.despawn(entity)
  native.checkAuthority "despawn"
  local existed = checkEntity("despawn", entity) ~= nil
  despawn(entity)
  return existed
end

---Returns a new list of the entities of a kind that this side has, oldest first.
---@param kind string
---@return any[] entities
function replication.objects(kind) return listMembers(checkKind("objects", kind)) end

---Returns the name of an entity's kind, or nil for anything else, such as an entity that has gone.
---@param value any
---@return string? kind
function replication.kindOf(value) return records[value] and records[value].kind.name end

---Gives an entity to a client, or with nil to nobody. A client always has its own in range, can steer them, and takes
---them with it when it leaves.
---@param entity any
---@param peer? moai.net.Peer
function replication.setOwner(entity, peer)
  native.checkAuthority "setOwner"
  local record, key = checkEntity("setOwner", entity), checkOwner("setOwner", 2, peer)
  if not record then return end
  give(record, peer)
  native.setOwner(entity, key)
end

---Returns an entity's owner and that one's ID, if it has one. A client gets a peer only for its own entities.
---@param entity any
---@return moai.net.Peer? peer
---@return integer? id
function replication.owner(entity)
  local record = checkEntity("owner", entity)
  if record and record.owner then return record.owner, select(2, network.checkPeer("owner", 1, record.owner)) end
  local id, isOurs = native.owner(entity)
  return isOurs and net.peers()[1] or nil, id
end

---Returns the oldest entity of a kind that this client owns, if there is one yet.
---@param kind string
---@return any entity
function replication.mine(kind)
  for _, entity in ipairs(checkKind("mine", kind).members) do
    if entity and select(2, native.owner(entity)) then return entity end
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
  if moving == record then raise "steer: an entity cannot be steered from its own move" end
  for field in pairs(input) do
    if not types[field] then raise(format('kind "%s" has no input "%s"', kind.name, tostring(field))) end
  end
  return native.steer(entity, input)
end

---Has clients show the entity's move in this step as a jump. On a client, as in `move`, it does nothing.
---@param entity any
function replication.teleport(entity)
  if checkEntity("teleport", entity) then native.teleport(entity) end
end

---Sets what a client sees, and how much it is sent. With no view it sees all that the kinds' rules allow.
---@param peer moai.net.Peer
---@param view? moai.replication.View
function replication.setView(peer, view)
  native.checkAuthority "setView"
  local key = network.checkPeer("setView", 1, peer)
  if view == nil then view = {} else checkOptions("setView", 2, view, VIEW) end
  if view.radius and not view.center then raise "setView: a radius needs a center" end
  if network.connected[key] ~= peer then return end
  native.setView(key, view.center, view.radius, view.budget)
  centers[peer] = view.center
end

---Calls a function with entities moved back to where a client drew them, and returns its results. In `move` that is
---when the client gave the input. Elsewhere it is at `time`, which the client has from `replication.time`, or when
---the client last reported. With no peer nothing is moved.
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
---@field destroy? function # Is given the entity when it has gone from this side.
---@field attrs? table<integer,number> # The attributes that clients get, each with its precision.
---@field state? table<string,string> # Each field's type: boolean, u8, u16, u32, i8, i16, i32, axis, f32, f64 or string.
---@field onChange? table<string,function> # By field. Each is given the entity, the new value and the old.
---@field input? table<string,string> # The type of each field of an input, as for `state` but for string.
---@field move? function # Is given the entity, an input, the step's length, and whether this is a replay.
---@field visible? function # Is given the entity and a peer in range, at each snapshot, and says if that may see it.
---@field global? boolean # Distance does not hide it. That is so too for a kind with no location among its `attrs`.
---@field interpolate? boolean # With false, attributes jump from each snapshot to the next.

---What `spawn` takes.
---@class moai.replication.SpawnOptions
---@field owner? moai.net.Peer # As for `setOwner`.
---@field state? table<string,any> # The first values of fields. The rest are nil.

---What `setView` takes.
---@class moai.replication.View
---@field center? MOAITransformBase # The view follows it. What is near it goes first when the budget is short.
---@field radius? number # By default there is no limit.
---@field budget? number # Bytes a second, in place of the one in `configure`.

---What `configure` takes.
---@class moai.replication.Options
---@field budget? number # Bytes of snapshots a second for each client. 262,144 by default.
---@field maxRewind? number # How many seconds `rewind` may go back. 0.5 by default, and at most 1.

return replication
