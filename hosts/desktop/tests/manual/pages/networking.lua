local page, test = require "page", require "moai.test"

local KEY = ("3f1c"):rep(16)
local PLAYERS = "players = { MOAIProp2D.new(), MOAIProp2D.new() }"

local function waitForPlayerAt(game, x, y)
  test.waitUntil(function() return page.ask(game, "players[1]:getLoc()") ~= 0 end)
  test.near({ page.ask(game, "players[1]:getLoc()") }, { x, y })
end

test.case("a client is greeted", function()
  local check = "local function print(text) assert(text == 'hello Ada, you are client 1', text) end"
  page.launch("server", page.block "greet:call")
  local client = page.launch("client", check, page.block "greet:call")
  test.waitUntil(function() return not client:isRunning() end)
end)

test.case("a script chooses its role", function()
  local _, port = page.start(("local net, KEY, ticket = require 'moai.net', %q, 't'"):format(KEY),
    page.block "net.listen {", "return port")
  test.equal({ port, require("moai.net").role() }, { 27015, "offline" })
end)

test.case("RPCs go both ways", function()
  local server, client = page.connect(1, PLAYERS,
    "local rpc, prices, charge = require 'moai.rpc', { axe = 5 }, function(_, price) return price end",
    page.block 'rpc.define("buy"', "_G.buy, _G.moved = buy, moved")
  page.ask(client, "MOAICoroutine.new():run(function() answers = { buy:call('axe', 2), select(2, buy:call 'x') } end)")
  test.equal(test.waitUntil(function() return page.ask(client, "answers") end), { 10, "not for sale" })
  page.ask(server, "moved:broadcast(1, 3, 4)")
  waitForPlayerAt(client, 3, 4)
end)

test.case("a verb is passed on", function()
  local _, sender, other = page.connect(2, PLAYERS, "local net = require 'moai.net'", page.block "verbs.sendToOthers",
    "send = sendMove")
  page.ask(sender, "send(3, 4)")
  waitForPlayerAt(other, 3, 4)
end)

test.case("only a known ticket is admitted", function()
  local function launch(role, ticket)
    return page.launch(role, ("local net, accounts, ticket = require 'moai.net', { good = 1 }, %q"):format(ticket),
      page.replace(page.block "net.admit", "3f1c...", KEY),
      "net.on('disconnect', function(_, _, detail) refusal = detail end)")
  end
  local server, _, stranger = launch("server", ""), launch("client", "good"), launch("client", "bad")
  test.equal(test.waitUntil(function() return page.ask(stranger, "refusal") end), "unknown ticket")
  test.waitUntil(function() return page.ask(server, "#require('moai.net').peers()") == 1 end)
end)

test.case("a name stays text", function()
  local game = page.start(page.STAGE, [[
    local net, name, scores = require "moai.net", "<c:f00>Ada\n", MOAITextBox.new()
    local function print(text) printed = text end
    layer:insertProp(scores)
  ]], page.block "MOAITextBox.escape")
  test.equal({ game:text(), _G.printed }, { "<c:f00>Ada  wins", "<c:f00>Ada  has joined" })
end)

test.case("a seat is held", function()
  local server, client = page.connect(1, "local net = require 'moai.net'", page.block "hold = 60",
    "net.on('connect', function(peer) seat = peer end)")
  client:setLink "loss=100%"
  test.waitUntil(function() return page.ask(server, "seat.isAway") end, 15)
  client:setLink "loss=0%"
  test.waitUntil(function() return page.ask(server, "seat.isAway == false") end, 15)
end)
