local page, test = require "page", require "moai.test"

local function start(...)
  return page.start("local hero, SPEED = MOAIProp2D.new(), 60 jumps = 0 local function jump() jumps = jumps + 1 end",
    page.block "function togglePause", page.block "controls:vector", ...)
end

test.case("the hero moves and jumps, but not in a pause", function()
  local game, hero = start "return hero"
  game:hold "right"
  game:press "space"
  test.near({ _G.jumps, hero:getLoc() }, { 1, 2, 0 })
  game:press "escape"
  test.wait(1)
  test.near(hero:getLoc(), 2)
  game:press "pad:start"
  assert(hero:getLoc() > 2)
end)

test.case("a key is chosen, and saved", function()
  local game = start(page.block "controls:bind(")
  game:press "j"
  game:press "j"
  test.equal(_G.jumps, 1)
  test.equal(require("moai.input").new(require("moai.save").read "keys"):bindings().jump, { "j" })
end)

test.case("the second player has the second pad", function()
  local game, second = start(page.block "pad = 2", "return second")
  for pad = 1, 2 do
    game:tilt("pad:righttrigger", 1, pad)
    test.step()
    test.equal(second:down "fire", pad == 2)
  end
end)
