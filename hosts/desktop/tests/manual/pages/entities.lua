local page, test = require "page", require "moai.test"

test.case("a prop falls and rests, and is in a layer while it has one", function()
  local _, world = page.start(page.STAGE, page.block "ecs.newWorld", page.block "onEnter", "return world")
  local prop, partition = world:query("velocity"):first(), _G.layer:getPartition()
  world:set(prop, "layer", _G.layer)
  test.equal(select("#", partition:propList()), 2)
  test.waitUntil(function() return world:get(prop, "resting") end)
  world:destroy(prop)
  test.equal(select("#", partition:propList()), 1)
end)
