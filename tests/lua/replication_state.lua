-- Collections and whole states, with no peers. hosts/desktop/tests/network/worlds has them with peers.
local t = dofile "../testing.lua"
local replication = require "moai.replication"
local copy = replication.copy

local raises = t.raisesIn "replication_state.lua"

replication.define("hero", {
  create = MOAITransform2D.new,
  state = {
    health = "u8", target = "entity", bag = { map = "u16" }, log = { list = "string" },
    slots = { list = { record = { name = "string", count = "u8" } } }, map = { grid = "i8", width = 3, height = 2 },
  },
  events = { shout = function() end },
})

t.test("collections are read as tables are, also in compiled code", function()
  local state = replication.spawn("hero", { state = { bag = { a = 1, [2] = 2 }, log = { "x", "yy" } } }).state
  local sum = 0
  for _ = 1, 500 do
    for _, count in pairs(state.bag) do sum = sum + count end
    for place, line in ipairs(state.log) do sum = sum + place * #line end
  end
  t.equal({ sum, #state.bag, #state.log, state.log[3], state.bag.b }, { 4000, 2, 2 })
  t.equal({ state.log:remove(), state.log:remove(1), state.log:remove() }, { "yy", "x" })
  state.map:fill(-1)
  state.map:set(3, 1, 0)
  t.equal({ copy(state.map), state.map:get(4, 1), state.map:getSize() }, { { -1, -1, 0, -1, -1, -1 }, nil, 3, 2 })
  assert(not pcall(pairs, MOAIProp.new()))
end)

t.test("swapping and moving collections loses nothing", function()
  local a = replication.spawn("hero",
    { state = { bag = { rope = 1 }, slots = { { name = "axe" }, { name = "bow" } } } })
  local b = replication.spawn "hero"
  a.state.slots[1], a.state.slots[2] = a.state.slots[2], a.state.slots[1]
  a.state.bag, b.state.bag = b.state.bag, a.state.bag
  local taken = a.state.slots:remove(1)
  taken.count = 3
  b.state.slots:insert(taken)
  a.state.slots[1].count = 1
  t.equal({ copy(a.state.bag), copy(a.state.slots) }, { {}, { { name = "axe", count = 1 } } })
  t.equal({ copy(b.state.bag), copy(b.state.slots) }, { { rope = 1 }, { { name = "bow", count = 3 } } })
end)

t.test("assigning to state replaces every field, or none", function()
  local hero = replication.spawn("hero", { state = { health = 3, log = { "x" } } })
  local state = hero.state
  hero.state = { target = hero, bag = { rope = 2 } }
  raises('field "health" must be a whole number', function() hero.state = { bag = {}, health = -1 } end)
  raises("state must be a table, not nil", function() hero.state = nil end)
  t.equal({ hero.state == state, state.health, #state.log, state.bag.rope, state.target }, { true, nil, 0, 2, hero })
  local twin = replication.spawn "hero"
  twin.state, twin.other = hero.state, 5
  t.equal({ copy(twin.state), twin.other }, { copy(hero.state), 5 })
end)

t.test("a bad value is refused with its place, and changes nothing", function()
  local hero = replication.spawn("hero", { state = { log = { "a", "b" }, slots = { {} } } })
  local state, before = hero.state, copy(hero.state)
  raises('kind "hero": bag.rope must be a whole number from 0 to 65535', function() state.bag.rope = 0.5 end)
  raises("bag[1.5] is not a key", function() state.bag[1.5] = 1 end)
  raises("slots[1].nam is not a field", function() state.slots[1].nam = "x" end)
  raises("slots[2].count must be", function() state.slots = { {}, { count = 999 } } end)
  raises("log[4] is not a place from 1 to 3", function() state.log[4] = "x" end)
  raises("log[1] cannot be nil", function() state.log[1] = nil end)
  raises("log[3] is not a place from 1 to 2", function() state.log = { "a", nil, "c" } end)
  raises("map has no cell at 0, 1", function() state.map:set(0, 1, 1) end)
  raises("must be an entity that exists", function() state.target = MOAIProp.new() end)
  raises("must be a table, not a number", function() state.bag = 5 end)
  raises('has no event "shot"', function() replication.emit(hero, "shot") end)
  raises("more than 1000 bytes", function() replication.emit(hero, "shout", ("x"):rep(1000)) end)
  raises("cannot be attached to itself", function() replication.attach(hero, hero) end)
  t.equal(copy(state), before)
end)

t.test("an entity's collections have a limit, and what is removed makes room", function()
  local log, line = replication.spawn("hero").state.log, ("x"):rep(1000)
  raises("hold at most 4 MiB", function()
    for _ = 1, 5000 do log:insert(line) end
  end)
  t.equal(#log, 4128)
  log:remove(1)
  log:insert(line)
end)

t.test("a bad type is refused by name", function()
  local function refuses(part, definition)
    definition.create = definition.create or MOAITransform.new
    raises(part, function()
      replication.define("bad", definition)
      replication.spawn "bad"
    end)
  end
  local endless = {}
  endless.list = endless
  refuses('state "a": collections nest at most 4 deep', { state = { a = endless } })
  refuses("one of type, map, list, record and grid, not list and map", { state = { a = { map = "u8", list = "u8" } } })
  refuses("a grid needs a width and a height", { state = { a = { grid = "u8", width = 3 } } })
  refuses("a grid's cells must be numbers", { state = { a = { grid = "string", width = 3, height = 3 } } })
  refuses("at most 262144 cells", { state = { a = { grid = "u8", width = 1e9, height = 1e18 } } })
  refuses("'to' can only be", { state = { a = { map = "u8", to = "all" } } })
  refuses("needs body = true", { predict = "everyone" })
  refuses("must return a MOAIBox2DBody", { body = true })
end)
