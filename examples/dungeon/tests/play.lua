-- Run these with `moai-host test examples/dungeon`.
local replication, test = require "moai.replication", require "moai.test"

local LINK = "latency=60ms,jitter=10ms,loss=3%"

local function join()
  local player = test.launch { role = "client", link = LINK }
  player:waitForText "You are in cave 1."
  return player
end

local function digEastUntil(player, text)
  player:hold "right"
  player:hold "space"
  player:waitForText(text, 30)
  player:release "right"
  player:release "space"
end

local function count(kind) return #replication.objects(kind) end

test.case("a host and a guest dig, and share their finds through the chest", function()
  local host = test.start { args = { "host" } }
  local guest = join()
  host:waitForText "Player 1 has come in."
  digEastUntil(guest, "Bag: copper")
  test.equal(replication.objects("cave")[1].state.tiles:get(7, 7), 1)
  guest:hold "left"
  test.wait(3)
  guest:press "e"
  host:waitForText "Chest: copper"
  host:press "e"
  host:waitForText "Bag: copper"
  guest:waitForText "Bag: empty\nChest: empty"
  test.equal(guest:run(function() return #replication.objects("hero")[1].state.bag end), 0, "the host's bag is private")
end)

test.case("the stairs lead to another room, and the hero and its lamp come along", function()
  test.start { role = "server" }
  local stayer, leaver = join(), join()
  test.wait(1)
  test.equal(stayer:run(count, "lamp"), 2)
  digEastUntil(leaver, "You are in cave 2.")
  test.wait(1)
  for _, player in ipairs { stayer, leaver } do
    test.equal({ player:run(count, "cave"), player:run(count, "hero"), player:run(count, "lamp") }, { 1, 1, 1 })
  end
  test.equal(leaver:run(function() return replication.mine("hero").state.cave.state.depth end), 2)
end)

test.case("a player who loses the connection comes back to the same hero", function()
  test.start { role = "server" }
  local player = join()
  digEastUntil(player, "Bag: copper")
  local hero = replication.objects("hero")[1]
  player:setLink "loss=100%"
  test.wait(25)
  player:setLink(LINK)
  digEastUntil(player, "You are in cave 2.")
  test.equal(replication.objects "hero", { hero })
  test.contains(player:text(), "Bag: copper")
end)
