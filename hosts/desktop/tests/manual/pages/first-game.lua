local page, test = require "page", require "moai.test"

test.case("a balloon pops, and the game pauses", function()
  local all = {}
  for index, block in ipairs(page.blocks) do all[index] = page.block(block.code) end
  for count = 1, #all do page.launch(nil, unpack(all, 1, count)) end
  local game, first = page.start(table.concat(all), "return first")
  test.wait(0.25)
  game:press "escape"
  local x, y = first:getLoc()
  test.wait(1)
  test.equal({ game:text(), first:getLoc() }, { "Click the balloons\nResume\nQuit", x, y })
  game:press "enter"
  game:click(x, y)
  test.contains(game:text(), "Score 1, best 1")
  test.equal(require("moai.save").read "record", { best = 1 })
end)
