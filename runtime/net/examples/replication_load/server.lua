-- The server's game. It stands still until a line of input gives it a turn, and answers with that turn's figures.
--
-- Times are processor time from one step to the next, so they have the sockets and the encryption in them. Wall time
-- adds what Linux says that the server has waited for a core, and leaves out only its sleep between steps.
local net, replication = require "moai.net", require "moai.replication"
local CLIENTS, MOVING, IDLE, VISIBLE, SIDE = 256, 5000, 50000, 200, 5000
-- A view reaches a little beyond its radius.
local RADIUS = math.sqrt(VISIBLE / MOVING * SIDE ^ 2 / math.pi) / 1.08
-- Views keep this far from the edges, so that they are full.
local MARGIN = 700

-- The options are `steer`, `still` for the views, and `elsewhere` or `among` for idle entities.
local has = {}
for _, option in ipairs(arg) do has[option] = true end
local STEERED = has.steer and CLIENTS or 0

-- The wait for a turn is not made up for, and loses no client.
MOAISim.clearLoopFlags()
MOAISim.setLoopFlags(MOAISim.LOOP_FLAGS_FIXED)
net.configure { timeout = 0 }

local attrs = { [MOAITransform.ATTR_X_LOC] = 0.01, [MOAITransform.ATTR_Y_LOC] = 0.01 }

-- Everything goes round a circle of its own, at 100 units a second.
local function circle(entity, path, turn)
  path.angle = path.angle + turn
  entity:setLoc(path.x + 100 * math.cos(path.angle), path.y + 100 * math.sin(path.angle))
end

replication.define("mote", { create = MOAITransform2D.new, attrs = attrs })
replication.define("avatar", {
  create = MOAITransform2D.new, attrs = attrs, input = { turn = "axis" },
  move = function(avatar, input, dt) circle(avatar, avatar.path, input.turn * dt) end,
})

local function spawn(kind, margin, owner)
  local entity = replication.spawn(kind, { owner = owner })
  local x, y = math.random(margin, SIDE - margin), math.random(margin, SIDE - margin)
  entity.path = { x = x, y = y, angle = math.random() * 2 * math.pi }
  circle(entity, entity.path, 0)
  return entity
end

math.randomseed(1)
local motes, paths = {}, {}
for index = 1, MOVING - STEERED do
  motes[index] = spawn("mote", index <= CLIENTS - STEERED and MARGIN or 0)
  paths[index] = motes[index].path
end
for _ = 1, (has.elsewhere or has.among) and IDLE or 0 do
  spawn("mote", 0):addLoc(has.elsewhere and 2 * SIDE or 0, 0)
end

-- Avatars are to be the same with the idle ones and without.
math.randomseed(2)
net.on("connect", function(peer)
  local center = has.steer and spawn("avatar", MARGIN, peer) or motes[peer.id % CLIENTS + 1]
  if has.still then
    local path = center.path
    center = MOAITransform2D.new()
    center:setLoc(path.x, path.y)
  end
  replication.setView(peer, { center = center, radius = RADIUS })
end)

local scheduler = io.open "/proc/self/schedstat"
if scheduler then scheduler:setvbuf "no" end
local function secondsKeptWaiting()
  if not scheduler then return 0 end
  scheduler:seek "set"
  return scheduler:read(100):match "%d+ (%d+)" / 1e9
end

local function run(steps)
  local times, wallTimes, last, lastWaited = {}, {}, os.clock(), secondsKeptWaiting()
  for step = 1, steps do
    local dt = coroutine.yield()
    for index, mote in ipairs(motes) do circle(mote, paths[index], dt) end
    local now, waited = os.clock(), secondsKeptWaiting()
    times[step], wallTimes[step] = now - last, now - last + waited - lastWaited
    last, lastWaited = now, waited
  end
  return times, wallTimes
end

local function megabytes()
  local status = io.open "/proc/self/status"
  return status and status:read("*a"):match "VmRSS:%s*(%d+)" / 1024 or 0
end

-- In the order of `Figures`.
local function measure(steps)
  local before, began, total = net.status(), MOAISim.getDeviceTime(), 0
  local times, wallTimes = run(steps)
  local after, seconds = net.status(), MOAISim.getDeviceTime() - began
  for _, time in ipairs(times) do total = total + time end
  table.sort(times)
  table.sort(wallTimes)
  local updates, p99 = after.entityUpdates - before.entityUpdates, math.ceil(0.99 * steps)
  return after.peers, steps / seconds, total / steps, times[p99], wallTimes[p99],
    updates / (after.snapshots - before.snapshots), (after.bytesSent - before.bytesSent) / updates, megabytes()
end

MOAICoroutine.new():run(function()
  for turn in io.lines() do
    local settling, steps = turn:match "(%d+) (%d+)"
    run(tonumber(settling))
    print(measure(tonumber(steps)))
    io.stdout:flush()
  end
  os.exit()
end)
