-- A camera that pans over a world of 8 by 8 windows, sorted by y. One thing in fifty wanders, in view or not.
local scene = dofile("scene.lua")
local deck, camera, wanderers = MOAITileDeck2D.new(), MOAICamera2D.new(), {}
deck:setTexture("sheet.png")
deck:setSize(8, 8)
deck:setRect(-8, -8, 8, 8)
scene.layer:setCamera(camera)
scene.layer:setSortMode(MOAILayer.SORT_Y_DESCENDING)
for i = 1, scene.size(150000) do
  local prop, x, y = MOAIProp2D.new(), scene.spot(i)
  prop:setDeck(deck)
  prop:setIndex(i % 64 + 1)
  prop:setLoc(x * 8, y * 8)
  scene.layer:insertProp(prop)
  if i % 50 == 0 then
    wanderers[#wanderers + 1] = { prop = prop, x = x * 8, y = y * 8, dx = math.cos(i), dy = math.sin(i) }
  end
end
scene.measure("world", function(frame)
  camera:setLoc(frame * 12 - 900, frame * 5 - 400)
  for _, w in ipairs(wanderers) do
    w.x, w.y = w.x + w.dx, w.y + w.dy
    w.prop:setLoc(w.x, w.y)
  end
end, function()
  local width, height, x, y = scene.WIDTH / 2, scene.HEIGHT / 2, camera:getLoc()
  return select("#", scene.layer:getPartition():propListForRect(x - width, y - height, x + width, y + height))
end)
