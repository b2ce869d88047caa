-- Arena: the first to ten kills wins. Fly with WASD, aim with the mouse, click to fire, and dash with Space.
--   moai-host examples/arena                       against bots
--   moai-host --server examples/arena              a server
--   moai-host --connect localhost examples/arena   a player
local input, net, replication = require "moai.input", require "moai.net", require "moai.replication"
local look = require "look"

local WIDTH, HEIGHT, RADIUS, SEATS, GOAL, HEALTH = 960, 640, 16, 4, 10, 3
local THRUST, DRAG, DASH, RELOAD, RECHARGE = 1900, 7, 750, 0.5, 1.5
local PILLARS = { { 0, 0, 60 }, { -270, 140, 42 }, { 270, 140, 42 }, { -270, -140, 42 }, { 270, -140, 42 } }
local X, Y, ANGLE = MOAITransform.ATTR_X_LOC, MOAITransform.ATTR_Y_LOC, MOAITransform.ATTR_Z_ROT
local isAuthority = net.role() ~= "client"

-- Follows a ship's aim. Returns how far its beam goes, and the ship that stops it.
---@param ship any
---@return number, any
local function trace(ship)
  local x, y = ship:getLoc()
  local angle = math.rad(ship:getRot())
  local dx, dy, reach, victim = math.cos(angle), math.sin(angle), WIDTH + HEIGHT, nil
  local function test(target, centerX, centerY, radius)
    local along, across = (centerX - x) * dx + (centerY - y) * dy, (centerX - x) * dy - (centerY - y) * dx
    if along < 0 or math.abs(across) > radius then return end
    local distance = along - math.sqrt(radius ^ 2 - across ^ 2)
    if distance < reach then reach, victim = distance, target end
  end
  for _, pillar in ipairs(PILLARS) do test(nil, unpack(pillar)) end
  for _, other in ipairs(replication.objects "ship") do
    local otherX, otherY = other:getLoc()
    if other ~= ship and (other.state.health or 0) > 0 then test(other, otherX, otherY, RADIUS + 3) end
  end
  return reach, victim
end

-- The nearest place where a ship fits.
---@param x number
---@param y number
---@return number, number
local function confine(x, y)
  for _, pillar in ipairs(PILLARS) do
    local angle, room = math.atan2(y - pillar[2], x - pillar[1]), pillar[3] + RADIUS
    if (x - pillar[1]) ^ 2 + (y - pillar[2]) ^ 2 < room ^ 2 then
      x, y = pillar[1] + room * math.cos(angle), pillar[2] + room * math.sin(angle)
    end
  end
  local right, top = WIDTH / 2 - RADIUS, HEIGHT / 2 - RADIUS
  return math.max(-right, math.min(right, x)), math.max(-top, math.min(top, y))
end

---@param ship any
local function respawn(ship)
  ship:setLoc(confine((math.random() - 0.5) * WIDTH, (math.random() - 0.5) * HEIGHT))
  replication.teleport(ship)
  ship.state.health, ship.state.vx, ship.state.vy = HEALTH, 0, 0
end

-- The shot is tested against the ships where its player saw them.
---@param ship any
local function shoot(ship)
  local _, victim = replication.rewind(replication.owner(ship), function() return trace(ship) end)
  if not victim then return end
  victim.state.health = victim.state.health - 1
  if victim.state.health == 0 then ship.state.score, victim.wait = ship.state.score + 1, 1.5 end
end

-- Runs on the server, and ahead of it on the ship's own client.
---@param ship any
---@param stick table
---@param dt number
local function fly(ship, stick, dt)
  local state, x, y = ship.state, ship:getLoc()
  if state.health == 0 then return end
  local push = THRUST * dt
  state.reload, state.recharge = math.max(0, state.reload - dt), math.max(0, state.recharge - dt)
  if stick.dash and state.recharge == 0 then push, state.recharge = DASH, RECHARGE end
  push = push / math.max(1, math.sqrt(stick.x ^ 2 + stick.y ^ 2))
  state.vx, state.vy = (state.vx + stick.x * push) * (1 - DRAG * dt), (state.vy + stick.y * push) * (1 - DRAG * dt)
  ship:setLoc(confine(x + state.vx * dt, y + state.vy * dt))
  ship:setRot(stick.aim)
  if stick.fire and state.reload == 0 then
    state.reload = RELOAD
    replication.emit(ship, "shot")
    if isAuthority then shoot(ship) end
  end
end

---@param ship any
local function showShot(ship) look.beam(ship, trace(ship)) end

replication.define("ship", {
  create = look.newShip, destroy = look.remove, move = fly,
  attrs = { [X] = 0.05, [Y] = 0.05, [ANGLE] = 0.25 },
  input = { x = "axis", y = "axis", aim = "f32", fire = "boolean", dash = "boolean" },
  state = {
    name = "string", color = "u8", health = "u8", score = "u16",
    vx = "f32", vy = "f32", reload = "f32", recharge = "f32",
  },
  onChange = { color = look.paint, health = look.showHealth },
  events = { shot = showShot },
})
replication.define("orb", { create = look.newOrb, destroy = look.remove, attrs = { [X] = 0.05, [Y] = 0.05 } })

