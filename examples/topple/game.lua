-- The rules: three stones to a level.
local art = require "art"
local levels = require "levels"
local pieces = require "pieces"
local sling = require "sling"
local stage = require "stage"

local STONES = 3
-- In steps.
local RELOAD_TIME, SETTLING_TIME = 40, 330

local game = {
  level = 1,
  ---@type "playing" | "cleared" | "failed" | "won"
  state = "playing",
}
local stones, sinceShot, isAiming = STONES, 0, false

local title = stage.show(stage.signs, art.words("LEVEL 1", 3), 90, 450)
local hint = stage.show(stage.signs, art.words("DRAG AND LET GO", 2), sling.X, -36)
local banner = stage.show(stage.signs, art.dot, stage.WIDTH / 2, 340)
local pause = stage.show(stage.signs, art.words("PAUSED", 5), stage.WIDTH / 2, 250)
pause:setVisible(false)
local spares = {}
for index = 1, STONES do spares[index] = stage.show(stage.signs, art.stone, 8 + 34 * index, 412) end

local function isLoaded() return game.state == "playing" and stones > 0 and sinceShot >= RELOAD_TIME end

local function stopAiming()
  isAiming = false
  sling.pull(sling.X, sling.Y)
end

---@param state "cleared" | "failed" | "won"
---@param words string
local function finish(state, words)
  game.state = state
  stopAiming()
  banner:setDeck(art.words(words, 8))
  banner:setScl(0.2)
  banner:seekScl(1, 1, 0.4, MOAIEaseType.EASE_IN)
end

---@param level integer
function game.start(level)
  game.level, game.state, stones, sinceShot = level, "playing", STONES, RELOAD_TIME
  pieces.clear()
  levels[level]()
  stopAiming()
  title:setDeck(art.words("LEVEL " .. level, 3))
end

local function goOn() game.start(game.state == "failed" and game.level or game.level % #levels + 1) end

local function letFly()
  if not sling.release() then return end
  stones, sinceShot = stones - 1, 0
  hint:setVisible(false)
end

---@param x number
---@param y number
function game.press(x, y)
  if game.state == "playing" then
    isAiming = isLoaded()
    game.drag(x, y)
  else
    goOn()
  end
end

---@param x number
---@param y number
function game.drag(x, y)
  if isAiming then sling.pull(x, y) end
end

function game.release()
  if isAiming then letFly() end
  isAiming = false
end

---Moves the stone from where it is, and leaves it there.
---@param dx number
---@param dy number
function game.nudge(dx, dy)
  if isLoaded() and (dx ~= 0 or dy ~= 0) then sling.nudge(dx, dy) end
end

function game.shoot()
  isAiming = false
  if game.state == "playing" then letFly() else goOn() end
end

---@param hasStick boolean
function game.showHint(hasStick) hint:setDeck(art.words(hasStick and "PULL AND PRESS A" or "DRAG AND LET GO", 2)) end

---@param isPaused boolean
function game.showPause(isPaused) pause:setVisible(isPaused) end

function game.update()
  sinceShot = sinceShot + 1
  pieces.update()
  if #pieces.grumps == 0 and (game.state == "playing" or game.state == "failed") then
    if game.level < #levels then finish("cleared", "WELL DONE") else finish("won", "YOU WIN") end
  elseif game.state == "playing" and stones == 0 and sinceShot > SETTLING_TIME then
    finish("failed", "TRY AGAIN")
  end
  sling.setLoaded(isLoaded())
  banner:setVisible(game.state ~= "playing")
  for index, spare in ipairs(spares) do spare:setVisible(index <= stones) end
end

return game
