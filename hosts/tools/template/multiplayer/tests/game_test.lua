-- Run these with `moai-host test`. The server and its clients talk over a simulated network.
local test = require "moai.test"

test.case("one player takes the coin, and the other sees the score", function()
  test.launch { role = "server" }
  local ada, grace = test.launch { role = "client", link = "latency=50ms" }, test.launch { role = "client" }
  grace:waitForText "0\n0"
  ada:hold "right"
  grace:waitForText "1"
end)

test.case("one player can play alone", function()
  local player = test.start()
  player:hold "right"
  player:waitForText "1"
end)
