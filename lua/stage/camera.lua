-- A camera that follows, keeps within bounds and shakes.
--
-- Time only adds up in the action tree. The camera moves when the node graph updates it, after its target, so it is
-- never a step behind.
local private, options, props = ...

local abs, exp, max, min, sin, yield = math.abs, math.exp, math.max, math.min, math.sin, coroutine.yield

-- Two rates that share no period, in radians a second.
local SHAKE_RATE_X, SHAKE_RATE_Y = 83, 67

---A `MOAICamera2D` whose location is the centre of the view. It begins with the origin at the upper left.
---@class moai.stage.Camera: MOAICamera2D
---@field package state table
local Camera = {}

---@param from number
---@param to number
---@param slack number
---@param share number
---@return number
local function approach(from, to, slack, share)
  local gap = to - from
  gap = gap - max(-slack, min(gap, slack))
  return from + (abs(gap) < 0.01 and gap or gap * share)
end

-- A view that is larger than the bounds is centred on them.
---@param center number
---@param reach number
---@param low number
---@param high number
---@return number
local function confine(center, reach, low, high)
  if high - low <= 2 * reach then return (low + high) / 2 end
  return max(low + reach, min(center, high - reach))
end

---@param camera moai.stage.Camera
local function update(camera)
  local state, oldX, oldY = camera.state, camera:getLoc()
  local x, y, halfWidth, halfHeight = oldX, oldY, state.scene.width / 2, state.scene.height / 2
  if state.target then
    local goalX, goalY = state.target:getWorldLoc()
    local share = state.lag > 0 and 1 - exp(-state.elapsed / state.lag) or 1
    x = approach(x, goalX + state.offsetX, state.slackX, share)
    y = approach(y, goalY + state.offsetY, state.slackY, share)
  end
  local bounds, scaleX, scaleY = state.bounds, camera:getScl()
  if bounds then
    x = confine(x, halfWidth * abs(scaleX), bounds[1], bounds[3])
    y = confine(y, halfHeight * abs(scaleY), bounds[2], bounds[4])
  end
  -- A change makes the camera dirty again, so at rest there must be none.
  if abs(x - oldX) + abs(y - oldY) > 1e-3 then camera:setLoc(x, y) end
  state.shakeLeft, state.elapsed = max(state.shakeLeft - state.elapsed, 0), 0
  local strength = state.shakeRate * state.shakeLeft
  x = halfWidth + strength * sin(SHAKE_RATE_X * state.shakeLeft)
  y = halfHeight + strength * sin(SHAKE_RATE_Y * state.shakeLeft)
  if x ~= state.pivotX or y ~= state.pivotY then
    state.pivotX, state.pivotY = x, y
    camera:setPiv(x, y)
  end
end

-- Counts time for as long as the camera needs it.
---@param camera moai.stage.Camera
local function startClock(camera)
  local state = camera.state
  if state.clock and state.clock:isActive() then return end
  state.clock = private.MOAICoroutine.new()
  state.clock:run(function()
    while state.shakeLeft > 0 or state.target and state.lag > 0 do
      local seconds = yield()
      state.elapsed = state.elapsed + seconds
      camera:scheduleUpdate()
    end
  end)
  state.clock:attach(state.scene.action)
end

local FOLLOW_OPTIONS = { lag = options.size, deadZone = options.pair, offset = options.pair }

---Jumps to a prop or a body, and then follows it. With nil it stops following.
---@param target MOAITransformBase?
---@param given? moai.stage.FollowOptions
function Camera:follow(target, given)
  options.checkSelf("follow", self, "state")
  if target ~= nil then options.expect("follow", "target", options.transform, target) end
  local own, state = options.check("follow", given, FOLLOW_OPTIONS), self.state
  if state.target then self:clearNodeLink(state.target) end
  state.target, state.lag = target, own.lag or 0
  if not target then return end
  local width, height = options.toPair(own.deadZone or 0)
  state.slackX, state.slackY = width / 2, height / 2
  state.offsetX, state.offsetY = options.toPair(own.offset or 0)
  self:setNodeLink(target)
  target:forceUpdate()
  local x, y = target:getWorldLoc()
  self:setLoc(x + state.offsetX, y + state.offsetY)
  startClock(self)
end

---Keeps the view within a rectangle of the world. With no arguments it is free again.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function Camera:setBounds(xMin, yMin, xMax, yMax)
  options.checkSelf("setBounds", self, "state")
  local bounds = xMin ~= nil and { xMin, yMin, xMax, yMax } or nil
  for at, name in ipairs(bounds and { "xMin", "yMin", "xMax", "yMax" } or {}) do
    options.expect("setBounds", name, options.number, bounds and bounds[at])
  end
  self.state.bounds = bounds
  self:scheduleUpdate()
end

---Shakes the view by up to `strength` units, and less and less for 0.3 seconds or as long as is given.
---@param strength number
---@param seconds? number
function Camera:shake(strength, seconds)
  options.checkSelf("shake", self, "state")
  local state, length = self.state, seconds or 0.3
  options.expect("shake", "strength", options.size, strength)
  options.expect("shake", "seconds", options.positive, length)
  if strength < state.shakeRate * state.shakeLeft then return end
  state.shakeRate, state.shakeLeft = strength / length, length
  startClock(self)
end

---Magnifies the view. To zoom over time, ease the camera's scale, which is the inverse.
---@param zoom number
function Camera:setZoom(zoom)
  options.expect("setZoom", "zoom", options.positive, zoom)
  self:setScl(1 / zoom)
end

---What `follow` takes.
---@class moai.stage.FollowOptions
---@field lag? number # About how many seconds it trails behind. 0 by default.
---@field deadZone? number|number[] # The size of a box in the middle, in which the target moves without the camera.
---@field offset? number[] # From the target to the point that the camera looks at.

local newCamera = props.subclass(private.MOAICamera2D, Camera)

---@param scene table
---@return moai.stage.Camera
return function(scene)
  local camera = newCamera()
  camera.state = { scene = scene, elapsed = 0, lag = 0, shakeRate = 0, shakeLeft = 0 }
  camera:setLoc(scene.width / 2, scene.height / 2)
  camera:setListener(private.MOAINode.EVENT_UPDATE, update)
  camera:forceUpdate()
  return camera
end
