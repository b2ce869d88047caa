-- Panels with clipped lists that scroll. A row has a nine-patch, an icon, a name and an amount that sometimes changes.
local scene = dofile("scene.lua")
local ROWS, ROW, WIDTH, HEIGHT = 40, 20, 192, 160
scene.viewport:setScale(scene.WIDTH, -scene.HEIGHT)
local patch, icons, panels = MOAIStretchPatch2D.new(), MOAITileDeck2D.new(), {}
patch:setTexture("dot.png")
patch:setRect(0, 0, 8, 8)
patch:reserveRows(3)
patch:reserveColumns(3)
patch:reserveUVRects(1)
for i, share in ipairs { 3 / 8, 2 / 8, 3 / 8 } do
  patch:setRow(i, share, i == 2)
  patch:setColumn(i, share, i == 2)
end
icons:setTexture("sheet.png")
icons:setSize(8, 8)
icons:setRect(0, 16, 16, 0)
local function place(prop, parent, x, y, scissor)
  prop:setParent(parent)
  prop:setLoc(x, y)
  if scissor then prop:setScissorRect(scissor) end
  scene.layer:insertProp(prop)
  return prop
end
local function plate(width, height, shade)
  local prop = MOAIProp2D.new()
  prop:setDeck(patch)
  prop:setScl(width / 8, height / 8)
  prop:setColor(shade, shade, shade * 2, 1)
  return prop
end
local function label(text, width)
  local box = MOAITextBox.new()
  box:setTextSize(12)
  box:setRect(0, 0, width, ROW)
  box:setString(text)
  return box
end
for p = 1, scene.size(24) do
  local panel, list, scissor, rows = MOAITransform2D.new(), MOAITransform2D.new(), MOAIScissorRect.new(), {}
  panel:setLoc((p - 1) % 6 * 212 - 626, math.floor((p - 1) / 6) % 4 * 180 - 350)
  place(plate(WIDTH + 12, HEIGHT + 12, 0.15), panel, -6, -6)
  list:setParent(panel)
  scissor:setParent(panel)
  scissor:setRect(0, 0, WIDTH, HEIGHT)
  for r = 1, ROWS do
    local y, icon = (r - 1) * ROW, MOAIProp2D.new()
    icon:setDeck(icons)
    icon:setIndex((p + r) % 64 + 1)
    place(plate(WIDTH, ROW - 2, 0.3), list, 0, y, scissor)
    place(icon, list, 2, y + 1, scissor)
    place(label("Healing potion " .. r, 130), list, 22, y + 2, scissor)
    rows[r] = { amount = r, label = place(label("x" .. r, 40), list, 152, y + 2, scissor) }
  end
  panels[p] = { list = list, rows = rows }
end
scene.measure("inventory", function(frame)
  for p, panel in ipairs(panels) do
    local row = panel.rows[(frame * 7 + p) % ROWS + 1]
    row.amount = row.amount + p
    row.label:setString("x" .. row.amount)
    panel.list:setLoc(0, -((frame * 2 + p * 37) % (ROWS * ROW - HEIGHT)))
  end
end, function()
  local sum = 0
  for _, row in ipairs(panels[#panels].rows) do sum = sum + tonumber(row.label:getString():sub(2)) end
  return sum
end)
