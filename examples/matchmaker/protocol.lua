-- The remote calls, which both sides define. A server fills in `handlers` for those that it runs.
local rpc = require "moai.rpc"

local protocol = {
  -- The runtime sends a token only to a server whose key is pinned, or to this machine. So a client that has got in
  -- with this one can send a password safely.
  LOBBY_TOKEN = "lobby",
  MATCH_SECONDS = 5,
  ---@type table<string, function>
  handlers = {},
}

---@param name string
---@param side "server"|"client"
---@param ... string the types of the arguments
---@return moai.rpc.Procedure
local function define(name, side, ...)
  return rpc.define(name, side, function(...)
    local handler = protocol.handlers[name]
    if not handler then return nil, "this server does not offer that" end
    return handler(...)
  end, { types = { ... } })
end

protocol.register = define("register", "server", "string", "string")
protocol.logIn = define("logIn", "server", "string", "string")
protocol.leaders = define("leaders", "server")
protocol.findMatch = define("findMatch", "server")
protocol.tap = define("tap", "server")
protocol.showScore = define("showScore", "client", "integer")

return protocol
