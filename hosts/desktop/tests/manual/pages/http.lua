local page, test = require "page", require "moai.test"

test.case("a score is posted, and its rank is printed", function()
  test.fakeHttp(function(request) return { json = { rank = request.json.score / 40 } } end)
  local game = page.start("local function print(text) printed = text end", page.block "no reply")
  test.step(2)
  test.equal(page.ask(game, "printed"), "rank 3")
end)

test.case("a download ends in its file", function()
  test.fakeHttp(function() return { body = "levels" } end)
  local game = page.start("local label = { setString = function(_, text) shown = text end }", page.block "cave.zip")
  test.step(2)
  test.equal({ page.ask(game, "shown"), assert(io.open "Saved/cave.zip"):read "*a" }, { "status 200", "levels" })
end)
