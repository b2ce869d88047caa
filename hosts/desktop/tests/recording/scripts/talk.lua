-- A server and a client that print all that they can learn of each other.
local net, rpc, verbs = require "moai.net", require "moai.rpc", require "moai.verbs"
local NUMBER = 0x80

local roll = rpc.define("roll", "server", function(peer, sides)
  print("roll", peer.id, sides, MOAISim.getElapsedTime())
  verbs.broadcast(NUMBER, verbs.writer():u32(math.random(1e6)))
  return math.random(sides)
end)

verbs.on(NUMBER, function(_, reader) print("number", reader:u32(), MOAISim.getElapsedTime()) end)
net.on("disconnect", function(_, reason) print("gone", reason) end)
net.on("stop", function() print("stop", net.status().bytesReceived) end)
net.on("connect", function(peer)
  print("connect", peer.id, net.status().port, net.status().publicKey, #net.peers())
  if net.role() == "server" then return end
  for sides = 1000, 1003 do print("rolled", roll:call(sides)) end
  os.exit()
end)
