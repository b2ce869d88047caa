local page, test = require "page", require "moai.test"

local MODULES = "net, replication = require 'moai.net', require 'moai.replication'"

local function waitFor(game, expression) return test.waitUntil(function() return page.ask(game, expression) end) end

test.case("a client sees the coin move, and go", function()
  local server, client = page.connect(1, MODULES, page.STAGE, "local coinDeck = prop:getDeck()", page.block '"coin"')
  waitFor(client, "#replication.objects 'coin' == 1 and replication.objects('coin')[1]:getLoc() > 100")
  test.equal(page.ask(client, "replication.objects('coin')[1].state.worth"), 5)
  page.ask(server, "replication.despawn(replication.objects('coin')[1])")
  waitFor(client, "select('#', layer:getPartition():propList()) == 1")
end)

test.case("a client sees what is near and of its team", function()
  local server, client = page.connect(1, MODULES, [[
    replication.define("ship", {
      create = MOAIProp2D.new, attrs = { [MOAITransform.ATTR_X_LOC] = 1 }, state = { health = "u8", team = "u8" },
  ]], page.block "visible =", "})",
    "if net.role() == 'server' then", page.block "setView", "end")
  page.ask(server, "replication.spawn('ship', { state = { health = 3 } }):setLoc(700, 0)")
  page.ask(server, "replication.spawn('ship'):setLoc(900, 0)")
  page.ask(server, "replication.spawn('ship', { state = { team = 2 } }):setLoc(0, 0)")
  test.wait(1)
  test.equal(page.ask(client, "#replication.objects 'ship'"), 2)
end)

test.case("a client steers its ship, whose shot is rewound", function()
  local definition, eachStep = page.block("replication.steer"):match "(.*)%-%- In each step:(.*)"
  local server, client = page.connect(1, MODULES,
    "local newShip, controls = MOAIProp2D.new, require('moai.input').new { move = 'a/d' }", definition,
    "MOAICoroutine.new():run(function() while coroutine.yield() do", eachStep, "end end)",
    "function shoot(ship) local firstInLine = replication.kindOf", page.block "replication.rewind", "return victim end")
  page.ask(server, "replication.spawn('ship', { owner = net.peers()[1] }):setLoc(0, 0)")
  client:hold "d"
  waitFor(server, "replication.objects('ship')[1]:getLoc() > 100")
  test.equal(page.ask(server, "shoot(replication.objects('ship')[1])"), "ship")
end)
