local t = dofile "../testing.lua"
local X = MOAITransform.ATTR_X_LOC

t.test("a link can be read back, and keeps its source alive", function()
  local child = MOAITransform.new()
  child:setAttrLink(X, MOAITransform.new(), MOAITransform.ATTR_Y_SCL)
  collectgarbage()
  t.wait()
  local source, attr = child:getAttrLink(X)
  t.equal({ source:getClassName(), attr, (child:getLoc()) }, { "MOAITransform", MOAITransform.ATTR_Y_SCL, 1 })
end)

t.test("a node link orders updates until it is cleared", function()
  local source, follower, seen = MOAITransform.new(), MOAIScriptNode.new(), {}
  follower:setCallback(function() seen[#seen + 1] = source:getWorldLoc() end)
  follower:setNodeLink(source)
  source:setLoc(4)
  t.wait()
  follower:clearNodeLink(source)
  t.wait()
  source:setLoc(5)
  t.wait()
  t.equal(seen, { 4, 4 })
end)

t.test("a change to a node that has had its update waits for the next step", function()
  local target, writer = MOAITransform.new(), MOAIScriptNode.new()
  writer:setCallback(function() target:setLoc(9) writer:setCallback(nil) end)
  writer:setNodeLink(target)
  target:scheduleUpdate()
  t.wait(2)
  t.equal({ target:getWorldLoc() }, { 9, 0, 0 })
end)

t.test("a child forced from its parent's listener still gets the parent's new place", function()
  local parent, child = MOAITransform.new(), MOAITransform.new()
  child:setParent(parent)
  parent:setListener(MOAITransform.EVENT_UPDATE, function() child:forceUpdate() end)
  parent:setLoc(3)
  t.wait(2)
  t.equal({ child:getWorldLoc() }, { 3, 0, 0 })
end)

t.test("an attribute that a node lacks warns", function()
  t.warns("no attribute 76", function() t.equal(MOAITransform.new():getAttr(76), nil) end)
  t.warns("no attribute", function() MOAIColor.new():setAttr(X, 1) end)
end)

t.test("props pass on their partition and their frame", function()
  local partition, leader, follower = MOAIPartition.new(), t.box(8, 4), MOAIProp.new()
  follower:setAttrLink(MOAIProp.ATTR_PARTITION, leader)
  follower:setAttrLink(MOAIProp.INHERIT_FRAME, leader, MOAIProp.FRAME_TRAIT)
  partition:insertProp(leader)
  t.wait()
  t.equal({ partition:propListForPoint(3, 1) }, { leader, follower })
  partition:removeProp(leader)
  t.wait()
  t.equal({ partition:propList() }, {})
end)

t.test("callbacks that keep making nodes do not hang the step", function()
  local made, last = 0, nil
  local function spawn()
    if made == 2500 then return end
    made, last = made + 1, MOAIScriptNode.new()
    last:setCallback(spawn)
    last:scheduleUpdate()
  end
  spawn()
  t.wait()
  assert(made < 2500)
  t.wait(2)
  t.equal(made, 2500)
end)

t.test("a rect callback may take away the props that are being picked", function()
  local partition, deck, isArmed = MOAIPartition.new(), MOAIScriptDeck.new(), false
  deck:setRectCallback(function()
    if isArmed then
      partition:clear()
      collectgarbage()
      MOAIProp.new()
    end
    return -1, -1, 1, 1
  end)
  for _ = 1, 3 do t.box(1, 1, partition):setDeck(deck) end
  t.wait()
  isArmed = true
  t.equal(select("#", partition:propListForPoint(0, 0)), 0)
end)

t.test("a move reaches the right children as they come, go and change parents", function()
  local parents, children, parentOf = { MOAIProp.new(), MOAIProp.new(), MOAIProp.new() }, {}, {}
  for i = 1, 200 do children[i] = MOAIProp.new() end
  local function adopt(first, last, parent)
    for i = first, last do
      children[i]:setParent(parents[parent])
      parentOf[i] = parent
    end
    for round = 1, 2 do
      for number, each in ipairs(parents) do each:setLoc(10 * number + round, 0, 0) end
      t.wait()
      for i, child in ipairs(children) do
        t.equal(child:getWorldLoc(), parentOf[i] and 10 * parentOf[i] + round or 0)
      end
    end
  end
  adopt(1, 1, 1)
  adopt(2, 200, 1)
  adopt(1, 199, 2)
  adopt(200, 200, 3)
  adopt(2, 200, nil)
  adopt(2, 2, 1)
end)

t.test("children that are forced one by one below a changing parent all end with its place and its colour", function()
  local parent, children, updates = MOAIProp2D.new(), {}, 0
  for i = 1, 300 do
    children[i] = MOAIProp2D.new()
    children[i]:setParent(parent)
  end
  t.wait()
  for i, child in ipairs(children) do
    parent:setLoc(i, 0)
    parent:setVisible(i < 300)
    child:forceUpdate()
    t.equal({ child:getWorldLoc() }, { i, 0, 0 })
  end
  -- A child that has left is not updated with the parent.
  local left = table.remove(children)
  left:setParent(nil)
  left:forceUpdate()
  left:setListener(MOAIProp.EVENT_UPDATE, function() updates = updates + 1 end)
  parent:setLoc(-1, 0)
  t.wait()
  for _, child in ipairs(children) do t.equal({ child:isVisible(), child:getWorldLoc() }, { false, -1, 0, 0 }) end
  t.equal(updates, 0)
end)

t.test("props that are forced one by one while their deck changes all end with its bounds", function()
  local deck, partition, props = MOAIGfxQuad2D.new(), MOAIPartition.new(), {}
  for i = 1, 300 do
    deck:setRect(0, 0, i, 1)
    props[i] = MOAIProp.new()
    props[i]:setDeck(deck)
    partition:insertProp(props[i])
    props[i]:forceUpdate()
    t.equal(select(4, props[i]:getWorldBounds()), i)
  end
  t.wait()
  t.equal(#{ partition:propListForPoint(299.5, 0.5) }, 300)
end)

t.test("a query returns all of its results, or raises an error", function()
  local partition = MOAIPartition.new()
  for _ = 1, 60000 do partition:insertProp(MOAIProp.new()) end
  t.equal(#{ partition:propList() }, 60000)
  partition:insertProp(MOAIProp.new())
  t.contains(select(2, pcall(partition.propList, partition)), "there are 60001 results")
end)

t.test("an animation that holds a value still updates the nodes that depend on its target", function()
  for _, attribute in ipairs { MOAITransform.ATTR_X_LOC, MOAIProp.ATTR_INDEX } do
    local curve, anim, prop = MOAIAnimCurve.new(), MOAIAnim.new(), MOAIProp.new()
    local watcher, calls = MOAIScriptNode.new(), 0
    curve:reserveKeys(2)
    curve:setKey(1, 0, 2, MOAIEaseType.FLAT)
    curve:setKey(2, 10, 2, MOAIEaseType.FLAT)
    anim:reserveLinks(1)
    anim:setLink(1, curve, prop, attribute)
    anim:start()
    t.wait(3)
    watcher:setNodeLink(prop)
    t.wait(2)
    watcher:setCallback(function() calls = calls + 1 end)
    t.wait(3)
    t.equal(calls, 3)
    anim:stop()
  end
end)
