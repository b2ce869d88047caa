-- Run these with `moai-host test examples/firefly`.
local test = require "moai.test"

-- Follows the passage. `rise(isHeld)` works the player's control.
local function flyToTheDawn(game, rise)
  local firefly, cave = require "firefly", require "cave"
  rise(true)
  test.step(2)
  test.waitUntil(function()
    rise(firefly.isTooLow())
    return firefly.x >= cave.LENGTH or firefly.light == 0
  end, 90)
  rise(false)
  game:waitForText("DAWN", 1)
end

test.case("a pad reaches the dawn", function()
  local game = test.start()
  flyToTheDawn(game, function(isHeld) game[isHeld and "hold" or "release"](game, "pad:a") end)
end)

test.case("the touch overlay reaches the dawn", function()
  local game, wasHeld = test.start(), false
  flyToTheDawn(game, function(isHeld)
    if isHeld then game:touch(830, 472) elseif wasHeld then game:lift() end
    wasHeld = isHeld
  end)
end)

test.case("a player who never rises loses, and flies again", function()
  local game = test.start()
  game:press "pad:a"
  game:waitForText("LIGHTS OUT", 30)
  test.wait(1)
  test.contains(game:text(), "Press A to fly again")
  game:press "pad:a"
  assert(not game:text():find "LIGHTS OUT", "the heading should go")
end)

test.case("the light does not fade in a pause", function()
  local game = test.start()
  game:press "space"
  game:press "pad:start"
  local light = require("firefly").light
  test.wait(1)
  test.equal(require("firefly").light, light)
  game:press "pad:start"
  assert(require("firefly").light < light)
end)
