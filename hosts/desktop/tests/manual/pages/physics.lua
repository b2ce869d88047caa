local page, test = require "page", require "moai.test"

test.case("the crate falls", function()
  local game, crate = page.start(page.STAGE, page.block "addBody", "return crate")
  test.wait(0.5)
  test.near({ crate:getPosition() }, { 0, 50 }, 5)
  game:picture "outlines"
end)
