-- What the network's modules share: peers, listeners, and the running of handlers.
local _, private = ...
local native, describeError, badArgument = private.networkNative, private.describeError, private.arguments.badArgument

local error, pairs, tostring, type, xpcall = error, pairs, tostring, type, xpcall
local rawGetmetatable, setmetatable = debug.getmetatable, setmetatable
local format = string.format

-- How many handlers of one peer's messages may be suspended at once. Admission hooks share one limit of this size.
local MAX_WAITING = 256
-- Each call that awaits the peer's answer raises that limit by one, up to this many in all. Otherwise two sides whose
-- handlers call each other could deadlock.
local MAX_WAITING_WITH_CALLS = 4096
-- When a peer leaves, all its waiting messages start their handlers. This many may wait beyond the limit above, for
-- all peers together, so that leaving again and again cannot use up the memory.
local MAX_EXCESS = 65536

local network = { native = native, Peer = {} }
private.network = network

-- Arguments

---@param name string
---@param position integer
---@param delivery any
---@return boolean
function network.isReliable(name, position, delivery)
  if delivery ~= nil and delivery ~= "reliable" and delivery ~= "unreliable" then
    badArgument(name, position, '"reliable" or "unreliable"', delivery)
  end
  return delivery ~= "unreliable"
end

-- Peers

---@class (private) moai.HandlerCount
---@field waiting integer # handlers
---@field key? number # of the peer, if they are a peer's handlers
---@field calls? integer # that await the peer's answer
---@field isBusy? boolean # the peer's messages have to wait

---@class (private) moai.PeerRecord: moai.HandlerCount
---@field key number
---@field id integer
---@field name string
---@field isJoining? boolean
---@field isKicked? boolean

-- The game may write to a peer's table, so the runtime keeps its own data about the peer here.
---@type table<moai.net.Peer, moai.PeerRecord>
local records = setmetatable({}, { __mode = "k" })
---@type table<number, moai.net.Peer>, table<number, moai.net.Peer>
local connected, admitted = {}, {}
network.connected = connected
-- The peers whose connections are lost and whose seats are held, by their IDs.
---@type table<integer, moai.net.Peer>
local held = {}
local LOCAL_KEY = 0

---@return moai.net.Peer?
function network.localPeer() return connected[LOCAL_KEY] end

-- Returns whether a peer is connected, or may come back.
---@param peer moai.net.Peer
---@return boolean
function network.hasSeat(peer) return connected[records[peer].key] == peer or held[records[peer].id] == peer end

-- Whether the game has met a peer only in its admission function.
---@param peer moai.net.Peer
---@return boolean?
function network.isJoining(peer) return records[peer].isJoining end

local peerMetatable = { __index = network.Peer, __tostring = function(peer) return records[peer].name end }

---@param key number
---@param id integer
---@param address string
---@return moai.net.Peer
local function newPeer(key, id, address)
  local peer = setmetatable({ id = id, address = address }, peerMetatable)
  local name = native.role() == "client" and "the server" or format("client %d", id)
  records[peer] = { key = key, id = id, name = format("%s (%s)", name, address), waiting = 0, calls = 0 }
  return peer
end

---@param name string
---@param position integer
---@param peer any
---@return number key
---@return integer id
function network.checkPeer(name, position, peer)
  local record = records[peer] or badArgument(name, position, "peer", peer)
  return record.key, record.id
end

-- A peer stays in `connected` until its `disconnect` event, which comes a step after a kick or `net.close`.
---@param key number
---@return boolean
function network.isPresent(key) return not records[connected[key]].isKicked and native.isOfThisRole(key) end

-- What a peer has sent may be queued behind the message that gets it kicked, and must not be handled.
---@param peer moai.net.Peer
---@param detail string
function network.kick(peer, detail)
  native.dismiss(network.checkPeer("kick", 0, peer), detail)
  records[peer].isKicked = true
end

-- Handlers

local Malformed = { __tostring = function(problem) return problem.text end }

-- Ends a handler because its peer's message is malformed. That is reported as a fault, and not as an error of the game.
---@param text string
function network.rejectMessage(text) error(setmetatable({ text = native.callSite() .. text }, Malformed)) end

