-- The static bodies that have been made from a map's shapes.
local private = ...
local native = private.stageNative

local ipairs = ipairs

local collisions = {}

---@param map any
---@param entry table one of the map's `collisions`
local function makeChains(map, entry)
  local body, layers = entry.body, {}
  for _, fixture in ipairs(body.fixtures) do fixture:destroy() end
  for _, layer in ipairs(entry.layers) do layers[layer.number] = layer.grid or true end
  body.fixtures = {}
  for _, chain in ipairs(native.chains(map.deck, layers, entry.isSolid)) do
    local object = chain.layer and map.layers[chain.layer].objects[chain.object]
    local fixture = not (object and object.isRemoved) and body:addChain(chain.points, chain.isClosed)
    if fixture then
      fixture.class, fixture.object, body.fixtures[#body.fixtures + 1] = chain.class, object, fixture
      if entry.onFixture then entry.onFixture(fixture) end
    end
  end
end

---@param map any
---@param world MOAIBox2DWorld
---@param chosen table? a layer or a group
---@param given table the options
---@return MOAIBox2DBody
function collisions.add(map, world, chosen, given)
  local layers = {}
  for _, layer in ipairs(map.layers) do
    local group = layer
    while group and group ~= chosen do group = group.group end
    if chosen and group or not chosen and layer.grid and not layer.hasParallax then layers[#layers + 1] = layer end
  end
  local body = world:addBody(private.MOAIBox2DBody.STATIC, map:getLoc()) --[[@as any]]
  local entry = { body = body, layers = layers, isSolid = given.solid == true, onFixture = given.onFixture }
  body.fixtures, map.collisions[#map.collisions + 1] = {}, entry
  makeChains(map, entry)
  return body
end

---@param map any
function collisions.rebuild(map)
  for _, entry in ipairs(map.collisions) do makeChains(map, entry) end
end

-- A node does the work, because nothing can be added to a world from its collision handlers.
---@param map any
function collisions.invalidate(map)
  if not map.rebuilder then
    map.rebuilder = private.MOAIScriptNode.new()
    map.rebuilder:setCallback(function() collisions.rebuild(map) end)
  end
  map.rebuilder:scheduleUpdate()
end

---@param object any
function collisions.removeObject(object)
  object.isRemoved = true
  for _, entry in ipairs(object.layer.map.collisions) do
    local fixtures = entry.body.fixtures
    for position = #fixtures, 1, -1 do
      if fixtures[position].object == object then table.remove(fixtures, position):destroy() end
    end
  end
end

---@param map any
function collisions.removeAll(map)
  for _, entry in ipairs(map.collisions) do entry.body:destroy() end
  map.collisions = {}
end

return collisions
