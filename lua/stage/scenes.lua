-- Scenes. Each has layers, a camera, and an action that is the root of the action tree while the scene is on top.
local private, options, newLayer, newCamera, lights = ...
local MOAICoroutine, MOAITimer, raise = private.MOAICoroutine, private.MOAITimer, private.arguments.raise

local ipairs, pairs, setmetatable, type, huge, insert, remove, yield =
  ipairs, pairs, setmetatable, type, math.huge, table.insert, table.remove, coroutine.yield

local HUD_ORDER = 1000

---A screen of a game. It has `sprite`, `text` and the other functions of its `world` layer. A game may add fields.
---@class moai.stage.Scene: moai.stage.Makers
---@field width number # What is in view, with no zoom.
---@field height number
---@field world moai.stage.Layer # It is seen through the camera.
---@field hud moai.stage.Layer # It is in front, and does not move.
---@field camera moai.stage.Camera
---@field action MOAIAction # The parent of all that starts while the scene is on top.
---@field stage moai.stage.Stage
---@field [any] any
local Scene = {}

---@class moai.stage.Makers
---@field sprite fun(self, file: string, options?: moai.stage.SpriteOptions): moai.stage.Sprite
---@field text fun(self, text: string|number, options?: moai.stage.TextOptions): moai.stage.Text
---@field rect fun(self, options: moai.stage.ShapeOptions): moai.stage.Rect
---@field circle fun(self, options: moai.stage.ShapeOptions): moai.stage.Prop
---@field polygon fun(self, options: moai.stage.ShapeOptions): moai.stage.Prop
---@field line fun(self, options: moai.stage.ShapeOptions): moai.stage.Prop
---@field patch fun(self, file: string, options?: moai.stage.ShapeOptions): moai.stage.Rect
---@field map fun(self, file: string, options?: { x: number?, y: number?, priority: integer? }): moai.stage.Map
---@field propAt fun(self, x: number, y: number): moai.stage.Prop?

---@param caller string
---@param scene any
local function check(caller, scene) options.checkSelf(caller, scene, "cleanups") end

-- For what nothing would clean up.
---@param caller string
---@param scene any
local function checkNotLeft(caller, scene)
  check(caller, scene)
  if scene.hasLeft then raise(caller .. ": the scene has been left") end
end

for _, name in ipairs { "sprite", "text", "rect", "circle", "polygon", "line", "patch", "map", "propAt" } do
  Scene[name] = function(self, first, second)
    check(name, self)
    return self.world[name](self.world, first, second)
  end
end

---Adds a layer. Of two with the same order, the newer is in front.
---@param given? moai.stage.LayerOptions
---@return moai.stage.Layer layer
function Scene:layer(given)
  check("layer", self)
  local layer, position = newLayer(self, given), #self.layers + 1
  while position > 1 and self.layers[position - 1].order > layer.order do position = position - 1 end
  insert(self.layers, position, layer)
  layer:setParent(self.transform)
  return layer
end

---@param layer moai.stage.Layer
function Scene:removeLayer(layer)
  for position = #self.layers, 1, -1 do
    if self.layers[position] == layer then remove(self.layers, position) end
  end
end

---Makes a round light, which brightens the layers whose order is below 100. Its scale is its radius.
---@param given? moai.stage.LightOptions
---@return moai.stage.Prop light
function Scene:light(given)
  check("light", self)
  return lights.new(self, given)
end

---Sets the light that is everywhere. It is dark grey once the scene has a light. Returns it, so that it can be eased.
---@param color string|number[]
---@return MOAIColor ambient
function Scene:setAmbient(color)
  check("setAmbient", self)
  options.expect("setAmbient", "color", options.color, color)
  local ambient, r, g, b = lights.of(self).ambient, options.toColor(color)
  ambient:setColor(r, g, b)
  return ambient
end

---Sets the colour behind all its layers. With alpha, it dims the scene under an overlay.
---@param color string|number[]
function Scene:setBackground(color)
  check("setBackground", self)
  options.expect("setBackground", "color", options.color, color)
  if not self.backdrop then
    local layer = self:layer { fixed = true }
    self:removeLayer(layer)
    layer.order, self.backdrop = -huge, layer:rect { width = self.width, height = self.height }
    insert(self.layers, 1, layer)
  end
  self.backdrop:setColor(options.toColor(color))
end

---Starts a coroutine, in which `wait` can be called.
---@param body function
---@return MOAICoroutine action
function Scene:run(body, ...)
  check("run", self)
  options.expect("run", "body", options.callback, body)
  local action = MOAICoroutine.new()
  action:run(body, ...)
  return action:attach(self.action)
end

---Calls a function in each step, with the step's seconds.
---@param update fun(dt: number)
---@return MOAICoroutine action
function Scene:onStep(update)
  check("onStep", self)
  options.expect("onStep", "update", options.callback, update)
  return self:run(function()
    local dt = yield()
    while not self.hasLeft do
      update(dt)
      dt = yield()
    end
  end)
end

