-- Puts a stage on the screen: the window, the render tables and the chain of effects.
local private, newLayer = ...
local MOAIProp, MOAIRenderMgr, raise = private.MOAIProp, private.MOAIRenderMgr, private.arguments.raise

local ipairs, floor, format, max, min, yield = ipairs, math.floor, string.format, math.max, math.min, coroutine.yield

-- A small stage is enlarged by a whole number, as far as fits in a window of this size.
local WINDOW_WIDTH, WINDOW_HEIGHT = 1280, 720

local display = {}

-- A frame buffer, and a prop that shows it over the whole stage.
---@alias stage.Surface { buffer: MOAIFrameBufferTexture, prop: any, layer: any, size: string? }

---@param stage table
---@param surface stage.Surface
local function fit(stage, surface)
  local width, height = stage.viewport:getSize()
  if surface.size ~= format("%d %d", width, height) then surface.buffer:init(width, height) end
  surface.size = format("%d %d", width, height)
  surface.prop:setSize(stage.width, stage.height)
end

---@param stage table
---@param layer any
---@return stage.Surface
function display.newSurface(stage, layer)
  local surface = { buffer = private.MOAIFrameBufferTexture.new(), prop = layer:rect { width = 0, height = 0 } }
  surface.layer = layer
  surface.prop:getDeck():setUVRect(0, 1, 1, 0)
  surface.prop:setTexture(surface.buffer)
  fit(stage, surface)
  return surface
end

-- Sets the render tables again, after a change to the scenes, the lights, the effects or the size.
---@param stage table
function display.compose(stage)
  local passes, buffers = {}, {}
  for _, scene in ipairs(stage.shown) do
    passes[#passes + 1] = scene.layers
    if scene.lighting then
      fit(stage, scene.lighting.surface)
      buffers[#buffers + 1] = scene.lighting.surface.buffer
    end
  end
  passes[#passes + 1] = stage.curtain
  for _, effect in ipairs(stage.effects) do
    fit(stage, effect)
    if effect.shader:hasUniform "size" then effect.shader:set("size", stage.width, stage.height) end
    effect.buffer:setRenderTable(passes)
    buffers[#buffers + 1], passes = effect.buffer, { effect.layer }
  end
  MOAIRenderMgr.setRenderTable(passes)
  MOAIRenderMgr.setBufferTable(buffers)
end

---@param stage table
---@param source string|MOAIShader
---@return MOAIShader
function display.addEffect(stage, source)
  local shader = source --[[@as MOAIShader]]
  if type(source) == "string" then
    if not private.MOAIFileSystem.checkFileExists(source) then raise(format("cannot find '%s'", source)) end
    shader = private.MOAIShader.new()
    shader:loadFragment(source)
  end
  local effect = display.newSurface(stage, newLayer(stage, { fixed = true })) --[[@as table]]
  effect.shader = shader
  effect.buffer:setMatchesWindow(true)
  effect.buffer:setClearColor(0, 0, 0, 1)
  effect.prop:setShader(shader)
  effect.prop:setBlendMode(MOAIProp.GL_ONE, MOAIProp.GL_ZERO)
  effect.clock = private.MOAICoroutine.new()
  effect.clock:run(function()
    local seconds = 0
    while true do
      -- A reload may add the uniform.
      if shader:hasUniform "time" then shader:set("time", seconds) end
      seconds = seconds + yield()
    end
  end)
  effect.clock:attach(stage.persistent)
  stage.effects[#stage.effects + 1] = effect
  display.compose(stage)
  return shader
end

---@param stage table
---@param shader MOAIShader
function display.removeEffect(stage, shader)
  for position = #stage.effects, 1, -1 do
    if stage.effects[position].shader == shader then table.remove(stage.effects, position).clock:stop() end
  end
  display.compose(stage)
end

-- With the scale "fill", the stage covers the window, and loses what is beyond two of the window's sides.
---@param stage table
---@param own table the options of `open`
local function fillWindow(stage, own)
  require("moai.input").on("resize", function(width, height)
    local scale = max(width / own.width, height / own.height)
    stage.viewport:setSize(width, height)
    stage.viewport:setScale(width / scale, -height / scale)
    for _, scene in ipairs(stage.scenes) do scene:resize(width / scale, height / scale) end
    display.compose(stage)
  end)
end

---@param stage table
---@param own table the options of `open`, with their defaults
function display.open(stage, own)
  local window, viewport, width, height = require "moai.window", private.MOAIViewport.new(), own.width, own.height
  private.MOAISim.openWindow(own.title or "", width, height)
  private.MOAIGfxDevice.setClearColor(0, 0, 0, 1)
  window.setScaling(own.scale == "integer" and "integer" or "fit")
  local zoom = own.zoom or max(floor(min(WINDOW_WIDTH / width, WINDOW_HEIGHT / height)), 1)
  if zoom ~= 1 then window.setSize(floor(width * zoom), floor(height * zoom)) end
  viewport:setSize(width, height)
  viewport:setScale(width, -height)
  viewport:setOffset(-1, 1)
  stage.viewport, stage.effects = viewport, {}
  if own.scale == "fill" then fillWindow(stage, own) end
end

return display
