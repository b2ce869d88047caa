-- Run these with `moai-host test examples/lantern`.
local save, stages, test = require "moai.save", require "moai.stage", require "moai.test"

local function level() return stages.get():getScene().level end

local function begin(game, button)
  game:press(button or "enter")
  test.wait(1)
  return level()
end

-- Runs to the right, and jumps at walls, pits, thorns and beetles.
local function runUntil(game, right, jump, isDone)
  local now = level()
  game:hold(right)
  for _ = 1, 60 * 90 do
    if isDone() then return game:release(right) end
    local x, y = now.hero.body:getPosition()
    local isBlocked = now.world:overlapRect(x + 6, y - 15, x + 16, y - 13, 1)[1] or now.hero.dx < 20
    local hasFloor = now.world:overlapRect(x + 4, y - 12, x + 6, y + 14, 1)[1]
    local isRisky = now.world:overlapRect(x, y - 16, x + 14, y + 8, 2)[1]
    for _, prop in ipairs { now.scene.world:getPartition():propListForRect(x + 14, y - 8, x + 30, y) } do
      isRisky = isRisky or prop.animation == "walk"
    end
    if now.hero.airTime == 0 and (isBlocked or isRisky or not hasFloor) then
      game:release(jump)
      test.step()
      game:hold(jump)
    end
    test.step()
  end
  error(("stuck at %d, %d"):format(now.hero.body:getPosition()))
end

test.case("the level can be won with keys, and the result is kept", function()
  local game = test.start()
  test.wait(1)
  game:picture "title"
  local now = begin(game)
  runUntil(game, "right", "space", function() return now.run.x > 500 end)
  game:picture "lamp"
  runUntil(game, "right", "space", function() return save.read "best" end)
  game:waitForText "The beacon is lit!"
  game:picture "won"
  test.equal(save.read("best").count, now.count)
  assert(now.count > 0 and not save.read "run")
  game:press "enter"
  game:waitForText("Best: " .. now.count)
end)

test.case("a pad plays to a lamp, and the game goes on from there", function()
  local game = test.start()
  local first = begin(game, "pad:a")
  runUntil(game, "pad:dpad-right", "pad:a", function() return save.read "run" end)
  game:release "pad:a"
  for _, button in ipairs { "pad:start", "pad:dpad-up", "pad:a" } do game:press(button) end
  test.wait(1)
  game:waitForText "Continue"
  local second = begin(game, "pad:a")
  test.near({ second.hero.body:getPosition() }, { first.run.x, first.run.y }, 1)
  test.equal(second.count, first.count)
end)

test.case("the options are worked by touch, in two languages, and are saved", function()
  local game = test.start()
  local function tap(x, y)
    game:touch(x, y)
    game:lift()
    test.step(3)
  end
  tap(160, 129)
  game:waitForText "Music"
  tap(160, 124)
  game:waitForText "Música"
  tap(190, 56)
  game:picture "options"
  tap(160, 141)
  game:waitForText "Nueva partida"
  test.equal(save.read("settings").language, "es")
  assert(save.read("settings").music < 0.5)
end)

test.case("a key that is rebound during a pause works at once", function()
  local game = test.start()
  local now = begin(game)
  for _, key in ipairs { "escape", "down", "enter", "down", "down", "down", "enter", "z", "escape", "escape" } do
    game:press(key)
  end
  local _, before = now.hero.body:getPosition()
  game:hold "z"
  test.wait(0.3)
  assert(select(2, now.hero.body:getPosition()) < before - 30)
  test.equal(save.read("settings").jump, { "z", "pad:a" })
end)
