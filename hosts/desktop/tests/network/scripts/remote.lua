-- Lets a client's tests run code on their server. `t` is on the client alone.
-- luacheck: globals t net replication client remote
net, replication = require "moai.net", require "moai.replication"

local run = require("moai.rpc").define("run", "server", function(peer, source, ...)
  client = peer
  return true, assert(loadstring(source))(...)
end)

local function check(hasSucceeded, ...)
  assert(hasSucceeded, ...)
  return ...
end

function remote(source, ...)
  while #net.peers() == 0 do coroutine.yield() end
  return check(run:call(source, ...))
end
