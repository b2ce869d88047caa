local page, test = require "page", require "moai.test"

test.case("the prop fades", function()
  local game = page.start(page.STAGE, page.block "MOAIShader.new")
  test.wait(1)
  test.near(page.colorAt(game, 100, 100)[1], 0.5, 0.05)
end)
