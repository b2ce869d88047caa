local model, test = require "moai.model", require "moai.test"

local rig = {}

local SIDE, UNITS = 80, 8

-- Starts a game whose layer looks down the z axis without perspective, and shows x and y from -4 to 4.
function rig.open()
  test.start { draws = true }
  MOAISim.openWindow("models", SIDE, SIDE)
  local layer, viewport, camera = MOAILayer.new(), MOAIViewport.new(), MOAICamera.new()
  viewport:setSize(SIDE, SIDE)
  viewport:setScale(UNITS, UNITS)
  camera:setOrtho(true)
  camera:setFarPlane(40)
  camera:setLoc(0, 0, 20)
  layer:setViewport(viewport)
  layer:setCamera(camera)
  MOAIRenderMgr.setRenderTable { layer }
  return layer
end

-- Takes a step, and returns a function that gives the colour of that frame at a point of the world.
function rig.frame()
  local image = MOAIImage.new()
  MOAIRenderMgr.grabNextFrame(image)
  test.step()
  return function(x, y)
    local r, g, b = image:getRGBA(SIDE / 2 + x * SIDE / UNITS, SIDE / 2 - y * SIDE / UNITS)
    return { r, g, b }
  end
end

function rig.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

-- Writes a picture of one row, with a pixel for each colour.
function rig.picture(path, ...)
  local image = MOAIImage.new()
  image:init(select("#", ...), 1)
  for x, color in ipairs { ... } do image:setRGBA(x - 1, 0, color[1], color[2], color[3], color[4] or 1) end
  image:writePNG(path)
end

local SQUARE = [[{
  "asset": { "version": "2.0" }, "nodes": [{ "name": "square", "mesh": 0 }], "materials": [%s],
  "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 6, "material": 0 }] }],
  "accessors": [
    { "bufferView": 0, "componentType": 5120, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
    { "bufferView": 0, "byteOffset": 4, "componentType": 5121, "count": 4, "type": "VEC2" }
  ],
  "bufferViews": [{ "buffer": 0, "byteLength": 32, "byteStride": 8 }],
  "buffers": [{ "uri": "%s", "byteLength": 32 }],
  "textures": [{ "source": 0, "sampler": 0 }], "samplers": [{ "magFilter": 9728 }], "images": [{ "uri": "map.png" }],
  "extensionsUsed": ["KHR_mesh_quantization"], "extensionsRequired": ["KHR_mesh_quantization"]
}]]

local squares = 0

-- Returns an instance of a new model, which is a square from -1 to 1 with this material. Its texture 0 is map.png.
function rig.square(material, bufferName)
  squares = squares + 1
  rig.write("square.bin", "\255\255\0\0\0\1\0\0" .. "\1\255\0\0\1\1\0\0" .. "\1\1\0\0\1\0\0\0" .. "\255\1\0\0\0\0\0\0")
  rig.write(squares .. ".gltf", SQUARE:format(material, bufferName or "square.bin"))
  return model.load(squares .. ".gltf"):instantiate()
end

function rig.put(layer, prop, x, y, z)
  prop:setLoc(x or 0, y or 0, z or 0)
  layer:insertProp(prop)
  return prop
end

return rig
