-- Run these with `moai-host test examples/arena`. The test's own Lua state is the server.
local net, replication, test = require "moai.net", require "moai.replication", require "moai.test"

---@param name string
---@return number[]? place of the ship with this name, in whichever game this runs in
local function placeOf(name)
  for _, ship in ipairs(replication.objects "ship") do
    if ship.state.name == name then return { ship:getLoc() } end
  end
end

---@param link string
---@return moai.test.Game player
---@return any ship on the server
local function join(link)
  local player = test.launch { role = "client", link = link }
  test.waitUntil(function() return player:run(function() return replication.mine "ship" ~= nil end) end)
  local peers = net.peers()
  for _, ship in ipairs(replication.objects "ship") do
    if replication.owner(ship) == peers[#peers] then return player, ship end
  end
  error "the server has no ship for this player"
end

test.case("a ship answers its pilot at once, and all agree where it stops", function()
  test.start { role = "server" }
  local watcher = join "latency=30ms"
  local pilot, ship = join "latency=100ms,jitter=20ms,loss=10%"
  local name = ship.state.name
  ship.state.health = 255
  ship:setLoc(-400, 0)
  test.wait(1)

  pilot:hold "d"
  test.step(5)
  assert(pilot:run(placeOf, name)[1] > -398, "the pilot should not wait for the server")
  test.near(placeOf(name), { -400, 0 })
  test.wait(0.5)
  pilot:release "d"
  test.wait(3)
  assert(ship:getLoc() > -300)
  test.near(pilot:run(placeOf, name), placeOf(name), 0.1, "the pilot")
  test.near(watcher:run(placeOf, name), placeOf(name), 0.1, "the watcher")
end)

test.case("a bot takes the seat of a player who leaves", function()
  test.start { role = "server" }
  local stayer, leaver, ship = join "latency=30ms", join "latency=30ms"
  local name = ship.state.name
  stayer:waitForText(name)
  leaver:stop()
  test.waitUntil(function() return not stayer:text():find(name) end)
  test.waitUntil(function() return stayer:run(function() return #replication.objects "ship" == 4 end) end)
end)
