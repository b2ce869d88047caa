local _, private = ...
local native, handlers = private.windowNative, private.handlers
local badArgument, check = private.arguments.badArgument, private.arguments.check

local ipairs, concat = ipairs, table.concat

local EVENTS = { "background", "change", "drop", "foreground", "motion" }
local SCALINGS = { "fit", "direct", "integer" }
local CURSORS = {
  "default", "pointer", "text", "crosshair", "move", "wait", "help", "not-allowed", "grab", "grabbing", "ew-resize",
  "ns-resize", "nesw-resize", "nwse-resize",
}

---@param name string the function that has been called
---@param choices string[]
---@param value any
local function checkChoice(name, choices, value)
  for _, choice in ipairs(choices) do
    if value == choice then return end
  end
  badArgument(name, 1, "one of " .. concat(choices, ", "), value)
end

---@param name string
---@param isOn any
local function setSwitch(name, isOn)
  check(name, 1, "boolean", isOn)
  native[name](isOn)
end

---@type table<string, moai.Handlers>
local listeners = { background = {}, change = {}, drop = {}, foreground = {}, motion = {} }

---@param event string
function private.windowEvent(event, ...) handlers.run(listeners[event], ...) end

---The window, the cursor, the clipboard and the player's languages. [The window](guides/window.md) is its guide.
---@class moai.window
local window = {}

