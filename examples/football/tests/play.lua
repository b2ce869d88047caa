-- Run these with `moai-host test examples/football`.
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"

local LINK = "latency=60ms,jitter=10ms,loss=3%"
local KEYS = { "left", "right", "up", "down" }

local function ball() return replication.objects("ball")[1] end

local function gap(player)
  local x, y = player:getPosition()
  local ballX, ballY = ball():getPosition()
  return math.sqrt((ballX - x) ^ 2 + (ballY - y) ^ 2) - 25, ballX - x, ballY - y
end

-- The case's own Lua state is the client. Its player stands to the left of the ball.
local function join()
  local server, game = test.launch { role = "server" }, test.start { role = "client", link = LINK }
  local player = test.waitUntil(function() return replication.mine "player" end)
  server:run(function() replication.objects("player")[1]:setTransform(250, 200, 0) end)
  test.wait(2.5)
  return game, player, server
end

test.case("the ball moves in the step in which the player touches it", function()
  local game, player = join()
  game:hold "right"
  test.waitUntil(function() return gap(player) < 1 end)
  test.step()
  assert(ball():getLinearVelocity() > 100)
  assert(ball():getPosition() > 361 and gap(player) > -4)
end)

test.case("corrections stay under a pixel through a minute of dribbling and kicking", function()
  local game, player, server = join()
  local worst, touches, wasTouching = 0, 0, false
  for step = 1, 3600 do
    local distance, dx, dy = gap(player)
    for number, isWanted in ipairs { dx < -4, dx > 4, dy < -4, dy > 4 } do
      if isWanted then game:hold(KEYS[number]) else game:release(KEYS[number]) end
    end
    if step % 240 < 30 then game:hold "space" else game:release "space" end
    test.step()
    touches, wasTouching = touches + (distance < 2 and not wasTouching and 1 or 0), distance < 2
    worst = math.max(worst, net.status().correction)
  end
  print(("%d touches, and corrections of at most %.3f pixels"):format(touches, worst))
  assert(touches > 20 and worst < 1)
  for _, key in ipairs(KEYS) do game:release(key) end
  test.wait(10)
  test.near({ ball():getPosition() }, { server:run(function() return ball():getPosition() end) }, 0.01)
end)

test.case("every player sees a goal", function()
  local game, _, server = join()
  local other = test.launch { role = "client", link = LINK }
  other:waitForText "Red 0 : 0 Blue"
  server:run(function() replication.objects("player")[2]:setTransform(500, 30, 0) end)
  game:hold "right"
  game:hold "space"
  game:waitForText "Red scores!"
  other:waitForText "Red 1 : 0 Blue"
end)

test.case("offline, the player is a peer and a bot plays against it", function()
  local game = test.start()
  test.step(3)
  test.equal({ replication.owner(replication.mine "player") }, { net.peers()[1], 0 })
  replication.mine("player"):setTransform(100, 30, 0)
  game:waitForText("Red 0 : 1 Blue", 60)
end)
