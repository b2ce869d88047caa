-- Walking characters of fourteen jointed parts, each part turned by an animation curve.
local scene, bones = dofile("scene.lua"), dofile("skeleton.lua")
local deck, curves, puppets = MOAITileDeck2D.new(), {}, {}
deck:setTexture("sheet.png")
deck:setSize(8, 8)
deck:setRect(0, -2, 10, 2)
for b, bone in ipairs(bones) do
  curves[b] = MOAIAnimCurve.new()
  curves[b]:reserveKeys(#bone.keys)
  for key, angle in ipairs(bone.keys) do curves[b]:setKey(key, (key - 1) / 4, angle, MOAIEaseType.LINEAR) end
end
for i = 1, scene.size(800) do
  local parts, anim = {}, MOAIAnim.new()
  anim:reserveLinks(#bones)
  for b, bone in ipairs(bones) do
    local part = MOAIProp2D.new()
    part:setDeck(deck)
    part:setIndex(b * 4)
    part:setLoc(bone.x, 0)
    if bone.parent then part:setParent(parts[bone.parent]) end
    scene.layer:insertProp(part)
    anim:setLink(b, curves[b], part, MOAITransform.ATTR_Z_ROT)
    parts[b] = part
  end
  anim:setMode(MOAITimer.LOOP)
  anim:start()
  anim:setTime(i % 10 / 40)
  local x, y = scene.spot(i)
  puppets[i] = { body = parts[1], hand = parts[5], x = x, y = y, dx = (i % 4 - 1.5) / 2 }
end
scene.measure("puppets", function()
  for _, p in ipairs(puppets) do
    p.x = p.x + p.dx
    if math.abs(p.x) > scene.WIDTH / 2 then p.dx = -p.dx end
    p.body:setLoc(p.x, p.y)
  end
end, function()
  local reach = 0
  for _, p in ipairs(puppets) do reach = reach + p.x - p.hand:getWorldLoc() end
  return reach / #puppets
end)