---@param caller string
---@param scene moai.stage.Scene
---@param seconds number
---@param mode integer
---@param callback function
---@return MOAITimer
local function startTimer(caller, scene, seconds, mode, callback)
  check(caller, scene)
  options.expect(caller, "seconds", mode == MOAITimer.LOOP and options.positive or options.size, seconds)
  options.expect(caller, "callback", options.callback, callback)
  local timer = MOAITimer.new()
  timer:setSpan(math.max(seconds, 1e-6))
  timer:setMode(mode)
  timer:setListener(MOAITimer.EVENT_TIMER_END_SPAN, function()
    if not scene.hasLeft then callback() end
  end)
  return timer:start(scene.action)
end

---Calls a function once, after a time. Stop the timer to cancel that.
---@param seconds number
---@param callback function
---@return MOAITimer timer
function Scene:after(seconds, callback) return startTimer("after", self, seconds, MOAITimer.NORMAL, callback) end

---Calls a function again and again, until the timer is stopped.
---@param seconds number
---@param callback function
---@return MOAITimer timer
function Scene:every(seconds, callback) return startTimer("every", self, seconds, MOAITimer.LOOP, callback) end

---Suspends a coroutine for a time, or until an action such as an ease has ended.
---@param what number|MOAIAction
function Scene:wait(what)
  check("wait", self)
  if not MOAICoroutine.currentThread() then raise("wait: only a coroutine can wait; start one with scene:run") end
  if type(what) == "userdata" then return MOAICoroutine.blockOnAction(what) end
  options.expect("wait", "seconds", options.size, what)
  local left = what
  repeat left = left - yield() until left < 1e-4
end

---Adds a handler of `moai.input` that runs only while the scene is on top. Returns a function that removes it.
---@param event moai.input.Event
---@param handler function
---@return function remove
function Scene:on(event, handler)
  checkNotLeft("on", self)
  options.expect("on", "handler", options.callback, handler)
  local removers, removeHandler = self.removers, require("moai.input").on(event, function(...)
    if self.hasInput then return handler(...) end
  end)
  removers[removeHandler] = true
  return function()
    removers[removeHandler] = nil
    removeHandler()
  end
end

---Makes controls as `moai.input` does, which are enabled only while the scene is on top and no text field is in use.
---@param sources table<string, string|string[]>
---@param given? moai.input.Options
---@return moai.input.Controls controls
function Scene:controls(sources, given)
  checkNotLeft("controls", self)
  local controls = require("moai.input").new(sources, given)
  self.allControls[#self.allControls + 1] = controls
  controls:setEnabled(self.hasInput == true and not self.isTyping)
  return controls
end

---Adds a function that is called when the scene is left, such as to stop its music.
---@param cleanup function
function Scene:onLeave(cleanup)
  checkNotLeft("onLeave", self)
  options.expect("onLeave", "cleanup", options.callback, cleanup)
  self.cleanups[#self.cleanups + 1] = cleanup
end

---Returns where the mouse or a finger is in its world.
---@return number x
---@return number y
function Scene:getPointer() return self.world:wndToWorld(require("moai.input").pointer()) end

---@param hasInput boolean
---@param isTyping? boolean
function Scene:setInput(hasInput, isTyping)
  self.hasInput, self.isTyping = hasInput, isTyping
  for _, controls in ipairs(self.allControls) do controls:setEnabled(hasInput and not isTyping) end
  if not hasInput and self.router then self.router:suspend() end
end

---@param width number
---@param height number
function Scene:resize(width, height)
  self.camera:addLoc((width - self.width) / 2, (height - self.height) / 2)
  self.width, self.height = width, height
  if self.backdrop then self.backdrop:setSize(width, height) end
  if self.router then self.router:invalidate() end
end

-- Its actions are not stopped, which would call their listeners. They are no longer in the tree, and are collected.
function Scene:leave()
  self:setInput(false)
  for position = #self.cleanups, 1, -1 do private.handlers.call(self.cleanups[position], 0) end
  for removeHandler in pairs(self.removers) do removeHandler() end
  for _, controls in ipairs(self.allControls) do private.releaseControls(controls) end
  self.hasLeft, self.cleanups, self.removers, self.allControls = true, {}, {}, {}
end

-- Lets go of what a scene that is out of view still holds. Compiled code may keep the scene itself for a while.
function Scene:release()
  for _, layer in ipairs(self.layers) do layer:clear() end
  for _, layer in ipairs(self.layers) do layer:getPartition().action = nil end
  self.camera:follow(nil)
  self.layers, self.assets, self.lighting, self.router, self.action = {}, {}, nil, nil, private.MOAIAction.new()
end

local scenes = { methods = Scene }

-- Completes a table that has the stage, the size and the action.
---@param scene table
---@param metatable table
---@param background? string|number[]
---@return moai.stage.Scene
function scenes.setUp(scene, metatable, background)
  setmetatable(scene, metatable)
  scene.layers, scene.assets, scene.cleanups, scene.removers, scene.allControls = {}, {}, {}, {}, {}
  scene.transform, scene.camera = private.MOAITransform2D.new(), newCamera(scene)
  scene.world, scene.hud = scene:layer(), scene:layer { order = HUD_ORDER, fixed = true }
  if background then scene:setBackground(background) end
  return scene
end

return scenes
