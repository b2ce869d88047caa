-- Breaker: knock out every brick. Play with the mouse, the keys, a gamepad or a touch screen.
local input = require "moai.input"
local art = require "art"

local WIDTH, HEIGHT = 800, 600
local PADDLE_Y, PADDLE_WIDTH, PADDLE_SPEED, BALL_RADIUS = -250, 110, 720, 7
local COLUMNS, BRICK_WIDTH, BRICK_HEIGHT = 11, 62, 22
local ROW_COLORS = {
  { 1, 0.3, 0.45 }, { 1, 0.55, 0.25 }, { 1, 0.85, 0.3 }, { 0.4, 0.95, 0.5 }, { 0.3, 0.8, 1 }, { 0.65, 0.5, 1 },
}
local WHITE, ICE = { 1, 1, 1 }, { 0.55, 0.85, 1 }
-- Each level says which places of the wall have a brick.
local LEVELS = {
  function() return true end,
  function(column, row) return math.abs(column - 6) < 7 - row or row == 6 end,
  function(column, row) return (column + row) % 2 == 0 or row % 5 == 1 end,
}

local controls = input.new {
  steer = { "arrows", "wasd", "pad:leftstick", "pad:dpad" },
  serve = { "space", "mouse:left", "pad:a" },
  pause = { "p", "pad:start" },
  quit = "escape",
}
input.setTouchControls { "pad:leftstick", "pad:a", "pad:start" }
local HOW_TO_SERVE = { keyboard = "Press Space", mouse = "Click", pad = "Press A", touch = "Tap" }

MOAISim.openWindow("Breaker", WIDTH, HEIGHT)
MOAIGfxDevice.setClearColor(0.03, 0.03, 0.09, 1)
local viewport, camera = MOAIViewport.new(), MOAICamera2D.new()
viewport:setSize(WIDTH, HEIGHT)
viewport:setScale(WIDTH, HEIGHT)

---@param parallax number how much the layer follows the camera's shaking
---@return MOAILayer2D
local function newLayer(parallax)
  local layer = MOAILayer2D.new()
  layer:setViewport(viewport)
  layer:setCamera(camera)
  layer:setParallax(parallax, parallax)
  MOAIRenderMgr.pushRenderPass(layer)
  return layer
end
local sky, wall, court, hud = newLayer(0.3), newLayer(1), newLayer(1), newLayer(0)

---@param layer MOAILayer2D
---@param deck MOAIDeck
---@param x number
---@param y number
---@param color number[]
---@param alpha? number with 0, the prop only adds light
---@return MOAIProp2D
local function place(layer, deck, x, y, color, alpha)
  local prop = MOAIProp2D.new()
  prop:setDeck(deck)
  prop:setLoc(x, y)
  prop:setColor(color[1], color[2], color[3], alpha or 1)
  layer:insertProp(prop)
  return prop
end

---@param y number
---@param size number
---@param alignment integer
---@return MOAITextBox
local function label(y, size, alignment)
  local box = MOAITextBox.new()
  box:setTextSize(size)
  box:setRect(24 - WIDTH / 2, y - size, WIDTH / 2 - 24, y + size)
  box:setAlignment(alignment, MOAITextBox.CENTER_JUSTIFY)
  box:setYFlip(true)
  hud:insertProp(box)
  return box
end

local glow, brickDeck, shardDeck = art.glow(32), art.block(BRICK_WIDTH, BRICK_HEIGHT, 5), art.block(7, 7, 1)
place(sky, glow, -220, 160, { 0.16, 0.05, 0.3 }, 0):setScl(20)
place(sky, glow, 260, -200, { 0.02, 0.14, 0.28 }, 0):setScl(22)
for _ = 1, 90 do
  local star = place(sky, glow, (math.random() - 0.5) * WIDTH, (math.random() - 0.5) * HEIGHT, ICE, 0)
  star:setScl(0.04 + math.random() * 0.08)
  star:seekColor(0.1, 0.1, 0.2, 0, 1 + math.random() * 3):setMode(MOAITimer.PING_PONG)
end

local paddle = place(court, art.block(PADDLE_WIDTH, 16, 8), 0, PADDLE_Y, ICE)
local ball = place(court, art.block(2 * BALL_RADIUS, 2 * BALL_RADIUS, BALL_RADIUS), 0, 0, WHITE)
place(court, glow, 0, 0, { 0.3, 0.5, 0.8 }, 0):setParent(ball)
local scoreLabel, livesLabel = label(272, 20, MOAITextBox.LEFT_JUSTIFY), label(272, 20, MOAITextBox.RIGHT_JUSTIFY)
local banner, hint = label(-50, 48, MOAITextBox.CENTER_JUSTIFY), label(-110, 18, MOAITextBox.CENTER_JUSTIFY)
local pauseLabel = label(-170, 32, MOAITextBox.CENTER_JUSTIFY)
local playing, paused = MOAIActionMgr.getRoot(), MOAIAction.new()
local score, lives, bricksLeft = 0, 0, 0

-- Fades a prop out, and then takes it away.
---@param prop MOAIProp2D
---@param seconds number
local function vanish(prop, seconds)
  prop:seekScl(0.2, 0.2, seconds, MOAIEaseType.LINEAR)
  local fade = assert(prop:seekColor(0, 0, 0, 0, seconds, MOAIEaseType.LINEAR))
  fade:setListener(MOAIAction.EVENT_STOP, function() court:removeProp(prop) end)
end

