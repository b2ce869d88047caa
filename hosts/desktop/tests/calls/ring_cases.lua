-- Structures that contain themselves, or that stand for far more than they hold.
local case, t = dofile "case.lua"

local function ring()
  local value = {}
  value[1], value.a = value, value
  return value
end

-- It stands for 2 ^ 30 tables.
local function doubled(leaf)
  local value = { leaf }
  for _ = 1, 30 do value = { value, value } end
  return value
end

case("a node that is its own parent", function(layer)
  local prop = t.box(8, 8, layer)
  prop:setParent(prop)
  prop:setAttrLink(MOAIProp.ATTR_PARTITION, prop)
  prop:setAttrLink(MOAIProp.INHERIT_FRAME, prop, MOAIProp.FRAME_TRAIT)
  prop:setUVTransform(prop)
  t.frame()
  t.equal(prop:getWorldLoc(), 0)
end)

case("a render table that contains itself", function()
  MOAIRenderMgr.setRenderTable(ring())
  t.warns("contains itself", t.frame)
end)

case("a render table that doubles", function(layer)
  MOAIRenderMgr.setRenderTable(doubled(layer))
  t.warns("entries", t.frame)
end)

case("a render table with gaps", function(layer)
  local passes = dofile "hollow_table.lua"()
  t.equal(#passes, 2 ^ 29)
  passes[1] = layer
  MOAIRenderMgr.setRenderTable(passes)
  MOAIRenderMgr.removeRenderPass(layer)
  t.equal(passes[1], 1)
end)

case("layers that all contain each other", function(_, viewport)
  local partition, layers = MOAIPartition.new(), {}
  for number = 1, 20 do
    layers[number] = MOAILayer.new()
    layers[number]:setViewport(viewport)
    layers[number]:setPartition(partition)
    partition:insertProp(layers[number])
  end
  MOAIRenderMgr.setRenderTable(layers)
  t.warns("a frame has at most", t.frame)
end)

case("a brush of itself", function(layer)
  local deck, grid, remapper = MOAIGridDeck2D.new(), MOAIGrid.new(), MOAIDeckRemapper.new()
  grid:initRectGrid(30, 30, 1, 1)
  grid:fill(1)
  remapper:reserve(2)
  remapper:setAttrLink(1, remapper, 2)
  remapper:setAttrLink(2, remapper, 1)
  deck:setGrid(grid)
  deck:setRemapper(remapper)
  deck:reserveBrushes(2)
  for index = 1, 2 do deck:setBrush(index, 1, 1, 30, 30) end
  deck:setDeck(deck)
  t.box(1, 1, layer):setDeck(deck)
  t.warns("some tiles are not drawn", t.frame)
end)

case("a frame buffer that shows itself", function(layer)
  local buffer, prop = MOAIFrameBufferTexture.new(), t.box(32, 32, layer)
  buffer:init(32, 32)
  buffer:setRenderTable { layer, buffer }
  prop:setTexture(buffer)
  MOAIRenderMgr.setBufferTable { buffer, buffer }
  t.equal(t.frame():getSize(), 32)
  MOAIRenderMgr.setBufferTable(nil)
end)

case("a mesh that is its own level of detail", function()
  local mesh = MOAIMesh.new()
  local isTaken, levels = pcall(require "moai.lod".setLevels, mesh, { { coverage = 1, mesh = mesh } })
  assert(isTaken and levels[1] == mesh or type(levels) == "string")
end)

case("streams that lead to themselves", function()
  local memory, writer, reader = MOAIMemStream.new(), MOAIStreamWriter.new(), MOAIStreamReader.new()
  memory:open()
  memory:write "QUJD"
  memory:seek(0)
  t.log(function() memory:writeStream(memory) end)
  writer:openBase64(memory)
  t.warns("not open", function() writer:openBase64(writer) end)
  reader:openBase64(memory)
  t.warns("not open", function() reader:openBase64(reader) end)
end)

case("a file that is copied onto its own end", function()
  local source, target, reader, writer = MOAIFileStream.new(), MOAIFileStream.new(), MOAIStreamReader.new(),
    MOAIStreamWriter.new()
  target:open("growing", MOAIFileStream.APPEND)
  target:write(("QUJD"):rep(1e5))
  target:flush()
  source:open "growing"
  reader:openBase64(source)
  writer:openBase64(target)
  t.equal(writer:writeStream(reader, 1e6), 1e6)
end)

case("a folder that is copied into itself", function()
  MOAIFileSystem.affirmPath "folder/inner"
  MOAIFileSystem.copy("folder", "folder/inner/copy")
  assert(not MOAIFileSystem.checkPathExists "folder/inner/copy/inner/copy")
end)

case("particles whose state leads to itself", function()
  local system, state = MOAIParticleSystem.new(), MOAIParticleState.new()
  state:setTerm(0)
  state:setNext(state)
  system:reserveParticles(10)
  system:reserveStates(1)
  system:setState(1, state)
  system:start():surge(10)
  t.wait(3)
  assert(not system:stop():isIdle())
end)

case("values that contain themselves", function()
  t.warns("contains itself", function() MOAIJsonParser.encode(ring()) end)
  t.contains(select(2, pcall(require "moai.save".write, "ring", ring())), "contains itself")
  local procedure = require "moai.rpc".define("ring", "server")
  assert(not pcall(procedure.send, procedure, ring()))
  local copy = loadstring(MOAISerializer.serializeToString(ring()))()
  assert(copy.a == copy)
end)

case("values that double", function()
  local text = ("a"):rep(1e4)
  t.warns("too large", function() MOAIJsonParser.encode(doubled(text)) end)
  t.contains(select(2, pcall(require "moai.save".write, "doubled", doubled(text))), "too large")
  local procedure = require "moai.rpc".define("doubled", "server")
  assert(not pcall(procedure.send, procedure, doubled(text)))
  assert(#MOAISerializer.serializeToString(doubled(text)) < 2e4)
end)

case("an interface that is its own index", function()
  local prop, interface = MOAIProp.new(), {}
  interface.__index = setmetatable(interface, interface)
  prop:setInterface(interface)
  t.contains(select(2, pcall(function() return prop.missing end)), "loop")
end)

case("a button that is its own picture", function()
  local ui = require "moai.ui"
  local picture = ui.space()
  local button = ui.button { picture = picture }
  local column = ui.column { button }
  t.contains(select(2, pcall(button.set, button, { picture = column })), "within itself")
  t.contains(select(2, pcall(ui.button, { picture = picture })), "already")
  ui.show(require "moai.stage".open { width = 32, height = 32, zoom = 1 }, column)
  button:set { picture = ui.space() }
  column:add(picture)
  t.frame()
end)
