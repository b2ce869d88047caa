-- luacheck: globals seen hero other rooms
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"
local rig = require "tests.support.rig"

test.case("a room's entities and broadcasts reach its peers alone", function()
  local onServer = rig.connect()
  onServer(function(client)
    rooms = { replication.room(), replication.room() }
    rooms[1]:add(client)
    hero, other = rooms[1]:spawn("hero", { owner = client }), rooms[2]:spawn "sword"
    other:moveLoc(100, 0, 1):setMode(MOAITimer.PING_PONG)
    replication.spawn "spy"
  end, 1)
  local copy, updates = rig.first "hero", net.status().entityUpdates
  local reached = onServer(function()
    return { rooms[1]:broadcast(seen.tell, 1, other), rooms[2]:broadcast(seen.tell, 2) }
  end, 2)
  test.equal({ reached, rig.story(), net.status().entityUpdates }, { { 1, 0 }, { "tell 1 nil" }, updates })
  test.equal({ rig.count "hero", rig.count "sword", rig.count "spy" }, { 1, 0, 1 })
  onServer(function(client)
    rooms[2]:add(client)
    rooms[2]:add(hero)
  end)
  test.equal({ rig.first "hero", rig.count "sword", rig.story() }, { copy, 1, {} })
  onServer(function()
    replication.emit(hero, "shout", "over")
    rooms[2]:close()
  end)
  test.equal({ rig.story(), rig.count "spy" },
    { { "shout over", "destroy room closed nil 0", "sword room closed" }, 1 })
end)

test.case("a room's actions run under its root, and stop with the room", function()
  test.start()
  local room, timer = replication.room(), MOAITimer.new()
  timer:setSpan(9)
  timer:start(room.root)
  test.step(6)
  local time = timer:getTime()
  room:close()
  test.step(6)
  test.equal({ time > 0, timer:getTime() }, { true, time })
  test.raises(function() room:spawn "sword" end, "the room has been closed")
end)

