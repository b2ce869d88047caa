-- The player's options, which last from one run to the next.
local audio, save, window, texts = require "moai.audio", require "moai.save", require "moai.window", require "texts"

local locale = (window.getLocales()[1] or "en"):match "^%a*"

---@type table<string, any>
local values = {
  language = texts[locale] and locale or "en", music = 0.7, effects = 0.8, fullscreen = false,
  jump = { "space", "pad:a" },
}
for name, value in pairs(save.read "settings" or {}) do values[name] = value end

local settings = { values = values }

function settings.apply()
  audio.bus("music"):setVolume(values.music)
  audio.bus("effects"):setVolume(values.effects)
  window.setFullscreen(values.fullscreen)
end

---Returns a function that changes one setting, as a widget's `onChange`.
---@param name string
---@return fun(value: any)
function settings.setter(name)
  return function(value)
    values[name] = value
    settings.apply()
  end
end

function settings.save() save.write("settings", values) end

---Returns a function that gives a text in the player's language, so that a menu can follow a change of language.
---@param key string
---@return fun(): string
function settings.text(key, ...)
  local arguments = { ... }
  return function() return texts[values.language][key]:format(unpack(arguments)) end
end

return settings
