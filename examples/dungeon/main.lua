-- Dungeon: dig for gems together. Walk with the arrows or WASD, dig with Space, and take the stairs to the next cave.
--   moai-host examples/dungeon                       alone
--   moai-host examples/dungeon -- host               play, and let others join
--   moai-host --connect localhost examples/dungeon   join a host, or `moai-host --server examples/dungeon`
--   moai-host --clients 2 examples/dungeon           a server and two players, on a simulated link
-- The server keeps each character, and the chests, in Saved/dungeon.db. The caves are new at each start.
local input, net, rpc = require "moai.input", require "moai.net", require "moai.rpc"
local replication = require "moai.replication"
local caves, look, store = require "caves", require "look", require "store"

local TILE, SPEED, HALF, SWING_STEPS, MAX_NEWS = caves.TILE, 70, 5, 18, 4
local PLACE = { [MOAITransform.ATTR_X_LOC] = 0.05, [MOAITransform.ATTR_Y_LOC] = 0.05 }
local FACING = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

net.configure { localPlayer = true, hold = 60 }
if arg[1] == "host" then assert(net.listen()) end

---@param hero any
---@param line string
local function tell(hero, line)
  hero.state.news:insert(line)
  if #hero.state.news > MAX_NEWS then hero.state.news:remove(1) end
end

---@param cave any
---@param x number
---@param y number
---@return boolean
local function hasRoom(cave, x, y)
  for corner = 0, 3 do
    local column, row = caves.cellAt(x + (corner % 2 * 2 - 1) * HALF, y + (corner < 2 and -HALF or HALF))
    if caves.isSolid(cave.state.tiles:get(column, row)) then return false end
  end
  return true
end

-- Runs on the server, and ahead of it on the hero's own client.
---@param hero any
---@param stick table
---@param dt number
local function walk(hero, stick, dt)
  local state, x, y = hero.state, hero:getLoc()
  if not state.cave then return end
  local stride = SPEED * dt / math.max(1, math.sqrt(stick.x ^ 2 + stick.y ^ 2))
  if hasRoom(state.cave, x + stick.x * stride, y) then x = x + stick.x * stride end
  if hasRoom(state.cave, x, y + stick.y * stride) then y = y + stick.y * stride end
  hero:setLoc(x, y)
  if math.abs(stick.x) > math.abs(stick.y) then
    state.facing = stick.x > 0 and 1 or 3
  elseif stick.y ~= 0 then
    state.facing = stick.y > 0 and 2 or 4
  end

  state.swing = math.max(0, state.swing - 1)
  if not stick.dig or state.swing > 0 then return end
  local column, row = caves.cellAt(x, y)
  column, row, state.swing = column + FACING[state.facing][1], row + FACING[state.facing][2], SWING_STEPS
  replication.emit(hero, "dig", column, row)
  if net.role() ~= "client" then caves.dig(state.cave, column, row) end
end

replication.define("cave", {
  create = look.newCave, destroy = look.removeCave,
  state = {
    depth = "u8", tiles = { grid = "u8", width = caves.COLUMNS, height = caves.ROWS }, chest = { map = "u16" },
  },
  onChange = { tiles = look.showTile },
})

replication.define("hero", {
  create = look.newHero, destroy = look.remove, attrs = PLACE,
  input = { x = "axis", y = "axis", dig = "boolean" }, move = walk,
  state = {
    color = "u8", facing = "u8", swing = "u8", cave = "entity",
    bag = { map = "u16", to = "owner" }, news = { list = "string", to = "owner" },
  },
  onChange = { color = look.paint, facing = look.face },
  events = { dig = look.showDig },
})

replication.define("lamp", { create = look.newLamp, destroy = look.remove, attrs = PLACE })

replication.define("gem", {
  create = look.newGem, attrs = PLACE, state = { sort = "string" }, onChange = { sort = look.showSort },
  destroy = function(gem, reason)
    if reason == "taken" then look.sparkle(gem) end
    look.remove(gem)
  end,
})

local heroes = {}

-- Empties the bag into the cave's chest, or with an empty bag takes all that is in the chest.
local useChest = rpc.define("useChest", "server", function(peer)
  local hero = heroes[peer]
  if not hero then return end
  local cave = hero.state.cave
  if not caves.isBeside(cave, caves.CHEST, hero:getLoc()) then return tell(hero, "The chest is too far away.") end
  local from, to = hero.state.bag, cave.state.chest
  if #from == 0 then from, to = to, from end
  for sort, count in pairs(from) do to[sort], from[sort] = math.min((to[sort] or 0) + count, 65535), nil end
  store.keep(peer, hero)
end, { types = {} })

local announce = rpc.define("announce", "client", function(_, text) look.announce(text) end)

-- The rest of the rules are the server's, a host's or an offline game's.

---@param peer moai.net.Peer
---@param depth integer
local function enter(peer, depth)
  local room, hero = caves.room(depth), heroes[peer]
  room:broadcast(announce, ("Player %d has come in."):format(peer.id))
  room:add(peer)
  room:add(hero)
  hero.state.cave = room.cave
  hero:setLoc(caves.ENTRANCE_X, caves.ENTRANCE_Y)
  replication.teleport(hero)
  tell(hero, ("You are in cave %d."):format(depth))
  store.keep(peer, hero)
end

---@param peer moai.net.Peer
---@param hero any
local function lookAround(peer, hero)
  local cave, x, y = hero.state.cave, hero:getLoc()
  local isOnStairs = cave.state.tiles:get(caves.cellAt(x, y)) == caves.STAIRS
  if isOnStairs then return enter(peer, cave.state.depth % caves.DEPTH + 1) end
  for _, gem in ipairs(assert(replication.roomOf(hero)):objects "gem") do
    local gemX, gemY = gem:getLoc()
    if math.abs(gemX - x) < TILE * 0.7 and math.abs(gemY - y) < TILE * 0.7 then
      local sort = gem.state.sort
      hero.state.bag[sort] = math.min((hero.state.bag[sort] or 0) + 1, 65535)
      tell(hero, ("You have found some %s."):format(sort))
      replication.despawn(gem, "taken")
      return store.keep(peer, hero)
    end
  end
end

if net.role() ~= "client" then
  net.on("connect", function(peer)
    local character = store.load(peer)
    if not (character and peer:isConnected()) then return peer:kick "your character cannot be loaded" end
    local state = { color = character.color, bag = character.bag, facing = 1, swing = 0 }
    heroes[peer] = replication.spawn("hero", { owner = peer, state = state })
    local lamp = replication.spawn "lamp"
    replication.attach(lamp, heroes[peer])
    lamp:setLoc(0, -7)
    enter(peer, character.depth)
    while heroes[peer] do
      lookAround(peer, heroes[peer])
      coroutine.yield()
    end
  end)
  net.on("disconnect", function(peer) heroes[peer] = nil end)
end

local controls = look.stage:controls {
  move = { "arrows", "wasd", "pad:leftstick" }, dig = { "space", "pad:a" }, chest = { "e", "pad:b" },
}
controls:onPress("chest", function() useChest:send() end)
input.setTouchControls { "pad:leftstick", "pad:a", "pad:b" }

look.stage:onStep(function()
  local mine, x, y = replication.mine "hero", controls:vector "move"
  if mine then replication.steer(mine, { x = x, y = -y, dig = controls:down "dig" }) end
  look.update(mine)
end)
