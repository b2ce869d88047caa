local page, test = require "page", require "moai.test"

test.case("the game copies and pastes, and shows a dropped picture", function()
  local game = page.start(page.STAGE, page.block "ROOM-4711")
  game:hold "ctrl"
  game:press "c"
  test.equal(require("moai.window").getClipboard(), "ROOM-4711")
  game:drop "sky.png"
  test.equal(page.colorAt(game, 100, 100), { 1, 0, 0, 1 })
end)
