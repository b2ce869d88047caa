local page, test = require "page", require "moai.test"

test.case("the crate falls, and the floor destroys it", function()
  local game, crate, world = page.start(page.STAGE, page.block "MOAIBox2DWorld.new", page.block "setCollisionHandler",
    "return crate, world")
  local function isHit() return (world:getRayCast(0, 200, 0, -85)) end
  test.wait(0.5)
  test.near({ crate:getPosition() }, { 0, 50 }, 5)
  game:picture "outlines"
  assert(isHit())
  test.wait(1)
  assert(not isHit())
end)
