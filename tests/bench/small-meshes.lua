-- Props that share a mesh of twelve triangles, each turned from Lua.
local scene = dofile("scene.lua")
local format, buffer, mesh = MOAIVertexFormat.new(), MOAIVertexBuffer.new(), MOAIMesh.new()
format:declareCoord(1, MOAIVertexFormat.GL_FLOAT, 2)
buffer:setFormat(format)
buffer:reserveVerts(36)
for i = 1, 36 do buffer:writeFloat(6 * math.cos(i), 6 * math.sin(i)) end
buffer:bless()
mesh:setVertexBuffer(buffer)
local props = {}
for i = 1, scene.size(20000) do
  props[i] = scene.sprite(i)
  props[i]:setDeck(mesh)
end
scene.measure("small-meshes", function(frame)
  for i, prop in ipairs(props) do prop:setRot((frame + i) % 360) end
end, MOAIRenderMgr.getPerformanceDrawCount)
