-- One file is the server and its clients. Each player steers a disc to the coin.
--   moai-host                        play alone
--   moai-host --clients 2            try a server and two players
--   moai-host --server               run a server
--   moai-host --connect localhost    join it, as often as you like
local stage = require("moai.stage").open { title = "GAME_NAME", width = 800, height = 600, background = "#101828" }
local net, replication = require "moai.net", require "moai.replication"

local SPEED, RADIUS = 260, 18
local COLORS = { "#5ac8fa", "#ff6b81", "#7bed9f", "#c8a2ff" }
local PLACE = { [MOAITransform.ATTR_X_LOC] = 0.1, [MOAITransform.ATTR_Y_LOC] = 0.1 }

local controls = stage:controls { move = { "arrows", "wasd", "pad:leftstick", "pad:dpad" } }
local players = {}
local coin

-- The owner's client runs this at once, and the server runs it again and has the last word.
local function move(player, input, dt)
  local x, y = player:getLoc()
  local step = SPEED * dt / math.max(math.sqrt(input.x ^ 2 + input.y ^ 2), 1)
  x, y = x + input.x * step, y + input.y * step
  player:setLoc(math.max(0, math.min(x, stage.width)), math.max(0, math.min(y, stage.height)))
end

replication.define("player", {
  create = function()
    local player = stage:circle { radius = RADIUS, color = COLORS[#players % #COLORS + 1] }
    player.label = stage:text(0, { parent = player, align = "center", valign = "center", color = "#000" })
    table.insert(players, player)
    return player
  end,
  destroy = function(player)
    player.label:remove()
    player:remove()
    for number = #players, 1, -1 do
      if players[number] == player then table.remove(players, number) end
    end
  end,
  attrs = PLACE,
  state = { score = "u16" },
  onChange = { score = function(player, score) player.label:setText(score or 0) end },
  input = { x = "axis", y = "axis" },
  move = move,
})

replication.define("coin", {
  create = function() return stage:circle { radius = 9, color = "#ffd34d" } end,
  destroy = function(prop) prop:remove() end,
  attrs = PLACE,
})

local function addPlayer(peer)
  local player = replication.spawn("player", { owner = peer, state = { score = 0 } })
  player:setLoc(stage.width / 2, stage.height / 2)
end

local function addCoin(x, y)
  coin = replication.spawn "coin"
  coin:setLoc(x, y)
end

-- Only the server decides who has the coin.
local function judge()
  for _, player in ipairs(players) do
    local x, y = player:getLoc()
    local coinX, coinY = coin:getLoc()
    if (x - coinX) ^ 2 + (y - coinY) ^ 2 < (RADIUS + 9) ^ 2 then
      player.state.score = math.min(player.state.score + 1, 65535)
      replication.despawn(coin)
      addCoin(math.random(40, stage.width - 40), math.random(40, stage.height - 40))
    end
  end
end

local isClient = net.role() == "client"
net.configure { localPlayer = true } -- Whoever plays alone connects as a client does.
if not isClient then
  addCoin(stage.width / 2 + 200, stage.height / 2)
  net.on("connect", addPlayer)
end

stage:onStep(function()
  local mine, x, y = replication.mine "player", controls:vector "move"
  if mine then replication.steer(mine, { x = x, y = -y }) end
  if not isClient then judge() end
end)
