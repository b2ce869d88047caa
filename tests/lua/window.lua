-- `moai.window` with no real window. hosts/desktop/tests/window.rs has one.
local t = dofile "../testing.lua"
local window = require "moai.window"

local raises = t.raises

t.test("the getters give what was asked for", function()
  raises("open the window before", window.setSize, 10, 10)
  t.stage(64, 32)
  window.setSize(128, 64)
  window.setFullscreen(true)
  t.equal({ window.getScale(), window.isFullscreen(), window.getPixelSize() }, { 1, true, 128, 64 })
  t.equal({ { window.getDisplays() }, MOAIGfxDevice.getViewSize() }, { { {} }, 64, 32 })
  t.equal({ window.getSafeArea() }, { 0, 0, 64, 32 })
end)

t.test("the game has a clipboard of its own, and opens no address", function()
  t.equal({ window.getClipboard(), window.setClipboard "a\r\né", window.getClipboard() }, { "", true, "a\né" })
  t.equal({ window.openURL "https://example.com" }, { nil, "cannot open the URL: the game runs without a window" })
  t.contains(select(2, window.openURL "file:///"), "only URLs that begin with")
end)

t.test("bad arguments are errors", function()
  local image = MOAIImage.new()
  image:init(200, 8)
  raises("one of fit, direct, integer", window.setScaling, "pixels")
  raises("one of background, change, drop, foreground, motion", window.on, "resize", print)
  raises("from 1 to 16384", window.setMinSize, 0, 10)
  raises("cannot find 'nothing.png'", window.setIcon, "nothing.png")
  raises("from 1 to 128 pixels", window.setCursorPicture, image)
  image:init(8, 8)
  raises("within its picture", window.setCursorPicture, image, -1, 0)
  raises("from 0 to 5", require("moai.input").rumble, 1, 1, 1, 60)
end)
