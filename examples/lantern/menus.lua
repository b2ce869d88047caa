-- The title, the options, and the screens over the level.
local input, save, ui = require "moai.input", require "moai.save", require "moai.ui"
local Level, settings, sounds, texts = require "level", require "settings", require "sounds", require "texts"

local text, values = settings.text, settings.values
local FADE, OVERLAY = { transition = "fade", seconds = 0.7 }, { overlay = true, background = "#140c28a0" }

local menus = {}

---@param scene moai.stage.Scene
---@param level? Level
local function options(scene, level)
  local menu
  local function switchLanguage()
    values.language = values.language == "en" and "es" or "en"
    menu:invalidate()
  end
  local function back() scene.stage:pop() end
  menu = ui.show(scene, ui.column {
    panel = true, padding = 8, width = 200,
    ui.label { text = text "options", align = "center" },
    ui.slider { text = text "music", value = values.music, onChange = settings.setter "music" },
    ui.slider { text = text "effects", value = values.effects, onChange = settings.setter "effects" },
    ui.toggle { text = text "fullscreen", value = values.fullscreen, onChange = settings.setter "fullscreen" },
    ui.rebind {
      text = text "jump", prompt = text "prompt", value = values.jump, onChange = settings.setter "jump",
      controls = level and level.controls, action = "jump",
    },
    ui.button { text = function() return texts[values.language].name end, onPress = switchLanguage },
    ui.button { text = text "back", onPress = back },
  }, { onBack = back })
  scene:onLeave(settings.save)
end

---@param stage moai.stage.Stage
---@param level? Level
---@return moai.ui.Widget
local function optionsButton(stage, level)
  return ui.button {
    text = text "options",
    onPress = function(button)
      stage:push(function(scene)
        options(scene, level)
        scene:onLeave(function() button.menu:invalidate() end)
      end, OVERLAY)
    end,
  }
end

-- Shows a panel over the level, which ends with a button that leads to the title.
---@param level Level
---@param children moai.ui.Widget[]
---@param onBack? function
local function showOver(level, children, onBack)
  local stage = level.scene.stage
  stage:push(function(scene)
    local panel = ui.column { panel = true, padding = 8, width = 170, unpack(children) }
    panel:add(ui.button { text = text "leave", onPress = function() stage:reset(menus.title, FADE) end })
    ui.show(scene, panel, { onBack = onBack, anchor = onBack and "center" or "topleft" })
    if onBack then scene:controls({ resume = "pad:start" }):onPress("resume", onBack) end
    sounds.muffle(scene)
    input.setTouchControls {}
    scene:onLeave(function() input.setTouchControls { "pad:leftstick", "pad:a", "pad:start" } end)
  end, OVERLAY)
end

local screens = {}

---@param level Level
function screens.pause(level)
  local stage = level.scene.stage
  local function resume() stage:pop() end
  local title = ui.label { text = text "paused", align = "center" }
  showOver(level, { title, ui.button { text = text "resume", onPress = resume }, optionsButton(stage, level) }, resume)
end

---@param level Level
function screens.won(level)
  showOver(level, {
    ui.label { text = text "won", align = "center", color = "#ffd070" },
    ui.label { text = text("result", level.count, level.total, level.run.seconds), align = "center" },
  })
end

---@param scene moai.stage.Scene
function menus.title(scene)
  local stage, map, run, best = scene.stage, Level.showMap(scene), save.read "run", save.read "best"
  local start = map:object "hero"
  local hero = scene:sprite("art/hero.json", { x = start.x, y = start.y, play = "idle" })
  scene:light { parent = hero, x = 7, y = -9, radius = 80, color = "#ffb860" }
  scene.camera:setLoc(start.x + 100, start.y - 60)
  scene.hud:sprite("art/title.png", { x = 160, y = 38 }):moveLoc(0, 3, 2):setMode(MOAITimer.PING_PONG)
  input.setTouchControls {}

  local function play(from)
    return function() stage:replace(function(new) new.level = Level.start(new, from, screens) end, FADE) end
  end
  ui.show(scene, ui.column {
    align = "center",
    ui.column {
      width = 96,
      run and ui.button { text = text "continue", onPress = play(run) } or false,
      ui.button { text = text "play", onPress = play() },
      optionsButton(stage),
    },
    ui.label { text = best and text("best", best.count, best.seconds) or "" },
  }, { anchor = { 0.5, 0.75 } })
end

return menus
