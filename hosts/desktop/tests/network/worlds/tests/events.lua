-- luacheck: globals seen hero other
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"
local rig = require "tests.support.rig"

test.case("each event runs once and in order on a bad link", function()
  local onServer, expected = rig.connect "latency=75ms,jitter=40ms,loss=25%,duplicate=5%", {}
  onServer(function() hero = replication.spawn "hero" end, 2)
  for number = 1, 200 do
    onServer(function() replication.emit(hero, "shout", number, hero) end, number % 3 / 60)
    expected[number] = ("shout %d hero"):format(number)
  end
  test.wait(3)
  test.equal(rig.story(), expected)
end)

test.case("an event runs when its moment is drawn, and not for one who comes later", function()
  local onServer = rig.connect "latency=75ms"
  onServer(function()
    hero = replication.spawn "hero"
    hero:moveLoc(6000, 0, 100, MOAIEaseType.LINEAR)
  end, 2)
  local x = onServer(function()
    replication.emit(hero, "where")
    return seen.x
  end)
  test.near(seen.x, x, 3)
  local late = test.launch { role = "client" }
  test.wait(1)
  test.equal(late:run(function() return { rig.count "hero", seen.x } end), { 1 })
end)

test.case("an event in move runs at once for the owner, and once for everyone", function()
  local onServer = rig.connect()
  local watcher = test.launch { role = "client", link = rig.LINK }
  onServer(function(client)
    hero = replication.spawn("hero", { owner = client, state = { bag = { arrows = 149 } } })
  end, 2)
  local function countShouts() return select(2, table.concat(seen.story):gsub("shout", "")) end
  for step = 1, 1490 do
    replication.steer(replication.mine "hero", { x = 1, shoot = step % 10 == 0 })
    test.equal(countShouts(), math.floor(step / 10))
    test.step()
  end
  test.wait(1)
  test.equal({ countShouts(), watcher:run(countShouts), (onServer(countShouts)) }, { 149, 149, 149 })
end)

test.case("an entity's last state, place and events come before its end, with the reason", function()
  local onServer = rig.connect "latency=60ms,loss=30%"
  for _ = 1, 10 do
    onServer(function() hero = replication.spawn "hero" end, 2)
    onServer(function()
      hero.state.health = 0
      hero:setLoc(5, 0)
      replication.emit(hero, "shout", "argh")
      replication.despawn(hero, "killed")
    end, 2)
    test.equal(rig.story(), { "health 0 nil", "shout argh", "destroy killed 0 5" })
  end
  onServer(function()
    replication.despawn(replication.spawn "hero")
    hero = replication.spawn "hero"
    replication.emit(hero, "shout", "bang")
    replication.despawn(hero)
  end, 2)
  test.equal(rig.story(), { "shout bang", "destroy despawned nil 0" })
end)

test.case("a last state that the rule hides is not sent", function()
  local onServer = rig.connect()
  onServer(function() other = replication.spawn("spy", { state = { orders = "wait" } }) end)
  onServer(function()
    other.state.orders = "secret"
    replication.despawn(other)
  end)
  test.equal(rig.story(), { "spy hidden wait" })
end)

test.case("an attached entity follows its parent as drawn, predicted or not", function()
  local onServer = rig.connect()
  onServer(function(client)
    hero, other = replication.spawn("hero", { owner = client }), replication.spawn "sword"
    replication.attach(other, hero)
    other:setLoc(10, 0)
  end)
  local copy, sword = rig.first "hero", rig.first "sword"
  local function assertFollows(steps)
    for _ = 1, steps do
      replication.steer(copy, { x = 1 })
      test.step()
      test.near(sword:getWorldLoc() - copy:getWorldLoc(), 10, 0.01)
    end
  end
  assertFollows(60)
  onServer(function()
    replication.setOwner(hero, nil)
    hero:moveLoc(200, 0, 1)
  end, 0)
  assertFollows(120)
  assert(copy:getLoc() > 300 and replication.parentOf(sword) == copy)
  onServer(function() replication.attach(other, nil) end, 0)
  assertFollows(60)
  test.equal(replication.parentOf(sword), nil)
end)

test.case("an attached entity is seen with its parent, and ends with it", function()
  local onServer = rig.connect()
  onServer(function(client)
    replication.setView(client, { center = MOAITransform.new(), radius = 100 })
    hero, other = replication.spawn "hero", replication.spawn "sword"
    hero:setLoc(500, 0)
    replication.attach(other, hero)
    other:setLoc(-500, 0)
  end)
  test.equal(net.status().entityUpdates, 0)
  onServer(function() hero:setLoc(0, 0) end)
  test.near(rig.first("sword"):getWorldLoc(), -500, 0.01)
  onServer(function() replication.despawn(hero, "eaten") end)
  test.equal(rig.story(), { "destroy eaten nil 0", "sword eaten" })
end)

test.case("a predicted event does not stand in for one with other words", function()
  local onServer = rig.connect()
  onServer(function(client) hero = replication.spawn("hero", { owner = client }) end)
  replication.emit(replication.mine "hero", "shout", "guess")
  onServer(function() replication.emit(hero, "shout", "referee") end)
  test.equal(rig.story(), { "shout guess", "shout referee" })
end)

test.case("the rule is asked at the despawn, for the last place and for an entity that lasts one step", function()
  local function define()
    replication.define("ghost", {
      create = MOAITransform.new, attrs = { [MOAITransform.ATTR_X_LOC] = 1 },
      visible = function(ghost) return ghost:getLoc() < 100 end,
      events = { boo = function(ghost) table.insert(seen.story, "boo " .. ghost:getLoc()) end },
      destroy = function(ghost, reason) table.insert(seen.story, reason .. " " .. ghost:getLoc()) end,
    })
  end
  local onServer = rig.connect()
  define()
  onServer(define)
  onServer(function() other = replication.spawn "ghost" end)
  onServer(function()
    other:setLoc(777, 0)
    replication.despawn(other, "gone")
  end)
  test.equal(rig.story(), { "hidden 0" })
  onServer(function()
    for _, x in ipairs { 5, 500 } do
      local ghost = replication.spawn "ghost"
      ghost:setLoc(x, 0)
      replication.emit(ghost, "boo")
      replication.despawn(ghost)
    end
  end)
  test.equal(rig.story(), { "boo 5", "despawned 5" })
end)
