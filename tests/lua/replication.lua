-- Entities with no peers. tests/network has them with real ones.
local t = dofile "../testing.lua"
local net, replication = require "moai.net", require "moai.replication"
local X = MOAITransform.ATTR_X_LOC

local raises = t.raisesIn "replication.lua"

local story = {}
local ship = {
  create = MOAITransform2D.new,
  destroy = function(entity) story[#story + 1] = "destroy " .. entity.state.name end,
  attrs = { [X] = 0.1 },
  state = { name = "string", health = "u8", speed = "f32" },
  onChange = { health = function(_, new, old) story[#story + 1] = ("%s to %s"):format(old, new) end },
  input = { x = "axis", jump = "boolean" },
  move = function(entity, input, dt, isReplay)
    entity:addLoc(60 * input.x * dt, 0)
    story[#story + 1] = { input, isReplay }
  end,
}
replication.define("ship", ship)

t.test("a game that is offline is its own server", function()
  local ada = replication.spawn("ship", { state = { name = "Ada", health = 3 } })
  ada.state.health = 3
  ada.state.health = nil
  assert(replication.steer(ada, { x = 5 }))
  t.equal({ replication.kindOf(ada), net.status().entities, ada:getLoc() }, { "ship", 1, 1, 0 })
  t.equal({ replication.owner(ada), replication.mine "ship" }, {})
  t.equal({ replication.rewind(nil, function() return 1, nil, 3 end) }, { 1, nil, 3 })
  t.equal({ replication.despawn(ada), replication.despawn(ada), replication.steer(ada, {}) }, { true, false, false })
  ada.state.health = 1
  t.equal(story, { "nil to 3", "3 to nil", { { x = 1, jump = false }, false }, "destroy Ada" })
end)

t.test("entities are listed oldest first, and live until they are despawned", function()
  for index = 1, 10 do replication.spawn("ship", { state = { name = tostring(index) } }) end
  for index, entity in ipairs(replication.objects "ship") do
    if index % 4 ~= 0 then replication.despawn(entity) end
  end
  replication.spawn("ship").state.name = "new"
  MOAISim.forceGarbageCollection()
  t.wait(3)
  local names = {}
  for index, entity in ipairs(replication.objects "ship") do names[index] = entity.state.name end
  t.equal(names, { "4", "8", "new" })
end)

t.test("defining a kind again replaces its functions, and nothing else", function()
  local again = {}
  for key, value in pairs(ship) do again[key] = value end
  again.move = function(entity) entity:setLoc(7, 7) end
  replication.define("ship", again)
  local entity = replication.objects("ship")[1]
  replication.steer(entity, {})
  t.equal({ entity:getLoc() }, { 7, 7 })
  again.state = { name = "string", health = "u16", speed = "f32" }
  raises('field "health" cannot change from u8 to u16', function() replication.define("ship", again) end)
end)

t.test("a bad definition is refused by name", function()
  local function refuses(part, definition)
    definition.create = definition.create or MOAITransform.new
    raises(part, function()
      replication.define(part, definition)
      replication.spawn(part)
    end)
  end
  raises("create is missing", function() replication.define("a", {}) end)
  refuses("there is no option 'atrs'", { atrs = {} })
  refuses("attrs must be like", { attrs = { x = 1 } })
  refuses("the precision of ATTR_X_LOC", { attrs = { [X] = 0 } })
  refuses('state "a": the types are boolean, u8', { state = { a = "int" } })
  refuses("state must be like", { state = { "a" } })
  refuses('onChange has "a"', { onChange = { a = print } })
  refuses("input and move go together", { input = { a = "u8" } })
  refuses('input "a" cannot be a string', { input = { a = "string" }, move = print })
  refuses("create must return a node", { create = function() return {} end })
  refuses("no number for the attribute ATTR_R_COL", { attrs = { [MOAIColor.ATTR_R_COL] = 1 } })
  refuses("an entity already", { create = function() return replication.objects("ship")[1] end })
end)

t.test("bad arguments are errors at the caller's line", function()
  local entity = replication.objects("ship")[1]
  raises('no kind "shop"', function() replication.objects "shop" end)
  raises('kind "ship" has no field "helth"', function() entity.state.helth = 1 end)
  raises('"health" must be a whole number from 0 to 255, not 256', function() entity.state.health = 256 end)
  raises('"speed" must be a finite number', function() entity.state.speed = 1e300 end)
  raises("at most 1000 bytes", function() entity.state.name = ("x"):rep(1001) end)
  raises('"health" cannot be a table', function() replication.spawn("ship", { state = { health = {} } }) end)
  raises('has no input "y"', function() replication.steer(entity, { y = 1 }) end)
  raises('input "jump" must be a boolean', function() replication.steer(entity, { jump = 1 }) end)
  raises("entity expected", function() replication.despawn(MOAIProp.new()) end)
  raises("peer expected", function() replication.setOwner(entity, {}) end)
  raises("from 0 to 1 seconds", function() replication.configure { maxRewind = 2 } end)
  raises("positive number for budget", function() replication.configure { budget = 0 } end)
  raises("on purpose", function() replication.rewind(nil, function() error "on purpose" end) end)
  t.equal(#replication.objects "ship", 3)
end)
