-- All the sound, synthesised at start-up.

local RATE = 44100
local TAU = 2 * math.pi

---@alias Instrument fun(time: number, hertz: number): number
---@alias Note { at: number, pitch: number, level: number, instrument: Instrument } Pitch is in semitones from A 440.

MOAIUntzSystem.initialize(RATE)

---@type Instrument
local function bell(time, hertz)
  local phase = TAU * hertz * time
  return math.min(time / 0.004, 1) * math.exp(-5 * time) * math.sin(phase + math.exp(-9 * time) * math.sin(3 * phase))
end

---@type Instrument
local function bass(time, hertz)
  local phase = TAU * hertz * time
  return math.min(time / 0.03, 1) * math.exp(-3 * time) * (math.sin(phase) + 0.3 * math.sin(2 * phase))
end

---@type Instrument
local function thud(time, hertz)
  return math.exp(-14 * time) * math.sin(TAU * hertz * time / (1 + 4 * time))
    + math.exp(-45 * time) * (math.random() - 0.5)
end

-- By then every instrument has died away.
local NOTE_SECONDS = 2

---Mixes notes into a sound. One that rings past the end goes round to the start, so that a loop has no seam.
---@param seconds number
---@param notes Note[]
---@return MOAIUntzSound
local function record(seconds, notes)
  local frames, samples = math.floor(seconds * RATE), {}
  for frame = 1, frames do samples[frame] = 0 end
  for _, note in ipairs(notes) do
    local first, hertz = math.floor(note.at * RATE), 440 * 2 ^ (note.pitch / 12)
    for frame = 0, NOTE_SECONDS * RATE - 1 do
      local index = (first + frame) % frames + 1
      samples[index] = samples[index] + note.level * note.instrument(frame / RATE, hertz)
    end
  end
  local buffer, sound = MOAIUntzSampleBuffer.new(), MOAIUntzSound.new()
  buffer:prepareBuffer(1, frames, RATE)
  buffer:setData(samples, 1)
  sound:load(buffer)
  return sound
end

---@param instrument Instrument
---@param level number
---@param pitches number[]
---@return MOAIUntzSound
local function phrase(instrument, level, pitches)
  local notes = {}
  for index, pitch in ipairs(pitches) do
    notes[index] = { at = 0.13 * (index - 1), pitch = pitch, level = level, instrument = instrument }
  end
  return record(notes[#notes].at + NOTE_SECONDS, notes)
end

---@return MOAIUntzSound
local function music()
  local beat, notes, time = 0.3, {}, 0
  for _, chord in ipairs { { -12, -5, 0, 3 }, { -16, -9, -4, 0 }, { -9, -5, -2, 3 }, { -14, -7, -2, 2 } } do
    notes[#notes + 1] = { at = time, pitch = chord[1] - 12, level = 0.25, instrument = bass }
    for _, voice in ipairs { 1, 2, 3, 4, 3, 2, 4, 3 } do
      notes[#notes + 1] = { at = time, pitch = chord[voice], level = 0.11, instrument = bell }
      time = time + beat
    end
  end
  return record(time, notes)
end

local sounds = {
  music = music(),
  bump = phrase(thud, 0.45, { -17 }),
  win = phrase(bell, 0.22, { 3, 7, 10, 15, 19, 22 }),
  lose = phrase(bass, 0.22, { -5, -9, -12, -17 }),
  ---A streak climbs this scale.
  ---@type MOAIUntzSound[]
  chimes = {},
}
for index, pitch in ipairs { 3, 5, 7, 10, 12, 15, 17, 19 } do sounds.chimes[index] = phrase(bell, 0.2, { pitch }) end

return sounds
