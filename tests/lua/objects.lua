local t = dofile "../testing.lua"

local function collect()
  -- Compiled code keeps alive what it was specialised for, and what gets compiled differs from run to run.
  jit.flush()
  MOAISim.forceGarbageCollection()
  t.wait(2)
end

t.test("an object's metatables are Moai's chain, and its own", function()
  local prop, other = MOAIProp2D.new(), MOAIProp2D.new()
  local members = getmetatable(getmetatable(prop))
  members.name = "mine"
  getmetatable(prop).__tostring = function() return "renamed" end
  t.equal({ prop.name, other.name, tostring(prop) }, { "mine", nil, "renamed" })
  assert(getmetatable(members) == MOAIProp2D.getInterfaceTable() and prop:getClass() == MOAIProp2D)
  t.contains(tostring(other), "<MOAIProp2D>")
end)

t.test("setMembers replaces the fields and keeps the methods", function()
  local prop, members = MOAIProp.new(), { a = 1 }
  prop.old = true
  prop:setMembers(members)
  prop.b = 2
  t.equal({ prop.a, members.b, prop.old, prop:getIndex() }, { 1, 2, nil, 1 })
end)

t.test("classes and singletons can be extended, again and again", function()
  MOAIProp.extend("First", function(_, class)
    local new = class.new
    function class.new()
      local self = new()
      self.made = true
      return self
    end
  end)
  _G.First.extend("Second", function(interface) function interface.greet() return "hi" end end)
  local object = _G.Second:new()
  t.equal({ object.made, object:greet(), object:getClassName() }, { true, "hi", "Second" })
  MOAISim.extend("Sim", function(class, super) function class.twice() return 2 * super.getStep() end end)
  t.equal(getmetatable(MOAISim).getStep(), MOAISim.getStep())
  t.equal({ _G.Sim.twice(), _G.Sim.getStep(), MOAISim.twice }, { 1 / 30, 1 / 60 })
end)

t.test("the 2D classes keep what their 3D bases add", function()
  local parent, child = MOAIProp2D.new(), MOAIProp2D.new()
  child:setParent(parent)
  parent:setVisible(false)
  t.wait()
  t.equal({ child:isVisible(), MOAICamera2D.new().setOrtho, MOAILayer2D.SORT_Z_ASCENDING }, { false })
end)

t.test("pinning counts, and finalizers run in the order in which they were set", function()
  local owner, gone = MOAIProp.new(), {}
  local weak = setmetatable({ MOAIProp.new(), MOAIProp.new() }, { __mode = "v" })
  for i = 2, 1, -1 do
    owner:pin(weak[i])
    owner:pin(weak[i])
    weak[i]:setFinalizer(function() gone[#gone + 1] = i end)
    owner:unpin(weak[i])
  end
  collect()
  t.equal({ #gone, owner:getRefTable()[weak[1]] }, { 0, 1 })
  for i = 1, 2 do owner:unpin(weak[i]) end
  collect()
  t.equal(gone, { 2, 1 })
end)

t.test("unpin cannot take away what an object needs", function()
  local prop = t.box(2, 2)
  prop:unpin(prop:getDeck())
  collect()
  t.equal({ prop:getDims() }, { 2, 2, 0 })
end)

t.test("rings of objects and closures are collected, far beyond mlua's limit on handles", function()
  collect()
  local before, layers = MOAISim.getLuaObjectCount(), {}
  for i = 1, 10000 do
    local layer = MOAILayer.new()
    local prop = t.box(1, 1, layer)
    prop:setParent(layer)
    prop:setListener(MOAIProp.EVENT_UPDATE, function() return layer end)
    layers[i] = layer
  end
  collect()
  t.equal(MOAISim.getLuaObjectCount(), before + 4 * #layers)
  for i = 1, #layers do layers[i] = nil end
  collect()
  t.equal(MOAISim.getLuaObjectCount(), before)
end)

t.test("the histogram and the leak report count live objects", function()
  MOAISim.setHistogramEnabled(true)
  MOAISim.setLeakTrackingEnabled(true)
  local kept = { MOAIScissorRect.new(), MOAIScissorRect.new() }
  t.equal(MOAISim.getHistogram().MOAIScissorRect, #kept)
  t.warns("2 MOAIScissorRect", MOAISim.reportHistogram)
  t.contains(t.log(function() MOAISim.reportLeaks(true) end), ": 2 MOAIScissorRect")
  t.equal(t.log(MOAISim.reportLeaks), "")
  MOAISim.setLeakTrackingEnabled(false)
end)

t.test("a listener can be read back and cleared, under any number", function()
  local timer = MOAITimer.new()
  for _, event in ipairs { MOAITimer.EVENT_STOP, 8, 1000 } do
    timer:setListener(event, print)
    assert(timer:getListener(event) == print)
    timer:setListener(event, nil)
    t.equal(select("#", timer:getListener(event)), 1)
  end
end)

t.test("thousands of props that go at once are finalized in order, and leave their successors alone", function()
  collect()
  local deck, gone, count = t.box(2, 2):getDeck(), {}, 5000
  collect()
  local before = MOAISim.getLuaObjectCount()
  local function scatter(isDropped)
    local props = {}
    for i = 1, count do
      props[i] = MOAIProp.new()
      props[i]:setDeck(deck)
      props[i]:setLoc(i, 0, 0)
      props[i]:moveLoc(1, 1, 0, 1):stop()
      if isDropped then props[i]:setFinalizer(function() gone[#gone + 1] = i end) end
    end
    return props
  end
  local dropped = scatter(true)
  t.wait()
  for i = 1, count do dropped[i] = nil end
  collect()
  t.equal(MOAISim.getLuaObjectCount(), before)
  for i = 1, count do t.equal(gone[i], i) end

  local kept = scatter(false)
  deck:setRect(0, 0, 3, 3)
  t.wait(2)
  for i, prop in ipairs(kept) do t.equal({ (prop:getWorldLoc()), (prop:getDims()) }, { i, 3 }) end
end)

t.test("an ease that a finalizer has kept does not run again, however many went with it", function()
  local prop, saved = MOAIProp.new(), {}
  local function drop()
    local eases, keeper = {}, newproxy(true)
    for i = 1, 5000 do eases[i] = prop:moveLoc(1, 0, 0, 1):stop() end
    getmetatable(keeper).__gc = function() saved = eases end
  end
  drop()
  collect()
  t.equal(#saved, 5000)
  t.log(function()
    for _, ease in ipairs(saved) do ease:start() end
  end)
  t.wait(3)
  t.equal(prop:getLoc(), 0)
end)
