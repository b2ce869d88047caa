local t = dofile "../testing.lua"
local A, B, W = MOAIBox2DArbiter, MOAIBox2DBody, MOAIBox2DWorld
local NAN = 0 / 0

local world, ground, floor

-- Each test has a running world of its own, in metres, with a floor at y = 0.
local function testOn(solver, name, body)
  t.test(name .. ", on solver " .. solver, function()
    if world then world:stop() end
    world = W.new()
    world:setSolver(solver)
    world:setGravity(0, -10)
    ground = world:addBody(B.STATIC)
    floor = ground:addRect(-50, -1, 50, 0)
    world:start()
    t.wait()
    body(solver)
  end)
end

local function test(name, body)
  testOn(2, name, body)
  testOn(3, name, body)
end

local function box(x, y)
  local body = world:addBody(B.DYNAMIC, x, y)
  local fixture = body:addRect(-0.5, -0.5, 0.5, 0.5)
  fixture:setDensity(1)
  body:resetMassData()
  return body, fixture
end

local function height(body) return (select(2, body:getPosition())) end

local function phasesOf(fixture)
  local seen = {}
  fixture:setCollisionHandler(function(phase) seen[#seen + 1] = phase end, A.BEGIN + A.END)
  return seen
end

-- A warning is given once for each line, so each call gets a line of its own.
local calls = 0
local function warns(part, ...)
  calls = calls + 1
  local call = assert(loadstring("local call = ...; return #{ call(select(2, ...)) }", "=call " .. calls))
  local arguments = { ... }
  t.warns(part, function() t.equal(call(unpack(arguments)), 0) end)
end

-- Runs `body` in the next contact's handler, and fails here if it fails there.
local function inHandler(fixture, body)
  local ok, problem
  fixture:setCollisionHandler(function(...)
    fixture:setCollisionHandler(nil)
    ok, problem = pcall(body, ...)
  end, A.BEGIN)
  for _ = 1, 120 do
    if ok == nil then t.wait() end
  end
  assert(ok, problem or "the handler did not run")
end

test("a body destroyed in its own handler lasts until the step ends, and then warns", function()
  local body, fixture = box(0, 1)
  local joint, seen = world:addRopeJoint(ground, body, 1e8, 0, 0, 0, 1, true), phasesOf(floor)
  inHandler(fixture, function()
    body:destroy()
    body:destroy()
    t.equal(height(body), 0.5, 0.1)
  end)
  t.equal(seen, { A.BEGIN, A.END })
  warns("the body has been destroyed", body.getPosition, body)
  warns("the fixture has been destroyed", fixture.setFriction, fixture, 1)
  warns("the joint has been destroyed", joint.getBodyA, joint)
  warns("the body has been destroyed", world.addWeldJoint, world, ground, body, 0, 0)
  t.equal({ fixture:getBody(), fixture:destroy(), joint:destroy() }, {})
end)

test("the END that a destruction causes sees whole objects, and may destroy more", function()
  local lower, lowerFixture = box(0, 0.5)
  local upper, upperFixture = box(0, 1.5)
  t.wait(5)
  local other
  upperFixture:setCollisionHandler(function(_, _, fixture)
    other = fixture:getBody()
    upper:destroy()
    floor:destroy()
  end, A.END)
  lowerFixture:destroy()
  t.equal({ other, upperFixture:getBody() == nil, floor:getBody() == nil }, { lower, true, true })
end)

for _, phase in ipairs { "BEGIN", "PRE_SOLVE", "POST_SOLVE", "END" } do
  test("a handler for " .. phase .. " may destroy everything", function(solver)
    local ball, fixture = box(0, 0.6)
    local left, right = box(5, 5), box(8, 5)
    local hinges = { world:addRevoluteJoint(ground, left, 5, 5), world:addRevoluteJoint(ground, right, 8, 5) }
    local link = solver == 2 and world:addGearJoint(hinges[1], hinges[2], 2)
      or world:addMouseJoint(left, right, 8, 5, 1)
    fixture:setRestitution(1)
    ball:setLinearVelocity(0, -5)
    fixture:setCollisionHandler(function(_, own, other)
      own:setCollisionHandler(nil)
      for _, object in ipairs { hinges[1], own, ground, other, link, left, hinges[2], ball } do object:destroy() end
      collectgarbage()
    end, A[phase])
    t.wait(40)
    t.equal({ fixture:getBody(), floor:getBody() }, {})
    warns("destroyed", link.getBodyA, link)
    assert(height(right) < 4, "the body that is left falls")
  end)
end

test("a handler may read, push and cast rays; other changes wait or warn", function()
  local body, fixture = box(0, 1)
  local kept
  inHandler(fixture, function(_, _, _, arbiter)
    kept = arbiter
    t.equal(math.abs(select(2, arbiter:getContactNormal())), 1)
    t.equal({ world:getRayCast(5, 5, 5, -5) }, { true, 5, 0, floor })
    world:setGravity(0, -1)
    fixture:setFilter(2)
    body:setFixedRotation(true)
    body:setActive(false)
    assert(body:isActive())
    warns("locked", world.addBody, world, B.DYNAMIC)
    warns("locked", body.addCircle, body, 0, 0, 1)
    warns("locked", body.setTransform, body, 1, 1)
    warns("locked", body.setType, body, B.STATIC)
    warns("locked", body.setMassData, body, 3)
    warns("locked", world.addMotorJoint, world, ground, body)
    collectgarbage()
  end)
  t.equal({ body:isActive(), body:isFixedRotation(), world:getGravity() }, { false, true, 0, -1 })
  warns("no contact", kept.setContactEnabled, kept, false)
end)

test("a velocity set in BEGIN counts in the same step", function()
  local body, fixture = box(0, 0.5)
  inHandler(fixture, function() body:setLinearVelocity(0, 6) end)
  t.equal(height(body), 0.6, 0.02)
end)

test("a handler may make a fixture a sensor, and solid again", function()
  local body, fixture = box(0, 0.5)
  body:setLinearVelocity(0, -3)
  inHandler(fixture, function() fixture:setSensor(true) end)
  t.equal({ body:getLinearVelocity() }, { 0, -3 }, 0.4)
  local other, sensor = box(5, 0.4)
  sensor:setSensor(true)
  inHandler(sensor, function() sensor:setSensor(false) end)
  t.wait(20)
  t.equal(height(other), 0.5, 0.02)
end)

test("a new filter parts fixtures that touch, and joins those that overlap", function()
  local _, fixture = box(0, 0.5)
  fixture:getBody():setGravityScale(0)
  local seen = phasesOf(fixture)
  t.wait(2)
  fixture:setFilter(1, 0)
  t.wait(3)
  t.equal(seen, { A.BEGIN, A.END })
  fixture:setFilter(1)
  t.wait(3)
  t.equal(seen, { A.BEGIN, A.END, A.BEGIN })
end)

test("a chain is solid from both sides, smooth, and crosses a sensor once", function()
  ground:addChain { -10, 5, -8, 5, -6, 5, -4, 5, -4, 5, 0, 5 }:setFriction(0)
  ground:addChain({ 10, 5, 10, 3, 2, 3, 2, 5, 10, 5 }, true):setFriction(0)
  local first, second, third = box(-9.5, 5.52), box(8.8, 5.52), box(6, 1.5)
  first:setLinearVelocity(6, 0)
  second:setLinearVelocity(2, 0)
  third:setLinearVelocity(0, 12)
  local ghost, sensor = box(-2, 4)
  sensor:setSensor()
  ghost:setGravityScale(0)
  ghost:setLinearVelocity(0, 4)
  local seen = phasesOf(sensor)
  t.wait(30)
  t.equal({ first:getLinearVelocity() }, { 6, 0 }, 0.01)
  t.equal({ second:getLinearVelocity() }, { 2, 0 }, 0.01)
  assert(height(third) < 2.6)
  t.equal(seen, { A.BEGIN, A.END })
end)

testOn(3, "a box slides off a chain's ledge either way, and is stopped in a hollow corner", function()
  ground:addChain { -4, 3, -4, 6, 4, 6, 5, 3 }:setFriction(0)
  ground:addChain { 10, 6, 14, 6, 14, 9 }:setFriction(0)
  local left, right, caught = box(-2, 6.52), box(2, 6.52), box(12, 6.52)
  left:setLinearVelocity(-3, 0)
  right:setLinearVelocity(3, 0)
  caught:setLinearVelocity(3, 0)
  t.wait(38)
  t.equal({ left:getLinearVelocity(), (right:getLinearVelocity()) }, { -3, 3 }, 0.01)
  t.equal({ caught:getPosition() }, { 13.5, 6.5 }, 0.03)
end)

test("lines pass through lines", function()
  ground:addEdges { -1, 3, 1, 3 }
  local body = world:addBody(B.DYNAMIC, 0, 3)
  body:addChain { 0, -0.5, 0, 0.5 }
  t.wait(30)
  assert(height(body) < 2)
end)

test("a body with no density weighs a kilogram, and a speck far from its origin can be weighed", function()
  local body = world:addBody(B.DYNAMIC, 0, 5)
  local speck = body:addCircle(1000, 0, 0.01)
  t.equal({ body:getMass(), body:getInertia() }, { 1, 0 })
  speck:setDensity(1000)
  body:resetMassData()
  t.equal({ body:getMass(), body:getLocalCenter() }, { math.pi / 10, 1000, 0 })
end)

test("setMassData keeps what is left out", function()
  world:setUnitsToMeters(0.1)
  local body = world:addBody(B.DYNAMIC)
  body:addRect(0, 0, 10, 10):setDensity(0.06)
  body:resetMassData()
  t.equal(body:getInertia(), 40, 0.01)
  body:setMassData(6)
  t.equal({ body:getInertia(), body:getLocalCenter() }, { 40, 5, 5 }, 0.01)
end)

test("bad shapes, numbers and joints warn", function(solver)
  local body, fixture = box(0, 5)
  local hinge, weld = world:addRevoluteJoint(ground, body, 0, 5), world:addWeldJoint(ground, body, 0, 5)
  local cases = {
    { "from 2 vertices", body.addPolygon, body, { 0, 0, 1, 1 } },
    { "not a number", body.addPolygon, body, { 0, 0, 1, 1, {}, 0 } },
    { "from 1 vertices", body.addChain, body, { 1, 1 } },
    { "negative", body.addCircle, body, 0, 0, -1 },
    { "NaN", body.setLinearVelocity, body, NAN, 0 },
    { "million metres", body.setTransform, body, math.huge, 0 },
    { "inertia", body.setMassData, body, 1, 1, 5, 5 },
    { "negative", fixture.setDensity, fixture, -1 },
    { "a unit must", world.setUnitsToMeters, world, 0 },
    { "iterations", world.setIterations, world, 1e9 },
    { "itself", world.addWeldJoint, world, body, body, 0, 0 },
    { "another world", world.addWeldJoint, world, body, W.new():addBody(B.STATIC), 0, 0 },
    { "no direction", world.addPrismaticJoint, world, ground, body, 0, 0, 0, 0 },
    { "lower limit", hinge.setLimit, hinge, 10, -10 },
    { "another kind", hinge.getJointAngle, weld },
  }
  for _, case in ipairs(solver == 2 and {
    { "ratio", world.addPulleyJoint, world, ground, body, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1 },
    { "revolute or prismatic", world.addGearJoint, world, hinge, weld, 1 },
    { "itself", world.addGearJoint, world, hinge, hinge, 1 },
  } or {
    { "-178 to 178", hinge.setLimit, hinge, -10, 200 },
    { "negative", body.addCapsule, body, 0, 0, 1, 1, -1 },
    { "NaN", body.addCapsule, body, 0, NAN, 1, 1, 1 },
    { "NaN", world.overlapCircle, world, 0, 0, NAN },
    { "million metres", world.overlapRect, world, 0, 0, math.huge, 1 },
    { "from 0 vertices", world.overlapShape, world, {} },
    { "from 9 vertices", world.castShape, world, { ("x"):rep(18):byte(1, -1) }, 0, 1, 1 },
    { "negative", world.castCircle, world, 0, 0, -1, 1, 1 },
    { "million metres", world.castCircle, world, 0, 0, 1, math.huge, 1 },
    { "circle or a capsule", fixture.moveAndSlide, fixture, 1, 0 },
    { "2 centimetres", fixture.moveAndSlide, body:addCircle(0, 0, 0), 1, 0 },
    { "NaN", fixture.moveAndSlide, body:addCircle(0, 0, 0.1), NAN, 0 },
  }) do
    cases[#cases + 1] = case
  end
  for _, case in ipairs(cases) do warns(unpack(case)) end
  t.equal({ world:getRayCast(1, 1, 1, 1) }, { false })
  t.wait(2)
  t.equal({ body:getPosition() }, { 0, 5 }, 0.01)
end)

test("a rectangle of no width is a wall, and a polygon is its hull", function()
  local wall = ground:addRect(3, 0, 3, 5)
  local wedge = ground:addPolygon { 10, 0, 10, 2, 10.5, 0.5, 12, 0, "10", "2" }
  t.equal({ world:getRayCast(0, 1, 5, 1) }, { true, 3, 1, wall }, 0.01)
  t.equal({ world:getRayCast(11, 5, 11, 0.1) }, { true, 11, 1, wedge }, 0.01)
end)

test("a polygon with no area is a wall along its points, and bodies rest on it", function()
  local shelf, slope = ground:addPolygon { 3, 4, -3, 4, 0, 4 }, ground:addPolygon { 10, 1, 12, 3, 11, 2, 12, 3 }
  t.equal({ world:getRayCast(2, 9, 2, 1) }, { true, 2, 4, shelf }, 0.01)
  t.equal({ world:getRayCast(11.5, 9, 11.5, 1) }, { true, 11.5, 2.5, slope }, 0.01)
  t.equal({ world:getRayCast(3.1, 9, 3.1, 1) }, { false })
  local body = box(0, 5)
  t.wait(60)
  t.equal(height(body), 4.5, 0.05)
end)

test("every shape with no area or no length gives a fixture, however far from the origin", function()
  for _, x in ipairs { 0, 0.3, 700, 30000, 900000 } do
    local body = world:addBody(B.DYNAMIC, -x, 3)
    for _, reach in ipairs { 0, 1e-4, 0.7, 5000 } do
      for turn = 0, 6 do
        local dx, dy = reach * math.cos(turn), reach * math.sin(turn)
        body:addPolygon({ x, 0, x + dx, dy, x + 2 * dx, 2 * dy }):setDensity(1)
        body:addRect(x, 0, x, reach, turn):setDensity(1)
      end
    end
    t.equal({ #body:addEdges { x, 0, x, 0, x, 0, x + 1, 0 }, type(body:addChain { x, 1, x, 1 }) }, { 2, "userdata" })
    body:resetMassData()
    t.wait(2)
    assert(body:getMass() > 0 and math.abs(height(body)) < math.huge)
    body:destroy()
  end
end)

test("fixtures may be destroyed in any order, and the others stay whole", function()
  for _, kind in ipairs { B.STATIC, B.DYNAMIC } do
    local body, fixtures = world:addBody(kind, 0, 20), {}
    body:setGravityScale(0)
    for turn = 1, 600 do
      local x = math.random(40)
      if fixtures[x] then
        fixtures[x]:destroy()
        fixtures[x] = nil
      elseif x % 5 == 0 then
        fixtures[x] = body:addChain { x, 0.5, x + 0.5, 0.5 }
      else
        fixtures[x] = body:addRect(x, 0, x + 0.5, 0.5)
        fixtures[x]:setDensity(4)
      end
      if turn % 50 == 0 then
        body:resetMassData()
        t.wait()
        local mass = 0
        for place = 1, 40 do
          t.equal(select(4, world:getRayCast(place + 0.25, 25, place + 0.25, 15)), fixtures[place])
          if fixtures[place] and place % 5 ~= 0 then mass = mass + 1 end
        end
        t.equal(body:getMass(), kind == B.DYNAMIC and mass or 0, 0.01)
      end
    end
    body:destroy()
  end
end)

test("destroying some of a ground's fixtures ends exactly their contacts", function()
  local shelf, tiles, bodies, seen = world:addBody(B.STATIC, 0, 10), {}, {}, {}
  for i = 1, 12 do
    local fixture
    tiles[i], bodies[i], fixture = shelf:addRect(2 * i - 0.7, -1, 2 * i + 0.7, 0), box(2 * i, 10.5)
    seen[i] = phasesOf(fixture)
  end
  t.wait(3)
  -- The contact of this body goes between the first removal and that of its own tile.
  tiles[12]:destroy()
  bodies[3]:destroy()
  for i = 3, 9, 3 do tiles[i]:destroy() end
  t.wait(20)
  for i = 1, 12 do
    t.equal(seen[i], i % 3 == 0 and { A.BEGIN, A.END } or { A.BEGIN })
    if i ~= 3 then t.equal(height(bodies[i]) < 10.2, i % 3 == 0) end
  end
end)

test("a ray from a handler meets a body where it is in that phase", function()
  local body, fixture = box(0, 3)
  local casts, misses = 0, 0
  fixture:setRestitution(1)
  body:setLinearVelocity(0, -40)
  fixture:setCollisionHandler(function()
    local x, y = body:getPosition()
    casts, misses = casts + 1, misses + (select(4, world:getRayCast(x - 5, y + 0.4, x, y + 0.4)) == fixture and 0 or 1)
  end)
  t.wait(10)
  assert(casts >= 4 and misses == 0, misses .. " of " .. casts)
end)

test("what is added, moved or woken in a step in which thousands of fixtures go still finds its contacts", function()
  local function clearRubble()
    local rubble, pieces = world:addBody(B.STATIC, 0, 100), {}
    for i = 1, 2000 do pieces[i] = rubble:addRect(i, 0, i + 1, 1) end
    for i = 1, 2000 do pieces[i]:destroy() end
  end
  local moved, movedFixture = box(0, 50)
  local woken, wokenFixture = box(10, 0.4)
  woken:setType(B.KINEMATIC)
  world:setGravity(0, 0)
  t.wait()
  local seen = { phasesOf(movedFixture), phasesOf(select(2, box(20, 0.4))), phasesOf(wokenFixture) }
  moved:setTransform(0, 0.4, 0)
  clearRubble()
  t.wait()
  t.equal(seen, { { A.BEGIN }, { A.BEGIN }, {} })
  woken:setType(B.DYNAMIC)
  clearRubble()
  t.wait(2)
  t.equal(seen[3], { A.BEGIN })
end)

test("only a body that moves updates its props", function()
  local body, prop, updates = box(0, 0.6), MOAIProp2D.new(), 0
  local watcher = MOAIScriptNode.new()
  prop:setParent(body)
  watcher:setNodeLink(prop)
  watcher:setCallback(function() updates = updates + 1 end)
  t.wait(60)
  assert(updates > 5 and not body:isAwake())
  updates = 0
  t.wait(5)
  t.equal(updates, 0)
  body:setTransform(3, 4, 90)
  prop:forceUpdate()
  t.equal({ prop:getWorldRot(), prop:getWorldLoc() }, { 90, 3, 4, 0 })
end)

test("links move a body and read it, in game units and degrees", function()
  world:setUnitsToMeters(0.5)
  local body, source, copy = world:addBody(B.KINEMATIC, 0, 7), MOAITransform.new(), MOAITransform.new()
  for _, attribute in ipairs { MOAITransform.ATTR_X_LOC, MOAITransform.ATTR_Z_ROT } do
    body:setAttrLink(attribute, source, attribute)
  end
  copy:setAttrLink(MOAITransform.ATTR_Y_LOC, body, MOAITransform.ATTR_Y_LOC)
  source:setLoc(4, 0, 0)
  source:setRot(0, 0, 30)
  t.wait(2)
  t.equal({ body:getAngle(), body:getPosition() }, { 30, 4, 7 })
  t.equal({ copy:getLoc() }, { 0, 7, 0 })
end)

testOn(2, "the sleep settings take effect, for whole stacks", function()
  t.equal(world:getTimeToSleep(), 0.5)
  t.equal({ world:getLinearSleepTolerance(), world:getAngularSleepTolerance() }, { 0.01, 2 })
  world:setTimeToSleep(1.5)
  world:setLinearSleepTolerance(2)
  world:setAngularSleepTolerance(50)
  local drifter, base, restless = box(10, 5), box(0, 0.5), box(0, 1.5)
  drifter:setGravityScale(0)
  drifter:setLinearVelocity(1, 0)
  drifter:setAngularVelocity(40)
  local function run(steps)
    for _ = 1, steps do
      restless:setLinearVelocity(restless:getPosition() > 0 and -3 or 3, 0)
      t.wait()
    end
  end
  run(60)
  assert(drifter:isAwake())
  run(40)
  t.equal({ drifter:isAwake(), base:isAwake() }, { false, true })
end)

test("a spring keeps its frequency when the mass changes", function()
  local bob = box(0, 10)
  world:addDistanceJoint(ground, bob, 0, 15, 0, 10, 1, 1)
  bob:setMassData(50)
  t.wait(90)
  t.equal(10 - height(bob), 10 / (2 * math.pi) ^ 2, 0.01)
end)

test("joints report their loads", function()
  local arm, lift, tyre, weight = box(1, 10), box(5, 10), box(10, 10), box(15, 10)
  local hinge = world:addRevoluteJoint(ground, arm, 0, 10)
  local slide = world:addPrismaticJoint(ground, lift, 5, 10, 0, 7)
  local wheel = world:addWheelJoint(ground, tyre, 10, 10, 0, 1)
  local rope = world:addRopeJoint(ground, weight, 1.5, 15, 11, 15, 10)
  local weld, motor = world:addWeldJoint(ground, box(21, 10), 20, 10), world:addMotorJoint(ground, box(30, 10))
  hinge:setMotor(0, math.huge, true)
  slide:setMotor(0, 100, true)
  wheel:setMotor(90, 100)
  t.equal(rope:getLimitState(), 0)
  t.wait(28)
  t.equal({ hinge:getMotorTorque(), slide:getMotorForce(), wheel:getMotorTorque() }, { 10, 10, 0 }, 0.2)
  t.equal({ wheel:getJointSpeed(), wheel:getJointTranslation() }, { 90, -0.063 }, 0.01)
  t.equal({ rope:getLimitState(), weld:getReactionTorque() }, { 2, 10 }, 0.2)
  t.equal({ motor:getMaxTorque(), motor:getCorrectionFactor() }, { 1, 0.3 })
end)

testOn(2, "a gear rests while a body is inactive, and goes with its joint", function()
  local frame, driver, follower = world:addBody(B.STATIC), box(0, 10), box(3, 10)
  local first, second = world:addRevoluteJoint(ground, driver, 0, 10), world:addRevoluteJoint(frame, follower, 3, 10)
  local gear = world:addGearJoint(first, second, 1)
  gear:setRatio(3)
  first:setMotor(90, 1000)
  frame:setActive(false)
  t.wait(5)
  t.equal(follower:getAngularVelocity(), 0)
  frame:setActive(true)
  t.wait(5)
  t.equal(follower:getAngularVelocity(), -30, 1)
  frame:destroy()
  t.wait(2)
  t.warns("destroyed", function() gear:getRatio() end)
end)

test("a world is collected with its bodies, but not while one is in use", function(solver)
  local weak = setmetatable({}, { __mode = "v" })
  local function build()
    local other = W.new()
    other:setSolver(solver)
    local body = other:addBody(B.DYNAMIC, 1, 2)
    body:addCircle(0, 0, 1):setCollisionHandler(function() return other end)
    weak.world, weak.body = other, body
    return body
  end
  local kept = { build() }
  collectgarbage()
  t.wait()
  t.equal({ weak.world ~= nil, kept[1]:getPosition() }, { true, 1, 2 })
  kept[1] = nil
  collectgarbage()
  t.equal(next(weak), nil)
end)

test("a layer draws the world's outlines when asked", function()
  local layer = t.stage(64, 64)
  world:setUnitsToMeters(0.1)
  world:addBody(B.STATIC):addRect(5, 5, 25, 25)
  layer:setBox2DWorld(world)
  local function tint() return t.rgb(t.frame(), 48, 16) end
  t.equal(tint(), { 0.125, 0.225, 0.125 }, 0.01)
  world:setDebugDrawFlags(W.DEBUG_DRAW_BOUNDS + W.DEBUG_DRAW_PAIRS)
  t.equal(tint(), { 0, 0, 0 })
  world:setDebugDrawEnabled(true)
  assert(tint()[2] > 0.2)
  layer:showDebugLines(false)
  t.equal(tint(), { 0, 0, 0 })
end)

test("PRE_SOLVE makes a platform that is solid only from above, however fast the body", function()
  local platform = ground:addRect(-5, 2.9, 5, 3)
  platform:setCollisionHandler(function(_, _, other, arbiter)
    if height(other:getBody()) < 3.45 then arbiter:setContactEnabled(false) end
  end, A.PRE_SOLVE)
  local slow, fast = box(-2, 1), box(2, 1)
  slow:setLinearVelocity(0, 9)
  fast:setLinearVelocity(0, 30)
  fast:setGravityScale(6)
  t.wait(150)
  t.equal({ height(slow), height(fast) }, { 3.5, 3.5 }, 0.03)
end)

test("POST_SOLVE gives the impulse of a landing, and then that of the weight", function()
  local body, fixture = box(0, 0.5)
  local impulses = {}
  body:setLinearVelocity(0, -3)
  fixture:setCollisionHandler(function(_, _, _, arbiter)
    impulses[#impulses + 1] = arbiter:getNormalImpulse()
  end, A.POST_SOLVE)
  t.wait(20)
  t.equal(impulses[1], 3 + 10 / 60, 0.2)
  t.equal(impulses[#impulses], 10 / 60, 0.01)
end)

test("two sensors begin once, and end when one is destroyed or deactivated", function()
  world:setGravity(0, 0)
  local gate = ground:addRect(-1, -0.5, 1, 5)
  local body, fixture = box(0, 3)
  gate:setSensor()
  fixture:setSensor()
  local seen = phasesOf(gate)
  t.wait(3)
  body:setActive(false)
  t.equal(seen, { A.BEGIN, A.END })
  body:setActive(true)
  t.wait(3)
  fixture:destroy()
  t.equal(seen, { A.BEGIN, A.END, A.BEGIN, A.END })
  t.wait(3)
  t.equal(#seen, 4)
end)

test("a filter that still allows a contact does not end it, and no filter hides a fixture from a ray", function()
  local _, fixture = box(0, 0.5)
  local _, ghost = box(5, 9)
  local seen = phasesOf(fixture)
  t.wait(2)
  fixture:setFilter(4, 1)
  ghost:setFilter(0, 0)
  t.wait(3)
  t.equal({ seen, (select(4, world:getRayCast(5, 20, 5, 1))) }, { { A.BEGIN }, ghost })
end)

test("angles count whole turns, and an inactive body keeps its velocity", function()
  world:setGravity(0, 0)
  local body = box(0, 10)
  local hinge = world:addRevoluteJoint(ground, body, 0, 10)
  body:setTransform(0, 10, 390)
  body:setActive(false)
  body:setAngularVelocity(600)
  t.wait(5)
  body:setActive(true)
  t.wait(60)
  t.equal({ body:getAngle(), hinge:getJointAngle() }, { 990, 990 }, 1)
end)

test("forces last while they are not cleared", function()
  world:setGravity(0, 0)
  world:setAutoClearForces(false)
  local body = box(0, 10)
  body:applyForce(2, 0, 0, 10)
  t.wait(30)
  t.equal({ body:getLinearVelocity() }, { 1, 0 }, 0.01)
end)

test("mouse, motor and friction joints pull and brake", function()
  world:setGravity(0, 0)
  local dragged, driven, braked = box(0, 10), box(10, 10), box(20, 10)
  local mouse, motor = world:addMouseJoint(ground, dragged, 0, 10, 1000), world:addMotorJoint(ground, driven)
  local friction = world:addFrictionJoint(ground, braked, 20, 10, 2, 1)
  mouse:setTarget(2, 12)
  motor:setMaxForce(1000)
  motor:setMaxTorque(1000)
  motor:setLinearOffset(12, 11)
  motor:setAngularOffset(45)
  braked:setLinearVelocity(5, 0)
  t.wait(60)
  t.equal({ dragged:getPosition() }, { 2, 12 }, 0.02)
  t.equal({ driven:getAngle(), driven:getPosition() }, { 45, 12, 11 }, 0.05)
  t.equal({ braked:getLinearVelocity() }, { 3, 0 }, 0.01)
  t.equal({ friction:getMaxForce(), motor:getAngularOffset(), mouse:getTarget() }, { 2, 45, 2, 12 })
  friction:setMaxForce(0)
  t.wait(30)
  t.equal({ braked:getLinearVelocity() }, { 3, 0 }, 0.01)
end)

test("a handler may put a body to sleep", function()
  local sleeper = box(10, 5)
  local body, fixture = box(0, 0.6)
  inHandler(fixture, function() sleeper:setAwake(false) end)
  t.wait(20)
  t.equal({ sleeper:isAwake(), height(sleeper) > 4.8, height(body) }, { false, true, 0.5 }, 0.02)
end)

-- Changes a crowded world at random, in handlers and between steps. Returns where its bodies end up.
local function churn(seed)
  math.randomseed(seed)
  local random, bodies, fixtures, joints, touching = math.random, { ground }, { floor }, {}, {}
  local function any(list) return list[random(#list)] end
  local function coin() return random(2) == 1 end
  local change
  local function handler(phase, own, _, arbiter)
    if phase == A.BEGIN or phase == A.END then touching[own] = touching[own] + (phase == A.BEGIN and 1 or -1) end
    if random(20) == 1 then arbiter:setContactEnabled(false) end
    if random(50) == 1 then change() end
  end
  local function addFixture(body)
    local shape = any { { "addRect", -1, 0, 1, 1 }, { "addCircle", 0, 1, 0.6 }, { "addChain", { -1, 0, 0, 1, 1, 0 } } }
    local fixture = body[shape[1]](body, unpack(shape, 2))
    if not fixture then return end
    fixtures[#fixtures + 1], touching[fixture] = fixture, 0
    fixture:setDensity(1)
    fixture:setCollisionHandler(handler)
    body:resetMassData()
  end
  local function recent(list) return list[random(math.max(2, #list - 25), #list)] end
  local function addBody()
    local body = world:addBody(random(4) == 1 and random(0, 1) or B.DYNAMIC, random(-5, 5), random(1, 5))
    bodies[#bodies + 1] = body
    if body then addFixture(body) end
  end
  local JOINTS = { "addRevoluteJoint", "addWeldJoint", "addPrismaticJoint", "addWheelJoint", "addMouseJoint" }
  local changes = {
    addBody,
    addBody,
    function() addFixture(recent(bodies)) end,
    function() joints[#joints + 1] = world[any(JOINTS)](world, recent(bodies), recent(bodies), 0, 2, 1, 1) end,
    function() return #joints > 0 and any(joints):destroy() end,
    function() bodies[random(2, #bodies)]:destroy() end,
    function() recent(bodies):destroy() end,
    function() recent(bodies):setActive(random(3) > 1) end,
    function() recent(bodies):setAwake(coin()) end,
    function() recent(bodies):setType(random(0, 2)) end,
    function() recent(bodies):setBullet(coin()) end,
    function() recent(bodies):setFixedRotation(coin()) end,
    function() recent(bodies):setTransform(random(-5, 5), random(0, 5), random(360)) end,
    function() recent(bodies):setLinearVelocity(random(-50, 50), random(-50, 50)) end,
    function() recent(fixtures):destroy() end,
    function() recent(fixtures):setSensor(coin()) end,
    function() recent(fixtures):setFilter(random(3), random(0, 3), random(-1, 1)) end,
  }
  function change() any(changes)() end

  local places = {}
  local log = t.log(function()
    for _ = 1, 10 do addBody() end
    for _ = 1, 400 do
      for _ = 1, 4 do change() end
      t.wait()
    end
    for index = 2, #bodies do places[#places + 1] = bodies[index]:getPosition() end
    repeat
      local count = #bodies
      for index = 2, count do bodies[index]:destroy() end
    until count == #bodies
  end)
  assert(not log:find("has stopped", 1, true), log)
  for _, count in pairs(touching) do t.equal(count, 0) end
  return places
end

local firstRun
for run = 1, 2 do
  testOn(3, "random changes leave each BEGIN with its END, and give the same world in run " .. run, function()
    local places = churn(1)
    assert(#places > 10)
    firstRun = firstRun or places
    t.equal(places, firstRun, 0)
  end)
end

local raises = t.raises

test("the solver is 2 or 3, and is chosen before the first body", function(solver)
  t.equal({ W.new():getSolver(), world:getSolver() }, { 2, solver })
  world:setSolver(solver)
  raises("before the world's first body", world.setSolver, world, 5 - solver)
  for _, version in ipairs { 0, 4, 2.5, -3, NAN, math.huge } do raises("2 or 3", world.setSolver, W.new(), version) end
end)

test("objects of a world with the other solver are refused", function(solver)
  local other = W.new()
  other:setSolver(5 - solver)
  local stranger = other:addBody(B.DYNAMIC)
  warns("another world", world.addWeldJoint, world, ground, stranger, 0, 0)
  if solver == 2 then
    local hinge = world:addRevoluteJoint(ground, box(0, 5), 0, 5)
    local strange = other:addRevoluteJoint(other:addBody(B.STATIC), stranger, 0, 0)
    warns("another world", world.addGearJoint, world, hinge, strange, 1)
  end
end)

testOn(2, "what only Box2D 3 has raises an error that says what to do", function()
  raises("capsules need Box2D 3; call setSolver(3)", ground.addCapsule, ground, 0, 0, 1, 1, 1)
  raises("overlap queries need", world.overlapCircle, world, 0, 0, 1)
  raises("shape casts need", world.castShape, world, { 0, 0 }, 1, 1, 1)
  raises("character movers need", floor.moveAndSlide, floor, 1, 0)
end)

testOn(3, "what Box2D 3 lacks raises an error that says so", function()
  local a, b = box(0, 5), box(3, 5)
  local first, second = world:addRevoluteJoint(ground, a, 0, 5), world:addRevoluteJoint(ground, b, 3, 5)
  raises("Box2D 3 has no gear joints", world.addGearJoint, world, first, second, 1)
  raises("Box2D 3 has no pulley joints", world.addPulleyJoint, world, a, b, 0, 9, 3, 9, 0, 5, 3, 5, 1, 4, 4)
  raises("time to sleep", world.setTimeToSleep, world, 1)
  raises("angular sleep tolerance", world.getAngularSleepTolerance, world)
  local tuned = W.new()
  tuned:setTimeToSleep(2)
  raises("time to sleep", tuned.setSolver, tuned, 3)
end)

testOn(3, "the linear sleep tolerance takes effect", function()
  t.equal(world:getLinearSleepTolerance(), 0.05)
  local drifter = box(10, 5)
  drifter:setGravityScale(0)
  drifter:setLinearVelocity(1, 0)
  t.wait(40)
  assert(drifter:isAwake())
  world:setLinearSleepTolerance(2)
  t.wait(40)
  assert(not drifter:isAwake())
end)

testOn(3, "a capsule has a mass and lies on its side, and one of no length is a circle", function()
  local body, ball = world:addBody(B.DYNAMIC, 0, 1), world:addBody(B.DYNAMIC, 5, 1)
  body:addCapsule(-1, 0, 1, 0, 0.5):setDensity(1)
  ball:addCapsule(0, 0, 0, 0, 0.5):setDensity(1)
  body:resetMassData()
  ball:resetMassData()
  t.wait(60)
  t.equal({ body:getMass(), ball:getMass() }, { 2 + math.pi / 4, math.pi / 4 })
  t.equal({ height(body), height(ball) }, { 0.5, 0.5 }, 0.01)
end)

testOn(3, "an overlap query tests the shapes themselves, and gives each fixture once", function()
  world:setUnitsToMeters(0.5)
  local ball, chain = ground:addCircle(0, 10, 2), ground:addChain { 10, 10, 12, 10, 14, 10 }
  ball:setFilter(2)
  ball:setSensor()
  t.equal({ world:overlapCircle(1, 11, 0), world:overlapCircle(1.9, 11.9, 0) }, { { ball }, {} })
  t.equal(world:overlapRect(15, 11, 9, 9), { chain })
  t.equal({ #world:overlapRect(-20, -20, 20, 20), world:overlapRect(-20, -20, 20, 20, 2) }, { 3, { ball } })
  t.equal({ world:overlapShape({ -5, 13, 5, 13 }, 1.1), world:overlapShape { -5, 13, 5, 13 } }, { { ball }, {} })
end)

testOn(3, "a shape cast finds the first solid fixture in its way, also in a handler", function()
  world:setUnitsToMeters(0.5)
  local shelf = ground:addRect(-2, 4, 2, 5)
  shelf:setFilter(2)
  ground:addRect(-2, 6, 2, 7):setSensor()
  ground:addCircle(0, 10, 0.5)
  t.equal({ world:castCircle(0, 10, 1, 0, -10) }, { true, 0, 5, shelf, 0, 1, 0.4 }, 0.02)
  t.equal({ world:castCircle(0, 10, 1, 0, -10, 1) }, { true, 0, 0, floor, 0, 1, 0.9 }, 0.02)
  t.equal({ world:castCircle(0, 10, 1, 0, -3), world:castCircle(0, 10, 1, 0, 0) }, { false, false })
  inHandler(select(2, box(20, 0.6)), function()
    local hit, x, _, fixture, normalX, _, fraction = world:castShape({ 6, 4, 8, 4, 6, 6 }, 0, -8, 0)
    t.equal({ hit, x, fixture, normalX, fraction }, { true, 2, shelf, 1, 0.5 }, 0.02)
  end)
end)

testOn(3, "a mover lands, slides along the floor, climbs a slope and stops at a thin wall", function()
  local hero, prop = world:addBody(B.KINEMATIC, 0, 3), MOAIProp2D.new()
  local capsule = hero:addCapsule(0, 0.5, 0, 1.5, 0.5)
  hero:addRect(-1, -1, 1, 1)
  prop:setParent(hero)
  ground:addRect(1, 0, 2, 5):setSensor()
  ground:addRect(2, 0, 3, 5):setFilter(1, 0)
  ground:addChain { 10, 0, 10, 2, 10, 9 }
  ground:addPolygon { -2, 0, -12, 5, -12, 0 }
  t.equal({ capsule:moveAndSlide(0, -1) }, { 0, -1, 0, 0 })
  t.equal({ capsule:moveAndSlide(0, -100) }, { 0, -2, 0, 1 }, 0.02)
  t.equal({ capsule:moveAndSlide(5, -1) }, { 5, 0, 0, 1 }, 0.02)
  t.equal({ capsule:moveAndSlide(100, -1) }, { 4.5, 0, 0, 1 }, 0.02)
  t.equal({ capsule:moveAndSlide(1, 2) }, { 0, 2, -1, 0 }, 0.02)
  prop:forceUpdate()
  t.equal({ prop:getWorldLoc() }, { 9.5, 2, 0 }, 0.02)
  hero:setTransform(0, 0)
  for _ = 1, 40 do capsule:moveAndSlide(-0.2, -0.02) end
  t.equal({ select(3, capsule:moveAndSlide(0, -0.01)) }, { 1 / math.sqrt(5), 2 / math.sqrt(5) }, 0.01)
  assert(height(hero) > 2)
  ground:addRect(30, -9, 40, 3)
  hero:setTransform(35, 0)
  for _ = 1, 5 do capsule:moveAndSlide(0, -0.1) end
  t.equal(height(hero), 3, 0.02)
  inHandler(select(2, box(20, 0.6)), function() warns("locked", capsule.moveAndSlide, capsule, 1, 0) end)
end)

testOn(3, "a layer draws a capsule", function()
  local layer = t.stage(64, 64)
  world:setUnitsToMeters(0.1)
  ground:addCapsule(0, 16, 16, 16, 8)
  layer:setBox2DWorld(world)
  local frame = t.frame()
  t.equal({ t.rgb(frame, 52, 16), t.rgb(frame, 55, 9) }, { { 0.125, 0.225, 0.125 }, { 0, 0, 0 } }, 0.01)
end)
