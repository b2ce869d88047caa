local _, private = ...
local network, arguments = private.network, private.arguments
local native, check, badArgument = network.native, arguments.check, arguments.badArgument

-- Loading `moai.net` gives peers their methods.
require "moai.net"

local TIMEOUT = 10
local OPTIONS = { types = "table", delivery = "string", timeout = "number" }

local procedureMetatable = {}
-- By index. Defining a name again changes the procedure that it has.
---@type table<integer, moai.rpc.Procedure>
local procedures = {}
-- By the number of the call. Each is filled with its outcome.
---@type table<number, table>
local calls = {}

---Remote procedure calls: functions that one side runs for the other. Arguments and results are nil, booleans, numbers,
---strings, entities and tables of those, up to 32 deep and 64 KiB in all.
---@class moai.rpc
local rpc = {}

---Defines a procedure that runs on `side`. Both sides define it, in any order; only that side needs the handler.
---@param name string
---@param side "server"|"client"
---@param handler? fun(peer: moai.net.Peer, ...: any): ...
---@param options? moai.rpc.Options
---@return moai.rpc.Procedure procedure
function rpc.define(name, side, handler, options)
  check("define", 1, "string", name)
  if side ~= "server" and side ~= "client" then badArgument("define", 2, '"server" or "client"', side) end
  if handler ~= nil then check("define", 3, "function", handler) end
  if options == nil then options = {} end
  check("define", 4, "table", options)
  for option, value in pairs(options) do
    if not OPTIONS[option] then badArgument("define", 4, '"types", "delivery" or "timeout"', option) end
    if type(value) ~= OPTIONS[option] then badArgument("define", 4, OPTIONS[option] .. " for " .. option, value) end
  end
  local isReliable = network.isReliable("define", 4, options.delivery)
  local index = native.defineRpc(name, side == "server", isReliable, options.types)
  local procedure = procedures[index] or setmetatable({ index = index, name = name }, procedureMetatable)
  procedure.side, procedure.handler, procedure.timeout = side, handler, options.timeout or TIMEOUT
  procedure.entityPositions = {}
  for position, kind in ipairs(options.types or {}) do
    if kind == "entity" then table.insert(procedure.entityPositions, position) end
  end
  procedures[index] = procedure
  return procedure
end

---What `define` takes.
---@class moai.rpc.Options
---@field types? string[] # Each argument's: any, boolean, number, integer, string, table or entity. `?` allows nil.
---@field delivery? "reliable"|"unreliable" # For sends, "reliable" by default. Calls always are.
---@field timeout? number # Seconds that a call waits. 10 by default; 0 is for as long as the connection lasts.

---What `define` returns.
---@class moai.rpc.Procedure
---@field package index integer
---@field package name string
---@field package side string
---@field package handler? function
---@field package timeout number
---@field package entityPositions integer[]
local Procedure = {}
procedureMetatable.__index = Procedure

---@param method string
---@param procedure any
---@param side string where that method has a procedure run
---@return integer
local function indexOf(method, procedure, side)
  if getmetatable(procedure) ~= procedureMetatable then badArgument(method, 0, "procedure", procedure) end
  if procedure.side ~= side then
    local methods = side == "server" and "sendTo, broadcast or callOn" or "send or call"
    arguments.raise(string.format('RPC "%s" runs on the %s, so use %s', procedure.name, procedure.side, methods))
  end
  return procedure.index
end

---@param peer? moai.net.Peer
---@param call? number
---@param timeout number
---@return any ...
local function await(peer, call, timeout)
  if not call then return nil, "Disconnected" end
  local outcome = { peer = peer }
  network.countCalls(peer, 1)
  calls[call] = outcome
  -- The runtime times the calls that go over a connection. The local player's have numbers below 0.
  local deadline = call < 0 and timeout > 0 and private.MOAISim.getElapsedTime() + timeout
  repeat
    coroutine.yield()
    if deadline and private.MOAISim.getElapsedTime() >= deadline then
      network.receivers.outcome(call, false, "Timed out")
    end
  until outcome.results
  if not outcome.hasSucceeded then return nil, outcome.results[1] end
  return unpack(outcome.results, 1, outcome.count)
end

---Runs the procedure on the server. Returns false if there is no connection.
---@param ... any
---@return boolean sent
function Procedure:send(...) return native.broadcastRpc(indexOf("send", self, "server"), ...) > 0 end

---Runs the procedure on the server, and suspends the coroutine until it ends. Returns its results, or nil and a reason.
---@param ... any
---@return any ...
function Procedure:call(...)
  local server = network.localPeer() or select(2, next(network.connected))
  return await(server, native.callRpc(indexOf("call", self, "server"), nil, self.timeout, ...) or nil, self.timeout)
end

---Runs the procedure on one client. Returns false if that client has left.
---@param peer moai.net.Peer
---@param ... any
---@return boolean sent
function Procedure:sendTo(peer, ...)
  return native.sendRpc(indexOf("sendTo", self, "client"), network.checkPeer("sendTo", 1, peer), ...) > 0
end

---Runs the procedure on every client, and returns how many clients there were.
---@param ... any
---@return integer count
function Procedure:broadcast(...) return (native.broadcastRpc(indexOf("broadcast", self, "client"), ...)) end

---As `call`, from the server to one client.
---@param peer moai.net.Peer
---@param ... any
---@return any ...
function Procedure:callOn(peer, ...)
  local index, key = indexOf("callOn", self, "client"), network.checkPeer("callOn", 1, peer)
  return await(peer, native.callRpc(index, key, self.timeout, ...) or nil, self.timeout)
end

function network.receivers.outcome(call, hasSucceeded, ...)
  local outcome = calls[call]
  if not outcome then return end
  calls[call] = nil
  network.countCalls(outcome.peer, -1)
  outcome.hasSucceeded, outcome.results, outcome.count = hasSucceeded, { ... }, select("#", ...)
end

function network.receivers.invocation(key, index, reply, ...)
  local peer, procedure = network.connected[key], procedures[index]
  if not peer then return end
  local function answer(...)
    local problem = native.answer(key, reply, ...)
    if problem then
      native.reportError(string.format('RPC "%s" cannot return its results: %s', procedure.name, problem))
    end
  end
  for _, position in ipairs(procedure.entityPositions) do
    -- An entity can be removed while a message about it is on its way, so this is not reported as a fault.
    if select(position, ...) == nil then
      return reply and answer(false, string.format('RPC "%s": argument %d is out of view', procedure.name, position))
    end
  end
  if procedure.handler then return network.handle(peer, reply and { finish = answer }, procedure.handler, ...) end
  local problem = string.format('RPC "%s" has no handler on the %s', procedure.name, procedure.side)
  network.receivers.fault(key, problem)
  if reply then answer(false, problem) end
end

return rpc
