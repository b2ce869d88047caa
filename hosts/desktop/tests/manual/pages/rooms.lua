local page, test = require "page", require "moai.test"

local MODULES = "net, replication = require 'moai.net', require 'moai.replication'"

local function waitFor(game, expression) return test.waitUntil(function() return page.ask(game, expression) end) end

local HERO = "replication.define('hero', { create = MOAIProp2D.new })"

test.case("clients in two rooms see one hero each", function()
  local server, first, second = page.connect(2, MODULES, HERO,
    "local announce = require('moai.rpc').define('announce', 'client', function() heard = (heard or 0) + 1 end)",
    page.block "replication.room()", "_G.enter = enter")
  page.ask(server, "enter(net.peers()[1], 'cave'), enter(net.peers()[2], 'hall')")
  test.wait(1)
  for _, client in ipairs { first, second } do
    test.equal({ page.ask(client, "#replication.objects 'hero', heard") }, { 1, 1 })
  end
end)

test.case("an offline player has a hero", function()
  local game = page.launch(nil, MODULES, HERO, page.block "localPlayer")
  test.equal(waitFor(game, "replication.kindOf(replication.mine 'hero')"), "hero")
end)
