local page, test = require "page", require "moai.test"

test.case("the label fits its box", function()
  local _, label = page.start(page.STAGE, page.block "title.ttf", "return label")
  assert(label:getStringBounds(1, 5) and not label:more())
end)

test.case("the bubble has room for its text, and the pointer finds its characters", function()
  local game, bubble = page.start(page.STAGE, page.block "bubble:measure", "return bubble")
  game:point(104, 70)
  test.step()
  test.equal({ bubble:more(), bubble:getIndexAt(bubble:worldToModel(4, 30)) }, { false, 1, 1 })
end)
