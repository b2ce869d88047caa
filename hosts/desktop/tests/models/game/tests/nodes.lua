local lod, model, rig, test = require "moai.lod", require "moai.model", require "tests.support.rig", require "moai.test"

local function flag() return model.load("flag.gltf"):instantiate() end
local function height(instance) return (select(2, instance:find("top"):getLoc())) end
local function angle(instance) return (select(3, instance:find("top"):getRot())) end

test.case("nodes are transforms and props that follow their instance", function()
  local layer = rig.open()
  local instance = rig.put(layer, flag(), 2, 0, 0)
  local cloth = instance:find "cloth"
  test.step()
  test.equal(instance:getModel():getNodeNames(), { "cloth", "foot", "top", "lamp" })
  test.equal({ instance:find("top"):getWorldLoc() }, { 2, 1, 0 })
  test.equal({ cloth:getClassName(), instance:find("lamp"):getIntensity() }, { "MOAIModelMesh", 12 })
  test.equal({ instance:find "nothing" == nil, instance:getMeshes()[1] == cloth }, { true, true })
  test.equal(cloth:getPartition() == layer:getPartition(), true)
  instance:setVisible(false)
  layer:removeProp(instance)
  test.step()
  test.equal({ cloth:isVisible(), cloth:getPartition() == nil }, { false, true })
end)

test.case("whatever picking finds leads to the instance", function()
  local layer = rig.open()
  local instance = rig.put(layer, flag())
  test.step()
  local hit = layer:getPartition():propForRay(0.5, 1, 5, 0, 0, -1)
  test.equal({ hit:getInstance() == instance, instance:find("cloth"):getInstance() == instance }, { true, true })
end)

test.case("a clip plays backwards from its end", function()
  local instance = rig.put(rig.open(), flag())
  local rise = instance:play("rise", { loop = false, reverse = true })
  test.wait(0.25)
  test.near(rise:getTime(), 0.75, 0.04)
  test.waitUntil(function() return not rise:isBusy() end)
  test.near(height(instance), 1, 1e-4)
end)

test.case("a fade waits while its clip's parent is paused, and ends at exactly 0", function()
  local instance, parent = rig.put(rig.open(), flag()), MOAIAction.new():start()
  local rise = instance:play("rise", { parent = parent })
  rise:fadeOut(0.2)
  parent:pause()
  test.wait(0.5)
  test.equal(rise:getWeight(), 1)
  parent:start()
  test.wait(0.5)
  test.equal(rise:getWeight(), 0)
end)

test.case("a clip is a timer, and poses the nodes and the bounds in the same step", function()
  local instance = rig.put(rig.open(), flag())
  local rise = instance:play("rise", { loop = false })
  test.wait(0.5)
  test.near(height(instance), 1 + 2 * rise:getTime(), 1e-4)
  test.near(select(2, instance:find("top"):getWorldLoc()), height(instance), 1e-4)
  test.waitUntil(function() return not rise:isBusy() end)
  test.near({ height(instance), instance:find("cloth"):getWeight "gust", rise:getLength() }, { 3, 1, 1 }, 1e-4)
  test.near(select(5, instance:find("cloth"):getWorldBounds()), 4, 1e-4)
  instance:stop()
  test.step()
  test.near({ height(instance), instance:find("cloth"):getWeight(1) }, { 1, 0 }, 1e-4)
end)

test.case("clips are blended by their weights, with the rest pose for what is missing", function()
  rig.open()
  local instance = flag()
  local bend = instance:play("bend", { speed = 0, time = 0.5, weight = 0.5 })
  instance:blend(2, { speed = 0, time = 0.5, weight = 4 })
  test.step()
  test.near({ angle(instance), height(instance) }, { 22.5, 2 }, 1e-3)
  bend:seekAttr(MOAIModelAnim.ATTR_WEIGHT, 1, 0.2)
  test.wait(0.3)
  test.near(angle(instance), 45, 1e-2)
end)

