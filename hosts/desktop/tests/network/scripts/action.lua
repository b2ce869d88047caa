-- luacheck: globals t net replication remote hits
local X, Y = MOAITransform.ATTR_X_LOC, MOAITransform.ATTR_Y_LOC
local SPEED, TARGET_SPEED, ORBIT = 120, 300, 200
local ship, shotsShown = nil, 0
hits = { rewound = 0, present = 0 }

-- The target is a fifth as wide as it moves in a step.
local function isHit(x, y)
  local targetX, targetY = replication.objects("target")[1]:getWorldLoc()
  return (targetX - x) ^ 2 + (targetY - y) ^ 2 < 0.5 ^ 2
end

replication.define("target", { create = MOAITransform2D.new, attrs = { [X] = 0.01, [Y] = 0.01 } })
replication.define("ship", {
  create = MOAITransform2D.new,
  attrs = { [X] = 0.01, [Y] = 0.01 },
  state = { shots = "u16" },
  input = { x = "axis", fire = "boolean", aimX = "f32", aimY = "f32" },
  onChange = { shots = function(_, _, before) shotsShown = shotsShown + (before and 1 or 0) end },
  move = function(self, input, dt)
    self:addLoc(input.x * SPEED * dt, 0)
    if not input.fire then return end
    self.state.shots = self.state.shots + 1
    if net.role() == "client" then return end
    local function test() return isHit(input.aimX, input.aimY) and 1 or 0 end
    hits.rewound, hits.present = hits.rewound + replication.rewind(replication.owner(self), test), hits.present + test()
  end,
})

if not t then
  local target = replication.spawn "target"
  MOAICoroutine.new():run(function()
    for step = 0, math.huge do
      local angle = step / 60 * TARGET_SPEED / ORBIT
      target:setLoc(ORBIT * math.cos(angle), ORBIT * math.sin(angle))
      coroutine.yield()
    end
  end)
  return
end

-- Steers for some steps, and returns how far the ship has gone in each.
local function steer(steps, input)
  local strides = {}
  for step = 1, steps do
    local before = ship:getLoc()
    t.wait()
    assert(replication.steer(ship, input))
    strides[step] = ship:getLoc() - before
  end
  return strides
end

t.test("the owner's input acts in the same step, and the server agrees", function()
  ship = remote "ship = replication.spawn('ship', { owner = client, state = { shots = 0 } }) return ship"
  for _, direction in ipairs { 1, -1, 0, 1, 0 } do
    for _, stride in ipairs(steer(90, { x = direction })) do t.equal(stride, direction * SPEED / 60, 0.01) end
  end
  t.equal({ ship:getLoc(), (remote "return ship:getLoc()") }, { 180, 180 }, 0.01)
end)

t.test("a correction is smoothed, and a teleport is not", function()
  remote "ship:addLoc(50, 0)"
  assert(math.max(unpack(steer(90, {}))) < 10)
  t.equal(ship:getLoc(), 230, 0.01)
  MOAICoroutine.new():run(remote, "ship:addLoc(500, 0) replication.teleport(ship)")
  t.equal(math.max(unpack(steer(90, {}))), 500, 0.02)
end)

t.test("remote motion has no jumps", function()
  local target = replication.objects("target")[1]
  for _ = 1, 1800 do
    local oldX, oldY = target:getLoc()
    t.wait()
    local x, y = target:getLoc()
    t.equal(math.sqrt((x - oldX) ^ 2 + (y - oldY) ^ 2) * 60 / TARGET_SPEED, 1, 0.15)
  end
end)

t.test("a shot at a target as it is drawn hits it, and is shown once", function()
  local target = replication.objects("target")[1]
  for _ = 1, 100 do
    steer(5, {})
    t.wait()
    local x, y = target:getLoc()
    replication.steer(ship, { fire = true, aimX = x, aimY = y })
  end
  steer(30, {})
  t.equal({ remote "return hits", ship.state.shots, shotsShown }, { { rewound = 100, present = 0 }, 100, 100 })
end)

t.test("an RPC can carry the time that was drawn, up to the limit", function()
  local function missAt(limit)
    remote("replication.configure { maxRewind = ... }", limit)
    local x, y = replication.objects("target")[1]:getLoc()
    local seenX, seenY = remote([[
      local target = replication.objects("target")[1]
      return replication.rewind(client, function() return target:getLoc() end, ...)
    ]], (select(2, replication.time())))
    return math.sqrt((seenX - x) ^ 2 + (seenY - y) ^ 2)
  end
  assert(missAt(1) < 0.5 and missAt(0.05) > 30)
end)

t.test("the clock is the server's", function()
  local before = replication.time()
  local there = remote "return replication.time()"
  local after = replication.time()
  assert(before < there and there < after)
  assert(net.status().interpolationDelay > 60)
end)

t.test("a ship that is taken away cannot be steered", function()
  remote "replication.setOwner(ship, nil)"
  t.wait(30)
  t.equal({ replication.steer(ship, { x = 1 }), replication.mine "ship" }, { false })
end)
