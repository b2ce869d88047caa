-- Run these with `moai-host test examples/dungeon`.
local replication, test = require "moai.replication", require "moai.test"

local LINK = "latency=60ms,jitter=10ms,loss=3%"

-- Games with one name share their files, like two runs on one machine.
local function join(name, depth)
  local player = test.launch { role = "client", link = LINK, name = name }
  player:waitForText(("You are in cave %d."):format(depth or 1))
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
  test.equal(replication.objects("cave")[1].state.tiles:get(6, 7), 1)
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

test.case("a character outlasts the server, and a stranger or a second window gets another", function()
  local server, ada = test.launch { role = "server", name = "server" }, join "ada"
  digEastUntil(ada, "Bag: copper")
  ada:hold "left"
  test.wait(3)
  ada:press "e"
  ada:waitForText "Bag: empty\nChest: copper"
  ada:release "left"
  local grace = join "grace"
  grace:press "e"
  grace:waitForText "Bag: copper"
  digEastUntil(grace, "You are in cave 2.")
  local bag = grace:text():match "Bag: [^\n]+"
  for _, game in ipairs { server, ada, grace } do game:stop() end

  test.launch { role = "server", name = "server" }
  test.contains(join("stranger"):text(), "Bag: empty\nChest: empty")
  test.contains(join("grace", 2):text(), bag)
  test.contains(join("grace"):text(), "Bag: empty")
end)

test.case("a player whose game has crashed takes over the held seat, and the chest is kept", function()
  local server, ada = test.launch { role = "server", name = "server" }, join "ada"
  digEastUntil(ada, "Bag: copper")
  ada:setLink "loss=100%"
  ada:stop()
  test.wait(11)
  ada = join "ada"
  test.contains(ada:text(), "Bag: copper")
  test.equal(server:run(count, "hero"), 1)
  ada:press "e"
  ada:waitForText "Chest: copper"

  server:stop()
  test.launch { role = "server", name = "server" }
  join("grace"):waitForText "Chest: copper"
end)

test.case("a player who plays alone keeps the character too", function()
  local player = test.launch { name = "ada" }
  digEastUntil(player, "Bag: copper")
  player:stop()
  test.launch({ name = "ada", args = { "host" } }):waitForText "Bag: copper"
end)