---Adds a handler for an event: `change()` when what this module's getters return may have changed, `drop(path)` for
---each file that is dropped on the window, `motion(dx, dy)` while the pointer is locked, or `background()` and
---`foreground()` when the player leaves an Android app and comes back. Returns a function that removes it.
---@param event "background"|"change"|"drop"|"foreground"|"motion"
---@param handler function
---@return function remove
function window.on(event, handler)
  checkChoice("on", EVENTS, event)
  check("on", 2, "function", handler)
  return handlers.add(listeners, event, handler, function() native.acceptFiles(#listeners.drop > 0) end)
end

---Returns the size of the whole window in pixels. Until the first step, and with no real window, it is the size that
---was asked for.
---@return integer width
---@return integer height
function window.getPixelSize()
  local width, height = native.pixelSize()
  return width, height
end

---Returns how many pixels the system gives a window unit, such as 1.25 or 2.
---@return number scale
function window.getScale()
  local _, _, scale = native.pixelSize()
  return scale
end

---Returns the part of the game's picture that a phone's cutout and bars leave free, in window units from its upper
---left. Elsewhere it is the whole picture.
---@return integer left
---@return integer top
---@return integer right
---@return integer bottom
function window.getSafeArea() return native.safeArea() end

---Returns a new list of the displays, and the number of the one that the window is on. The list is empty until the
---first step, and with no real window.
---@return moai.window.Display[] displays
---@return integer? current
function window.getDisplays() return native.displays() end

---Sets the title.
---@param title string
function window.setTitle(title)
  check("setTitle", 1, "string", title)
  native.setTitle(title)
end

---Sets the icon, from a picture of up to 1,024 pixels a side.
---@param picture string|MOAIImage
function window.setIcon(picture) native.setIcon(picture) end

---Resizes an open window, in window units. The game's picture is scaled to it, as when the player resizes it.
---@param width integer
---@param height integer
function window.setSize(width, height)
  check("setSize", 1, "number", width)
  check("setSize", 2, "number", height)
  native.setSize(width, height)
end

---Sets how small the player can make the window, in window units.
---@param width integer
---@param height integer
function window.setMinSize(width, height)
  check("setMinSize", 1, "number", width)
  check("setMinSize", 2, "number", height)
  native.setMinSize(width, height)
end

---Sets whether the player can resize the window, as is the default.
---@param isResizable boolean
function window.setResizable(isResizable) setSwitch("setResizable", isResizable) end

---Sets whether the window has no frame and no title bar.
---@param isBorderless boolean
function window.setBorderless(isBorderless) setSwitch("setBorderless", isBorderless) end

---Fills a display, which keeps its resolution, or goes back to a window. By default it is the window's own display.
---@param isFullscreen boolean
---@param display? integer
function window.setFullscreen(isFullscreen, display)
  check("setFullscreen", 1, "boolean", isFullscreen)
  if display ~= nil then check("setFullscreen", 2, "number", display) end
  native.setFullscreen(isFullscreen, display)
end

---Returns whether the window fills a display. It follows `setFullscreen` once the system has.
---@return boolean isFullscreen
function window.isFullscreen() return (native.modes()) end

---Sets whether each frame waits for the display, as is the default.
---@param waits boolean
function window.setVsync(waits) setSwitch("setVsync", waits) end

---Sets how the game's picture is scaled to the window: `"fit"`, `"direct"` or `"integer"`.
---@param scaling "fit"|"direct"|"integer"
function window.setScaling(scaling)
  checkChoice("setScaling", SCALINGS, scaling)
  native.setScaling(scaling)
end

---Sets whether frames are drawn at the display's rate, with props and cameras between their last two steps.
---@param isOn boolean
function window.setInterpolation(isOn) setSwitch("setInterpolation", isOn) end

---Draws a transform and its children at their new places at once, after a move in this step.
---@param transform MOAITransformBase
function window.skipInterpolation(transform)
  if not native.skipInterpolation(transform) then badArgument("skipInterpolation", 1, "a transform", transform) end
end

---Chooses one of the system's cursors: `"default"`, `"pointer"`, `"text"`, `"crosshair"`, `"move"`, `"wait"`, `"help"`,
---`"not-allowed"`, `"grab"`, `"grabbing"`, `"ew-resize"`, `"ns-resize"`, `"nesw-resize"` or `"nwse-resize"`.
---@param name string
function window.setCursor(name)
  checkChoice("setCursor", CURSORS, name)
  native.setNamedCursor(name)
end

---Makes a picture of up to 128 pixels a side the cursor. Its point is at `x` and `y`, or else at the upper left.
---@param picture string|MOAIImage
---@param x? integer
---@param y? integer
function window.setCursorPicture(picture, x, y)
  check("setCursorPicture", 2, "number", x or 0)
  check("setCursorPicture", 3, "number", y or 0)
  native.setCursorPicture(picture, x or 0, y or 0)
end

---Hides the cursor and keeps it in the window, or lets it go. While it is locked, the mouse sends `motion` events.
---@param isLocked boolean
function window.setPointerLock(isLocked) setSwitch("setPointerLock", isLocked) end

---Returns whether the pointer is locked. It is not while the window lacks the focus, or a browser has let it go.
---@return boolean isLocked
function window.isPointerLocked()
  local _, isLocked = native.modes()
  return isLocked
end

---Returns the clipboard's text, or nil and the reason.
---@return string? text
---@return string? problem
function window.getClipboard() return native.clipboard() end

---Puts text on the clipboard. Returns true, or nil and the reason.
---@param text string
---@return true? done
---@return string? problem
function window.setClipboard(text)
  check("setClipboard", 1, "string", text)
  return native.setClipboard(text)
end

---Opens an `http://`, `https://` or `mailto:` URL in the player's own program. Returns true, or nil and the reason.
---@param url string
---@return true? done
---@return string? problem
function window.openURL(url)
  check("openURL", 1, "string", url)
  return native.openURL(url)
end

---Returns a new list of the player's languages, such as `"pt-BR"`, with the preferred one first. It may be empty.
---@return string[] locales
function window.getLocales() return (native.locales()) end

---An entry of the list that `getDisplays` returns.
---@class moai.window.Display
---@field name string
---@field width integer # In pixels.
---@field height integer
---@field scale number # The pixels for a window unit.
---@field refreshRate? number # In hertz, if the system tells.

return window
