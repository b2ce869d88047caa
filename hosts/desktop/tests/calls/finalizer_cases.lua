-- Finalizers that pull the ground from under a call.
local case, t = dofile "case.lua"

-- An object that its own finalizer has brought back. The runtime destroys it when it next makes an object.
local function broughtBack(class)
  local object
  local function drop() getmetatable(class.new()).__gc = function(self) object = self end end
  drop()
  collectgarbage()
  return assert(object)
end

case("an object that has been brought back outlasts the call that it is given to", function(layer)
  layer:insertProp(broughtBack(MOAIProp))
  broughtBack(MOAITextBox):setTextSize(12)
  local prop = broughtBack(MOAIProp)
  assert(prop:moveLoc(1, 0, 0, 1):stop())
  t.frame()
  t.warns("has been collected", function() prop:setLoc(1, 1) end)
end)

case("a serializer that has been brought back", function()
  local serializer = broughtBack(MOAISerializer)
  t.warns("has been collected", function() serializer:serialize {} end)
end)

case("a finalizer changes the keys of a table that is being read", function()
  local sets, turns = {}, 0
  local function arm()
    getmetatable(newproxy(true)).__gc = function()
      turns = turns + 1
      for key in pairs(sets) do sets[key] = nil end
      for number = 1, 50 do sets[100 * turns + number + 0.5] = {} end
      if turns < 20 then arm() end
    end
  end
  local font, file, settings = MOAIFont.new(), MOAIDeserializer.new(), { mGlyphSets = sets, mFlags = 0 }
  -- Each string that the runtime pushes now runs a whole collection.
  local pause, pace = collectgarbage("setpause", 0), collectgarbage("setstepmul", 0)
  collectgarbage()
  arm()
  file:initObject(font, nil, settings)
  collectgarbage("setpause", pause)
  collectgarbage("setstepmul", pace)
  assert(turns > 3 and font:getFlags() == 0)
end)
