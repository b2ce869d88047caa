-- Sizes that are each allowed, and that multiply.
local case, t = dofile "case.lua"

local MOST = 2 ^ 22

local function listDeck(count)
  local deck = MOAIGfxQuadListDeck2D.new()
  deck:reserveQuads(1)
  deck:reserveUVQuads(1)
  deck:reservePairs(count)
  deck:reserveLists(1)
  deck:setList(1, 1, count)
  return deck
end

case("props that each show very many quads", function(layer)
  local deck = listDeck(2 ^ 16)
  t.warns("an item shows at most", function() listDeck(2 ^ 16 + 1) end)
  for _ = 1, 10000 do
    local prop = MOAIProp.new()
    prop:setDeck(deck)
    prop:setBounds(-1, -1, 0, 1, 1, 0)
    layer:insertProp(prop)
  end
  t.warns("a frame has at most", t.frame)
end)

case("particles that each show a patch of very many pieces", function(layer)
  local deck, system = MOAIStretchPatch2D.new(), MOAIParticleSystem.new()
  deck:reserveRows(256)
  deck:reserveColumns(256)
  system:setDeck(deck)
  system:reserveSprites(1e5)
  for _ = 1, 1e5 do system:pushSprite(0, 0) end
  layer:insertProp(system)
  t.warns("a frame has at most", t.frame)
end)

case("an animation of very many links with a tiny span", function()
  local anim, curve, keys = MOAIAnim.new(), MOAIAnimCurve.new(), 0
  anim:reserveLinks(MOST)
  curve:reserveKeys(1e5)
  anim:setCurve(curve)
  anim:setListener(MOAITimer.EVENT_TIMER_KEYFRAME, function() keys = keys + 1 end)
  anim:setSpan(1e-6)
  anim:setMode(MOAITimer.LOOP)
  anim:start()
  t.wait(2)
  assert(anim:stop():getTimesExecuted() > 1e4 and keys > 0)
end)

case("large reserves that are dropped", function()
  local before = MOAISim.getLuaObjectCount()
  for _ = 1, 40 do MOAIGfxQuadDeck2D.new():reserve(MOST / 4) end
  assert(MOAISim.getLuaObjectCount() < before + 20)
  collectgarbage "stop"
  MOAIGfxQuadDeck2D.new():reserve(MOST / 4)
  assert(not collectgarbage "isrunning")
end)

case("large strings and compressors that are dropped", function()
  local text, stream = ("a"):rep(2 ^ 20), MOAIMemStream.new()
  stream:open()
  for _, make in ipairs {
    function() MOAITextBox.new():setString(text) end,
    function() MOAIDataBuffer.new():base64Encode(text) end,
    function() MOAIStreamWriter.new():openDeflate(stream) end,
  } do
    for _ = 1, 200 do make() end
    assert(MOAISim.getLuaObjectCount() < 150)
  end
end)

case("texts that would take over 2 GiB", function()
  t.warns("at most 4 MiB", function() MOAITextBox.new():setString(("a"):rep(2e7)) end)
  t.equal(#MOAIJsonParser.decode('["\\\\", "\\"' .. ("{"):rep(2 ^ 21) .. '"]')[2], 2 ^ 21 + 1)
  t.warns("the JSON has over", function() MOAIJsonParser.decode("[" .. ('{"a":1},'):rep(2 ^ 20 + 1) .. "1]") end)
end)

case("an element with very many attributes", function()
  local attributes = {}
  for number = 1, 200000 do attributes[number] = ('a%d=""'):format(number) end
  t.warns("1024 attributes", function() MOAIXmlParser.parseString("<a " .. table.concat(attributes, " ") .. "/>") end)
end)

case("a window or a frame buffer that would take over 2 GiB", function()
  t.warns("a window has at most", function() MOAISim.openWindow("large", 16384, 16384) end)
  t.warns("a frame buffer cannot be", function() MOAIFrameBufferTexture.new():init(16384, 8192, 0, 1) end)
end)

case("a box whose children are far apart in their list", function()
  local ui = require "moai.ui"
  local first, last = ui.space(), ui.space()
  local children = ui.column { first, [2 ^ 53] = last }.children
  assert(#children == 2 and children[1] == first and children[2] == last)
end)