---@param x number
---@param y number
---@param color number[]
---@param strength number
local function burst(x, y, color, strength)
  vanish(place(court, glow, x, y, color, 0), 0.3)
  for _ = 1, 4 * strength do
    local shard, angle, reach = place(court, shardDeck, x, y, color), math.random() * 2 * math.pi, math.random(30, 110)
    shard:move(reach * math.cos(angle), reach * math.sin(angle), 300, 0, 0, 0.6, MOAIEaseType.EASE_IN)
    vanish(shard, 0.6)
  end
  -- Eases add up, so this one takes back exactly this jolt, however many overlap.
  camera:addLoc(0, strength)
  camera:moveLoc(0, -strength, 0.25, MOAIEaseType.EASE_IN)
end

---@param level integer
local function buildWall(level)
  wall:clear()
  bricksLeft = 0
  for row, color in ipairs(ROW_COLORS) do
    for column = 1, COLUMNS do
      if LEVELS[(level - 1) % #LEVELS + 1](column, row) then
        local x, y = (column - 6) * (BRICK_WIDTH + 6), 240 - row * (BRICK_HEIGHT + 6)
        local brick = place(wall, brickDeck, x, y + HEIGHT / 2, color)
        brick.color, brick.points = color, 10 * (#ROW_COLORS + 1 - row)
        brick:seekLoc(x, y, 0.4 + 0.04 * (column + #ROW_COLORS - row), MOAIEaseType.EASE_IN)
        bricksLeft = bricksLeft + 1
      end
    end
  end
end

---@param x number
local function movePaddle(x)
  local limit = (WIDTH - PADDLE_WIDTH) / 2
  paddle:setLoc(math.max(-limit, math.min(limit, x)), PADDLE_Y)
end

---@param x number
---@param y number
local function followPointer(x, y)
  if MOAIActionMgr.getRoot() == playing then movePaddle((hud:wndToWorld(x, y))) end
end

-- Time passes only under the root action, but input handlers run whatever that is.
local function togglePause()
  local wasPlaying = MOAIActionMgr.getRoot() == playing
  MOAIActionMgr.setRoot(wasPlaying and paused or playing)
  pauseLabel:setString(wasPlaying and "Paused" or "")
end

-- Waits for the next step, while the player steers. Returns the step's length.
---@return number
local function tick()
  local dt = coroutine.yield()
  movePaddle(paddle:getLoc() + controls:axis "steer" * PADDLE_SPEED * dt)
  return dt
end

local function showScore()
  scoreLabel:setString("Score " .. score)
  livesLabel:setString("Balls " .. lives)
end

---@param title string
---@param advice string with %s where it is to say what to press
local function waitForServe(title, advice)
  showScore()
  banner:setString(title)
  repeat
    hint:setString(advice:format(HOW_TO_SERVE[input.lastDevice()]))
    tick()
    ball:setLoc(paddle:getLoc(), PADDLE_Y + 8 + BALL_RADIUS)
  until controls:pressed "serve"
  banner:setString ""
  hint:setString ""
end

-- Breaks the brick that a ball at this point touches, and returns whether there was one.
---@param x number
---@param y number
---@return boolean
local function smash(x, y)
  local r = BALL_RADIUS
  local brick = wall:getPartition():propListForRect(x - r, y - r, x + r, y + r)
  if not brick then return false end
  local brickX, brickY = brick:getLoc()
  wall:removeProp(brick)
  burst(brickX, brickY, brick.color, 3)
  score, bricksLeft = score + brick.points, bricksLeft - 1
  showScore()
  return true
end

-- Plays one ball, until it is lost or the wall is gone.
---@param speed number
local function rally(speed)
  local x, y = ball:getLoc()
  local dx, dy = 0.4, math.sqrt(1 - 0.4 ^ 2)
  while y > -HEIGHT / 2 and bricksLeft > 0 do
    local distance = speed * tick()
    -- One axis at a time, so that a hit says which way to bounce.
    local nextX, nextY = x + dx * distance, y + dy * distance
    if math.abs(nextX) > WIDTH / 2 - BALL_RADIUS or smash(nextX, y) then dx = -dx else x = nextX end
    if nextY > HEIGHT / 2 - BALL_RADIUS or smash(x, nextY) then dy = -dy else y = nextY end
    if dy < 0 and paddle:inside(x, y, 0, BALL_RADIUS) then
      local angle = (x - paddle:getLoc()) / (PADDLE_WIDTH / 2 + BALL_RADIUS) * math.rad(62)
      dx, dy, speed = math.sin(angle), math.cos(angle), math.min(speed + 8, 760)
      paddle:addScl(0.15, -0.3)
      paddle:moveScl(-0.15, 0.3, 0.3, MOAIEaseType.EASE_IN)
    end
    ball:setLoc(x, y)
    local trail = place(court, glow, x, y, { 0.12, 0.25, 0.45 }, 0)
    trail:setScl(0.6)
    vanish(trail, 0.35)
  end
  if bricksLeft > 0 then burst(x, y, ICE, 10) end
end

---@param title string
---@param advice string
local function play(title, advice)
  local level = 1
  score, lives = 0, 3
  buildWall(level)
  repeat
    waitForServe(title, advice)
    rally(330 + 40 * level)
    if bricksLeft == 0 then
      level, title = level + 1, "Level " .. level + 1
      buildWall(level)
    else
      lives, title = lives - 1, ""
    end
    advice = "%s to serve"
  until lives == 0
end

local function playForEver()
  play("BREAKER", "Steer with the mouse, the arrows or a stick. %s to serve")
  while true do play("Game over", "You scored " .. score .. ". %s to play again") end
end

input.on("pointer", followPointer)
controls:onPress("pause", togglePause)
controls:onPress("quit", os.exit)
MOAICoroutine.new():run(playForEver)
