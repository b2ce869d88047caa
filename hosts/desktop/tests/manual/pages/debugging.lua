local page, test = require "page", require "moai.test"

test.case("a graph is saved", function()
  page.start(page.STAGE, "local ship = prop ship:setParent(MOAITransform.new())", page.block "nodeGraph")
  test.contains(assert(io.open "ship.dot"):read "*a", [[MOAIProp2D\nship]])
end)
