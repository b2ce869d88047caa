local rig, test = require "tests.support.rig", require "moai.test"
local RED, BLUE = rig.RED, rig.BLUE

local function nothing() end

test.case("wait, after, every and onStep keep the scene's time", function()
  local stage, log, total = rig.open(), {}, 0
  local function note(text) return function() log[#log + 1] = text end end
  stage:after(0.25, note "after")
  local timer = stage:every(0.1, note "every")
  stage:onStep(function(dt) total = total + dt end)
  stage:run(function()
    stage:wait(0.12)
    stage:wait(MOAITransform.new():moveLoc(1, 0, 0, 0.21))
    note "waited"()
    timer:stop()
  end)
  test.wait(1)
  test.equal(log, { "every", "every", "after", "every", "waited" })
  test.near(total, 1, 0.02)
end)

test.case("a pushed scene pauses and hides the one under it, unless it is an overlay", function()
  local stage = rig.open { background = "#f00" }
  local mover, kept = MOAITransform2D.new(), MOAITransform2D.new()
  mover:moveLoc(10, 0, 1, MOAIEaseType.LINEAR)
  kept:moveLoc(10, 0, 1):attach(stage.persistent)
  stage:push(nothing, { background = "#00f" })
  test.wait(1.1)
  test.near({ rig.colors(9, 9), mover:getLoc(), (kept:getLoc()) }, { { BLUE }, 0, 10 }, 1e-3)
  stage:replace(nothing, { overlay = true, background = { 0, 0, 1, 0.5 } })
  test.near(rig.colors(9, 9), { { 0.5, 0, 0.5 } }, 0.01)
  test.equal(stage:pop() == stage, true)
  test.wait(0.5)
  test.near({ rig.colors(9, 9), (mover:getLoc()) }, { { RED }, 5 }, 0.3)
  test.raises(function() stage:pop() end, "no scene has been pushed")
end)

test.case("a scene that is left is freed, with all that it has started", function()
  local stage, seen, cleanups = rig.open(), setmetatable({}, { __mode = "v" }), 0
  rig.writeStrip()
  stage:push(function(scene)
    local ui, sprite, world = require "moai.ui", scene:sprite("strip.png", { columns = 4 }), MOAIBox2DWorld.new()
    sprite:play { 1, 2 }
    sprite:moveRot(1, 1):setMode(MOAITimer.LOOP)
    world:start()
    scene:light { parent = sprite }
    scene.camera:follow(sprite, { lag = 1 })
    scene:onStep(function() sprite:addLoc(1, 0) end)
    scene:on("press", function() sprite:remove() end)
    scene:controls({ jump = "space" }):onPress("jump", function() sprite:remove() end)
    scene:onLeave(function() cleanups = cleanups + 1 end)
    ui.show(scene, ui.button "a")
    seen.scene, seen.sprite, seen.deck, seen.world = scene, sprite, sprite:getDeck(), world
  end)
  test.step(3)
  stage:pop { transition = "fade", seconds = 0.1 }
  test.wait(0.3)
  -- Compiled code keeps the closures that it was compiled for.
  jit.flush()
  for _ = 1, 4 do
    collectgarbage()
    test.step()
  end
  test.equal({ cleanups, next(seen) }, { 1 })
end)

test.case("one key works only the scene that is on top", function()
  local stage, game = rig.open()
  local presses = 0
  stage:on("press", function() presses = presses + 1 end)
  stage:controls({ pause = "escape" }):onPress("pause", function()
    stage:push(function(scene) scene:on("key", function() stage:pop() end) end)
  end)
  test.step()
  for _, isPaused in ipairs { true, false, true, false } do
    game:press "escape"
    test.equal(stage:getScene() ~= stage, isPaused)
  end
  game:press "a"
  test.equal(presses, 1)
end)

test.case("a fade goes through its colour, and a slide moves both scenes", function()
  local stage = rig.open { background = "#f00" }
  local steps = 0
  test.step()
  stage:push(function(scene) scene:onStep(function() steps = steps + 1 end) end,
    { transition = "fade", seconds = 1, color = "#0f0", background = "#00f" })
  test.wait(0.25)
  test.near({ rig.colors(9, 9), steps }, { { { 0.5, 0.5, 0 } }, 0 }, 0.06)
  test.wait(0.5)
  test.near(rig.colors(9, 9), { { 0, 0.5, 0.5 } }, 0.08)
  assert(steps > 10)
  stage:pop { transition = "left", seconds = 1 }
  test.wait(0.5)
  test.equal(rig.colors(80, 9, 120, 9), { BLUE, RED })
  test.wait(0.6)
  test.equal(rig.colors(0, 0, 199, 99), { RED, RED })
end)

test.case("a scene's own coroutine can replace it, and a failed build leaves the stack in order", function()
  local stage, log = rig.open(), {}
  stage:push(function(scene)
    scene:run(function()
      stage:replace(function(second) second:after(0.1, function() log[#log + 1] = "second" end) end)
      scene:wait(0.1)
      log[#log + 1] = "never"
    end)
  end)
  test.wait(0.5)
  test.equal(log, { "second" })
  test.raises(function() stage:reset(function() error "oops" end) end, "oops")
  test.equal(stage:pop() == stage, true)
  test.raises(function() stage:push(function() error "oops" end) end, "oops")
  test.step()
  assert(stage:getScene() == stage)
end)

test.case("what starts during a fade belongs to the new scene, and a scene's callbacks end when it is left", function()
  local stage, mover, calls = rig.open(), MOAITransform2D.new(), 0
  local scene = stage:push(nothing, { transition = "fade", seconds = 0.4 })
  mover:moveLoc(50, 0, 0.5)
  test.wait(1)
  test.near(mover:getLoc(), 50, 1e-3)
  for _ = 1, 2 do
    scene:onStep(function()
      calls = calls + 1
      stage:pop()
    end)
  end
  test.step(5)
  test.equal(calls, 1)
end)
