-- Loops VOICES voices of the file CLIP, for scripts/race-voices. Their pitches are up to SPREAD from 1.
local audio = require "moai.audio"
MOAISim.openWindow("bench", 64, 64)

local clip, spread = audio.load(os.getenv "CLIP"), tonumber(os.getenv "SPREAD")
for _ = 1, tonumber(os.getenv "VOICES") do
  clip:play {
    loop = true,
    volume = 0.05,
    pan = math.random() * 2 - 1,
    pitch = 1 + spread * (math.random() * 2 - 1),
    position = math.random(),
  }
end
