-- How widgets look: flat colours, or the slices of an atlas.
local options, sprites, labels = ...

local floor, max = math.floor, math.max

local themes = {}

---How a menu looks. Sizes are in the stage's units.
---@class moai.ui.Theme
---@field font? string|MOAIFont # By default it is the stage's.
---@field size? number # Of text. By default it suits the stage's height, or is that of a `.fnt` file.
---@field color? string|number[] # Of text.
---@field accent? string|number[] # For the focus, a selection and a slider.
---@field atlas? string # Has the [slices](guides/menus.md#themes) for the parts.
---@field padding? number # Within a control. A panel has twice as much.
---@field gap? number # Between the children of a row, a column or a list.
---@field onFocus? function # Is called when the player moves the focus, such as to play a sound.
---@field onPress? function # Is called when the player works a control.

themes.OPTIONS = {
  font = options.font, size = options.positive, color = options.color, accent = options.color, atlas = options.string,
  padding = options.size, gap = options.size, onFocus = options.callback, onPress = options.callback,
}

local DEFAULTS = { color = "#f2f2f7", accent = "#4c7dff" }
-- The colours of the parts that the atlas lacks. Any that is not here has the accent.
local COLORS = {
  panel = "#171a26f0", button = "#303549", buttonPressed = "#22305e", field = "#0b0c12", fieldFocused = "#0d1533",
  track = "#0b0c12", fill = "#b8c8ff", knob = "#fff", off = "#0b0c12", on = "#fff",
}
-- What an atlas shows in place of a slice that it lacks.
local FALLBACKS = { buttonFocused = "button", buttonPressed = "buttonFocused", fieldFocused = "field" }
-- The text size is this share of the stage's height.
local TEXT_SHARE, LEAST_TEXT_SIZE = 1 / 28, 8

-- Returns a theme with all its defaults, and the height of a line of its text.
---@param layer moai.stage.Layer
---@param given table
---@return table
function themes.complete(layer, given)
  local theme, scene = options.join(DEFAULTS, given), layer.scene
  local font = theme.font or scene.stage.font
  local hasOwnSize = labels.isBitmapFont(font)
  theme.size = theme.size or not hasOwnSize and max(floor(scene.height * TEXT_SHARE), LEAST_TEXT_SIZE) or nil
  local probe = layer:text("M", { font = font, size = theme.size })
  theme.lineHeight = math.ceil(select(2, probe:measure()))
  probe:remove()
  theme.padding, theme.gap = theme.padding or floor(theme.lineHeight / 3), theme.gap or floor(theme.lineHeight / 3)
  theme.slices = theme.atlas and sprites.atlas(scene, theme.atlas)
  return theme
end

-- Returns the name of the atlas's slice for a part, if it has one.
---@param theme table
---@param name string?
---@return string?
local function sliceFor(theme, name)
  while name and not (theme.slices and sprites.findFrame(theme.slices, name)) do name = FALLBACKS[name] end
  return name
end

-- Changes what a part shows.
---@param theme table
---@param part any
---@param name string
function themes.show(theme, part, name)
  if part.look == name then return end
  part.look = name
  if part.atlas then return part:show(sliceFor(theme, name) or part.frame) end
  part:setColor(options.toColor(COLORS[name] or theme.accent))
end

-- Makes a rectangle or a nine-patch. It has its slice's size, or else the one that is given.
---@param theme table
---@param layer moai.stage.Layer
---@param name string
---@param width number
---@param height number
---@return moai.stage.Rect
function themes.newPart(theme, layer, name, width, height)
  local slice = sliceFor(theme, name)
  local part = slice and layer:patch(theme.atlas, { frame = slice }) or layer:rect { width = width, height = height }
  themes.show(theme, part, name)
  return part
end

return themes
