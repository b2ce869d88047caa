-- Run these with `moai-host test examples/arena`.
local replication, test = require "moai.replication", require "moai.test"

-- Points at the nearest ship, as this side draws it.
---@param game moai.test.Game
local function aim(game)
  local me, nearest = replication.mine "ship" or replication.objects("ship")[1], math.huge
  local x, y = me:getLoc()
  for _, ship in ipairs(replication.objects "ship") do
    local shipX, shipY = ship:getLoc()
    local distance = (shipX - x) ^ 2 + (shipY - y) ^ 2
    if ship ~= me and ship.state.health > 0 and distance < nearest then
      nearest = distance
      game:point(math.floor(480 + shipX), math.floor(320 - shipY))
    end
  end
end

test.case("offline, the bots win a match, and another begins", function()
  local game = test.start()
  game:waitForText(" wins", 300)
  test.waitUntil(function() return not game:text():find " wins" end)
  for _, ship in ipairs(replication.objects "ship") do test.equal(ship.state.score, 0) end
end)

test.case("an orb that has been taken leaves nothing behind", function()
  test.start()
  local taken = setmetatable({}, { __mode = "k" })
  test.waitUntil(function() return #replication.objects "orb" > 0 end, 300)
  local function take()
    local orb, ship = replication.objects("orb")[1], replication.mine "ship" or replication.objects("ship")[1]
    if not orb then return true end
    taken[orb] = true
    ship:setLoc(orb:getLoc())
  end
  test.waitUntil(take)
  test.waitUntil(function()
    collectgarbage()
    return next(taken) == nil
  end, 2)
end)

-- Each leans left, and holds A and B.
local DEVICES = {
  { "a pad", function(game)
    game:tilt("pad:leftx", -1)
    game:hold "pad:a"
    game:hold "pad:b"
  end },
  { "the touch overlay", function(game)
    game:touch(480, 320)
    game:lift()
    game:touch(200, 520)
    game:touch(100, 520)
    game:touch(830, 572, 2)
    game:touch(892, 510, 3)
  end },
}

for _, device in ipairs(DEVICES) do
  test.case(device[1] .. " flies, fires and dashes, and the ship faces where it goes", function()
    local game = test.start()
    local me = replication.objects("ship")[1]
    me:setLoc(-100, -250)
    device[2](game)
    test.wait(0.6)
    assert(me:getLoc() < -150 and me.state.reload > 0 and me.state.recharge > 0)
    test.near(me:getRot(), 180, 1)
    test.contains(game:text(), "B dashes")
  end)
end

test.case("players take the bots' seats, and one who aims well scores over a bad link", function()
  test.launch { role = "server" }
  local other = test.launch { role = "client" }
  other:waitForText "Bot 3"
  local game = test.start { role = "client", link = "latency=75ms,jitter=10ms,loss=5%" }
  game:waitForText "Player 1"
  other:waitForText "Player 2"
  test.equal(#replication.objects "ship", 4)
  game:hold "mouse:left"
  test.waitUntil(function()
    aim(game)
    return replication.mine("ship").state.score >= 3
  end, 90)
  other:stop()
  game:waitForText "Bot 3"
end)
