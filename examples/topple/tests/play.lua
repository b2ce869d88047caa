-- Run these with `moai-host test examples/topple`.
local test = require "moai.test"

-- Where the stone and the overlay's controls are in the window.
local STONE, STICK, A = { 160, 372 }, { 250, 400 }, { 830, 472 }

local function tap(game, point)
  game:touch(point[1], point[2])
  game:lift()
  test.step(2)
end

-- Each pulls the stone all the way back in a direction, with y up, and shoots.
local shooters = {}

function shooters.mouse(game, x, y)
  game:point(STONE[1], STONE[2])
  game:hold "mouse:left"
  test.step()
  game:point(STONE[1] + 100 * x, STONE[2] - 100 * y)
  game:release "mouse:left"
end

function shooters.pad(game, x, y)
  game:tilt("pad:leftx", x)
  game:tilt("pad:lefty", y)
  test.wait(1)
  game:tilt("pad:leftx", 0)
  game:tilt("pad:lefty", 0)
  game:press "pad:a"
end

function shooters.finger(game, x, y)
  game:touch(550, 200)
  game:touch(550 + 100 * x, 200 - 100 * y)
  game:lift()
end

function shooters.overlay(game, x, y)
  -- The first brings the overlay up.
  tap(game, { 550, 200 })
  game:touch(STICK[1], STICK[2])
  game:touch(STICK[1] + 100 * x, STICK[2] - 100 * y)
  test.wait(1)
  game:lift()
  tap(game, A)
end

for _, name in ipairs { "mouse", "pad", "finger", "overlay" } do
  test.case("the " .. name .. " clears the first level", function()
    local game = test.start()
    for degrees = 12, 44, 2 do
      shooters[name](game, -math.cos(math.rad(degrees)), -math.sin(math.rad(degrees)))
      test.wait(4)
      if require("game").state == "cleared" then return end
    end
    error "the grumps are still there"
  end)
end

test.case("taps waste no stones", function()
  local game = test.start()
  for _ = 1, 4 do
    tap(game, { 550, 200 })
    test.wait(3)
  end
  test.equal(require("game").state, "playing")
end)
