-- The server of replication_load.rs. Times are processor time from one step to the next, so they have the sockets
-- and the encryption in them. Wall time adds what Linux says that the server has waited for a core, and leaves out
-- only its sleep between steps.
local net, replication = require "moai.net", require "moai.replication"
local CLIENTS, MOVING, IDLE, VISIBLE, SIDE, STEPS = 256, 5000, 50000, 200, 5000, 600
-- A view reaches a little beyond its radius.
local RADIUS = math.sqrt(VISIBLE / MOVING * SIDE ^ 2 / math.pi) / 1.08
-- Views keep this far from the edges, so that they are full.
local MARGIN = 700
local STEERED = arg[1] == "steer" and CLIENTS or 0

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
local centers = {}
net.on("connect", function(peer)
  centers[peer] = STEERED > 0 and spawn("avatar", MARGIN, peer) or motes[peer.id % CLIENTS + 1]
  replication.setView(peer, { center = centers[peer], radius = RADIUS })
end)

local function stopViews()
  for peer, center in pairs(centers) do
    local post = MOAITransform2D.new()
    post:setLoc(center:getLoc())
    replication.setView(peer, { center = post, radius = RADIUS })
  end
end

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

-- Returns the processor time, which a later row may take as its `base`.
local function measure(label, base)
  run(300)
  local before, began, total = net.status(), MOAISim.getDeviceTime(), 0
  local times, wallTimes = run(STEPS)
  local after, seconds = net.status(), MOAISim.getDeviceTime() - began
  for _, time in ipairs(times) do total = total + time end
  table.sort(times)
  table.sort(wallTimes)
  local updates = after.entityUpdates - before.entityUpdates
  print(("%-24s%6d%8.1f%8.1f%9.2f%8.2f%8.2f%9.2f%10.2f%9.0f%8.2f%6.0f"):format(
    label, after.peers, STEPS / seconds, 100 * total / seconds, 1e3 * total / STEPS, total / (base or total),
    1e3 * times[0.75 * STEPS], 1e3 * times[0.99 * STEPS], 1e3 * wallTimes[0.99 * STEPS],
    updates / (after.snapshots - before.snapshots),
    (after.bytesSent - before.bytesSent) / updates, megabytes()))
  return total
end

MOAICoroutine.new():run(function()
  repeat run(1) until #net.peers() == CLIENTS
  print(("%-24s%6s%8s%8s%9s%8s%8s%9s%10s%9s%8s%6s"):format(
    "", "peers", "steps/s", "% core", "ms/step", "ratio", "p75 ms", "p99 cpu", "p99 wall", "updates", "B each", "MB"))
  local moving = measure "5,000 moving"
  local idle = {}
  for index = 1, IDLE do
    idle[index] = spawn("mote", 0)
    idle[index]:addLoc(2 * SIDE, 0)
  end
  measure("50,000 idle, elsewhere", moving)
  for _, entity in ipairs(idle) do entity:addLoc(-2 * SIDE, 0) end
  measure("50,000 idle, among them", moving)
  stopViews()
  local crowded = measure "The same, views still"
  for _, entity in ipairs(idle) do replication.despawn(entity) end
  measure("And the idle ones gone", crowded)
  os.exit()
end)
