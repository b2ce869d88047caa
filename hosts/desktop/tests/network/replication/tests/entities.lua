-- luacheck: globals seen crate body eye world
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"
local pair = require "tests.support.pair"

local function count(kind) return #replication.objects(kind) end

test.case("state arrives with its entity, changes, and can be removed", function()
  local onServer = pair.connect()
  local weight = onServer(function()
    crate = replication.spawn("crate", { state = { label = "tea", weight = 0.1 } })
    crate:setLoc(5, 0)
    return crate.state.weight
  end)
  local copy = replication.objects("crate")[1]
  test.equal(copy.state.weight, weight)
  test.raises(function() copy.state.label = "gold" end, 'can set the field "label" only in move')
  test.raises(function() replication.spawn "crate" end, "only the server")
  onServer(function() crate.state.label = nil end)
  onServer(function() replication.despawn(crate) end)
  test.equal(seen.story, { "nil to tea at 5", "tea to nil at 5", "destroy nil" })
  test.equal({ count "crate", replication.kindOf(copy) }, { 0 })
end)

test.case("eases, animations, links and physics need no further code", function()
  local onServer = pair.connect()
  onServer(function()
    crate, body, world = replication.spawn "crate", replication.spawn "body", MOAIBox2DWorld.new()
    crate:seekColor(0.25, 1, 1, 1, 0.8)
    local curve, anim, leader = MOAIAnimCurve.new(), MOAIAnim.new(), MOAITransform2D.new()
    curve:reserveKeys(2)
    curve:setKey(1, 0, 1, MOAIEaseType.FLAT)
    curve:setKey(2, 0.8, 7)
    anim:reserveLinks(1)
    anim:setLink(1, curve, crate, MOAIProp.ATTR_INDEX)
    anim:start()
    crate:setAttrLink(MOAITransform.ATTR_Y_LOC, leader)
    leader:moveLoc(0, 40, 0.8)
    world:setGravity(0, -10)
    world:start()
    body:setParent(world:addBody(MOAIBox2DBody.DYNAMIC))
  end, 1)
  local depth = onServer(function()
    world:stop()
    return (select(2, body:getWorldLoc()))
  end, 1)
  local copy = replication.objects("crate")[1]
  test.near({ copy:getAttr(MOAIColor.ATTR_R_COL), copy:getIndex(), copy:getLoc() }, { 0.25, 7, 0, 40 }, 0.006)
  test.near({ replication.objects("body")[1]:getLoc() }, { 0, depth }, 0.006)
  assert(depth < -4)
  local updates = net.status().entityUpdates
  test.wait(2)
  test.equal(net.status().entityUpdates, updates)
end)

test.case("a view follows its centre, and a client always has its own", function()
  local onServer = pair.connect()
  onServer(function(client)
    eye, crate = MOAITransform2D.new(), replication.spawn("crate", { owner = client })
    crate:setLoc(-5000, 0)
    replication.setView(client, { center = eye, radius = 100 })
    for index = 0, 9 do replication.spawn("crate"):setLoc(index * 80, 0) end
  end)
  test.equal({ count "crate", replication.mine("crate"):getLoc() }, { 3, -5000, 0 })
  test.equal({ replication.owner(replication.mine "crate") }, { net.peers()[1], net.peers()[1].id })
  onServer(function() eye:moveLoc(400, 0, 0.2) end, 1)
  test.equal(count "crate", 4)
  onServer(function() replication.setOwner(crate, nil) end)
  test.equal({ count "crate", replication.mine "crate" }, { 3 })
  onServer(function(client) replication.setView(client, nil) end)
  test.equal(count "crate", 11)
end)

test.case("a rule shows and hides", function()
  local onServer = pair.connect()
  onServer(function() replication.spawn "secret" end)
  for _, isTrusted in ipairs { false, true, false } do
    onServer(function(client) client.isTrusted = isTrusted end)
    test.equal(count "secret", isTrusted and 1 or 0)
  end
end)

