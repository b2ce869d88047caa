-- luacheck: globals seen hero other
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"
local rig = require "tests.support.rig"

test.case("collections arrive entry by entry, with a callback for each", function()
  local onServer = rig.connect()
  onServer(function(client)
    hero = replication.spawn("hero", { owner = client, state = { bag = { rope = 1 }, log = { "a" } } })
  end)
  test.equal(rig.story(), { "bag 1 nil rope", "log a nil 1" })
  local changes = onServer(function()
    seen.story = {}
    local state = hero.state
    state.bag.rope, state.bag[7] = 2, 5
    state.bag[7] = nil
    state.log:insert(1, "first")
    state.log[#state.log + 1] = "last"
    state.log:remove(2)
    state.tiles:set(3, 60, 9)
    state.slots:insert { name = "axe" }
    state.slots[1].gems.ruby = true
    state.slots[1] = { name = "axe", count = 2, gems = { ruby = true } }
    return seen.story
  end)
  test.equal(changes, {
    "bag 5 nil 7", "bag 2 1 rope", "bag nil 5 7", "log first nil 1", "log last nil 3", "log nil a 2", "tiles 9 0 3 60",
    "slots userdata nil 1", "slots true nil 1 gems ruby", "slots 2 nil 1 count",
  })
  test.equal(rig.story(), changes)
  test.equal(replication.copy(rig.first("hero").state), onServer(function() return replication.copy(hero.state) end))
  test.raises(function() rig.first("hero").state.log:insert "x" end, 'can set the field "log" only in move')
end)

test.case("one entry of a large map costs a few bytes", function()
  local onServer = rig.connect "latency=0ms"
  onServer(function(client)
    hero = replication.spawn("hero", { owner = client })
    for number = 1, 1000 do hero.state.bag["item" .. number] = number end
  end, 1.5)
  local before = net.status()
  onServer(function() hero.state.bag.item500 = 9 end, 0.3)
  local after = net.status()
  local bytes = (after.snapshotBytes - before.snapshotBytes) / (after.snapshots - before.snapshots)
  print(bytes .. " bytes in each of " .. after.snapshots - before.snapshots .. " snapshots")
  test.equal({ #rig.first("hero").state.bag, rig.first("hero").state.bag.item500, bytes < 32 }, { 1000, 9, true })
end)

test.case("a field for the owner follows the owner", function()
  local onServer = rig.connect()
  onServer(function() hero = replication.spawn("hero", { state = { plan = "dig", bag = { rope = 1 } } }) end)
  local function private() return { rig.first("hero").state.plan, replication.copy(rig.first("hero").state.bag) } end
  local updates = net.status().entityUpdates
  onServer(function() hero.state.bag.rope = 2 end)
  test.equal({ private(), net.status().entityUpdates }, { { nil, {} }, updates })
  onServer(function(client) replication.setOwner(hero, client) end)
  test.equal(private(), { "dig", { rope = 2 } })
  onServer(function() replication.setOwner(hero, nil) end)
  test.equal(private(), { nil, {} })
end)

test.case("a reference follows its entity into view, out of view and out of the world", function()
  local onServer = rig.connect()
  onServer(function()
    hero, other = replication.spawn "hero", replication.spawn "sword"
    hero.state.target, hero.state.friends = other, { other, hero }
  end)
  local copy = rig.first "hero"
  test.equal(rig.story(), { "friends sword nil 1", "friends hero nil 2", "target sword nil" })
  onServer(function(client)
    replication.setView(client, { center = hero, radius = 100 })
    other:setLoc(500, 0)
  end)
  test.equal({ rig.story(), replication.copy(copy.state.friends) },
    { { "target nil userdata", "sword hidden" }, { copy } })
  onServer(function() other:setLoc(0, 0) end)
  test.equal({ copy.state.target, copy.state.friends[1] }, { rig.first "sword", rig.first "sword" })
  assert(onServer(function() return replication.despawn(other) and hero.state.target == nil end))
  test.equal(copy.state.target, nil)
end)

test.case("a large entity holds up no other, and changes as a whole", function()
  local onServer = rig.connect()
  onServer(function()
    other = replication.spawn "sword"
    other:moveLoc(6000, 0, 100, MOAIEaseType.LINEAR)
    hero = replication.spawn "hero"
  end, 1)
  onServer(function()
    for number = 1, 600 do hero.state.log:insert(("x"):rep(990) .. number) end
    hero.state.health = 1
    hero:setLoc(7, 0)
  end, 0)
  local copy, steps = rig.first "hero", 0
  repeat
    local x = rig.first("sword"):getLoc()
    assert(#copy.state.log == 0 and copy:getLoc() < 7)
    test.step()
    steps = steps + 1
    test.near(rig.first("sword"):getLoc() - x, 1, 0.3)
  until copy.state.health
  test.equal({ #copy.state.log, copy:getLoc(), steps < 240 }, { 600, 7, true })
end)

test.case("what a client predicts in a collection is called back once, and the server has the last word", function()
  local onServer = rig.connect()
  onServer(function(client) hero = replication.spawn("hero", { owner = client, state = { bag = { arrows = 9 } } }) end)
  local copy = replication.mine "hero"
  rig.story()
  for step = 1, 60 do
    replication.steer(copy, { shoot = step == 5 or step == 9 })
    test.step()
  end
  test.equal(rig.story(),
    { "bag 8 9 arrows", "log shot nil 1", "shout 8", "bag 7 8 arrows", "log shot nil 2", "shout 7" })
  onServer(function() hero.state.bag = {} end, 0)
  replication.steer(copy, { shoot = true })
  test.wait(1)
  test.equal({ #copy.state.bag, replication.copy(copy.state.log) }, { 0, { "shot", "shot" } })
end)

test.case("a despawned entity leaves the collections that have it", function()
  local onServer = rig.connect()
  onServer(function()
    hero, other = replication.spawn "hero", replication.spawn "sword"
    hero.state.friends = { other, hero, other }
  end)
  local story, count = onServer(function()
    seen.story = {}
    replication.despawn(other)
    return seen.story, #hero.state.friends
  end)
  test.equal({ story, count }, { { "friends nil userdata 3", "friends nil userdata 1", "sword despawned" }, 1 })
  test.equal({ #rig.first("hero").state.friends, rig.first("hero").state.friends[1] }, { 1, rig.first "hero" })
end)