---@param peer? moai.net.Peer
---@param problem string
local function reportFault(peer, problem)
  native.reportFault(format("dropped a message from %s: %s", peer and records[peer].name or "a peer", problem))
end

---@param problem any
---@return table
local function describeFailure(problem)
  if rawGetmetatable(problem) == Malformed then return problem end
  if private.noteFailedHandler then private.noteFailedHandler() end
  return { report = describeError(problem) }
end

---@class (private) moai.Job
---@field finish? fun(hasSucceeded: boolean, ...: any) # is given the results, or why there are none

---@param job? moai.Job
local function finish(job, ...)
  local callback = job and job.finish
  if not callback then return end
  job.finish = nil
  callback(...)
end

---@param peer? moai.net.Peer
---@param job? moai.Job
---@param hasSucceeded boolean
local function finishHandler(peer, job, hasSucceeded, ...)
  if hasSucceeded then return finish(job, true, ...) end
  -- With no room left on the stack, `describeFailure` cannot run.
  local problem = type((...)) == "table" and ... or { report = tostring((...)) }
  if problem.report then native.reportError(problem.report) else reportFault(peer, problem.text) end
  native.noteFailure()
  -- The error's own text may name files, queries or accounts, so it stays on this side.
  finish(job, false, "the handler failed")
end

local function runHandler(peer, job, handler, ...) finishHandler(peer, job, xpcall(handler, describeFailure, ...)) end

-- Tells the runtime when a peer's messages have to wait, and when their handlers may start again.
---@param handlers moai.HandlerCount
local function updateBusy(handlers)
  local waiting = handlers.waiting
  if not connected[handlers.key] then return end
  local isBusy = waiting - handlers.calls >= MAX_WAITING or waiting >= MAX_WAITING_WITH_CALLS
  if isBusy == (handlers.isBusy or false) then return end
  handlers.isBusy = isBusy
  native.setBusy(handlers.key, isBusy)
end

---@param peer? moai.net.Peer
---@param change integer
function network.countCalls(peer, change)
  local handlers = records[peer]
  if not handlers then return end
  handlers.calls = handlers.calls + change
  updateBusy(handlers)
end

-- How many waiting handlers count toward `MAX_EXCESS`.
local excess = 0

-- Runs a handler up to its first yield, and counts it for as long as it waits.
---@param handlers moai.HandlerCount
---@param peer? moai.net.Peer
---@param job? moai.Job
---@param handler function
local function run(handlers, peer, job, handler, ...)
  local waiting = native.spawn(runHandler, peer, job, handler, ...)
  if not waiting then return finish(job, false, "the handler was stopped") end
  local excessShare = handlers.key and handlers.waiting >= MAX_WAITING_WITH_CALLS and 1 or 0
  handlers.waiting, excess = handlers.waiting + 1, excess + excessShare
  updateBusy(handlers)
  native.whenEnded(waiting, function()
    handlers.waiting, excess = handlers.waiting - 1, excess - excessShare
    updateBusy(handlers)
    finish(job, false, "the handler was stopped")
  end)
end

-- Runs the handler of a peer's message, unless the peer has been kicked.
---@param peer moai.net.Peer
---@param job? moai.Job
---@param handler function
function network.handle(peer, job, handler, ...)
  local handlers = records[peer]
  if handlers.isKicked then return end
  if excess >= MAX_EXCESS and handlers.waiting >= MAX_WAITING_WITH_CALLS then
    return reportFault(peer, "it has left, and too many handlers are waiting to start another")
  end
  run(handlers, peer, job, handler, peer, ...)
end

-- Listeners

-- By event or verb.
---@type table<string|integer, moai.Handlers>
local listeners = setmetatable({}, { __index = function() return {} end })
network.listeners = listeners

---@param subject string|integer
---@param handler function
---@return fun() remove
function network.listen(subject, handler) return private.handlers.add(listeners, subject, handler) end

local events, admissions, stopping = { waiting = 0 }, { waiting = 0 }, { waiting = 0 }

-- A handler of these events may hold the game's main loop, or start it.
local STARTING_EVENTS = { start = true, ["agones allocate"] = true }

