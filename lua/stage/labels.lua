-- Text, and the fonts that it is loaded with.
local private, options, props = ...
local MOAITextBox, raise = private.MOAITextBox, private.arguments.raise

local find, format, gsub, lower, tostring, type = string.find, string.format, string.gsub, string.lower, tostring, type

local ALIGNMENTS = {
  left = MOAITextBox.LEFT_JUSTIFY, center = MOAITextBox.CENTER_JUSTIFY, right = MOAITextBox.RIGHT_JUSTIFY,
}
local VERTICAL_ALIGNMENTS = { top = ALIGNMENTS.left, center = ALIGNMENTS.center, bottom = ALIGNMENTS.right }
local DEFAULT_SIZE = 16

local labels = { ALIGNMENTS = ALIGNMENTS }

---@param font any
---@return boolean
function labels.isBitmapFont(font) return type(font) == "string" and find(lower(font), "%.fnt$") ~= nil end

-- Unlike `MOAITextBox.escape`, it keeps line feeds.
---@param text string
---@return string
function labels.escape(text) return (gsub(text, "<", "<<")) end

local loadFont = props.cached(function(path)
  local font = private.MOAIFont.new()
  if not private.MOAIFileSystem.checkFileExists(path) then raise(format("cannot find '%s'", path)) end
  if labels.isBitmapFont(path) then
    font:loadFromBMFont(path)
  else
    font:load(path)
    font:setDefaultSize(DEFAULT_SIZE)
  end
  return font
end)

labels.TEXT = options.kind("a string or a number", function(text)
  return type(text) == "string" or type(text) == "number"
end)

---A `MOAITextLabel` of a stage. It has `remove`, `setAlpha` and `seekAlpha` too.
---@class moai.stage.Text: MOAITextLabel, moai.stage.Prop
local Text = {}

---Shows a string or a number as it is, even if it has a `<`. Use `setString` for text with escapes.
---@param text string|number
function Text:setText(text)
  options.expect("setText", "text", labels.TEXT, text)
  self:setString(labels.escape(tostring(text)))
end

function Text:getText() return (gsub(self:getString(), "<<", "<")) end

---What `text` takes.
---@class moai.stage.TextOptions: moai.stage.PropOptions
---@field font? string|MOAIFont # A TrueType, OpenType or `.fnt` file. By default it is the stage's font.
---@field size? number # 16 by default, or the size of a `.fnt` file.
---@field align? "left"|"center"|"right" # Which side of its lines is at its x, or where they lie within its width.
---@field valign? "top"|"center"|"bottom" # Which side is at its y.
---@field width? number # The lines break to fit this.
---@field outline? number # The width of an outline.
---@field shadow? number|number[] # The offset of a shadow.
---@field outlineColor? string|number[] # That of the outline and the shadow, which is black by default.
---@field markup? boolean # The text has escapes such as `<c:f00>`. Never use it for a player's text.

local OPTIONS = options.join(props.OPTIONS, {
  font = options.font, size = options.positive, align = options.oneOf(ALIGNMENTS), width = options.size,
  valign = options.oneOf(VERTICAL_ALIGNMENTS), outline = options.size, shadow = options.pair,
  outlineColor = options.color, markup = options.boolean,
})

-- A text box has the methods for three dimensions. With these it moves as the stage's other props do.
local flat = options.join(private.MOAITransform2D.getInterfaceTable())
for name, method in pairs(private.MOAITransform.getInterfaceTable()) do
  if flat[name] == method then flat[name] = nil end
end
local newText = props.subclass(private.MOAITextLabel, flat, props.methods, Text)

---@param layer table
---@param text string|number
---@param given? table
---@return moai.stage.Text
function labels.new(layer, text, given)
  options.expect("text", "text", labels.TEXT, text)
  local own, label = options.check("text", given, OPTIONS), newText()
  local style, font = label:affirmStyle(), own.font or layer.scene.stage.font
  style:setFont(type(font) == "string" and loadFont(layer.scene, font, font) or font)
  if own.size then style:setSize(own.size) end
  local r, g, b, a = options.toColor(own.outlineColor or "#000")
  if own.outline then style:setOutline(own.outline, r, g, b, a) end
  if own.shadow then
    local x, y = options.toPair(own.shadow)
    style:setShadow(x, y, r, g, b, a)
  end
  if own.width then
    label:setRect(0, 0, own.width, 0)
    label:setRectLimits(true, false)
  end
  if own.align or own.valign then
    label:setAlignment(ALIGNMENTS[own.align or "left"], VERTICAL_ALIGNMENTS[own.valign or "top"])
  end
  if own.markup then label:setString(tostring(text)) else label:setText(text) end
  props.place(label, layer, own)
  -- The prop's colour would tint the outline too.
  if own.color and (own.outline or own.shadow) then
    r, g, b, a = label:getColor()
    style:setColor(r, g, b)
    label:setColor(1, 1, 1, a)
  end
  return label
end

return labels
