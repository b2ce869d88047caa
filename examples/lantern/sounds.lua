local audio = require "moai.audio"

local sounds, clips = {}, {}
for _, file in ipairs {
  "jump.wav", "step.wav", "collect.wav", "stomp.wav", "hurt.wav", "click.wav", "lamp.ogg", "win.ogg", "music.ogg",
} do
  clips[file:match "^%a+"] = audio.load("sound/" .. file)
end

---@param name string
---@param volume? number
function sounds.play(name, volume)
  clips[name]:play { bus = "effects", volume = volume, pitch = 0.97 + 0.06 * math.random() }
end

function sounds.startMusic() clips.music:play { bus = "music", loop = true, fadeIn = 1 } end

---Muffles the music for as long as a scene lasts.
---@param scene moai.stage.Scene
function sounds.muffle(scene)
  audio.bus("music"):seekLowPass(700, 0.3, MOAIEaseType.EASE_IN)
  scene:onLeave(function() audio.bus("music"):seekLowPass(20000, 0.5, MOAIEaseType.EASE_OUT) end)
end

return sounds
