local rig, test, ui = require "tests.support.rig", require "moai.test", require "moai.ui"

local log = {}
local function note(name) return function(value) log[#log + 1] = type(value) == "table" and name or value end end
local function button(name) return ui.button { name = name, text = name, onPress = note(name) } end

local function show(root, options)
  local stage, game = rig.open { width = 400, height = 300 }
  return ui.show(stage, root, options), game, stage
end

local function press(game, keys)
  for key in keys:gmatch "%S+" do game:press(key) end
end

local function centerOf(widget)
  local x, y, width, height = widget:getRect()
  return x + width / 2, y + height / 2
end

local function drag(game, x, y, dx, dy)
  for step = 0, 10 do
    game:touch(x + dx * step / 10, y + dy * step / 10)
    test.step(2)
  end
  game:lift()
  test.step(2)
end

test.case("rows and columns share their room, and a menu lies at its anchor", function()
  local a, b, c = ui.space { width = 40, height = 10 }, ui.space { grow = 1 }, ui.space { grow = 3, height = 4 }
  local row = ui.row { width = 200, padding = 5, gap = 5, a, false, b, c }
  show(row, { anchor = "bottomright", margin = 10 })
  test.equal({ { a:getRect() }, { b:getRect() }, { c:getRect() } },
    { { 195, 275, 40, 10 }, { 240, 275, 35, 10 }, { 280, 278, 105, 4 } })
  b:set { visible = false }
  test.equal({ { b:getRect() }, { c:getRect() } }, { {}, { 240, 278, 145, 4 } })
end)

test.case("keys and a pad move the focus through rows and columns, past what is disabled", function()
  local off = ui.button { text = "off", enabled = false }
  local menu, game = show(ui.column { ui.row { button "a", button "b" }, off, ui.row { button "c", button "d" } },
    { onBack = function() log[#log + 1] = "back" end })
  press(game, "right down enter left space down pad:a tab pad:a pad:dpad-up pad:a escape pad:b")
  test.equal(log, { "d", "c", "a", "b", "d", "back", "back" })
  menu:find("d"):set { enabled = false }
  test.step()
  test.equal(menu.focused.name, "a")
end)

test.case("a click or a tap presses a button, unless it ends elsewhere", function()
  local menu, game = show(ui.column { button "a", button "b" })
  game:click(centerOf(menu:find "b"))
  game:touch(centerOf(menu:find "a"))
  game:lift()
  test.step(3)
  game:point(centerOf(menu:find "b"))
  game:hold "mouse:left"
  test.step()
  assert(menu:isUnderPointer())
  game:point(0, 0)
  game:release "mouse:left"
  test.step()
  test.equal(log, { "b", "a" })
end)

test.case("toggles and sliders work with every device, and a held pad repeats", function()
  local slider = ui.slider { text = "s", value = 0.5 }
  local _, game = show(ui.column { slider, ui.toggle { text = "t", onChange = note() } })
  press(game, "right right left pad:dpad-left left")
  test.equal(slider.value, 0.4)
  game:tilt("pad:leftx", 1)
  test.wait(1.5)
  game:tilt("pad:leftx", 0)
  test.equal(slider.value, 1)
  local x, y, width, height = slider:getRect()
  drag(game, x + width - 15, y + height / 2, -200, 0)
  test.equal(slider.value, 0)
  game:click(x + width - 8, y + height / 2)
  test.equal(slider.value, 1)
  press(game, "down enter pad:a")
  test.equal(log, { true, false })
end)

test.case("a field selects, cuts and pastes, keeps text as text, and mutes the scene's controls", function()
  local field = ui.field { maxLength = 12, onSubmit = note() }
  local _, game, stage = show(ui.column { field, button "ok" })
  stage:controls({ jump = "a" }):onPress("jump", function() error "jumped" end)
  press(game, "enter")
  game:type "a <c:f00>b"
  test.contains(game:text(), "a <c:f00>b")
  game:hold "shift"
  press(game, "left left")
  game:release "shift"
  game:hold "ctrl"
  press(game, "x home v")
  test.equal(field.value, ">ba <c:f00")
  require("moai.window").setClipboard "e\u{301}\nlong"
  press(game, "a v")
  game:release "ctrl"
  press(game, "home delete end backspace enter")
  test.equal(log, { " lon" })
end)

test.case("the mouse selects in a field, which scrolls to its caret, and a pad writes in it", function()
  local field = ui.field { value = ("<"):rep(60) .. "end", width = 80 }
  local _, game = show(field)
  local x, y, width = field:getRect()
  game:point(x + 1, y + 8)
  game:hold "mouse:left"
  test.step()
  for _ = 1, 10 do
    game:point(x + width + 100 + math.random(9), y + 8)
    test.step()
  end
  game:release "mouse:left"
  game:type "x"
  test.equal(field.value, "x")
  press(game, "pad:dpad-up pad:dpad-right pad:dpad-down pad:dpad-right pad:dpad-left")
  test.equal(field.value, "Y ")
end)

test.case("a secret field shows and copies nothing", function()
  local _, game = show(ui.field { value = "sesame", secret = true })
  press(game, "enter")
  game:hold "ctrl"
  press(game, "a c")
  test.equal({ game:text(), require("moai.window").getClipboard() or "" }, { "******", "" })
end)

test.case("a list shows what is in view, and scrolls by the focus, the wheel, a finger and its bar", function()
  local list = ui.list { height = 100 }
  for number = 1, 500 do list:add(button("row " .. number)) end
  local menu, game = show(list)
  assert(#game:text() < 70)
  press(game, "up enter")
  test.equal({ log, game:text():match "row 500" }, { { "row 500" }, "row 500" })
  local bottom, x, y = list.scroll, centerOf(list)
  game:point(x, y)
  game:scroll(1)
  test.step()
  assert(list.scroll < bottom)
  list:set { scroll = 0 }
  drag(game, x, y + 30, 0, -60)
  test.near({ list.scroll, #log }, { 60, 1 }, 1)
  local left, _, width = list:getRect()
  game:click(left + width - 2, y)
  test.near(list.scroll, bottom / 2, 100)
  list:setChildren { button "only" }
  test.step()
  test.equal({ game:text(), menu.focused.name }, { "only", "only" })
end)

test.case("a rebind replaces the source of the device that is pressed, and Escape cancels", function()
  local stage, game = rig.open()
  local controls = require("moai.input").new { jump = { "space", "pad:a" } }
  ui.show(stage, ui.rebind { text = "Jump", controls = controls, action = "jump" })
  press(game, "enter escape enter j")
  test.contains(game:text(), "J")
  press(game, "pad:a pad:x")
  test.equal({ controls:bindings().jump, game:text():match "PAD X" }, { { "j", "pad:x" }, "PAD X" })
end)

test.case("a menu at rest has no action, and its node is not updated", function()
  local menu, game, stage = show(ui.column { button "a", ui.slider {}, ui.field(), ui.list { ui.label "b" } })
  press(game, "down right down escape")
  menu.node:setCallback(error)
  test.step(5)
  test.equal({ stage.action:getRefTable(), stage.persistent:getRefTable() }, { { [stage.persistent] = 1 }, {} })
end)

test.case("mistakes are errors that name the cause", function()
  local label = ui.label "a"
  show(ui.row { label })
  test.raises(function() ui.button { onClick = print } end, 'button: there is no option "onClick"')
  test.raises(function() ui.column { "text" } end, "'child' should be a widget")
  test.raises(function() ui.row { label } end, "in a box or a menu already")
  test.raises(function() label:set { text = true } end, "'text' should be a string")
  test.raises(function() ui.slider { min = 2 } end, "'max' should be greater")
end)

test.case("a long text in a row breaks, and leaves room for a button with a picture", function()
  local stage, game = rig.open { width = 400, height = 300 }
  rig.writeStrip()
  local picture = ui.picture { file = "strip.png", scale = 2 }
  local ok = ui.button { text = "OK", picture = picture, onPress = note "ok" }
  ui.show(stage, ui.row { width = 300, ui.label(("word "):rep(30)), ok })
  local x, _, width = ok:getRect()
  assert(x + width <= 350 and width > 64 and width < 110, x .. " " .. width)
  game:click(centerOf(picture))
  test.equal(log, { "ok" })
end)

test.case("a field takes typing as soon as it has the focus, even beside the game, and while other menus go", function()
  local name, chat = ui.field(), ui.field { onSubmit = note() }
  local first, game, stage = show(name)
  game:type "Ada L"
  test.equal(name.value, "Ada L")
  ui.show(stage, chat, { keys = false, anchor = "bottom" })
  game:click(centerOf(chat))
  game:type "ab"
  first:remove()
  game:type "cd"
  press(game, "backspace enter")
  test.equal(log, { "abc" })
end)

test.case("one direction of a vector is rebound", function()
  local stage, game = rig.open()
  local controls = require("moai.input").new { move = { "arrows", "pad:dpad" } }
  test.raises(function() ui.rebind { controls = controls, action = "move" } end, "give a 'direction'")
  ui.show(stage, ui.rebind { controls = controls, action = "move", direction = "up" })
  press(game, "enter i")
  test.equal({ controls:bindings().move, game:text() }, { { "left/right/down/i", "pad:dpad" }, "I" })
end)

test.case("a change that is refused changes nothing, and a change to a panel shows", function()
  local slider = ui.slider { value = 0.5 }
  local menu = show(ui.column { slider })
  test.raises(function() slider:set { max = 0 } end, "'max' should be greater")
  menu.root:set { panel = true }
  local x, y = menu.root:getRect()
  assert(slider.max == 1 and rig.colors(x + 1, y + 1)[1][3] > 0)
end)