---@param handler function
local function callStartingHandler(handler, ...)
  native.noteStartingHandler()
  return handler(...)
end

---@param event string
local function emit(event, ...)
  local list = listeners[event]
  for position = 1, #list do
    local handler = list[position].handler
    if handler and STARTING_EVENTS[event] then
      run(events, nil, nil, callStartingHandler, handler, ...)
    elseif handler then
      run(event == "stop" and stopping or events, nil, nil, handler, ...)
    end
  end
end

network.emit = emit

-- A function for each kind of event that the runtime delivers. `moai.verbs` and `moai.rpc` add theirs.

local function ignore() end
local receivers = { message = ignore, invocation = ignore, outcome = ignore }
network.receivers, private.networkReceivers = receivers, receivers
local hasStarted, isServer = false, false

function receivers.start()
  hasStarted, isServer = true, native.role() == "server"
  emit "start"
end

function receivers.stop()
  -- A shutdown waits only for the handlers that it has started itself.
  stopping = { waiting = 0 }
  if not hasStarted then return end
  hasStarted = false
  for key in pairs(admitted) do admitted[key] = key == LOCAL_KEY and admitted[key] or nil end
  emit "stop"
end

---@return boolean
function private.isNetworkStopping() return stopping.waiting > 0 end

function receivers.request(key, id, address, token)
  local peer, hook = held[id] or newPeer(key, id, address), network.admissionHook
  peer.address, records[peer].isJoining = address, not held[id]
  local function decide(hasSucceeded, isAdmitted, reason)
    if hasSucceeded and isAdmitted then
      admitted[key] = native.admit(key) and peer or nil
    else
      native.dismiss(key, type(reason) == "string" and reason or "")
    end
  end
  if not hook then return decide(true, true) end
  if admissions.waiting >= MAX_WAITING then return decide(true, false, "the server is busy") end
  run(admissions, peer, { finish = decide }, hook, peer, token)
end

function receivers.withdrawal(key) admitted[key] = nil end

function receivers.connect(key, id, address)
  local peer = admitted[key] or newPeer(key, id, address)
  local record, isResuming = records[peer], held[id] == peer
  admitted[key], connected[key], held[id], record.isJoining = nil, peer, nil, nil
  if record.key ~= key then record.key, record.isBusy, peer.address = key, false, address end
  if not isResuming then return emit("connect", peer) end
  if network.restorePeer then network.restorePeer(peer) end
  emit("resume", peer)
end

---@param key? number
---@return moai.net.Peer?
local function takeHeldPeer(key)
  for id, peer in pairs(held) do
    if records[peer].key == key then
      held[id] = nil
      return peer
    end
  end
end

function receivers.disconnect(key, reason, detail, isHeld)
  local peer = connected[key] or takeHeldPeer(key)
  if key and not peer then return end
  if key then connected[key] = nil end
  if peer and isHeld then
    held[records[peer].id] = peer
    return emit("drop", peer)
  end
  if not isServer and (not peer or reason == "Denied") then
    native.reportStatus(format("no connection to the server: %s%s", reason, detail ~= "" and ": " .. detail or ""))
  end
  emit("disconnect", peer, reason, detail)
  if peer and network.forgetPeer then network.forgetPeer(peer) end
end

function receivers.reconnect(progress, attempt) emit("reconnect", progress, attempt) end

-- `moai.agones` may be loaded later, and starts from the last of these.
function receivers.gameServer(json)
  network.gameServerJson = json
  if network.announceGameServer then network.announceGameServer() end
end

function receivers.fault(key, problem) reportFault(connected[key], problem) end

-- The peer has been asked to pause, and has gone on sending.
function receivers.overflow(key)
  local peer = connected[key]
  if not peer or records[peer].isKicked then return end
  native.reportFault(format("dropped %s, which sends more than its handlers can take", records[peer].name))
  network.kick(peer, "sent too much")
end

function receivers.stall(key)
  local record = records[connected[key]]
  if not record then return end
  native.reportStatus(format("messages from %s are held up by %d waiting handlers", record.name, record.waiting))
end
