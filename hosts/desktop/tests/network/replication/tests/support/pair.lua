local net, test = require "moai.net", require "moai.test"

local pair = {}

-- Makes the case's own state a client, on a link with a round trip of 150 ms and 5% loss. Returns a function that
-- runs another on the server, given the client's peer, and then waits for what that has done to arrive.
function pair.connect()
  local server = test.launch { role = "server" }
  test.start { role = "client", link = "latency=75ms,jitter=10ms,loss=5%" }
  test.wait(2)
  return function(body, seconds, ...)
    local results = { server:run(function(...) return body(net.peers()[1], ...) end, ...) }
    test.wait(seconds or 0.5)
    return unpack(results)
  end
end

-- Calls an RPC, which only a coroutine can.
function pair.call(procedure, ...)
  local results
  MOAICoroutine.new():run(function(...) results = { procedure:call(...) } end, ...)
  return unpack(test.waitUntil(function() return results end))
end

return pair
