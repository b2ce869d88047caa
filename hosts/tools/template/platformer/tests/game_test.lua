-- Run these with `moai-host test`. Each case gets a fresh game.
local test = require "moai.test"

test.case("the hero runs to a firefly, and catches it", function()
  local player = test.start()
  test.equal(player:text(), "0")
  player:hold "right"
  test.wait(0.5)
  player:hold "space"
  player:waitForText("1", 2)
end)
