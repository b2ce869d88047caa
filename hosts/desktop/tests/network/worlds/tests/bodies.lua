-- luacheck: globals seen world puck ball other
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"
local rig = require "tests.support.rig"

local function addWalls()
  for _, x in ipairs { -60, 60 } do world:addBody(MOAIBox2DBody.STATIC, x, 0):addRect(-10, -50, 10, 50) end
end

test.case("a collision handler's event runs once for each bounce, however often the bounce is replayed", function()
  local onServer = rig.connect()
  addWalls()
  onServer(addWalls)
  onServer(function(client)
    ball, puck = replication.spawn "ball", replication.spawn("puck", { owner = client })
    puck:setTransform(0, 500, 0)
  end, 0.6)
  local function steer(steps)
    for _ = 1, steps do
      replication.steer(replication.mine "puck", {})
      test.step()
    end
  end
  steer(60)
  onServer(function() ball:setLinearVelocity(100, 0) end, 0)
  steer(1200)
  assert(net.status().correction < 0.1)
  test.near(seen.bounces, onServer(function() return seen.bounces end, 0), 1)
  assert(seen.bounces > 20)
end)

test.case("a correction moves a body at once, and its children smoothly", function()
  local onServer = rig.connect()
  onServer(function(client) puck = replication.spawn("puck", { owner = client }) end)
  local copy, child, longest = replication.mine "puck", MOAITransform.new(), 0
  child:setParent(copy)
  onServer(function() puck:setTransform(50, 0, 0) end, 0)
  for _ = 1, 60 do
    local before = child:getWorldLoc()
    test.step()
    longest = math.max(longest, child:getWorldLoc() - before)
    assert(copy:getPosition() == 0 or math.abs(copy:getPosition() - 50) < 0.01)
  end
  test.near({ child:getWorldLoc(), net.status().correction, longest < 10 }, { 50, 50, true }, 0.05)
end)

test.case("a body that is not predicted is drawn in the past, until its client gets it", function()
  local onServer = rig.connect()
  onServer(function()
    puck = replication.spawn "puck"
    puck:setLinearVelocity(60, 0)
  end, 2)
  local function lead()
    return rig.first("puck"):getPosition() - onServer(function() return puck:getPosition() end, 0)
  end
  assert(lead() < -5)
  onServer(function(client) replication.setOwner(puck, client) end, 1)
  for _ = 1, 90 do
    replication.steer(replication.mine "puck", { x = 0.5 })
    test.step()
  end
  assert(lead() > 5 and net.status().correction < 0.1)
end)

test.case("another player's last input stands in for the next ones", function()
  local onServer = rig.connect()
  onServer(function()
    other = replication.spawn "rival"
    other:setLinearDamping(5)
    MOAICoroutine.new():run(function()
      repeat coroutine.yield() until not replication.steer(other, { x = 1 })
    end)
  end, 1)
  rig.first("rival"):setLinearDamping(5)
  test.wait(2)
  assert(net.status().correction < 0.1 and rig.first("rival"):getPosition() > 250)
  test.equal(replication.steer(rig.first "rival", { x = -1 }), false)
end)

test.case("a client's own bodies take no extra steps in a replay", function()
  rig.connect()(function() replication.spawn("ball"):setLinearVelocity(0, 100) end)
  local debris = world:addBody(MOAIBox2DBody.DYNAMIC, 100, 0)
  debris:setLinearVelocity(60, 0)
  test.step(60)
  test.near(debris:getPosition(), 160, 0.01)
end)

test.case("rewind moves bodies and children, and puts them back", function()
  local onServer = rig.connect()
  onServer(function()
    puck, other = replication.spawn "puck", replication.spawn "sword"
    other.body = world:addBody(MOAIBox2DBody.KINEMATIC, 0, 100)
    other.body:addCircle(0, 0, 3)
    other:setParent(other.body)
    other.child = MOAITransform.new()
    other.child:setParent(other)
    puck:setLinearVelocity(300, 0)
    other.body:setLinearVelocity(300, 0)
  end, 2)
  local x, _, drawn = rig.first("puck"):getPosition(), replication.time()
  local past, present, before = onServer(function(client)
    local function look()
      return { #world:overlapCircle(x, 0, 1), #world:overlapCircle(x, 100, 1), (other.child:getWorldLoc()) }
    end
    local before = other.child:getWorldLoc()
    return replication.rewind(client, look, drawn), look(), before
  end)
  test.near(past, { 1, 1, x }, 0.1)
  test.equal(present, { 0, 0, before })
end)
