-- Times loading one model from a pak in both forms. scripts/race-models packages this with the model under two names,
-- of which `package` cooks only the first.
local model = require "moai.model"
local RUNS = 15

-- A frame is drawn after each load, since textures and buffers reach the GPU only then.
MOAISim.openWindow("loading", 16, 16)
local layer, viewport, camera = MOAILayer.new(), MOAIViewport.new(), MOAICamera.new()
viewport:setSize(16, 16)
viewport:setScale(16, 16)
layer:setViewport(viewport)
layer:setCamera(camera)
MOAIRenderMgr.setRenderTable { layer }

local function show(loaded)
  local instance = loaded:instantiate()
  local scale = 1 / math.max(instance:getDims())
  instance:setScl(scale, scale, scale)
  instance:setLoc(0, 0, -20)
  layer:insertProp(instance)
end

local function timeOnce(name, isCooked)
  local start = os.clock()
  local loaded = model.load(name)
  local loading = os.clock() - start
  assert(loaded:isCooked() == isCooked)
  show(loaded)
  coroutine.yield()
  return loading, os.clock() - start
end

MOAICoroutine.new():run(function()
  for _, name in ipairs { "model.source", "model.glb" } do
    local loading, drawing = math.huge, math.huge
    for _ = 1, RUNS do
      local loaded, drawn = timeOnce(name, name == "model.glb")
      loading, drawing = math.min(loading, loaded), math.min(drawing, drawn)
      -- A model that is still in use would not be loaded again.
      layer:clear()
      coroutine.yield()
      collectgarbage()
      collectgarbage()
    end
    local form = name == "model.glb" and "cooked" or "GLB"
    print(("%-6s  load %8.2f ms  with the first frame %8.2f ms"):format(form, 1000 * loading, 1000 * drawing))
  end
  os.exit(0)
end)
