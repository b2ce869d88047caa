local _, private = ...
local runPart, raise = private.runPart, private.arguments.raise

require "moai.input"
local options = runPart("options", private)
local props = runPart("props", private, options)
local sprites = runPart("sprites", private, options, props)
local labels = runPart("labels", private, options, props)
local makers = runPart("shapes", private, options, props, sprites)
local mapProps, collisions = runPart("map_props", private, props, labels), runPart("collisions", private)
makers.sprite, makers.text = sprites.new, labels.new
makers.map = runPart("maps", private, options, props, mapProps, collisions)
local newLayer = runPart("layers", private, options, props, makers)
local display = runPart("display", private, newLayer)
local lights = runPart("lights", private, options, props, newLayer, display)
local scenes = runPart("scenes", private, options, newLayer, runPart("camera", private, options, props), lights)
local transitions = runPart("transitions", private, options, scenes, display, newLayer)

-- For `moai.ui`.
private.stageParts = { options = options, sprites = sprites, labels = labels }

local DEFAULT_WIDTH, DEFAULT_HEIGHT = 800, 600

---A window with sprites, text, shapes, maps, lights and scenes. [The stage](guides/stage.md) is its guide.
---@class moai.stage
local module = {}

---@class moai.stage.Stage
local Stage = options.join(scenes.methods)

local OPTIONS = {
  title = options.string, width = options.count, height = options.count, zoom = options.positive,
  scale = options.oneOf { fit = true, fill = true, integer = true }, filter = options.oneOf(sprites.FILTERS),
  background = options.color, font = options.font,
}

---@type moai.stage.Stage?
local opened

---Opens the window, once. The origin is at the upper left, and y points down.
---@param given? moai.stage.Options
---@return moai.stage.Stage stage
function module.open(given)
  if given == module then raise "call 'open' with a dot, and not a colon" end
  local own = options.join({ width = DEFAULT_WIDTH, height = DEFAULT_HEIGHT }, options.check("open", given, OPTIONS))
  if opened then raise "open: the stage is open already" end
  local stage = { width = own.width, height = own.height, font = own.font, action = private.MOAIActionMgr.getRoot() }
  stage.filter = sprites.FILTERS[own.filter or own.scale == "integer" and "nearest" or "linear"]
  stage.stage, stage.scenes, stage.shown, stage.hasInput = stage, { stage }, { stage }, true
  stage.left, stage.persistent = {}, transitions.newGroup():start()
  -- Rooms belong to no scene.
  private.persistentAction = stage.persistent
  display.open(stage, own)
  opened = stage --[[@as moai.stage.Stage]]
  scenes.setUp(stage, { __index = Stage }, own.background)
  display.compose(stage)
  return opened
end

---Returns the stage that has been opened, for a game's other files and its tests.
---@return moai.stage.Stage stage
function module.get() return opened or raise "get: the stage has not been opened" end

---What `open` takes.
---@class moai.stage.Options
---@field title? string
---@field width? integer # 800 by default.
---@field height? integer # 600 by default.
---@field scale? "fit"|"fill"|"integer" # How the picture is scaled to the window. `"fit"` by default.
---@field zoom? number # How much larger the window begins. By default, the largest whole number within 1280 x 720.
---@field filter? "nearest"|"linear" # For pictures. By default `"nearest"` with the scale `"integer"`, else `"linear"`.
---@field background? string|number[] # Black by default.
---@field font? string|MOAIFont # For text and menus. By default it is the built-in one.

---The lowest scene, with the stack of scenes over it.
---@class moai.stage.Stage: moai.stage.Scene
---@field persistent MOAIAction # Its children run whichever scene is on top.

---@param caller string
---@param stage table
---@param build any
local function check(caller, stage, build)
  options.checkSelf(caller, stage, "effects")
  if caller ~= "pop" then options.expect(caller, "build", options.callback, build) end
end

---Pauses the top scene, and puts a new one over it, which a function builds at once.
---@param build fun(scene: moai.stage.Scene)
---@param given? moai.stage.ChangeOptions
---@return moai.stage.Scene scene
function Stage:push(build, given)
  check("push", self, build)
  return transitions.change("push", self, #self.scenes, build, given)
end

---Leaves the top scene, and goes on with the one under it, which it returns.
---@param given? moai.stage.ChangeOptions
---@return moai.stage.Scene scene
function Stage:pop(given)
  check("pop", self)
  if #self.scenes == 1 then raise "pop: no scene has been pushed" end
  return transitions.change("pop", self, #self.scenes - 1, nil, given)
end

---Leaves the top scene, if one has been pushed, and pushes a new one.
---@param build fun(scene: moai.stage.Scene)
---@param given? moai.stage.ChangeOptions
---@return moai.stage.Scene scene
function Stage:replace(build, given)
  check("replace", self, build)
  return transitions.change("replace", self, math.max(#self.scenes - 1, 1), build, given)
end

---Leaves all scenes that have been pushed, and pushes a new one.
---@param build fun(scene: moai.stage.Scene)
---@param given? moai.stage.ChangeOptions
---@return moai.stage.Scene scene
function Stage:reset(build, given)
  check("reset", self, build)
  return transitions.change("reset", self, 1, build, given)
end

---Returns the scene that is on top, which may be the stage itself.
---@return moai.stage.Scene scene
function Stage:getScene() return self.scenes[#self.scenes] end

local EFFECT = options.kind("a file name or a MOAIShader", function(value)
  return type(value) == "string" or type(value) == "userdata" and value.loadFragment
end)

---Passes the whole picture through a fragment shader, after any other effects. The uniforms `time` and `size` are set
---if it has them.
---@param source string|MOAIShader
---@return MOAIShader shader
function Stage:addEffect(source)
  options.checkSelf("addEffect", self, "effects")
  options.expect("addEffect", "source", EFFECT, source)
  return display.addEffect(self, source)
end

---Removes an effect.
---@param shader MOAIShader
function Stage:removeEffect(shader)
  options.checkSelf("removeEffect", self, "effects")
  display.removeEffect(self, shader)
end

return module
