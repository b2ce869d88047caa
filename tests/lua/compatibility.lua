-- What frameworks written for Moai lean on without knowing it.
local t = dofile "../testing.lua"

local function keysOf(table)
  local keys = {}
  for key in pairs(table) do keys[#keys + 1] = key end
  return keys
end

t.test("pairs visits string keys in the order of Lua 5.1", function()
  local function order(words)
    local set = {}
    for word in words:gmatch "%S+" do set[word] = true end
    return table.concat(keysOf(set), " ")
  end
  t.equal(order "a b c d e f g h", "a h c b e d g f")
  t.equal(order "north south east west up down in out near far", "west east north in far south near out down up")
end)

t.test("the fields of a constructor come in that order too", function()
  local options = { name = "a", size = {}, pos = 1, parent = print, value = 2, accuracy = 3, onChanged = print }
  t.equal(table.concat(keysOf(options), " "), "onChanged name accuracy parent value pos size")
  t.equal(loadstring "return { a = 1, 5, a = 2, b = nil, 6 }" (), { 5, 6, a = 2 })
end)

t.test("a map's tile layers come before its objects among the children of its XML", function()
  local map = MOAIXmlParser.parseString "<map><properties/><tileset/><layer/><objectgroup/></map>"
  t.equal(keysOf(map.children), { "tileset", "layer", "properties", "objectgroup" })
end)

t.test("a prop whose deck is still empty has bounds of no size", function()
  t.equal({ MOAIProp.new():getBounds() }, {})
  for _, class in ipairs { MOAIGfxQuadDeck2D, MOAIGfxQuadListDeck2D, MOAIMesh } do
    local prop = MOAIProp.new()
    prop:setDeck(class.new())
    t.equal({ prop:getBounds() }, { 0, 0, 0, 0, 0, 0 })
    t.equal({ prop:getDims() }, { 0, 0, 0 })
  end
end)

t.test("a misspelt name warns once, however many places use it", function()
  local log = t.log(function()
    assert(MOAIFileSystem.checkFileExists "Compatibility.lua")
    assert(loadfile "Compatibility.lua")
    assert(io.open "Compatibility.lua"):close()
  end)
  t.equal(select(2, log:gsub("really called", "")), t.isCaseSensitive and 1 or 0)
end)

t.test("a report of leaks is empty when none are tracked", function()
  t.equal(t.log(MOAISim.reportLeaks), "")
end)

t.test("the modules load in a game that has taken loadstring away", function()
  local original = loadstring
  _G.loadstring = nil
  local loaded, problem = pcall(function() return require "moai.replication", require "moai.input" end)
  _G.loadstring = original
  assert(loaded, problem)
end)
