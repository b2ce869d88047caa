local _, private = ...
local runPart = private.runPart

require "moai.stage"
local options, sprites, labels = private.stageParts.options, private.stageParts.sprites, private.stageParts.labels
local themes, focus = runPart("theme", options, sprites, labels), runPart "focus"
local widgets = runPart("widget", private, options, themes)
local boxes = runPart("boxes", private, options, widgets)
local controls = runPart("controls", private, options, widgets, themes)
local Rebind = runPart("rebind", private, options, widgets, controls.button)
local List = runPart("list", private, options, widgets, boxes.column)
local Field = runPart("field", private, options, widgets, themes)
local newMenu = runPart("menu", private, options, widgets, themes, focus, runPart("router", focus))

---Menus that the mouse, fingers, keys and pads all work. [Menus](guides/menus.md) is its guide.
---@class moai.ui
local ui = {}

local SCENE = options.kind("a stage or a scene", function(value) return type(value) == "table" and value.cleanups end)
local usualTheme = {}

---Puts a widget, with all that is in it, on a scene. It goes when the scene is left.
---@param scene moai.stage.Scene
---@param root moai.ui.Widget
---@param given? moai.ui.Options
---@return moai.ui.Menu menu
function ui.show(scene, root, given)
  options.expect("show", "scene", SCENE, scene)
  options.expect("show", "root", widgets.WIDGET, root)
  return newMenu(scene, root, given, usualTheme)
end

---Sets the look of the menus that are shown from now on.
---@param theme moai.ui.Theme
function ui.setTheme(theme) usualTheme = options.join(options.check("setTheme", theme, themes.OPTIONS)) end

---Makes a box whose children lie from the top down.
---@param given table
---@return moai.ui.Box column
function ui.column(given) return widgets.new(boxes.column, given) end

---Makes a box whose children lie from left to right.
---@param given table
---@return moai.ui.Box row
function ui.row(given) return widgets.new(boxes.row, given) end

---Makes a column that scrolls within its `height`. Its `scroll` is the distance that it has scrolled.
---@param given table
---@return moai.ui.Box list
function ui.list(given) return widgets.new(List, given) end

---Makes a text. It takes `text`, `align`, `size`, `color` and `markup`, or just its text.
---@param given table|string|number|function
---@return moai.ui.Widget label
function ui.label(given) return widgets.new(controls.label, given) end

---Makes a picture. It takes a `file`, a `scale`, and for an atlas a `frame`.
---@param given table
---@return moai.ui.Widget picture
function ui.picture(given)
  options.expect("picture", "file", options.string, type(given) == "table" and given.file or nil)
  return widgets.new(controls.picture, given)
end

---Makes an empty widget, to give a `width`, a `height` or `grow`.
---@param given? table
---@return moai.ui.Widget space
function ui.space(given) return widgets.new(controls.space, given) end

---Makes a button. It takes `text`, `onPress(button)`, and a `picture` widget to show before the text.
---@param given table
---@return moai.ui.Widget button
function ui.button(given) return widgets.new(controls.button, given) end

---Makes a check box. It takes `text`, `value` and `onChange(value)`.
---@param given table
---@return moai.ui.Widget toggle
function ui.toggle(given) return widgets.new(controls.toggle, given) end

---Makes a slider, from 0 to 1 by default. It takes `text`, `value`, `min`, `max`, `step` and `onChange(value)`.
---@param given table
---@return moai.ui.Widget slider
function ui.slider(given) return widgets.new(controls.slider, given) end

---Makes a field for a line of text. It takes `value`, `placeholder`, `secret`, `onChange(value)`, `onSubmit(value)`,
---and a `maxLength` in code points, which is 256 by default.
---@param given? table
---@return moai.ui.Widget field
function ui.field(given) return widgets.new(Field, given) end

---Makes a control that binds the next key or button. It takes `text`, a `prompt` to show while it waits, and
---`onChange(sources)`. Give it `controls` and an `action`, or else a list of sources as its `value`. For an
---axis or a vector, give the `direction` to bind: `"left"`, `"right"`, `"down"` or `"up"`.
---@param given table
---@return moai.ui.Widget rebind
function ui.rebind(given) return widgets.new(Rebind, given) end

return ui
