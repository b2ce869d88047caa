-- The names from Moai 1.6 and 1.7.
local t = dofile "../testing.lua"

t.test("a graphics prop is put in a layer from its own side", function()
  local layer, viewport = t.stage(32, 16)
  local prop = MOAIGraphicsProp.new()
  prop:setDeck((select(2, t.box(8, 8))))
  prop:setLayer(layer)
  t.equal(t.rgb(t.frame(), 16, 8), { 1, 1, 1 })
  assert(prop:getPartition() == layer:getPartition() and layer:getViewport() == viewport and not layer:getCamera())
  t.equal({ viewport:getSize() }, { 32, 16 })
  prop:setPartition()
  t.equal(t.rgb(t.frame(), 16, 8), { 0, 0, 0 })
end)

t.test("a label has no limits until it has a rectangle", function()
  local label = MOAITextLabel.new()
  label:setText "one two\nthree"
  label:setAlignment(MOAITextLabel.CENTER_JUSTIFY, MOAITextLabel.BOTTOM_JUSTIFY)
  local left, top, right, bottom = label:getTextBounds()
  t.equal({ left + right, top, bottom, label:hasOverrun(), label:getText() }, { 0, -38, 0, false, "one two\nthree" }, 1)
  label:setRect(0, 0, 45, 20)
  assert(label:hasOverrun())
  label:setRectLimits(true, false)
  t.equal(select(2, label:getTextBounds()), 20 - 3 * 19)
end)

t.test("the managers are reached through MOAISim", function()
  local actions = MOAISim.getActionMgr()
  local root = actions:getRoot()
  actions:setRoot(root)
  assert(MOAIActionMgr.getRoot() == root and not root:isPaused() and MOAISim.getInputMgr().device)
end)
