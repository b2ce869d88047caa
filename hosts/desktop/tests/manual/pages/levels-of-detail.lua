local page, test = require "page", require "moai.test"

local MESHES = [[
  local function disc(sides)
    local format, vertices, mesh = MOAIVertexFormat.new(), MOAIVertexBuffer.new(), MOAIMesh.new()
    format:declareCoord(1, MOAIVertexFormat.GL_FLOAT, 3)
    vertices:setFormat(format)
    vertices:reserveVerts(sides)
    for side = 1, sides do vertices:writeFloat(math.cos(side * 6.28 / sides), math.sin(side * 6.28 / sides), 0) end
    vertices:bless()
    mesh:setVertexBuffer(vertices)
    mesh:setPrimType(MOAIMesh.GL_TRIANGLE_FAN)
    return mesh
  end
  local rock, speck = disc(40), disc(3)
]]

test.case("a smaller prop has a coarser level", function()
  local _, lod = page.start(page.STAGE, MESHES, page.block "lod.setLevels", "return lod")
  for level, scale in ipairs { 9, 3, 0.4 } do
    _G.prop:setScl(scale)
    test.step()
    test.equal(lod.levelOf(_G.prop, _G.layer), level)
  end
end)
