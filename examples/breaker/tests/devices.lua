local test = require "moai.test"

-- Where the overlay's controls are in this window.
local STICK, A, PAUSE = { 150, 480 }, { 692, 544 }, { 400, 32 }

local function tap(game, point)
  game:touch(point[1], point[2], 2)
  game:lift(2)
  test.step(2)
end

-- Starts the game, and returns it with the paddle and the ball.
local function start()
  local props, paddle, ball = MOAIProp2D.getInterfaceTable(), nil, nil
  local setLoc, setParent = props.setLoc, props.setParent
  function props:setLoc(x, y)
    if y == -250 then paddle = paddle or self end
    setLoc(self, x, y)
  end
  -- Only the ball has a child.
  function props:setParent(parent)
    ball = parent
    setParent(self, parent)
  end
  local game = test.start()
  props.setLoc = setLoc
  test.wait(2)
  return game, assert(paddle), assert(ball)
end

-- Follows the ball until the text matches `goal`. `lean(x)` pushes a stick, and `serve()` presses a button.
local function playUntil(goal, game, paddle, ball, lean, serve)
  for _ = 1, 300 do
    if game:text():find(goal) then return end
    serve()
    local offset = math.random(-40, 40)
    for _ = 1, 60 do
      lean(math.max(-1, math.min((ball:getLoc() + offset - paddle:getLoc()) / 20, 1)))
      test.step()
    end
  end
  error("it has got no further than: " .. game:text())
end

test.case("a pad clears the wall", function()
  local game, paddle, ball = start()
  local function lean(x) game:tilt("pad:leftx", x) end
  playUntil("Level 2", game, paddle, ball, lean, function() game:press "pad:a" end)
end)

test.case("the touch overlay keeps a ball in play", function()
  local game, paddle, ball = start()
  tap(game, { 400, 300 })
  game:touch(STICK[1], STICK[2])
  local function lean(x) game:touch(STICK[1] + 60 * x, STICK[2]) end
  playUntil("Score 3%d%d\nBalls 3", game, paddle, ball, lean, function() tap(game, A) end)
end)

test.case("a finger drags the paddle without serving", function()
  local game, paddle = start()
  game:touch(400, 300)
  game:touch(600, 300)
  game:lift()
  test.step(2)
  test.near(paddle:getLoc(), 200, 0.01)
  test.contains(game:text(), "Tap to serve")
end)

test.case("a pause stops the ball", function()
  local game, _, ball = start()
  tap(game, { 400, 300 })
  tap(game, PAUSE)
  local before = { ball:getLoc() }
  test.wait(1)
  test.contains(game:text(), "Paused")
  test.equal({ ball:getLoc() }, before)
  game:press "pad:start"
  game:waitForText "Score 10"
end)
