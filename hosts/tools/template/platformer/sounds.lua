local audio = require "moai.audio"

local sounds, clips = {}, {}
for _, name in ipairs { "collect", "jump", "step" } do clips[name] = audio.load("sound/" .. name .. ".wav") end

function sounds.play(name, volume) clips[name]:play { volume = volume } end

return sounds
