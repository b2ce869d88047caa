local page, test = require "page", require "moai.test"

test.case("a match loads its map, and ends with its last player", function()
  local server, client = page.connect(1, [[
    local function loadMap(name) map = name end
    local agones = require "moai.agones"
    local on = agones.on
    function agones.on(event, handler) on(event, handler) handler { annotations = {} } end
    function agones.shutdown() isOver = true end
  ]], page.block "agones.on(")
  test.equal({ page.ask(server, "map, isOver") }, { "docks" })
  client:stop()
  test.waitUntil(function() return page.ask(server, "isOver") end)
end)
