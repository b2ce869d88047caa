-- Run these with `moai-host test examples/breaker`. They see only what a player sees.
local test = require "moai.test"

test.case("the wall drops into place behind the title", function()
  local game = test.start()
  test.wait(2)
  game:picture("title", { pixels = 200 })
end)

test.case("a serve breaks a brick of the lowest row", function()
  local game = test.start()
  test.wait(2)
  game:press "space"
  game:waitForText "Score 10"
  assert(not game:text():find "BREAKER", "the title should go")
end)

test.case("three lost balls end the game", function()
  local game = test.start()
  test.wait(2)
  for left = 3, 1, -1 do
    game:waitForText("Balls " .. left, 30)
    game:click(400, 300)
    game:point(0, 300)
  end
  game:waitForText("Game over", 30)
end)
