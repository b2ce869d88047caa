local page, test = require "page", require "moai.test"

local function blocks()
  local all = {}
  for index, block in ipairs(page.blocks) do all[index] = page.block(block.code) end
  return all
end

test.case("the game runs after each block", function()
  local all = blocks()
  for count = 1, #all do page.launch(nil, unpack(all, 1, count)) end
  test.wait(1)
end)

test.case("balloons rise and pop, over the ground and under a bird", function()
  local game, sky, bird = page.start(table.concat(blocks()), "return sky, bird")
  test.wait(0.25)
  test.equal(bird:getIndex(), 4)
  test.near(page.colorAt(game, 10, 470), { 0.2, 0.6, 0.3, 1 }, 0.01)
  test.near(page.colorAt(game, 320, 230), { 1, 0, 0, 1 }, 0.01)
  game:click(20, 240)
  test.contains(game:text(), "Click the balloons")
  game:click(320, 230)
  test.contains(game:text(), "Score 1, best 1")
  test.equal(require("moai.save").read "record", { best = 1 })
  test.wait(20)
  test.near(select("#", sky:getPartition():propList()), 5 / 0.8, 1)
end)
