local page, test = require "page", require "moai.test"

local MODULES = "net, replication = require 'moai.net', require 'moai.replication'"

local function waitFor(game, expression) return test.waitUntil(function() return page.ask(game, expression) end) end

test.case("a client gets its hero's state, changes, events and sword", function()
  local callbacks = "create = MOAIProp2D.new," .. page.block "onChange =" .. page.block "events ="
  local server, client = page.connect(1, MODULES, [[
    shown = {}
    local function showItem(item, count) shown[item] = count end
    local function sparks() shown.sparks = true end
    local function playSound(name) shown.sound = name end
    replication.define("sword", { create = MOAIProp2D.new, attrs = { [MOAITransform.ATTR_X_LOC] = 1 } })
  ]], page.replace(page.block "explored = {", "create = MOAIProp2D.new,", callbacks),
    "function begin(peer)", page.block "slots:insert", page.block "replication.attach", "_G.hero = hero end",
    "function fight() hero.state.health = 8 replication.emit(hero, 'swing', 'axe') end")
  page.ask(server, "begin(net.peers()[1])")
  waitFor(client, "replication.mine 'hero' and replication.parentOf(replication.objects('sword')[1]) ~= nil")
  test.equal(page.ask(client, "replication.copy(replication.mine('hero').state.slots)"),
    { { name = "axe", wear = 0.5 } })
  page.ask(server, "fight()")
  waitFor(client, "shown.sound")
  test.equal(page.ask(client, "shown"), { rope = 1, arrows = 20, sparks = true, sound = "axe" })
end)