test.case("playing fades the other clips out, even if it is asked for in every step", function()
  rig.open()
  local instance = flag()
  local bend, rise = instance:play "bend", nil
  for _ = 1, 31 do
    rise = instance:play("rise", { fade = 1 })
    test.step()
  end
  test.near({ bend:getWeight(), rise:getWeight(), rise:getTime() }, { 0.5, 0.5, 0.5 }, 0.03)
  test.wait(0.6)
  test.equal({ bend:isActive(), rise:isActive(), angle(instance) }, { false, true, 0 })
end)

test.case("a link overrides a clip, and a script moves a node while its clip is paused", function()
  rig.open()
  local instance, handle = flag(), MOAITransform.new()
  local bend, top = instance:play "bend", instance:find "top"
  handle:setRot(0, 0, 200)
  top:setAttrLink(MOAITransform.ATTR_Z_ROT, handle)
  test.step(5)
  test.equal(angle(instance), 200)
  top:clearAttrLink(MOAITransform.ATTR_Z_ROT)
  bend:pause()
  top:setRot(0, 0, 123)
  instance:setLoc(1, 0, 0)
  test.step(2)
  test.equal(angle(instance), 123)
end)

test.case("an instance that nothing holds is collected, and its clips end", function()
  rig.open()
  local held = setmetatable({ flag() }, { __mode = "v" })
  local bend = held[1]:play "bend"
  for _ = 1, 3 do
    test.step()
    collectgarbage()
  end
  test.step(2)
  test.equal({ held[1] == nil, bend:isActive() }, { true, false })
end)

test.case("a file is loaded once, until it changes", function()
  rig.open()
  local text = assert(io.open("flag.gltf")):read "*a"
  rig.write("copy.gltf", text)
  local first = model.load "copy.gltf"
  test.equal(model.load "./copy.gltf" == first, true)
  rig.write("copy.gltf", (text:gsub('"bend"', '"sway"')))
  test.equal(model.load("copy.gltf"):getClipNames(), { "sway", "rise" })
end)

test.case("moai.lod gives a model levels", function()
  local layer, knight = rig.open(), model.load "knight.glb"
  local instance, levels = rig.put(layer, knight:instantiate()), {}
  lod.setLevels(knight, { { coverage = 0.2, ratio = 0.5 }, { coverage = 0.05, ratio = 0.2 } })
  for number, scale in ipairs { 1, 0.5, 0.1 } do
    instance:setScl(scale, scale, scale)
    test.step()
    levels[number] = lod.levelOf(instance, layer)
  end
  test.equal({ levels, lod.triangleCount(model.load "flag.gltf") }, { { 0, 1, 2 }, 4 })
  test.raises(function() lod.setLevels(knight, { { coverage = 1, mesh = MOAIMesh.new() } }) end, "a ratio")
end)

test.case("mistakes raise errors that name them", function()
  rig.open()
  test.raises(function() model.load "none.glb" end, "cannot load the model 'none.glb'")
  test.raises(function() model.load "main.lua" end, "not valid glTF")
  test.raises(function() flag():play "run" end, "no clip 'run'; it has 2: 'bend', 'rise'")
  test.raises(function() flag():play("bend", { fade = -1 }) end, "'fade'")
  test.raises(function() flag():find("cloth"):setWeight(2, 1) end, "no morph target 2")
  test.raises(function() model.light "candle" end, "no light 'candle'")
  test.raises(function() model.light("point", { shadows = true }) end, "no option 'shadows'")
  for _, name in ipairs { "../square.bin", "%2e%2e/square.bin", "/square.bin", "file:square.bin" } do
    test.raises(function() rig.square("{}", name) end, "outside the game's folder")
  end
  rig.write("map.png", "text")
  test.raises(function() rig.square '{ "emissiveTexture": { "index": 0 } }' end, "the image 'map.png'")
end)