test.case("the local player sends and gets RPCs, and stays when it hosts", function()
  net.configure { localPlayer = true }
  test.start()
  test.step(2)
  local me = net.peers()[1]
  hero = replication.spawn("hero", { owner = me })
  test.equal({ replication.mine "hero", me:isConnected(), rig.call(seen.tell, "callOn", me, hero) },
    { hero, true, "told" })
  assert(seen.take:send(hero) and seen.take:send(hero))
  test.step(2)
  test.equal(rig.story(), { "connect 0", "tell hero", "destroy taken nil 0" })
  test.equal({ rig.call(seen.stall, "call") }, { nil, "Timed out" })
  test.raises(function() seen.take:send(5) end, 'RPC "take"')

  assert(net.listen())
  local guest = test.launch { role = "client" }
  test.wait(1)
  test.equal({ #net.peers(), net.peers()[1], seen.tell:broadcast "all" }, { 2, me, 2 })
  test.equal(rig.call(seen.take, "call", replication.spawn "sword"), 0)
  test.wait(0.5)
  test.equal({ rig.story(), guest:run(rig.story) },
    { { "connect 1", "tell all", "sword taken" }, { "tell all", "sword taken" } })
end)

test.case("the local player leaves to join a server, and a dedicated server has none", function()
  local server = test.launch { role = "server" }
  server:run(function() net.configure { localPlayer = true } end)
  net.configure { localPlayer = true }
  test.start()
  test.step(2)
  replication.spawn("sword", { owner = net.peers()[1] })
  net.connect "server"
  test.wait(1)
  test.equal({ rig.story(), server:run(rig.story) }, { { "connect 0", "sword owner left" }, { "connect 1" } })
  net.close()
  test.wait(1)
  test.equal({ net.peers()[1].id, #net.peers() }, { 0, 1 })
end)

test.case("a host draws and hears only what its player sees", function()
  net.configure { localPlayer = true }
  local game, stage = test.start(), require("moai.stage").open { width = 64, height = 64 }
  replication.define("sign", {
    create = function() return stage:text "here" end, attrs = { [MOAITransform.ATTR_X_LOC] = 1 },
  })
  test.step(2)
  local me, room = net.peers()[1], replication.room()
  local sign = room:spawn "sign"
  hero = room:spawn "hero"
  stage:text("child", { parent = sign })
  replication.emit(hero, "shout", "unheard")
  test.step()
  test.equal({ game:text(), sign:isVisible(), replication.sees(me, sign) }, { "", true, false })
  room:add(me)
  replication.emit(hero, "shout", "heard")
  game:waitForText("here\nchild", 0.1)
  replication.setView(me, { center = hero, radius = 10 })
  sign:setLoc(30, 0)
  test.step(3)
  test.equal({ game:text(), rig.story() }, { "", { "connect 0", "shout heard" } })
end)

local function dropClient()
  test.start { role = "server", args = { "1" } }
  local client = test.launch { role = "client", args = { "1" } }
  client:run(function() net.configure { token = "old" } end)
  local tokens = {}
  net.admit(function(_, token)
    table.insert(tokens, token)
    return true
  end)
  local peer = test.waitUntil(function() return net.peers()[1] end)
  local room = replication.room()
  room:add(peer)
  hero = room:spawn("hero", { owner = peer, state = { plan = "stay" } })
  replication.setView(peer, { center = hero, radius = 10 })
  room:spawn("sword"):setLoc(50, 0)
  test.wait(1)
  client:setLink "loss=100%"
  test.wait(11)
  test.equal({ rig.story(), net.peers(), peer:isConnected() }, { { "connect 1", "drop 1" }, {}, false })
  return client, peer, tokens
end

test.case("a held seat keeps its peer, entities, room and view, and the return brings the current token", function()
  local client, peer, tokens = dropClient()
  client:run(function() net.configure { token = "new" } end)
  test.wait(12)
  client:setLink "loss=0%"
  test.wait(30)
  test.equal({ rig.story(), net.peers(), tokens }, { { "resume 1" }, { peer }, { "old", "new" } })
  local function look() return { replication.mine("hero").state.plan, rig.count "sword", net.peers()[1].id } end
  test.equal(client:run(look), { "stay", 0, 1 })
  test.equal(rig.call(seen.tell, "callOn", peer), "told")
end)

test.case("a held seat ends after its time", function()
  dropClient()
  test.wait(20)
  test.equal(rig.story(), { "disconnect 1", "destroy owner left nil 0" })
end)

test.case("a kick ends a held seat", function()
  local _, peer = dropClient()
  peer:kick()
  test.step(2)
  test.equal(rig.story(), { "disconnect 1", "destroy owner left nil 0" })
end)

test.case("another version or step length is refused with a message", function()
  test.launch { role = "server", args = { "2.0" } }
  test.start()
  local function outcome(options)
    local result
    local stops = {
      net.on("connect", function() result = "connected" end),
      net.on("disconnect", function(peer, _, detail) result = not peer and detail or result end),
    }
    net.connect("server", options)
    test.waitUntil(function() return result end)
    for _, stop in ipairs(stops) do stop() end
    return result
  end
  test.equal(outcome { version = "1.9" }, "the game's version is 2.0 on the server and 1.9 on the client")
  MOAISim.setStep(1 / 50)
  test.equal(outcome { version = "2.0" }, "the step length is 16.667 ms on the server and 20 ms on the client")
  test.equal(outcome { anyStep = true }, "connected")
end)

test.case("a refused return leaves the seat held", function()
  local client, peer = dropClient()
  net.admit(function() return false, "busy" end)
  client:setLink "loss=0%"
  test.wait(8)
  test.equal({ rig.story(), replication.owner(hero) }, { {}, peer, 1 })
end)

test.case("a room cannot take a peer that has yet to connect", function()
  test.start { role = "server" }
  local outcome
  net.admit(function(peer)
    local room = replication.room()
    outcome = select(2, pcall(room.add, room, peer))
    return true
  end)
  test.launch { role = "client" }
  test.contains(test.waitUntil(function() return outcome end), "has not connected yet")
end)

test.case("a room's actions belong to no scene", function()
  test.start()
  local stage, timer = require("moai.stage").open { width = 64, height = 64 }, MOAITimer.new()
  stage:push(function() end)
  timer:setSpan(9)
  timer:start(replication.room().root)
  stage:pop()
  test.wait(1)
  test.near(timer:getTime(), 1, 0.1)
end)
