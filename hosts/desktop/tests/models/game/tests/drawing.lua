local model, rig, test = require "moai.model", require "tests.support.rig", require "moai.test"

local BLACK, WHITE, RED, GREEN = { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, 0 }, { 0, 1, 0 }
local MATTE = '{ "pbrMetallicRoughness": { "metallicFactor": 0 } }'

local function unlit(pbr, more)
  return ('{ "pbrMetallicRoughness": { %s }, "extensions": { "KHR_materials_unlit": {} }%s }'):format(pbr, more or "")
end

local function isLit(color) return color[1] > 0.3 end

test.case("the nearest mesh is seen, and translucent ones are blended from the back", function()
  local layer = rig.open()
  rig.put(layer, rig.square(unlit('"baseColorFactor": [0, 0, 1, 0.5]', ', "alphaMode": "BLEND"')), 0, 1, 3)
  rig.put(layer, rig.square(unlit('"baseColorFactor": [1, 1, 1, 0.5]', ', "alphaMode": "BLEND"')), 0, 1, 2)
  local near = rig.put(layer, rig.square(unlit '"baseColorFactor": [1, 0, 0, 0.1]'), 0, 0, 1)
  rig.put(layer, rig.square(unlit '"baseColorFactor": [0, 1, 0, 1]'), 1, 0, 0)
  local at = rig.frame()
  test.near({ at(0.5, -0.5), at(1.5, -0.5), at(0.5, 0.5) }, { RED, GREEN, { 0.5, 0.25, 0.75 } }, 0.01)
  near:setLoc(0, 0, -1)
  test.equal(rig.frame()(0.5, -0.5), GREEN)
end)

test.case("a texture is wrapped, transformed and masked", function()
  local layer = rig.open()
  rig.picture("map.png", RED, { 0, 1, 0, 0.2 })
  local twice = '"baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 1] } } }'
  rig.put(layer, rig.square(unlit(twice)), 0, 2)
  rig.put(layer, rig.square(unlit(twice, ', "alphaMode": "MASK"')), 0, -2)
  local at = rig.frame()
  test.near({ at(-0.75, 2), at(-0.25, 2), at(0.25, 2) }, { RED, GREEN, RED }, 0.01)
  test.near({ at(0.25, -2), at(0.75, -2) }, { RED, BLACK }, 0.01)
end)

test.case("only a front is drawn, even when it is mirrored, and takes the instance's colour", function()
  local layer = rig.open()
  rig.put(layer, rig.square(unlit ""), -2.5):setRot(0, 180, 0)
  rig.put(layer, rig.square(unlit("", ', "doubleSided": true')), 0):setRot(0, 180, 0)
  local mirrored = rig.put(layer, rig.square(unlit ""), 2.5)
  mirrored:setScl(-1, 1, 1)
  mirrored:setColor(0, 1, 0)
  local at = rig.frame()
  test.equal({ at(-2.5, 0), at(0, 0), at(2.5, 0) }, { BLACK, WHITE, GREEN })
end)

test.case("each instance is skinned and morphed by itself, in one draw call", function()
  local layer, flag = rig.open(), model.load "flag.gltf"
  local tall, wide = rig.put(layer, flag:instantiate(), -3, -3), rig.put(layer, flag:instantiate(), 1, -3)
  tall:find("top"):setLoc(0, 3, 0)
  wide:find("cloth"):setWeight("gust", 1)
  local at = rig.frame()
  test.equal({ isLit(at(-2.5, -0.5)), at(1.5, -0.5) }, { true, BLACK })
  test.equal({ isLit(at(2.4, -1.2)), at(-1.6, -1.2) }, { true, BLACK })
  test.equal(MOAIRenderMgr.getPerformanceDrawCount(), 1)
end)

test.case("a point has a range, a spot has a cone, and a light that is hidden or gone gives none", function()
  local layer = rig.open()
  rig.put(layer, rig.square(MATTE)):setScl(4, 4, 1)
  local point = rig.put(layer, model.light("point", { color = RED, range = 2, intensity = 3 }), -2, 0, 1)
  local spot = rig.put(layer, model.light("spot", { color = GREEN, innerAngle = 15, outerAngle = 20 }), 2, 0, 2)
  local at = rig.frame()
  test.equal({ isLit(at(-2, 0)), at(-2, 2), at(2, 0)[2] > 0.8, at(2, 1) }, { true, BLACK, true, BLACK })
  point:setVisible(false)
  layer:removeProp(spot)
  at = rig.frame()
  test.equal({ at(-2, 0), at(2, 0) }, { BLACK, BLACK })
end)

test.case("a normal map turns the surface towards the light", function()
  local layer = rig.open()
  rig.picture("map.png", { 0.1, 0.5, 0.8 }, { 0.9, 0.5, 0.8 }, { 0.5, 0.9, 0.8 }, { 0.5, 0.1, 0.8 })
  rig.put(layer, rig.square '{ "pbrMetallicRoughness": { "metallicFactor": 0 }, "normalTexture": { "index": 0 } }')
  local sun = rig.put(layer, model.light "sun")
  sun:setRot(0, 70, 0)
  local at = rig.frame()
  test.equal({ at(-0.75, 0), isLit(at(-0.25, 0)) }, { BLACK, true })
  sun:setRot(-70, 0, 0)
  at = rig.frame()
  test.equal({ isLit(at(0.25, 0)), at(0.75, 0) }, { true, BLACK })
end)

test.case("a sun casts the shadow of a mesh that is out of view", function()
  local layer = rig.open()
  rig.put(layer, rig.square(MATTE)):setScl(4, 4, 1)
  local caster = rig.put(layer, rig.square(MATTE), 8, 0, 6)
  rig.put(layer, model.light("sun", { shadows = true })):setRot(0, 45, 0)
  local at = rig.frame()
  test.equal({ at(2, 0), at(2, 1.3), at(0.7, 0), isLit(at(-2, 0)) }, { BLACK, at(-2, 0), at(-2, 0), true })
  caster:setCastsShadows(false)
  test.equal(rig.frame()(2, 0), at(-2, 0))
end)

test.case("200 running characters and their shadows take two draw calls", function()
  local layer = rig.open()
  rig.put(layer, model.light("sun", { shadows = true }))
  for number = 0, 199 do
    local knight = rig.put(layer, model.load("knight.glb"):instantiate(), number % 20 / 3 - 3, number / 40 - 3)
    knight:play("run", { time = number / 9 })
    layer:insertProp(MOAIProp.new())
  end
  rig.frame()
  test.equal(MOAIRenderMgr.getPerformanceDrawCount(), 2)
end)
