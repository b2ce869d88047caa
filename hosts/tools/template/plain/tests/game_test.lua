-- Run these with `moai-host test`. Each case gets a fresh game, with saves of its own.
local save, test = require "moai.save", require "moai.test"
local game = require "game"

local function beginRound()
  local player = test.start()
  player:press "space"
  return player
end

test.case("a star scores, and lets a comet loose", function()
  local player = beginRound()
  game.star.x, game.star.y = game.ship.x + 100, game.ship.y
  player:hold "right"
  player:waitForText "Score 1"
  test.equal(#game.comets, 1)
end)

test.case("a comet ends the round, and the best score is saved", function()
  local player = beginRound()
  game.score = 5
  game.addComet(game.ship.x, game.ship.y)
  test.waitUntil(function() return not game.isPlaying end)
  test.contains(player:text(), "New best!")
  test.equal(save.read "progress", { best = 5 })
end)

test.case("a dash smashes a comet", function()
  local player = beginRound()
  game.addComet(game.ship.x, game.ship.y - 80)
  player:hold "up"
  player:press "space"
  test.wait(0.5)
  test.equal({ game.isPlaying, game.score, #game.comets }, { true, 2, 0 })
end)
