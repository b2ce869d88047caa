-- Changes the stack of scenes, and shows the change over time.
local private, options, scenes, display, newLayer = ...
local MOAIActionMgr, MOAICoroutine = private.MOAIActionMgr, private.MOAICoroutine

local ipairs, min, yield = ipairs, math.min, coroutine.yield

local DEFAULT_SECONDS = 0.5
-- The way that the picture moves.
local SLIDES = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

---What `push`, `pop`, `replace` and `reset` take.
---@class moai.stage.ChangeOptions
---@field transition? "fade"|"left"|"right"|"up"|"down" # Through a colour, or a slide. By default there is none.
---@field seconds? number # How long that takes. 0.5 by default.
---@field color? string|number[] # What a fade goes through. Black by default.
---@field overlay? boolean # The scene under the new one stays in view, though it is paused.
---@field background? string|number[] # That of the new scene.

local OPTIONS = {
  transition = options.oneOf(options.join(SLIDES, { fade = true })), seconds = options.positive, color = options.color,
  overlay = options.boolean, background = options.color,
}

local sceneMetatable = { __index = scenes.methods }

local transitions = {}

---@return MOAIAction
function transitions.newGroup()
  local action = private.MOAIAction.new()
  action:setAutoStop(false)
  return action
end

---@param stage table
---@param action MOAIAction
local function setRoot(stage, action)
  MOAIActionMgr.setRoot(action)
  stage.persistent:attach(action)
end

-- Returns the top scene and those that show through it, from the back.
---@param stack table[]
---@return table[]
local function visibleScenes(stack)
  local first = #stack
  while stack[first].isOverlay do first = first - 1 end
  return { unpack(stack, first) }
end

-- Returns a function that shows a transition at a fraction of its time.
---@param stage table
---@param own table
---@param before table[]
---@param after table[]
---@return fun(fraction: number)
local function newFade(stage, own, before, after)
  local curtain = newLayer(stage, { fixed = true })
  local rect, hasSwitched = curtain:rect { width = 0, height = 0, color = own.color or "#000" }, false
  stage.shown, stage.curtain = before, curtain
  -- It is the root while neither scene runs. What the game starts meanwhile belongs to the new scene.
  local interim = private.MOAIAction.new()
  setRoot(stage, interim)
  return function(fraction)
    rect:setSize(stage.width, stage.height)
    rect:setAlpha(1 - math.abs(2 * fraction - 1))
    if fraction < 0.5 or hasSwitched then return end
    stage.shown, hasSwitched = after, true
    setRoot(stage, after[#after].action)
    interim:attach(after[#after].action)
    display.compose(stage)
  end
end

-- A scene that is in view both before and after stays where it is.
---@param stage table
---@param own table
---@param before table[]
---@param after table[]
---@return fun(fraction: number)
local function newSlide(stage, own, before, after)
  local way, starts = SLIDES[own.transition], {}
  stage.shown = { unpack(before) }
  for _, scene in ipairs(before) do starts[scene] = 0 end
  for _, scene in ipairs(after) do
    if not starts[scene] then stage.shown[#stage.shown + 1] = scene end
    starts[scene] = not starts[scene] and -1 or nil
  end
  return function(fraction)
    local eased, width, height = fraction * fraction * (3 - 2 * fraction), stage.viewport:getSize()
    for _, scene in ipairs(stage.shown) do
      local share = starts[scene] and fraction < 1 and starts[scene] + eased or 0
      scene.transform:setLoc(share * way[1] * width, share * way[2] * height)
    end
  end
end

-- Shows the scenes that are now on top. The top one gets input from the next step on, so that the key which has
-- changed the scene does not also reach the new one.
---@param stage table
local function settle(stage)
  local top = stage:getScene()
  stage.shown, stage.curtain = visibleScenes(stage.scenes), nil
  display.compose(stage)
  private.callBeforeInput(function()
    if top.isHalfBuilt then return transitions.change("pop", stage, #stage.scenes - 1) end
    top:setInput(true)
    while stage.left[1] do table.remove(stage.left):release() end
  end)
end

---@param stage table
---@param own table
---@param before table[]
local function start(stage, own, before)
  local new, action = own.transition == "fade" and newFade or newSlide, MOAICoroutine.new()
  local show = new(stage, own, before, visibleScenes(stage.scenes))
  function stage.finishTransition()
    stage.finishTransition = nil
    show(1)
    settle(stage)
    action:stop()
  end
  private.callBeforeInput(nil)
  show(0)
  display.compose(stage)
  action:run(function()
    local fraction = 0
    while fraction < 1 do
      fraction = min(fraction + yield() / (own.seconds or DEFAULT_SECONDS), 1)
      show(fraction)
    end
    stage.finishTransition()
  end)
  action:attach(stage.persistent)
end

-- Leaves all but the lowest `kept` scenes, and then builds a new one if there is a function for that.
---@param caller string
---@param stage table
---@param kept integer
---@param build? function
---@param given? table
---@return moai.stage.Scene
function transitions.change(caller, stage, kept, build, given)
  local own, stack = options.check(caller, given, OPTIONS), stage.scenes
  if stage.finishTransition then stage.finishTransition() end
  local before = stage.shown
  stack[#stack]:setInput(false)
  while #stack > kept do
    stage.left[#stage.left + 1] = table.remove(stack)
    stage.left[#stage.left]:leave()
  end
  if build then
    local scene = { stage = stage, width = stage.width, height = stage.height, action = transitions.newGroup() }
    scene.isOverlay = own.overlay
    stack[#stack + 1] = scenes.setUp(scene, sceneMetatable, own.background)
  end
  local top = stack[#stack]
  setRoot(stage, top.action)
  settle(stage)
  -- If `build` raises an error, a pushed scene is popped again in the next step. `pcall` would lose the traceback.
  top.isHalfBuilt = caller == "push" or nil
  if build then build(top) end
  top.isHalfBuilt = nil
  if own.transition and stack[#stack] == top and not stage.finishTransition then start(stage, own, before) end
  return top
end

return transitions
