-- A crowd that shares one skinned model, in a sun with shadows. Each runs at its own pace. The check is the draw calls.
local scene, model = dofile("scene.lua"), require "moai.model"

local layer, camera, sun = MOAILayer.new(), MOAICamera.new(), model.light("sun", { shadows = true })
camera:setLoc(0, 9, 22)
camera:setRot(-25, 0, 0)
layer:setViewport(scene.viewport)
layer:setCamera(camera)
MOAIRenderMgr.setRenderTable { layer }
sun:setRot(-50, 30, 0)
layer:insertProp(sun)
layer:insertProp(model.light "ambient")

local knight = model.load "../assets/knight.glb"
for i = 1, scene.size(200) do
  local instance, across, along = knight:instantiate(), scene.spot(i)
  instance:setLoc(18 * across / scene.WIDTH, 0, 18 * along / scene.HEIGHT)
  instance:play("run", { time = i / 7, speed = 1 + i % 5 / 10 })
  layer:insertProp(instance)
end

scene.measure("characters", nil, MOAIRenderMgr.getPerformanceDrawCount)
