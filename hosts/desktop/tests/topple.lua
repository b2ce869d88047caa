-- Plays examples/topple after its main.lua: wastes every stone once, then shoots at grumps until the game is won.
local game, pieces, sling = require "game", require "pieces", require "sling"

local function wait(steps)
  for _ = 1, steps do coroutine.yield() end
end

local function shoot(degrees, pull)
  game.press(sling.X, sling.Y)
  game.drag(sling.X - pull * math.cos(math.rad(degrees)), sling.Y - pull * math.sin(math.rad(degrees)))
  game.release()
  wait(200)
end

MOAICoroutine.new():run(function()
  for level = 3, 1, -1 do
    game.start(level)
    local count = #pieces.grumps
    for _ = 1, 3 do shoot(170, 50) end
    wait(200)
    assert(#pieces.grumps == count, "a level falls down by itself")
    assert(game.state == "failed")
  end
  while game.state ~= "won" do
    if game.state == "playing" then shoot(math.random(8, 45), math.random(75, 90)) else game.press(0, 0) end
  end
  print "won"
  os.exit()
end)
