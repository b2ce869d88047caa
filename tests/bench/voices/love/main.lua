-- The same as ../main.lua. LÖVE plays at most 64 sources.
local clip, spread = love.audio.newSource(os.getenv "CLIP", "static"), tonumber(os.getenv "SPREAD")
for _ = 1, tonumber(os.getenv "VOICES") do
  local voice = clip:clone()
  voice:setLooping(true)
  voice:setVolume(0.05)
  if voice:getChannelCount() == 1 then voice:setPosition(math.random() * 2 - 1, 0, 0) end
  voice:setPitch(1 + spread * (math.random() * 2 - 1))
  voice:seek(math.random())
  assert(voice:play(), "LÖVE has no more sources")
end

-- Sound has threads of its own, and drawing would only add noise to the measurement.
function love.run() return function() love.timer.sleep(0.1) end end
