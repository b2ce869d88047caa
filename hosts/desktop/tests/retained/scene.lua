-- A scene that is changed at random in each step, in every way that the renderer has to notice.
-- The test gives the path of a font as its argument, and gives each run a seed.

local random = math.random

local function pick(list) return list[random(#list)] end
local function maybe(list) return list[random(2 * #list)] end
local function place() return random() * 500 - 250, random() * 500 - 250 end
local function several(count, make)
  local list = {}
  for number = 1, count do list[number] = make(number) end
  return list
end

MOAISim.openWindow("test", 320, 320)
local viewport, partition = MOAIViewport.new(), MOAIPartition.new()
viewport:setSize(320, 320)
viewport:setScale(320, 320)
local cameras = several(2, function() return MOAICamera2D.new() end)
local layers = several(2, function(number)
  local layer = MOAILayer.new()
  layer:setViewport(viewport)
  layer:setPartition(partition)
  layer:setCamera(cameras[number])
  return layer
end)
MOAIRenderMgr.setRenderTable(layers)

-- The test tells textures apart by their sizes.
local textures = several(10, function(number)
  local image, texture = MOAIImage.new(), MOAITexture.new()
  image:init(8 + number, 8)
  texture:load(image)
  return texture
end)

local function textured(class)
  local deck = class.new()
  deck:setTexture(textures[1])
  return deck
end

local quads = several(3, function()
  local deck = textured(MOAIGfxQuad2D)
  deck:setRect(-4, -4, 4, 4)
  return deck
end)
local sheet, tileSet, pairsOfQuads = textured(MOAITileDeck2D), textured(MOAITileDeck2D), textured(MOAIGfxQuadListDeck2D)
sheet:setSize(4, 4)
sheet:setRect(-5, -5, 5, 5)
tileSet:setSize(4, 4)
pairsOfQuads:reserveUVQuads(1)
pairsOfQuads:setUVRect(1, 0, 0, 1, 1)
pairsOfQuads:reserveQuads(2)
pairsOfQuads:setRect(1, 0, 0, 3, 3)
pairsOfQuads:setRect(2, 3, 3, 6, 6)

local format, vertices, mesh = MOAIVertexFormat.new(), MOAIVertexBuffer.new(), MOAIMesh.new()
format:declareCoord(1, MOAIVertexFormat.GL_FLOAT, 2)
vertices:setFormat(format)
vertices:reserveVerts(3)
vertices:writeFloat(-2, -2, 2, -2, 0, 2)
vertices:bless()
mesh:setVertexBuffer(vertices)

local props = {}
-- It changes props while the layer is being drawn.
local scripted = MOAIScriptDeck.new()
scripted:setRect(-1, -1, 1, 1)
scripted:setDrawCallback(function() props[#props]:setIndex(MOAISim.getElapsedFrames() % 16 + 1) end)

local decks = { quads[1], quads[2], quads[3], sheet, pairsOfQuads, mesh, scripted }
local scissor, remapper = MOAIScissorRect.new(), MOAIDeckRemapper.new()
local parent, color = MOAITransform.new(), MOAIColor.new()
scissor:setRect(-100, -100, 100, 100)
remapper:reserve(16)
local shaders = {
  MOAIShaderMgr.getShader(MOAIShaderMgr.DECK2D_TEX_ONLY_SHADER), MOAIShaderMgr.getShader(MOAIShaderMgr.MESH_SHADER),
}

local function add(deck)
  local prop = MOAIProp.new()
  prop:setDeck(deck)
  prop:setLoc(place())
  partition:insertProp(prop)
  props[#props + 1] = prop
  return prop
end

local grid, map = MOAIGrid.new(), MOAIProp.new()
grid:initRectGrid(60, 60, 8, 8)
grid:fill(1)
map:setDeck(tileSet)
map:setGrid(grid)
map:setLoc(-240, -240)
partition:insertProp(map)

local font, label = MOAIFont.new(), MOAITextBox.new()
font:load(arg[1])
label:setFont(font)
label:setTextSize(8)
label:setRect(-150, -150, 150, 150)
label:setString(("some words "):rep(70))
partition:insertProp(label)

for _, deck in ipairs { quads[1], sheet, mesh } do
  for _ = 1, 200 do add(deck) end
end

local SORTS = { "NONE", "PRIORITY_DESCENDING", "X_ASCENDING", "Y_DESCENDING", "Z_ASCENDING", "ISO" }
local FLAGS = { MOAIGridSpace.TILE_X_FLIP, MOAIGridSpace.TILE_HIDE }

local common = {
  function(prop) prop:setLoc(place()) end,
  function(prop) prop:addLoc(random() * 4, random() * 4, 0) end,
  function(prop) prop:setRot(0, 0, random(360)) end,
  function(prop) prop:setScl(random() * 2 + 0.1, 1, 1) end,
  function(prop) prop:moveLoc(random(-90, 90), random(-90, 90), 0, 0.2) end,
  function(prop) prop:setColor(random(), random(), random(), 1) end,
  function(prop) prop:seekColor(1, 0, 1, 1, 0.1) end,
  function(prop) prop:setIndex(random(0, 16)) end,
  function(prop) prop:setAttr(MOAIProp.ATTR_INDEX, random(16)) end,
  function(prop) prop:setVisible(random(3) > 1) end,
  function(prop) prop:setTexture(maybe(textures)) end,
  function(prop) partition:removeProp(prop) end,
  function(prop) partition:insertProp(prop) end,
  function() add(sheet) end,
  function() partition:removeProp(table.remove(props, random(#props))) end,
  function() grid:setTile(random(60), random(60), random(0, 16) + (maybe(FLAGS) or 0)) end,
  function() pick(cameras):addLoc(random() * 8 - 4, random() * 8 - 4) end,
  function() parent:addRot(0, 0, 3) end,
  function() color:setColor(random(), 1, 1, 1) end,
}

local rare = {
  function(prop) prop:setDeck(pick(decks)) end,
  function(prop) prop:setDeck(nil) end,
  function(prop) prop:setPriority(random(700)) end,
  function(prop) prop:setLoc(0, 0, random()) end,
  function(prop) prop:setShader(maybe(shaders)) end,
  function(prop) prop:setBlendMode(pick { MOAIProp.BLEND_ADD, MOAIProp.BLEND_NORMAL }) end,
  function(prop) prop:setScissorRect(maybe { scissor }) end,
  function(prop) prop:setRemapper(maybe { remapper }) end,
  function(prop) prop:setUVTransform(maybe { parent }) end,
  function(prop) prop:setBounds(-1, -1, 0, 1, 1, 0) end,
  function(prop) prop:setAttrLink(MOAITransform.INHERIT_TRANSFORM, parent, MOAITransform.TRANSFORM_TRAIT) end,
  function(prop) prop:setAttrLink(MOAIColor.INHERIT_COLOR, color, MOAIColor.COLOR_TRAIT) end,
  function() pick(quads):setRect(-random(4), -4, 4, 4) end,
  function() pick(quads):setUVRect(0, 0, random(), 1) end,
  function() pick { quads[1], sheet, tileSet }:setTexture(pick(textures)) end,
  function() pick { sheet, tileSet }:setSize(random(4, 6), 4) end,
  function() sheet:setShader(maybe(shaders)) end,
  function() remapper:setAttr(random(16), random(16)) end,
  function() scissor:setLoc(random(50), 0) end,
  function() pick(cameras):setLoc(random() * 300 - 150, random() * 300 - 150) end,
  function() pick(cameras):setScl(random() + 0.5, random() + 0.5) end,
  function() pick(cameras):setRot(maybe { 17 } or 0) end,
  function() pick(layers):setColor(1, random(), 1, 1) end,
  function() pick(layers):setSortMode(MOAILayer["SORT_" .. (maybe(SORTS) or "PRIORITY_ASCENDING")]) end,
  function() grid:setRepeat(random(2) == 1, random(2) == 1) end,
  function() grid:fill(random(16)) end,
  function() map:setRemapper(maybe { remapper }) end,
  function() pick { map, label }:addLoc(random() * 9, random() * 9) end,
  function() pick { map, label }:setColor(random(), 1, 1, 1) end,
  function() label:setString(pick { "other text ", "more ", "quiz " }:rep(150)) end,
  function() label:setTextSize(random(7, 9)) end,
  function() label:setReveal(random(2000)) end,
  function() MOAISim.forceGarbageCollection() end,
  function()
    partition:clear()
    for _, prop in ipairs { map, label, unpack(props) } do partition:insertProp(prop) end
  end,
}

MOAICoroutine.new():run(function()
  while true do
    for _ = 1, maybe { 1, 5, 60 } or 0 do pick(common)(pick(props)) end
    if random(2) == 1 then pick(rare)(pick(props)) end
    coroutine.yield()
  end
end)
