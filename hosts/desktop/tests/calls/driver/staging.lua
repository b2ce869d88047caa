-- A scene of `moai.stage` and `moai.ui`, and the arguments that their declared types say too little about.
local calls, chance, pool = require "calls", require "chance", require "pool"
local settings, values = require "settings", require "values"

local function oneOf(...)
  local choices = { ... }
  return function() return chance.pick(choices) end
end

local function size() return chance.between(1, 40) end
local function pair() return { chance.fraction(), 1 } end

-- By the name of a parameter or an option, or by that of the function too.
local EXAMPLES = {
  file = oneOf("atlas.json", "atlas.json", "tiles.png"), ["map file"] = oneOf "level.tmx", atlas = oneOf "atlas.json",
  source = oneOf "effect.frag", font = oneOf("tiles.fnt", "DejaVuSans.ttf"), frame = oneOf(1, 2, "a", "button"),
  name = oneOf("a", "b"), wanted = oneOf("a", "b"), layer = oneOf("a", "b", "group"), play = oneOf("a", "b"),
  anchor = oneOf("center", "topright"), alpha = chance.fraction, offset = pair, scale = oneOf(1, 2),
  ["open scale"] = oneOf("fit", "fill", "integer"), seconds = oneOf(0.02, 0.05, 1), zoom = oneOf(0.5, 1, 2),
  width = size, height = size, radius = size, size = size,
  points = function() return { 0, 0, size(), 0, 0, size() } end,
  animation = function() return chance.pick { "a", "b", { 2, "a" } } end,
  ["rect given"] = function() return { width = size(), height = size(), stroke = chance.of(0.5) and 2 or nil } end,
  ["circle given"] = function() return { radius = size(), stroke = chance.of(0.5) and 2 or nil } end,
  ["line given"] = function() return { points = { 0, 0, size(), 0, 0, size() }, stroke = 2 } end,
}
EXAMPLES["polygon given"] = EXAMPLES["line given"]
for _, name in ipairs { "rect", "circle", "line", "polygon" } do
  EXAMPLES[name .. " options"] = EXAMPLES[name .. " given"]
end
for _, name in ipairs { "color", "background", "outlineColor", "accent" } do
  EXAMPLES[name] = function() return chance.pick { "#f80", { 0, 0.5, 1, 0.5 } } end
end

-- Each kind of widget, with the options that it cannot do without.
local WIDGETS = {
  { "column" }, { "row" }, { "list" }, { "label" }, { "space" }, { "button" }, { "toggle" }, { "slider" }, { "field" },
  { "picture", file = "atlas.json" }, { "rebind", value = { "space" } },
}

local function neededBy(widget)
  return { file = widget.file, value = widget.value and { unpack(widget.value) } }
end

local CANDIDATES = 'number|integer|boolean|string|function|"center"|"left"|moai.ui.Widget|moai.input.Controls|string[]'

-- Widgets declare their options only as `kinds`, each of which says whether it accepts a value.
local function addOptions(given, kinds, context)
  local names = {}
  for name in pairs(kinds) do names[#names + 1] = name end
  table.sort(names)
  for _, name in ipairs(names) do
    for _ = 1, chance.of(0.25) and 10 or 0 do
      local value = values.ordinary(CANDIDATES, name, context)
      local hasAnswered, accepts = pcall(kinds[name].accepts, value)
      if hasAnswered and accepts then
        given[name] = value
        break
      end
    end
  end
  return given
end

local function newWidget()
  local widget = chance.pick(WIDGETS)
  local made = require "moai.ui"[widget[1]](neededBy(widget))
  pool.add(made, made.add and "moai.ui.Box" or "moai.ui.Widget")
  return made
end

-- One that is in a menu already would be refused.
EXAMPLES.child, EXAMPLES.root, EXAMPLES.children = newWidget, newWidget, function() return { newWidget(), false } end
EXAMPLES["set changes"] = function(context)
  return context.receiver and addOptions({}, context.receiver.kinds, context)
end
for _, widget in ipairs(WIDGETS) do
  EXAMPLES[widget[1] .. " given"] = function(context)
    local sample, given = require "moai.ui"[widget[1]](neededBy(widget)), neededBy(widget)
    for position = 1, sample.add and chance.between(0, 3) or 0 do given[position] = newWidget() end
    return addOptions(given, sample.kinds, context)
  end
end

local function example(name, context)
  local make = EXAMPLES[context.name .. " " .. name] or EXAMPLES[name]
  return make and make(context)
end
values.examples["moai.stage"], values.examples["moai.ui"] = example, example

local function adopt(name, object)
  pool.add(object, "moai." .. name)
  return object
end

local function addProps(scene)
  local layer, callback = adopt("stage.Layer", scene:layer { sort = "y", parallax = 0.5 }), values.callback "function"
  local sprite = adopt("stage.Sprite", layer:sprite("atlas.json", { x = 20, y = 20 }))
  sprite:play(chance.pick { "a", "b" }, { onEvent = callback, onEnd = callback })
  adopt("stage.Camera", scene.camera):follow(sprite, { lag = 0.1 })
  adopt("stage.Text", scene:text("Two words", { outline = 1 }))
  adopt("stage.Rect", scene:rect { width = 8, height = 8, stroke = 1 })
  adopt("stage.Rect", scene:patch("atlas.json", { frame = "button" }))
  adopt("stage.Prop", chance.of(0.5) and scene:light() or scene:circle { radius = 4 })
  local map, world = adopt("stage.Map", scene:map "level.tmx"), MOAIBox2DWorld.new():start()
  map:addCollisions(world, { layer = "group", solid = true, onFixture = values.callback "function" })
  for _, own in ipairs(map.layers) do adopt("stage.MapLayer", own) end
  for _, object in ipairs(map:objects()) do adopt("stage.MapObject", object) end
end

local function addMenu(scene)
  local ui = require "moai.ui"
  local list = adopt("ui.Box", ui.list { height = 30, newWidget(), newWidget(), newWidget() })
  local button = adopt("ui.Widget", ui.button { name = "a", text = "a", picture = newWidget() })
  local row = adopt("ui.Box", ui.row { name = "b", button, adopt("ui.Widget", ui.field()), newWidget() })
  local theme = { atlas = chance.of(0.5) and "atlas.json" or nil }
  adopt("ui.Menu", ui.show(scene, adopt("ui.Box", ui.column { panel = true, list, row }), { theme = theme }))
  adopt("input.Controls", scene:controls { a = "space", b = "wasd" })
end

local function build(scene)
  addProps(adopt("stage.Scene", scene))
  addMenu(scene)
end

-- A stage opens once, so episodes share it, and each has a scene of its own.
return function()
  -- Only the long form lets it open with random options, which may spoil every scene.
  if settings.isThorough then calls.callOne "moai.stage" end
  pcall(require "moai.stage".open, { width = 64, height = 64, zoom = 1, scale = chance.pick { "fit", "fill" } })
  local stage = adopt("stage.Stage", require "moai.stage".get())
  -- Earlier calls may have broken these.
  stage.viewport, stage.effects, stage.lighting = MOAIViewport.new(), {}, nil
  stage.viewport:setSize(64, 64)
  stage.viewport:setScale(64, -64)
  stage.viewport:setOffset(-1, 1)
  stage:reset(build, { transition = chance.pick { "fade", "left", false } or nil, seconds = 0.05 })
end
