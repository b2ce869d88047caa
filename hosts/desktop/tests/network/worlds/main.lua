-- Kinds with collections, events, parents and bodies, for the cases in `tests`. `seen.story` has what has happened.
-- luacheck: globals seen world
local net, replication, rpc = require "moai.net", require "moai.replication", require "moai.rpc"
local X, Y = MOAITransform.ATTR_X_LOC, MOAITransform.ATTR_Y_LOC
local PLACE = { [X] = 0.01, [Y] = 0.01 }
seen = { story = {} }
if arg[1] then net.configure { hold = 20, version = arg[1] } end

local function note(...)
  local words = {}
  for index = 1, select("#", ...) do
    local word = select(index, ...)
    words[index] = replication.kindOf(word) or type(word) == "userdata" and "userdata" or tostring(word)
  end
  table.insert(seen.story, table.concat(words, " "))
end

local function noting(name) return function(_, ...) note(name, ...) end end

replication.define("hero", {
  create = MOAIProp2D.new, attrs = PLACE,
  state = {
    health = "u8", plan = { type = "string", to = "owner" }, target = "entity", friends = { list = "entity" },
    bag = { map = "u16", to = "owner" }, log = { list = "string" }, tiles = { grid = "u8", width = 64, height = 64 },
    slots = { list = { record = { name = "string", count = "u8", gems = { map = "boolean" } } } },
  },
  onChange = {
    health = noting "health", target = noting "target", bag = noting "bag", log = noting "log", slots = noting "slots",
    friends = noting "friends", tiles = noting "tiles",
  },
  events = { shout = noting "shout", where = function(hero) seen.x = hero:getLoc() end },
  destroy = function(hero, reason) note("destroy", reason, hero.state.health, (hero:getLoc())) end,
  input = { x = "axis", shoot = "boolean" },
  move = function(hero, input, dt)
    hero:addLoc(120 * input.x * dt, 0)
    if not input.shoot or not hero.state.bag.arrows then return end
    hero.state.bag.arrows = hero.state.bag.arrows - 1
    hero.state.log:insert "shot"
    replication.emit(hero, "shout", hero.state.bag.arrows)
  end,
})
replication.define("sword", {
  create = MOAIProp2D.new, destroy = noting "sword",
  attrs = { [MOAITransform.ATTR_WORLD_X_LOC] = 0.01, [MOAITransform.ATTR_WORLD_Y_LOC] = 0.01 },
})
replication.define("spy", {
  create = MOAITransform.new, destroy = function(spy, reason) note("spy", reason, spy.state.orders) end,
  state = { orders = "string" }, visible = function(spy) return spy.state.orders ~= "secret" end,
})

world = MOAIBox2DWorld.new()
world:setSolver(3)
world:setUnitsToMeters(1 / 40)
world:start()

local function newDisc()
  local body = world:addBody(MOAIBox2DBody.DYNAMIC, 0, 0)
  body.fixture = body:addCircle(0, 0, 10)
  body.fixture:setDensity(0.01)
  body.fixture:setRestitution(1)
  body:resetMassData()
  return body
end

local function destroy(body) body:destroy() end
local function drive(body, input) body:setLinearVelocity(input.x * 120, 0) end

replication.define("puck", { create = newDisc, destroy = destroy, body = true, input = { x = "axis" }, move = drive })
replication.define("rival", {
  create = newDisc, destroy = destroy, body = true, predict = "everyone", input = { x = "axis" }, move = drive,
})
replication.define("ball", {
  create = function()
    local ball = newDisc()
    ball.fixture:setCollisionHandler(function() replication.emit(ball, "bounce") end, MOAIBox2DArbiter.BEGIN)
    return ball
  end,
  destroy = destroy, body = true, predict = "everyone",
  events = { bounce = function() seen.bounces = (seen.bounces or 0) + 1 end },
})

seen.tell = rpc.define("tell", "client", function(_, ...)
  note("tell", ...)
  return "told"
end)
seen.take = rpc.define("take", "server", function(peer, hero)
  replication.despawn(hero, "taken")
  return peer.id
end, { types = { "entity" }, timeout = 1 })
seen.stall = rpc.define("stall", "server", function()
  while true do coroutine.yield() end
end, { timeout = 1 })

for _, event in ipairs { "connect", "disconnect", "drop", "resume" } do
  net.on(event, function(peer)
    if net.role() ~= "client" then note(event, peer.id) end
  end)
end
