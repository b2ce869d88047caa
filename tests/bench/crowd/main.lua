-- A moving world for scripts/race-colyseus. server.mjs is the same for Colyseus.
-- The arguments are the number of motes, the side of the world, the radius of a view or 0, and the number of rooms.
local net, replication = require "moai.net", require "moai.replication"
local MOTES, SIDE, RADIUS, ROOMS = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3]), tonumber(arg[4] or 0)
local PLACE = { [MOAITransform.ATTR_X_LOC] = 0.01, [MOAITransform.ATTR_Y_LOC] = 0.01 }
local steps, inputs, motes = 0, 0, {}

-- Everything goes round a circle of its own, at 100 units a second.
local function circle(entity, path, turn)
  path.angle = path.angle + turn
  entity:setLoc(path.x + 100 * math.cos(path.angle), path.y + 100 * math.sin(path.angle))
end

replication.define("mote", { create = MOAITransform2D.new, attrs = PLACE })
replication.define("avatar", {
  create = MOAITransform2D.new, attrs = PLACE, input = { turn = "axis" },
  move = function(avatar, input, dt)
    inputs = inputs + 1
    circle(avatar, avatar.path, input.turn * dt)
  end,
})

local function spawn(kind, owner)
  local entity = replication.spawn(kind, { owner = owner })
  entity.path = { x = math.random() * SIDE, y = math.random() * SIDE, angle = math.random() * 2 * math.pi }
  circle(entity, entity.path, 0)
  return entity
end

for index = 1, MOTES do motes[index] = spawn "mote" end

-- With rooms, each has a hundred entities at rest, and the clients only watch.
local rooms = {}
for index = 1, ROOMS do
  rooms[index] = replication.room()
  for _ = 1, 100 do rooms[index]:add(spawn "mote") end
end

net.on("connect", function(peer)
  if ROOMS > 0 then return rooms[peer.id % ROOMS + 1]:add(peer) end
  local avatar = spawn("avatar", peer)
  -- A view reaches 4% beyond its radius.
  if RADIUS > 0 then replication.setView(peer, { center = avatar, radius = RADIUS / 1.04 }) end
end)

MOAICoroutine.new():run(function()
  while true do
    local dt = coroutine.yield()
    for _, mote in ipairs(motes) do circle(mote, mote.path, dt) end
    steps = steps + 1
    if steps % 60 == 0 then
      local status = net.status()
      print(status.peers, steps, inputs, status.bytesSent, status.bytesReceived)
      io.stdout:flush()
    end
  end
end)
