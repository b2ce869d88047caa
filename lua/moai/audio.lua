local _, private = ...
local native, badArgument, check = private.audioNative, private.arguments.badArgument, private.arguments.check

local pairs, type = pairs, type

local MAX_VOICE_LIMIT = 1024

---Sound effects and music. [Sound](guides/sound.md) is its guide.
---@class moai.audio
local audio = {}

---Loads a WAV, Ogg Vorbis, MP3, AIFF or FLAC file, or takes the samples of a buffer. A long file is decoded as it
---plays. A file that cannot be loaded gives a warning, and nil and the reason.
---@param source string|MOAIUntzSampleBuffer
---@param options? moai.audio.LoadOptions
---@return MOAIAudioClip clip
---@return string? problem
function audio.load(source, options)
  if options ~= nil then check("load", 2, "table", options) end
  for key, value in pairs(options or {}) do
    if key ~= "stream" then badArgument("load", 2, 'the option "stream"', key) end
    check("load", 2, "boolean", value)
  end
  if native.kindOf(source) == "buffer" then return (native.fromBuffer(source)) end
  if type(source) ~= "string" then badArgument("load", 1, "a file name or a sample buffer", source) end
  local clip, problem = native.load(source, options ~= nil and options.stream == true)
  if clip then return clip end
  return clip, problem
end

---Returns the bus of this name, which is made when it is first named. All buses go into the one called `"master"`.
---@param name string
---@return MOAIAudioBus bus
function audio.bus(name)
  check("bus", 1, "string", name)
  return (native.bus(name))
end

---Fades a voice out, if there is one, while a clip fades in. Returns the clip's new voice.
---@param old MOAIAudioVoice?
---@param clip MOAIAudioClip
---@param seconds number
---@param options? moai.audio.Options
---@return MOAIAudioVoice voice
function audio.crossFade(old, clip, seconds, options)
  if old ~= nil and native.kindOf(old) ~= "voice" then badArgument("crossFade", 1, "a voice or nil", old) end
  if native.kindOf(clip) ~= "clip" then badArgument("crossFade", 2, "a clip", clip) end
  check("crossFade", 3, "number", seconds)
  if options ~= nil then check("crossFade", 4, "table", options) end
  local fading = { fadeIn = seconds }
  for key, value in pairs(options or {}) do fading[key] = value end
  return (native.crossFade(old, clip, seconds, fading))
end

---Sets where voices that have a place are heard from, such as the camera or the player. With nil it is the origin.
---@param transform MOAITransformBase?
function audio.setListener(transform)
  if transform ~= nil and native.kindOf(transform) ~= "transform" then
    badArgument("setListener", 1, "a camera, a prop or another transform", transform)
  end
  native.setListener(transform)
end

---Sets how many voices are heard at once, from 1 to 1,024. It begins at 256. The least audible of any more are silent,
---but keep time.
---@param count integer
function audio.setVoiceLimit(count)
  if not (type(count) == "number" and count % 1 == 0 and count >= 1 and count <= MAX_VOICE_LIMIT) then
    badArgument("setVoiceLimit", 1, "a whole number from 1 to " .. MAX_VOICE_LIMIT, count)
  end
  native.setVoiceLimit(count)
end

---What `load` takes.
---@class moai.audio.LoadOptions
---@field stream? boolean # Decodes even a short file as it plays, which takes less memory and more time.

---What `clip:play` takes. Times are in seconds.
---@class moai.audio.Options
---@field volume? number # From 0 to 16. 1 by default.
---@field pitch? number # From 0.01 to 16. 1 by default.
---@field pan? number # From -1 on the left to 1 on the right.
---@field bus? string|MOAIAudioBus # The master bus by default.
---@field loop? boolean # True by default if `loopStart` or `loopEnd` is given.
---@field loopStart? number # Where the part that repeats begins.
---@field loopEnd? number # Where that part ends.
---@field position? number # Where in the clip to start.
---@field fadeIn? number # How long it takes to reach its volume.
---@field priority? integer # At the limit on voices, a higher priority wins over a louder voice. 0 by default.
---@field follow? MOAITransformBase # It is heard from where this prop, body or camera is.
---@field x? number # Its place in the world, or within the transform that it follows.
---@field y? number
---@field z? number
---@field near? number # The distance up to which it has its full volume. 100 by default, or a tenth of `far`.
---@field far? number # The distance from which it is silent. Ten times `near` by default.
---@field onEnd? fun(voice: MOAIAudioVoice) # Is called at the end of the step in which it ends or is stopped.

return audio
