-- Callbacks that call themselves without end. Most call twice, so that merely failing at some depth is not enough.
local case, t = dofile "case.lua"

local function overflows(body) t.warns("stack overflow", body) end

case("a node that forces the update of a new one", function()
  local function again()
    for _ = 1, 2 do
      local node = MOAIScriptNode.new()
      node:setCallback(again)
      node:forceUpdate()
    end
  end
  overflows(again)
end)

case("an action that stops in its own listener", function()
  local action = MOAIAction.new()
  action:setListener(MOAIAction.EVENT_STOP, function() action:start():stop():start():stop() end)
  overflows(function() action:start():stop() end)
end)

case("a timer that starts in its own listener", function()
  local timer = MOAITimer.new()
  timer:setListener(MOAITimer.EVENT_TIMER_BEGIN_SPAN, function() timer:stop():start():stop():start() end)
  overflows(function() timer:start() end)
end)

case("a deck that asks for its own bounds", function()
  local deck, prop = MOAIScriptDeck.new(), MOAIProp.new()
  deck:setRectCallback(function() return prop:getBounds(), prop:getBounds() end)
  prop:setDeck(deck)
  overflows(function() prop:getBounds() end)
  deck:setRectCallback(nil)
end)

case("listeners of the runtime itself", function()
  local function again()
    MOAIEnvironment.setValue("a", 1)
    MOAISim.pauseTimer(true)
    MOAISim.pauseTimer(false)
  end
  MOAIEnvironment.setListener(MOAIEnvironment.EVENT_VALUE_CHANGED, again)
  MOAISim.setListener(MOAISim.EVENT_RESUME, again)
  overflows(again)
end)

case("a reporter of errors that causes more", function()
  local depth = 0
  local function fail() MOAIEnvironment.setValue("a", 1) end
  MOAIEnvironment.setListener(MOAIEnvironment.EVENT_VALUE_CHANGED, error)
  MOAISim.setTraceback(function()
    depth = depth + 1
    fail()
    fail()
  end)
  overflows(fail)
  assert(depth > 1)
end)

case("finalizers that collect further objects", function()
  local left = 1000
  local function again()
    left = left - 1
    if left < 0 then return end
    MOAIViewport.new():setFinalizer(again)
    MOAISim.reportLeaks()
  end
  overflows(again)
end)

case("the hooks of a query", function()
  local world = require "moai.ecs".newWorld()
  world:query "a":onEnter(function(entity) world:set(entity, "a", nil) end)
  world:query "a":onLeave(function(entity) world:set(entity, "a", 1) end)
  t.warns("over a million hooks", function() world:spawn { a = 1 } end)
end)

case("an entity that makes entities", function()
  local replication = require "moai.replication"
  replication.define("a", { create = function() return replication.spawn "a", replication.spawn "a" end })
  t.contains(select(2, pcall(replication.spawn, "a")), "stack overflow")
end)
