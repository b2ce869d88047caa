-- Cards with an emblem that are dealt again and again: each glides, turns, changes size and fades to its next place.
local scene = dofile("scene.lua")
local EASE, count, dealt = MOAIEaseType.SOFT_SMOOTH, scene.size(4000), 0
local deck = MOAITileDeck2D.new()
deck:setTexture("sheet.png")
deck:setSize(8, 8)
deck:setRect(-8, -8, 8, 8)
local function piece(index)
  local prop = MOAIProp2D.new()
  prop:setDeck(deck)
  prop:setIndex(index)
  scene.layer:insertProp(prop)
  return prop
end
for i = 1, count do
  local card, emblem, seconds, round = piece(i % 32 + 1), piece(i % 32 + 33), 0.6 + i % 37 / 37, 0
  card:setLoc(scene.spot(i))
  card:setScl(1, 1.5)
  emblem:setScl(0.5, 0.5)
  emblem:setParent(card)
  local function deal()
    round, dealt = round + 1, dealt + 1
    local x, y = scene.spot(i + round * (i % 50 + 1))
    local size, alpha = 1 + round % 2 / 2, 1 - round % 2 * 0.8
    card:seekColor(alpha, alpha, alpha, alpha, seconds, EASE)
    card:seek(x, y, round * 90, size, size * 1.5, seconds, EASE):setListener(MOAIAction.EVENT_STOP, deal)
  end
  deal()
end
scene.measure("cards", nil, function() return dealt end)
