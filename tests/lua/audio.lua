local t = dofile "../testing.lua"
local audio = require "moai.audio"

-- It lasts a second, or 60 steps.
local clip = audio.load "../sounds/tones.ogg"

local raises = t.raises

t.test("a clip plays as several voices, each with its own settings", function()
  local first = clip:play { volume = 0.8, pitch = 2, pan = -0.3, bus = "effects", loop = false }
  t.wait(15)
  local second = clip:play()
  t.wait(10)
  t.equal({ first:getVolume(), first:getPitch(), first:getPan(), clip:getLength() }, { 0.8, 2, -0.3, 1 })
  t.equal({ first:getPosition(), second:getPosition() }, { 50 / 60, 10 / 60 }, 0.04)
  t.wait(6)
  t.equal({ first:isPlaying(), second:isPlaying() }, { false, true })
end)

t.test("eases and links drive a voice and a bus", function()
  local voice, bus, knob = clip:play { loop = true }, audio.bus "music", MOAITransform.new()
  voice:seekPitch(3, 0.5, MOAIEaseType.LINEAR)
  bus:seekLowPass(400, 0.5)
  voice:setAttrLink(MOAIAudioVoice.ATTR_PAN, knob, MOAITransform.ATTR_X_LOC)
  knob:setLoc(0.25, 0)
  t.wait(32)
  t.equal({ voice:getPitch(), bus:getLowPass(), voice:getPan() }, { 3, 400, 0.25 }, 0.02)
  assert(audio.bus "music" == bus)
  voice:stop()
end)

t.test("a voice that the game has dropped plays on, reports its end, and is then collected", function()
  local seen, ends = setmetatable({}, { __mode = "v" }), 0
  seen.voice = audio.load("../sounds/tones.wav"):play { onEnd = function() ends = ends + 1 end }
  for _ = 1, 59 do
    collectgarbage()
    t.wait()
  end
  t.equal({ seen.voice:isPlaying(), ends }, { true, 0 })
  t.wait(3)
  collectgarbage()
  t.equal({ seen.voice, ends }, { nil, 1 })
end)

t.test("a pause of a voice or of its bus holds it, and a stopped voice stays stopped", function()
  local voice = clip:play { bus = "world", position = 0.5 }
  for _, holder in ipairs { voice, audio.bus "world", audio.bus "master" } do
    holder:pause()
    t.wait(70)
    t.equal({ holder:isPaused(), voice:getPosition() }, { true, 0.5 })
    holder:resume()
  end
  voice:pause()
  t.wait(2)
  audio.bus("world"):stopVoices()
  voice:resume()
  t.equal({ voice:isPlaying(), voice:isPaused() }, { false, false })
end)

t.test("a loop repeats between its points, and plays out when it is told to", function()
  local voice = clip:play { loopStart = 0.5, loopEnd = 0.75 }
  t.wait(50)
  t.equal(voice:getPosition(), 35 / 60)
  voice:setLooping(false)
  t.wait(25)
  assert(not voice:isPlaying())
end)

t.test("a cross-fade ends the old voice, and leaves the volumes as they are", function()
  local old = audio.crossFade(nil, clip, 0, { loop = true })
  local new = audio.crossFade(old, clip, 1, { loop = true, volume = 0.5 })
  t.equal({ (old:getOutput()), (new:getOutput()) }, { 1, 0 })
  t.wait(30)
  t.equal({ (old:getOutput()), (new:getOutput()), new:getVolume() }, { 0.5 ^ 0.5, 0.5 * 0.5 ^ 0.5, 0.5 })
  t.wait(30)
  t.equal({ old:isPlaying(), (new:getOutput()) }, { false, 0.5 })
  new:stop()
end)

t.test("a voice is heard from its place", function()
  local bee, camera = MOAIProp2D.new(), MOAICamera2D.new()
  local voice = clip:play { follow = bee, loop = true, near = 100, far = 500 }
  local function heard()
    t.wait()
    return { voice:getOutput() }
  end
  t.equal(heard(), { 1, 0 })
  bee:setLoc(300, 0)
  t.equal(heard(), { 0.25, 0.75 })
  audio.setListener(camera)
  camera:setLoc(400, 0)
  t.equal(heard(), { 1, -0.5 })
  camera:setRot(180)
  t.equal(heard(), { 1, 0.5 })
  t.equal(clip:play({ x = 400, y = 2000 }):getOutput(), 0)
  audio.setListener(nil)
  voice:stop()
end)

t.test("a sample buffer can be a clip", function()
  local buffer = MOAIUntzSampleBuffer.new()
  raises("the buffer is empty", audio.load, buffer)
  buffer:prepareBuffer(1, 4000, 8000)
  t.equal(audio.load(buffer):getLength(), 0.5)
end)

t.test("a file that cannot be loaded gives a warning, and nil and the reason", function()
  t.withFile("not a sound", function(path)
    t.warns("cannot load", function()
      local result, reason = audio.load(path)
      assert(result == nil)
      t.contains(reason, "it is not a WAV")
    end)
  end)
  t.warns("cannot find 'nothing.wav'", function() assert(not audio.load "nothing.wav") end)
end)

t.test("a bad option is an error, and starts nothing", function()
  raises("there is no option 'volum'", clip.play, clip, { volum = 1 })
  raises("'pitch' should be a number", clip.play, clip, { pitch = 0 / 0 })
  raises("'follow' should be a prop", clip.play, clip, { follow = clip })
  raises("less than 'far'", clip.play, clip, { near = 5, far = 5 })
  raises("should be a table", clip.play, clip, 0.5)
  raises("from 1 to 1024", audio.setVoiceLimit, 0)
end)

t.test("there are limits on voices and buses", function()
  audio.bus("master"):stopVoices()
  t.wait()
  for _ = 1, 4096 do assert(clip:play():isPlaying()) end
  t.warns("4096 are playing or paused", function() assert(not clip:play():isPlaying()) end)
  raises("at most 64 buses", function()
    for number = 1, 64 do audio.bus("bus " .. number) end
  end)
end)

t.test("a seek replaces the one before, and goes on under another root action", function()
  local bus, root = audio.bus "music", MOAIActionMgr.getRoot()
  bus:seekVolume(0.2, 0.3)
  t.wait(5)
  bus:seekVolume(1, 0.3)
  t.wait(25)
  t.equal(bus:getVolume(), 1)
  local ease, other = bus:seekVolume(0.5, 0.3), MOAIAction.new()
  MOAIActionMgr.setRoot(other)
  other:clear()
  MOAIActionMgr.setRoot(root)
  t.equal(ease:isActive(), false)
end)

t.test("a voice that fades out on a paused bus has ended", function()
  audio.bus("master"):stopVoices()
  t.wait(2)
  local voice, bus = clip:play { bus = "effects" }, audio.bus "effects"
  bus:pause()
  bus:stopVoices(0.1)
  t.wait(2)
  t.equal(voice:isPlaying(), false)
end)
