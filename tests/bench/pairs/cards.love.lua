local count, dealt, quads, cards = scene.size(4000), 0, {}, {}
local batch = love.graphics.newSpriteBatch(scene.image("sheet.png"), count * 2, "stream")
for i = 0, 63 do quads[i + 1] = love.graphics.newQuad(i % 8 * 16, math.floor(i / 8) * 16, 16, 16, 128, 128) end
local function deal(card, i)
  local round, to = card.round + 1, card.from
  card.round, card.time, card.from, card.to, dealt = round, 0, card.to, to, dealt + 1
  to.x, to.y = scene.spot(i + round * (i % 50 + 1))
  to.angle, to.size, to.alpha = round * math.pi / 2, 1 + round % 2 / 2, 1 - round % 2 * 0.8
end
for i = 1, count do
  local x, y = scene.spot(i)
  cards[i] = { seconds = 0.6 + i % 37 / 37, round = 0, from = {} }
  cards[i].to = { x = x, y = y, angle = 0, size = 1, alpha = 1 }
  deal(cards[i], i)
end
local function mix(from, to, t) return from + (to - from) * t end
return {
  update = function()
    batch:clear()
    for i, card in ipairs(cards) do
      card.time = card.time + 1 / 60
      if card.time >= card.seconds then deal(card, i) end
      local from, to, t = card.from, card.to, card.time / card.seconds
      t = t < 0.5 and 2 * t * t or 1 - 2 * (1 - t) * (1 - t)
      local x, y = mix(from.x, to.x, t), mix(from.y, to.y, t)
      local angle, size = mix(from.angle, to.angle, t), mix(from.size, to.size, t)
      batch:setColor(1, 1, 1, mix(from.alpha, to.alpha, t))
      batch:add(quads[i % 32 + 1], x, y, angle, size, size * 1.5, 8, 8)
      batch:add(quads[i % 32 + 33], x, y, angle, size / 2, size * 0.75, 8, 8)
    end
  end,
  draw = function() love.graphics.draw(batch) end,
  check = function() return dealt end,
}
