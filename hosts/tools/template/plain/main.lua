-- Play with `moai-host --watch`, and edit game.lua as you do: a saved function or number takes effect at once.
-- A change to what runs at a file's top level restarts the game and catches up. So put the work in named functions.
local stage = require("moai.stage").open { title = "GAME_NAME", width = 800, height = 600, background = "#080814" }
local game = require "game"

game.load()
stage:onStep(game.update)
