local rig, test = require "tests.support.rig", require "moai.test"
local BLACK, WHITE, RED, GREEN, BLUE = rig.BLACK, rig.WHITE, rig.RED, rig.GREEN, rig.BLUE

local function writeAtlas()
  rig.writeStrip()
  local frames = {}
  for number = 1, 4 do
    frames[number] = { filename = "f" .. number, frame = { x = 8 * number - 8, y = 0, w = 8, h = 8 }, duration = 100 }
  end
  local function slice(name, key) return { name = name, keys = { key } } end
  rig.write("strip.json", MOAIJsonParser.encode { frames = frames, meta = {
    image = "strip.png", layers = { { cels = { { frame = 0, data = "start" }, { frame = 1, data = "step" } } } },
    frameTags = { { name = "walk", from = 0, to = 2 }, { name = "hit", from = 1, to = 2, ["repeat"] = "2" } },
    slices = {
      slice("pivot", { frame = 0, bounds = { x = 0, y = 0, w = 8, h = 8 }, pivot = { x = 0, y = 8 } }),
      slice("fist", { frame = 1, bounds = { x = 6, y = 1, w = 2, h = 3 } }),
    },
  } })
end

test.case("a picture is upright and centred, with y down, and the newer prop is in front", function()
  local stage = rig.open()
  rig.writeStrip()
  stage:sprite("strip.png", { x = 50, y = 20, rotation = 90 })
  stage:sprite("strip.png", { anchor = "topleft" })
  stage:rect { width = 4, height = 4, color = "#00f" }
  stage:rect { x = 8, width = 4, height = 4, priority = -1 }
  test.equal(rig.colors(50, 5, 50, 35, 6, 6, 2, 2, 9, 2, 33, 2), { RED, WHITE, RED, BLUE, GREEN, BLACK })
end)

test.case("alpha alone fades sprites, shapes, text and their children", function()
  local stage = rig.open { background = "#00f" }
  local parent = stage:rect { width = 10, height = 10, color = "#f00" }
  stage:rect { x = 10, width = 10, height = 10, parent = parent }
  stage:text("\u{2588}", { x = 30, size = 40, parent = parent })
  stage:text("\u{2588}", { x = 90, size = 40, color = { 1, 0, 0, 0.5 } })
  parent:seekAlpha(0.5, 0.1)
  test.wait(0.2)
  local half = { 0.5, 0, 0.5 }
  test.near(rig.colors(5, 5, 15, 5, 40, 20, 100, 20), { half, half, half, half }, 0.01)
end)

test.case("shapes are filled or stroked", function()
  local stage = rig.open()
  stage:circle { x = 20, y = 20, radius = 10 }
  stage:circle { x = 60, y = 20, radius = 10, stroke = 2 }
  stage:polygon { x = 80, points = { 0, 0, 20, 0, 25, 10, 20, 20, 0, 20 } }
  stage:line { y = 50, points = { 0, 0, 20, 0, 20, 20 }, stroke = 4 }
  stage:rect { x = 100, y = 70, width = 20, height = 20, anchor = "center", stroke = 2 }
  test.equal(rig.colors(20, 20, 60, 10, 81, 18, 103, 10, 21, 48, 90, 70), { WHITE, WHITE, WHITE, WHITE, WHITE, WHITE })
  test.equal(rig.colors(29, 29, 60, 20, 104, 1, 10, 60, 100, 70), { BLACK, BLACK, BLACK, BLACK, BLACK })
  test.raises(function() stage:polygon { points = { 0, 0, 9, 0, 2, 2, 0, 9 } } end, "convex")
end)

test.case("text is shown as it is, moves in two dimensions, and wraps at a width", function()
  local stage, game = rig.open()
  local label = stage:text("<c:f00>a</>", { x = 4 })
  label:moveLoc(6, 0, 0.1)
  test.wait(0.2)
  test.near({ game:text(), label:getText(), label:getLoc() }, { "<c:f00>a</>", "<c:f00>a</>", 10, 0 }, 1e-3)
  test.equal(select(3, stage:text("one two three", { width = 50 }):measure()), 3)
end)

test.case("an animation loops with its timings and its events, around the atlas's pivot", function()
  local stage, events = rig.open(), {}
  writeAtlas()
  local hero = stage:sprite("strip.json", { x = 10, y = 10 })
  local options = { onEvent = function(event) events[#events + 1] = event end }
  hero:play("walk", options)
  test.equal(rig.colors(10, 2, 9, 2, 10, 10), { RED, BLACK, BLACK })
  for _ = 1, 25 do
    hero:play("walk", options)
    test.step()
  end
  test.equal({ hero:getIndex(), events }, { 2, { "start", "step", "start", "step" } })
  test.equal({ hero:getSlice "fist" }, { 6, -7, 8, -4 })
  hero:show "f1"
  test.wait(0.2)
  test.equal({ hero:getIndex(), hero.animation, hero:getSlice "fist" }, { 1 })
end)

test.case("a tag's repeats end an animation, and a list of frames plays at a rate", function()
  local stage, ends = rig.open(), 0
  writeAtlas()
  local hero, bird = stage:sprite "strip.json", stage:sprite("strip.png", { columns = 4 })
  hero:play("hit", { onEnd = function() ends = ends + 1 end })
  bird:play({ 4, 3, 2 }, { fps = 4 })
  test.wait(0.35)
  test.equal({ ends, bird:getIndex() }, { 0, 3 })
  for _ = 1, 20 do
    hero:play "hit"
    bird:play { 4, 3, 2 }
    test.step()
  end
  test.equal(bird:getIndex(), 2)
  test.wait(1)
  test.equal({ ends, hero:getIndex(), bird:getSize() }, { 1, 3, 8, 8 })
end)

test.case("a nine-patch keeps its borders", function()
  local stage = rig.open()
  rig.writeStrip()
  local frame = { frame = { x = 0, y = 0, w = 24, h = 8 }, scale9Borders = { x = 8, y = 0, w = 8, h = 8 } }
  rig.write("patch.json", MOAIJsonParser.encode { frames = { frame }, meta = { image = "strip.png" } })
  stage:patch("patch.json", { width = 100, height = 20 })
  test.equal(rig.colors(7, 19, 8, 9, 91, 9, 92, 0), { RED, GREEN, GREEN, BLUE })
end)

test.case("mistakes are errors that name the cause", function()
  local stage = rig.open()
  writeAtlas()
  test.raises(function() stage:sprite "missing.png" end, "cannot find 'missing.png'")
  test.raises(function() stage:sprite("strip.png", { colour = "#fff" }) end, 'there is no option "colour"')
  test.raises(function() stage:sprite("strip.png", { columns = 5 }) end, "cannot be cut into 5 columns")
  test.raises(function() stage:sprite("strip.json"):play "run" end, "no animation 'run'; it has: hit, walk")
  test.raises(function() stage:rect { width = 1, height = 0 / 0 } end, "'height' should be a number")
  test.raises(function() stage:text("a", { color = "red" }) end, "'color' should be a colour")
  test.raises(function() stage.text "a" end, "call it with a colon")
  test.raises(function() stage:wait(1) end, "only a coroutine can wait")
  os.remove "strip.png"
  rig.write("other.json", assert(io.open "strip.json"):read "*a")
  test.raises(function() stage:sprite "other.json" end, "other.json: meta.image: cannot find 'strip.png'")
end)