test.case("an RPC waits for a new entity, and keeps its place", function()
  pair.connect()(function(client)
    crate = replication.spawn("crate", { state = { label = "tea" } })
    seen.need:sendTo(client, crate)
    seen.tell:broadcast { crate }
    seen.tell:sendTo(client, "last")
  end, 1)
  local copy = replication.objects("crate")[1]
  test.equal(seen.heard, { copy, { { copy } }, { "last" } })
  test.equal(pair.call(seen.swap, copy).state.label, "for tea")
end)

test.case("an RPC names no entity that is out of view", function()
  local onServer = pair.connect()
  onServer(function() crate = replication.spawn "crate" end)
  local copy = replication.objects("crate")[1]
  local reached = onServer(function(client)
    replication.setView(client, { center = MOAITransform.new(), radius = 100 })
    local far = replication.spawn "crate"
    far:setLoc(500, 0)
    crate:setLoc(500, 0)
    seen.tell:broadcast(far)
    seen.tell:broadcast(replication.spawn "secret")
    return seen.need:broadcast(far)
  end, 0)
  test.equal({ pair.call(seen.swap, copy) }, { nil, 'RPC "swap": argument 1 is out of view' })
  test.equal({ reached, seen.heard }, { 0, { {}, {} } })
end)

test.case("an RPC names no entity that its rule has just hidden", function()
  local onServer = pair.connect()
  onServer(function(client) client.isTrusted, crate = true, replication.spawn "secret" end)
  test.equal(count "secret", 1)
  local reached = onServer(function(client)
    client.isTrusted = false
    return seen.need:broadcast(crate)
  end)
  test.equal({ reached, seen.heard }, { 0, {} })
end)

test.case("a client's answer names no entity that is out of view", function()
  local onServer = pair.connect()
  onServer(function() crate = replication.spawn "crate" end)
  seen.picked = replication.objects("crate")[1]
  onServer(function(client)
    crate:setLoc(500, 0)
    replication.setView(client, { center = MOAITransform.new(), radius = 100 })
    MOAICoroutine.new():run(function() seen.answer = type((seen.pick:callOn(client))) end)
  end, 1)
  test.equal(onServer(function() return seen.answer end), "nil")
end)

test.case("an RPC can name an entity that has just gone", function()
  local onServer = pair.connect()
  onServer(function() crate = replication.spawn "crate" end)
  local copy = replication.objects("crate")[1]
  onServer(function(client)
    -- So much goes first that the snapshot overtakes it.
    for _ = 1, 5 do seen.tell:sendTo(client, ("x"):rep(60000)) end
    seen.need:broadcast(crate)
    replication.despawn(crate)
  end, 0)
  test.waitUntil(function() return count "crate" == 0 end)
  assert(#seen.heard < 6)
  test.equal(test.waitUntil(function() return seen.heard[6] end), copy)
end)

test.case("a new connection starts afresh, and the old one's entities go", function()
  pair.connect()(function(client)
    replication.spawn("crate", { state = { label = "kept" } })
    replication.spawn("crate", { state = { label = "owned" }, owner = client })
  end)
  seen.story = {}
  net.connect "server"
  test.wait(3)
  test.equal(seen.story, { "destroy kept", "destroy owned", "nil to kept at 0" })
  net.close()
  test.equal({ replication.spawn "crate" }, replication.objects "crate")
end)

test.case("a client keeps its entities while it retries, and loses them to a new generation", function()
  local function serve(label)
    local server = test.launch { role = "server" }
    server:run(function() replication.spawn("crate", { state = { label = label } }) end)
    return server
  end
  local first = serve "old"
  test.start { role = "client" }
  test.wait(1)
  first:stop()
  test.wait(1)
  test.equal({ #net.peers(), count "crate" }, { 0, 1 })
  serve "new"
  test.wait(5)
  test.equal({ net.status().generation, seen.story }, { 2, { "nil to old at 0", "destroy old", "nil to new at 0" } })
end)
