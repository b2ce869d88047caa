-- Football: run with the arrows or WASD, and kick with Space. The ball and all players are predicted bodies.
--   moai-host examples/football                       against a bot
--   moai-host --clients 2 examples/football           a server and two players, on a simulated link
--   moai-host --connect localhost examples/football   a player of `moai-host --server examples/football`
local input, net, replication = require "moai.input", require "moai.net", require "moai.replication"
local look = require "look"

local stage, WIDTH, HEIGHT, MOUTH = look.stage, look.WIDTH, look.HEIGHT, look.MOUTH
local PLAYER_RADIUS, BALL_RADIUS, REACH, THRUST, KICK_SPEED, RECOVERY_STEPS = 16, 9, 10, 1100, 520, 20

net.configure { localPlayer = true, hold = 30 }

local world = MOAIBox2DWorld.new()
world:setSolver(3)
world:setUnitsToMeters(1 / 40)
world:start()

local top, bottom = (HEIGHT - MOUTH) / 2, (HEIGHT + MOUTH) / 2
world:addBody(MOAIBox2DBody.STATIC):addChain({
  0, 0, WIDTH, 0, WIDTH, top, WIDTH + 36, top, WIDTH + 36, bottom, WIDTH, bottom,
  WIDTH, HEIGHT, 0, HEIGHT, 0, bottom, -36, bottom, -36, top, 0, top,
}, true)

---@param radius number
---@param mass number
---@param damping number
---@param bounce number
---@return any body
local function newDisc(radius, mass, damping, bounce)
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, WIDTH / 2, HEIGHT / 2) --[[@as MOAIBox2DBody]]
  local fixture = body:addCircle(0, 0, radius) --[[@as MOAIBox2DFixture]]
  fixture:setDensity(mass / (math.pi * radius ^ 2))
  fixture:setRestitution(bounce)
  body:resetMassData()
  body:setLinearDamping(damping)
  body:setAngularDamping(1)
  return body
end

---@param body any
local function remove(body)
  look.remove(body)
  body:destroy()
end

-- Runs on the server, and ahead of it on every client.
---@param player any
---@param stick table
---@param dt number
local function run(player, stick, dt)
  local vx, vy = player:getLinearVelocity()
  local push = THRUST * dt / math.max(1, math.sqrt(stick.x ^ 2 + stick.y ^ 2))
  player:setLinearVelocity(vx + stick.x * push, vy + stick.y * push)
  player.state.recovery = math.max(0, player.state.recovery - 1)

  local ball = replication.objects("ball")[1]
  if not ball or not stick.kick or player.state.recovery > 0 then return end
  local x, y = player:getPosition()
  local ballX, ballY = ball:getPosition()
  local distance = math.sqrt((ballX - x) ^ 2 + (ballY - y) ^ 2)
  if distance == 0 or distance > PLAYER_RADIUS + BALL_RADIUS + REACH then return end
  ball:setLinearVelocity((ballX - x) / distance * KICK_SPEED, (ballY - y) / distance * KICK_SPEED)
  player.state.recovery = RECOVERY_STEPS
  replication.emit(player, "kick")
end

replication.define("ball", {
  create = function() return look.dressBall(newDisc(BALL_RADIUS, 0.4, 0.8, 0.7), BALL_RADIUS) end,
  destroy = remove, body = true, predict = "everyone",
})

replication.define("player", {
  create = function()
    local body = newDisc(PLAYER_RADIUS, 3, 5, 0)
    body:setFixedRotation(true)
    return look.dressPlayer(body, PLAYER_RADIUS)
  end,
  destroy = remove, body = true, predict = "everyone",
  input = { x = "axis", y = "axis", kick = "boolean" }, move = run,
  state = { team = "u8", recovery = "u8" },
  onChange = { team = look.paint },
  events = { kick = look.showKick },
})

replication.define("match", {
  create = MOAITransform.new,
  state = { goals = { list = "u16" } },
  onChange = { goals = function(match) look.showScore(match.state.goals) end },
  events = { goal = function(_, team) look.celebrate(team) end },
})

-- The rest of the rules are the server's, or an offline game's.

---@param body any
---@param x number
---@param y number
local function place(body, x, y)
  body:setTransform(x, y, 0)
  body:setLinearVelocity(0, 0)
  body:setAngularVelocity(0)
  replication.teleport(body)
end

---@param player any
local function lineUp(player)
  place(player, WIDTH * (player.state.team == 1 and 0.3 or 0.7), HEIGHT / 2 + math.random(-80, 80))
end

---@param owner? moai.net.Peer
---@return any
local function addPlayer(owner)
  local sizes = { 0, 0 }
  for _, other in ipairs(replication.objects "player") do sizes[other.state.team] = sizes[other.state.team] + 1 end
  local team = sizes[1] <= sizes[2] and 1 or 2
  local player = replication.spawn("player", { owner = owner, state = { team = team, recovery = 0 } })
  lineUp(player)
  return player
end

-- The bot gets behind the ball, and kicks when it faces the goal.
---@param bot any
---@param ball any
---@return table
local function think(bot, ball)
  local x, y = bot:getPosition()
  local ballX, ballY = ball:getPosition()
  local aim = math.atan2(HEIGHT / 2 - ballY, (bot.state.team == 1 and WIDTH or 0) - ballX)
  local isBehind = math.cos(math.atan2(ballY - y, ballX - x) - aim) > 0.9
  local gap = isBehind and 0 or 45
  local course = math.atan2(ballY - gap * math.sin(aim) - y, ballX - gap * math.cos(aim) - x)
  return { x = 0.7 * math.cos(course), y = 0.7 * math.sin(course), kick = isBehind }
end

local match, ball, bot

local function referee()
  if bot then replication.steer(bot, think(bot, ball)) end
  local x = ball:getPosition()
  local scorer = x > WIDTH + BALL_RADIUS and 1 or x < -BALL_RADIUS and 2
  if not scorer then return end
  match.state.goals[scorer] = match.state.goals[scorer] % 999 + 1
  replication.emit(match, "goal", scorer)
  place(ball, WIDTH / 2, HEIGHT / 2)
  for _, player in ipairs(replication.objects "player") do lineUp(player) end
end

if net.role() ~= "client" then
  match, ball = replication.spawn("match", { state = { goals = { 0, 0 } } }), replication.spawn "ball"
  net.on("connect", function(peer)
    addPlayer(peer)
    if net.role() == "offline" then bot = addPlayer() end
  end)
end

local controls = stage:controls { move = { "arrows", "wasd", "pad:leftstick" }, kick = { "space", "pad:a" } }
input.setTouchControls { "pad:leftstick", "pad:a" }

stage:onStep(function()
  local mine, x, y = replication.mine "player", controls:vector "move"
  if mine then replication.steer(mine, { x = x, y = -y, kick = controls:down "kick" }) end
  if match then referee() end
  look.update(mine)
end)
