-- Under Agones, a match lasts until it has had no player for a while, and then makes way for a fresh server.
local agones, net = require "moai.agones", require "moai.net"

local PATIENCE = 30
local hasBegun = false

local function endWhenDeserted()
  if hasBegun then return end
  hasBegun = true
  local deserted = 0
  while deserted < PATIENCE do
    local dt = coroutine.yield()
    deserted = net.status().peers > 0 and 0 or deserted + dt
  end
  agones.shutdown()
end

-- A player who comes without an allocation must not have the server scaled away either.
local function claim()
  if not hasBegun then agones.allocate() end
end

agones.on("allocate", endWhenDeserted)
net.on("connect", claim)
