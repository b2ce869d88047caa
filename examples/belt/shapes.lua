-- The rocks and rings, which are meshes made at start-up, the shader that lights them, and the ship's model.
local lod = require "moai.lod"
local model = require "moai.model"

local shapes = {}

---@alias Corner number[] x, y and z, then red, green and blue

local format = MOAIVertexFormat.new()
format:declareCoord(1, MOAIVertexFormat.GL_FLOAT, 3)
format:declareColor(2, MOAIVertexFormat.GL_UNSIGNED_BYTE)

-- Each face takes its normal from how the position changes across it, so the meshes need none.
local shader = MOAIShader.new()
shader:setVertexAttribute(1, "position")
shader:setVertexAttribute(2, "color")
shader:reserveUniforms(3)
shader:declareUniform(1, "toClip", MOAIShader.UNIFORM_WORLD_VIEW_PROJ)
shader:declareUniform(2, "toView", MOAIShader.UNIFORM_WORLD_VIEW)
shader:declareUniform(3, "tint", MOAIShader.UNIFORM_PEN_COLOR)
shader:load([[
  attribute vec4 position, color;
  uniform mat4 toClip, toView;
  uniform vec4 tint;
  varying vec3 place, paint;
  void main() {
    place = (position * toView).xyz;
    paint = color.rgb * tint.rgb;
    gl_Position = position * toClip;
  }
]], [[
  varying vec3 place, paint;
  void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    float sun = max(dot(normal, vec3(-0.66, 0.58, 0.48)), 0.0), glow = max(dot(normal, vec3(0.8, -0.6, 0.0)), 0.0);
    vec3 lit = paint * (vec3(0.2, 0.19, 0.32) + sun * vec3(1.15, 0.95, 0.75) + glow * vec3(0.1, 0.35, 0.5));
    float depth = -place.z;
    gl_FragColor = vec4(mix(lit, vec3(0.2, 0.13, 0.3), min(depth / 620.0, 1.0)), 1.0) * smoothstep(600.0, 500.0, depth);
  }
]])

---@param corners Corner[] Three for each triangle, anticlockwise.
---@return MOAIMesh
local function newMesh(corners)
  local buffer, mesh = MOAIVertexBuffer.new(), MOAIMesh.new()
  buffer:setFormat(format)
  buffer:reserveVerts(#corners)
  for _, corner in ipairs(corners) do
    buffer:writeFloat(corner[1], corner[2], corner[3])
    buffer:writeColor32(corner[4], corner[5], corner[6])
  end
  buffer:bless()
  mesh:setVertexBuffer(buffer)
  mesh:setShader(shader)
  return mesh
end

---A grid of cells, bent into a closed shape.
---@param columns integer
---@param rows integer
---@param cornerAt fun(angle: number, along: number): Corner `along` goes from 0 to 1.
---@return MOAIMesh
local function newSurface(columns, rows, cornerAt)
  local corners = {}
  for cell = 0, columns * rows - 1 do
    for _, step in ipairs { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 0 }, { 1, 1 }, { 0, 1 } } do
      local column, row = (cell + step[1]) % columns, math.floor(cell / columns) + step[2]
      corners[#corners + 1] = cornerAt(2 * math.pi * column / columns, row / rows)
    end
  end
  return newMesh(corners)
end

---A lumpy ball of 720 triangles, with craters.
---@param seed number
---@return MOAIMesh
local function newRock(seed)
  return newSurface(24, 15, function(angle, along)
    local girth = along % 1 == 0 and 0 or math.sin(math.pi * along)
    local x, y, z = girth * math.cos(angle), girth * math.sin(angle), -math.cos(math.pi * along)
    local lumps = math.sin(2.1 * x + seed) * math.sin(2.7 * y + 2 * seed) + 0.6 * math.sin(3.9 * z + 2 * x + 3 * seed)
    local pits = math.sin(6 * x + 5 * seed) * math.sin(7 * y + seed) * math.sin(6 * z + 7 * seed)
    local reach, shade = 1 + 0.15 * lumps - 0.22 * math.max(pits, 0), 0.72 + 0.1 * lumps - 0.45 * math.max(pits, 0)
    return { reach * x, 0.85 * reach * y, reach * z, shade, 0.88 * shade, 0.8 * shade }
  end)
end

shapes.rocks = {}
for seed = 1, 5 do
  shapes.rocks[seed] = newRock(seed)
  lod.setLevels(shapes.rocks[seed], { { coverage = 0.16, ratio = 0.4 }, { coverage = 0.07, ratio = 0.15 } })
end

shapes.ring = newSurface(30, 6, function(angle, along)
  local through = 2 * math.pi * (along % 1)
  local reach = 1 + 0.1 * math.cos(through)
  return { reach * math.cos(angle), reach * math.sin(angle), 0.1 * math.sin(through), 1, 1, 1 }
end)

shapes.ship = model.load "ship.glb"

return shapes
