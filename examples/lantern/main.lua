-- Lantern: a platformer on the stage. Its level is art/level.tmx, which you can edit in Tiled under --watch.
local stage = require("moai.stage").open {
  title = "Lantern", width = 320, height = 180, scale = "integer", font = "art/font.fnt",
}
local menus, settings, sounds = require "menus", require "settings", require "sounds"

require("moai.ui").setTheme {
  atlas = "art/ui.json", color = "#fff4dc", padding = 2, gap = 2,
  onFocus = function() sounds.play("click", 0.4) end,
  onPress = function() sounds.play "click" end,
}
stage:addEffect "vignette.frag"
settings.apply()
sounds.startMusic()
stage:push(menus.title)
