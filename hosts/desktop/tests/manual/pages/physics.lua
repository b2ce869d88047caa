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

local FLOOR = "world:addBody(MOAIBox2DBody.STATIC, 0, -100):addRect(-200, -10, 200, 10)"

test.case("the explosion throws the crate up, and the cast finds it", function()
  local _, crate, fixture, y = page.start(page.STAGE, page.block "MOAIBox2DWorld.new", page.block "overlapCircle",
    "return crate, fixture, y")
  test.equal(fixture:getBody(), crate)
  test.near({ y, select(2, crate:getLinearVelocity()) }, { 120, 312.5 }, 1)
end)

test.case("the hero walks, lands on the floor and jumps", function()
  local _, hero = page.start(page.STAGE, page.block "MOAIBox2DWorld.new", FLOOR, page.block "moveAndSlide",
    "return hero")
  test.wait(0.65)
  test.near({ hero:getPosition() }, { -72, -87 }, 5)
  test.wait(0.25)
  test.near({ hero:getPosition() }, { -42, -55 }, 5)
end)
