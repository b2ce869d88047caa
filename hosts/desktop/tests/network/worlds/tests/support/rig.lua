-- luacheck: globals seen
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"

local rig = { LINK = "latency=60ms,jitter=10ms,loss=3%" }

-- Returns what has happened in this Lua state since the last call.
function rig.story()
  local story = seen.story
  seen.story = {}
  return story
end

function rig.first(kind) return replication.objects(kind)[1] end
function rig.count(kind) return #replication.objects(kind) end

-- Makes the case's own state a client. Returns a function that runs another on the server, given the client's peer, and
-- then waits for what that has done to arrive.
function rig.connect(link)
  local server = test.launch { role = "server" }
  local game = test.start { role = "client", link = link or rig.LINK }
  test.wait(2)
  return function(body, seconds, ...)
    local results = { server:run(function(...) return body(net.peers()[1], ...) end, ...) }
    test.wait(seconds or 0.6)
    return unpack(results)
  end, game
end

function rig.call(procedure, method, ...)
  local results
  MOAICoroutine.new():run(function(...) results = { procedure[method](procedure, ...) } end, ...)
  return unpack(test.waitUntil(function() return results end))
end

return rig
