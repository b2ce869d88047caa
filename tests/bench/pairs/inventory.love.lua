local ROWS, ROW, WIDTH, HEIGHT = 40, 20, 192, 160
local graphics, dot, sheet, panels = love.graphics, scene.image("dot.png"), scene.image("sheet.png"), {}
local font, frames = graphics.newFont(12), graphics.newSpriteBatch(dot, 1000, "static")
graphics.setFont(font)
local function plate(batch, x, y, width, height, shade)
  local cuts, xs, ys = { 0, 3, 5, 8 }, { 0, 3, width - 3, width }, { 0, 3, height - 3, height }
  batch:setColor(shade, shade, shade * 2, 1)
  for j = 1, 3 do
    for i = 1, 3 do
      local w, h = cuts[i + 1] - cuts[i], cuts[j + 1] - cuts[j]
      local quad = graphics.newQuad(cuts[i], cuts[j], w, h, 8, 8)
      batch:add(quad, x + xs[i], y + ys[j], 0, (xs[i + 1] - xs[i]) / w, (ys[j + 1] - ys[j]) / h)
    end
  end
end
for p = 1, scene.size(24) do
  local panel = { x = (p - 1) % 6 * 212 - 626, y = math.floor((p - 1) / 6) % 4 * 180 - 350, scroll = 0, rows = {} }
  panel.plates = graphics.newSpriteBatch(dot, ROWS * 9, "static")
  panel.icons, panel.names = graphics.newSpriteBatch(sheet, ROWS, "static"), graphics.newText(font)
  plate(frames, panel.x - 6, panel.y - 6, WIDTH + 12, HEIGHT + 12, 0.15)
  for r = 1, ROWS do
    local y, icon = (r - 1) * ROW, (p + r) % 64
    plate(panel.plates, 0, y, WIDTH, ROW - 2, 0.3)
    panel.icons:add(graphics.newQuad(icon % 8 * 16, math.floor(icon / 8) * 16, 16, 16, 128, 128), 2, y + 1)
    panel.names:add("Healing potion " .. r, 22, y + 2)
    panel.rows[r] = { amount = r, text = "x" .. r }
  end
  panels[p] = panel
end
return {
  update = function(frame)
    for p, panel in ipairs(panels) do
      local row = panel.rows[(frame * 7 + p) % ROWS + 1]
      row.amount = row.amount + p
      row.text, panel.scroll = "x" .. row.amount, (frame * 2 + p * 37) % (ROWS * ROW - HEIGHT)
    end
  end,
  draw = function()
    graphics.draw(frames)
    for _, panel in ipairs(panels) do
      local x, y = panel.x, panel.y - panel.scroll
      graphics.setScissor(x + scene.WIDTH / 2, panel.y + scene.HEIGHT / 2, WIDTH, HEIGHT)
      graphics.draw(panel.plates, x, y)
      graphics.draw(panel.icons, x, y)
      graphics.draw(panel.names, x, y)
      for r = math.floor(panel.scroll / ROW) + 1, math.ceil((panel.scroll + HEIGHT) / ROW) do
        graphics.print(panel.rows[r].text, x + 152, y + (r - 1) * ROW + 2)
      end
    end
    graphics.setScissor()
  end,
  check = function()
    local sum = 0
    for _, row in ipairs(panels[#panels].rows) do sum = sum + tonumber(row.text:sub(2)) end
    return sum
  end,
}
