local page, test = require "page", require "moai.test"

test.case("row 1 of the map is the lowest, and 0 is empty", function()
  local game = page.start(page.STAGE, page.block "initRectGrid")
  test.equal({ page.colorAt(game, 116, 84)[1], page.colorAt(game, 116, 52)[1] }, { 1, 0 })
end)

test.case("sparks fly from the middle", function()
  local game = page.start(page.STAGE, "local sparkDeck = prop:getDeck() sparkDeck:setRect(-30, -30, 30, 30)",
    page.block "emitter:start")
  test.equal(page.colorAt(game, 140, 100)[1], 0)
  test.wait(1)
  assert(page.colorAt(game, 140, 100)[1] > 0)
end)
