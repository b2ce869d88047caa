-- Firefly: fly out of the cave before your light fades. Run it with `moai-host examples/firefly`.

local input = require "moai.input"
local stage = require "stage"
local cave = require "cave"
local firefly = require "firefly"
local hud = require "hud"
local nectar = require "nectar"
local sounds = require "sounds"

-- Light runs from 0 to 1.
local FADE_A_SECOND, NECTAR_LIGHT, BUMP_LIGHT = 0.055, 0.05, 0.2

local controls = input.new {
  rise = { "space", "up", "mouse:left", "pad:a", "touch:finger" },
  pause = { "p", "pad:start" },
  quit = "escape",
}
input.setTouchControls { "pad:a", "pad:start" }
local RISE_KEYS = { keyboard = "Space", mouse = "the button", pad = "A", touch = "A" }

local playing, paused = MOAIActionMgr.getRoot(), MOAIAction.new()
local best = 0

---Time passes only under the root action, but input handlers run whatever that is.
local function togglePause()
  local wasPlaying = MOAIActionMgr.getRoot() == playing
  MOAIActionMgr.setRoot(wasPlaying and paused or playing)
  hud.showPause(wasPlaying)
end

local function newCave()
  cave.dig()
  nectar.scatter()
  firefly.reset()
end

---Shows the scene as it now is, and waits for the next step.
---@return number seconds
local function step()
  cave.show(firefly.x, firefly.y, firefly.light)
  hud.nameKey(RISE_KEYS[input.lastDevice()])
  coroutine.yield()
  return MOAISim.getStep()
end

---The firefly finds its own way behind the title.
local function title()
  hud.announce("FIREFLY", "Reach the dawn before your light fades. Nectar feeds it; rock dims it.",
    "Hold <key>%s</> to rise")
  newCave()
  repeat
    if firefly.x > cave.LENGTH then newCave() end
    firefly.fly(step(), firefly.isTooLow())
    nectar.gather(firefly.x, firefly.y)
  until controls:pressed "rise"
end

---@return integer score
local function flight()
  local score, streak = 0, 0
  newCave()
  hud.announce("", "", "")
  sounds.music:seekVolume(0.8, 1)
  while firefly.light > 0 and firefly.x < cave.LENGTH do
    hud.update(score, streak, firefly.light, firefly.x / cave.LENGTH)
    local seconds = step()
    firefly.feed(-FADE_A_SECOND * seconds)
    if firefly.fly(seconds, controls:down "rise") then
      firefly.feed(-BUMP_LIGHT)
      streak = 0
      sounds.bump:play()
      stage.shake()
    end
    local gathered, missed = nectar.gather(firefly.x, firefly.y)
    if gathered then
      streak = math.min(streak + 1, #sounds.chimes)
      score = score + 10 * streak
      firefly.feed(NECTAR_LIGHT)
      sounds.chimes[streak]:play()
    elseif missed then
      streak = 0
    end
  end
  return score + math.floor(1000 * firefly.light)
end

---@param score integer
local function ending(score)
  local hasWon = firefly.light > 0
  local tally = ("%d points. %s"):format(score, score > best and "Your best yet!" or ("Your best is %d."):format(best))
  best = math.max(best, score)
  hud.update(score, 0, firefly.light, firefly.x / cave.LENGTH)
  hud.announce(hasWon and "DAWN" or "LIGHTS OUT", tally, "Press <key>%s</> to fly again")
  sounds.music:seekVolume(0.25, 0.5)
  sounds[hasWon and "win" or "lose"]:play()
  if not hasWon then firefly.vanish() end

  -- The player may still be tapping the key, so it does nothing at first.
  local elapsed = 0
  repeat
    local seconds = step()
    elapsed = elapsed + seconds
    if hasWon then firefly.celebrate(seconds, elapsed) end
  until elapsed > 0.8 and controls:pressed "rise"
end

local function playForEver()
  title()
  while true do ending(flight()) end
end

controls:onPress("pause", togglePause)
controls:onPress("quit", os.exit)

sounds.music:setLooping(true)
sounds.music:setVolume(0.5)
sounds.music:play()

MOAICoroutine.new():run(playForEver)