local launched = 0

---@param name string
---@param peer? moai.net.Peer
---@return any
local function launch(name, peer)
  launched = launched + 1
  local state = { name = name, color = launched % 256, score = 0, reload = 0, recharge = 0 }
  local ship = replication.spawn("ship", { owner = peer, state = state })
  respawn(ship)
  return ship
end

---@param from MOAITransform2D
---@param to MOAITransform2D
---@return number degrees, number distance
local function bearing(from, to)
  local x, y = from:getLoc()
  local toX, toY = to:getLoc()
  return math.deg(math.atan2(toY - y, toX - x)), math.sqrt((toX - x) ^ 2 + (toY - y) ^ 2)
end

-- A bot circles the nearest ship, and its aim trails a little.
---@param bot any
---@return table
local function think(bot)
  local goal, nearest = 0, math.huge
  for _, other in ipairs(replication.objects "ship") do
    local angle, distance = bearing(bot, other)
    if other ~= bot and other.state.health > 0 and distance < nearest then goal, nearest = angle, distance end
  end
  if math.random() < 0.02 then bot.turn = -bot.turn end
  local course = math.rad(goal + bot.turn * (nearest > 260 and 40 or 100))
  local miss = (goal - bot:getRot() + 180) % 360 - 180
  local fire = math.abs(miss) < 12 and math.random() < 0.025
  return { x = 0.8 * math.cos(course), y = 0.8 * math.sin(course), aim = bot:getRot() + 0.12 * miss, fire = fire }
end

local bots, orb, celebration = {}, nil, 0

-- Keeps the seats filled, the orb about, the dead coming back, and the matches going.
---@param dt number
local function referee(dt)
  local ships = replication.objects "ship"
  if #ships < SEATS then
    bots[#bots + 1] = launch("Bot " .. #bots + 1)
    bots[#bots].turn = 1
  elseif #ships > SEATS and #bots > 0 then
    replication.despawn(table.remove(bots))
  end
  if #ships <= #bots then return end
  for _, bot in ipairs(bots) do replication.steer(bot, think(bot)) end
  if not orb and math.random() < dt / 5 then
    orb = replication.spawn "orb"
    orb:setLoc(-400, math.random(2) == 1 and 250 or -250)
    orb.drift = orb:moveLoc(800, 0, 7)
    orb.drift:setMode(MOAITimer.PING_PONG)
  end
  for _, ship in ipairs(replication.objects "ship") do
    local state = ship.state
    if state.health == 0 then
      ship.wait = ship.wait - dt
      if ship.wait <= 0 then respawn(ship) end
    elseif orb and select(2, bearing(ship, orb)) < 2 * RADIUS then
      orb.drift:stop() -- or it would run for ever, and keep the orb in memory
      replication.despawn(orb)
      orb, state.health = nil, HEALTH + 1
    end
    if state.score >= GOAL then celebration = celebration + dt end
  end
  if celebration < 4 then return end
  celebration = 0
  for _, ship in ipairs(replication.objects "ship") do ship.state.score = 0 end
end

local controls = input.new {
  move = { "wasd", "arrows", "pad:leftstick" }, aim = "pad:rightstick",
  fire = { "mouse:left", "pad:righttrigger", "pad:a" }, dash = { "space", "pad:lefttrigger", "pad:b" },
}

-- With no mouse and no second stick, a ship aims where it flies.
---@param ship any
---@return table
local function readControls(ship)
  local x, y = controls:vector "move"
  local aimX, aimY = controls:vector "aim"
  local device, aim = input.lastDevice(), ship:getRot()
  if aimX == 0 and aimY == 0 then aimX, aimY = x, y end
  if aimX ~= 0 or aimY ~= 0 then aim = math.deg(math.atan2(aimY, aimX)) end
  if device == "mouse" or device == "keyboard" then aim = bearing(ship, look.pointAt(input.pointer())) end
  return { x = x, y = y, aim = aim, fire = controls:down "fire", dash = controls:down "dash" }
end

look.open(WIDTH, HEIGHT, PILLARS)
input.setTouchControls { "pad:leftstick", "pad:a", "pad:b" }
if net.role() == "server" then net.on("connect", function(peer) launch("Player " .. peer.id, peer) end) end
if require("moai.agones").isActive() then require "match" end
local offlineShip = net.role() == "offline" and launch "You"

MOAICoroutine.new():run(function()
  while true do
    local dt, me = coroutine.yield(), offlineShip or replication.mine "ship"
    if isAuthority then referee(dt) end
    if me then replication.steer(me, readControls(me)) end
    look.update(replication.objects "ship", me, GOAL)
  end
end)
