local _, private = ...
local network, arguments = private.network, private.arguments
local native, check, badArgument = network.native, arguments.check, arguments.badArgument

local EVENTS = {
  start = true, stop = true, connect = true, disconnect = true, reconnect = true, drop = true, resume = true,
}

---Servers, clients and their peers.
---@class moai.net
local net = {}

---Returns the present role of this process.
---@return "server"|"client"|"offline" role
function net.role() return native.role() end

---Adds a handler for an event: `start()`, `stop()`, `connect(peer)`, `disconnect(peer, reason, detail)`,
---`reconnect(progress, attempt)`, `drop(peer)` or `resume(peer)`. Returns a function that removes it.
---@param event "start"|"stop"|"connect"|"disconnect"|"reconnect"|"drop"|"resume"
---@param handler function
---@return function remove
function net.on(event, handler)
  if not EVENTS[event] then
    badArgument("on", 1, '"start", "stop", "connect", "disconnect", "reconnect", "drop" or "resume"', event)
  end
  check("on", 2, "function", handler)
  return network.listen(event, handler)
end

---Sets the function that decides who may join, or with nil lets everyone in. It may wait, and returns true, or
---false and a reason for the client.
---@param hook? fun(peer: moai.net.Peer, token: string): boolean, string?
function net.admit(hook)
  if hook ~= nil then check("admit", 1, "function", hook) end
  network.admissionHook = hook
end

---Sets options for later roles, and if called before the first step, for the role that the command line gives.
---Command-line flags override these options. It takes all options except `port`, `bind` and `protocol`. A `token` also
---counts for a client's next reconnection.
---@param options moai.net.Options
function net.configure(options)
  check("configure", 1, "table", options)
  native.configure(options)
end

---Becomes a server, after closing any other role. Returns the port, or nil and the reason.
---@param options? moai.net.Options
---@return integer? port
---@return string? problem
function net.listen(options)
  if options ~= nil then check("listen", 1, "table", options) end
  return native.listen(options)
end

---Becomes a client of `HOST`, `HOST:PORT` or `[IPV6]:PORT`, after closing any other role. A `connect` or a
---`disconnect` event follows.
---@param address string
---@param options? moai.net.Options
function net.connect(address, options)
  check("connect", 1, "string", address)
  if options ~= nil then check("connect", 2, "table", options) end
  native.connect(address, options)
end

---Disconnects every peer, and goes offline.
function net.close() native.close() end

---Returns a new list of the peers, oldest first. A connected client has one: its server.
---@return moai.net.Peer[] peers
function net.peers()
  local keys, peers = {}, {}
  for key in pairs(network.connected) do
    if network.isPresent(key) then keys[#keys + 1] = key end
  end
  table.sort(keys)
  for index, key in ipairs(keys) do peers[index] = network.connected[key] end
  return peers
end

---Returns the present state and counters of the network.
---@return moai.net.Status status
function net.status() return native.status() end

---Returns a peer's text as one line of valid UTF-8 that is safe to print: a space takes the place of each character
---that controls a terminal or the direction of text. `MOAITextBox.escape` does that for a text box.
---@param text string
---@return string line
function net.printable(text)
  check("printable", 1, "string", text)
  return native.printable(text)
end

---The other end of one connection. A game may add fields of its own.
---@class moai.net.Peer
---@field id integer # The client's number, the same at both ends. On a client it is one's own. The local player has 0.
---@field address string # The IP address of the other end.
---@field [any] any
local Peer = network.Peer

---Returns the smoothed round trip in milliseconds, once it has been measured.
---@return number? milliseconds
function Peer:ping()
  local _, _, milliseconds = native.peerInfo((network.checkPeer("ping", 0, self)))
  return milliseconds
end

---Returns whether messages can still be sent to this peer.
---@return boolean isConnected
function Peer:isConnected() return (native.peerInfo((network.checkPeer("isConnected", 0, self)))) end

---Returns how many bytes of reliable messages are waiting to be sent to this peer. At 8 MiB the connection ends, so
---code that sends much data should yield while this number is high.
---@return integer bytes
function Peer:queuedBytes()
  local _, bytes = native.peerInfo((network.checkPeer("queuedBytes", 0, self)))
  return bytes
end

---Ends the connection. The client gets "Denied" with the detail, and does not retry.
---@param detail? string
function Peer:kick(detail)
  if detail ~= nil then check("kick", 1, "string", detail) end
  network.kick(self, detail or "")
end

---What `listen`, `connect` and `configure` take.
---@class moai.net.Options
---@field protocol? "secure"|"moksha" # "secure" by default.
---@field port? integer # 27015 by default, or 9310 for moksha. With 0 the system picks a server's.
---@field bind? string # The IP address that a server listens on. By default, all of them.
---@field maxConnections? integer # 64 by default, or 255 for moksha.
---@field maxPerAddress? integer # Connections from one IP address, other than UDP on loopback. 16 by default.
---@field serverKey? string # The public key of the only server that a client will talk to.
---@field token? string # Up to 1,024 bytes for the server's admission hook. It needs `serverKey`, except on loopback.
---@field trustAnyServer? boolean # With no `serverKey`, gives the token to whichever server answers.
---@field timeout? number # Seconds of silence that end a connection. 10 by default; 0 is never.
---@field retries? integer # Attempts that a client makes to get its server back. 5 by default.
---@field retryInterval? number # Seconds between them. 2 by default.
---@field snapshotRate? integer # Snapshots that a server sends in a second. 30 by default; 0 is one for each step.
---@field hold? number # Seconds for which a server holds the seat of a client that has timed out. 0 by default.
---@field localPlayer? boolean # Whoever plays offline or hosts with `listen` is a peer too.
---@field version? string # A client with another version is refused. By default, the version in `moai.toml`.
---@field anyStep? boolean # Lets the two sides have steps of different lengths. Prediction then goes wrong.

---What `status` returns.
---@class moai.net.Status
---@field role "server"|"client"|"offline"
---@field protocol? "secure"|"moksha"
---@field port? integer # The server's.
---@field publicKey? string # The server's.
---@field peers integer
---@field ping? number # The mean round trip in milliseconds.
---@field generation integer # Rises by one with each accepted connection.
---@field bytesSent integer
---@field bytesReceived integer
---@field rejected integer # Datagrams that were dropped: forged, damaged, repeated or foreign.
---@field faults integer # Messages from peers that were dropped as malformed or excessive.
---@field entities integer # Those of `moai.replication` that this side has.
---@field snapshots integer # Those that a server has sent, counting each client, or that a client has taken in.
---@field snapshotBytes integer # Their bytes, without the transport's headers.
---@field entityUpdates integer # The records of entities in them.
---@field deferredUpdates integer # Records that a client's budget has put off to a later snapshot.
---@field interpolationDelay? number # How many milliseconds a client draws behind its newest snapshot.
---@field loss? number # The share of snapshots' datagrams that are lost, from 0 to 1. A server gives the mean.
---@field inputQueue integer # A client's inputs that are not yet confirmed, or the most that wait on a server.
---@field correction? number # The farthest that a correction has moved a predicted entity in the last second.

return net
