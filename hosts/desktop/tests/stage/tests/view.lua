local rig, test = require "tests.support.rig", require "moai.test"
local BLACK, WHITE, RED = rig.BLACK, rig.WHITE, rig.RED

test.case("the camera follows in the same step, within its dead zone and its bounds", function()
  local stage = rig.open()
  local hero, camera = stage:rect { x = 300, y = 50, width = 2, height = 2 }, stage.camera
  camera:setBounds(0, 0, 500, 80)
  camera:follow(hero, { deadZone = 20 })
  for _, case in ipairs { { 305, 300 }, { 330, 320 }, { 900, 400 } } do
    hero:setLoc(case[1], 50)
    test.step()
    test.equal({ camera:getLoc() }, { case[2], 40 })
  end
  camera:setZoom(2)
  test.step()
  test.equal({ { camera:getLoc() }, { stage.world:wndToWorld(200, 100) } }, { { 450, 40 }, { 500, 65 } })
end)

test.case("a lag closes the gap over time, and a shake ends where it began", function()
  local stage = rig.open()
  local hero = stage:rect { width = 2, height = 2 }
  stage.camera:follow(hero, { lag = 0.5 })
  hero:setLoc(100, 0)
  test.wait(0.5)
  test.near(stage.camera:getLoc(), 63, 2)
  stage.camera:follow(nil)
  local before = stage.world:wndToWorld(0, 0)
  stage.camera:shake(5, 0.2)
  test.step(3)
  assert(stage.world:wndToWorld(0, 0) ~= before)
  test.wait(0.3)
  test.equal(stage.world:wndToWorld(0, 0), before)
end)

test.case("layers have an order, parallax and sorting, and the HUD stands still", function()
  local stage = rig.open()
  stage:layer({ parallax = 0.5, order = -1 }):rect { x = 50, width = 4, height = 4, color = "#f00" }
  stage.hud:rect { width = 4, height = 4 }
  local sorted = stage:layer { sort = "y" }
  sorted:rect { x = 100, y = 52, width = 9, height = 9, color = "#f00" }
  sorted:rect { x = 100, y = 50, width = 9, height = 9 }
  stage.camera:addLoc(40, 0)
  test.equal(rig.colors(31, 1, 1, 1, 62, 55, 62, 51), { RED, WHITE, RED, WHITE })
end)

test.case("lights brighten the world under the camera, and not the HUD", function()
  local stage = rig.open { background = "#888" }
  stage.hud:rect { width = 4, height = 4 }
  stage:setAmbient { 0.25, 0.25, 0.25 }
  local light = stage:light { x = 140, y = 20, radius = 30, color = "#f00" }
  stage.camera:addLoc(40, 0)
  local dim = 0.25 * 8 / 15
  test.near(rig.colors(100, 20, 100, 80, 1, 1), { { 5 * dim, dim, dim }, { dim, dim, dim }, WHITE }, 0.02)
  light:remove()
  test.near(rig.colors(100, 20), { { dim, dim, dim } }, 0.02)
end)

test.case("effects run in turn over the whole picture, with the time and the size", function()
  local stage, game = rig.open()
  local head = "uniform sampler2D picture; varying vec2 uvVarying; uniform float time; uniform vec2 size; void main() {"
  rig.write("swap.frag", head .. "gl_FragColor = texture2D(picture, uvVarying).gbra; }")
  rig.write("add.frag", head .. "gl_FragColor = texture2D(picture, uvVarying) + vec4(time, size.y / 200.0, 0, 0); }")
  stage.hud:rect { width = 4, height = 4, color = "#f00" }
  stage:text("seen", { x = 50 })
  local swap = stage:addEffect "swap.frag"
  stage:addEffect "add.frag"
  test.wait(0.25)
  test.near(rig.colors(1, 1, 1, 98), { { 0.25, 0.5, 1 }, { 0.25, 0.5, 0 } }, 0.03)
  test.equal(game:text(), "seen")
  stage:removeEffect(swap)
  test.near(rig.colors(1, 1), { { 1, 0.5, 0 } }, 0.03)
end)

test.case("a stage has nothing but its background at first", function()
  rig.open()
  test.equal({ rig.colors(0, 0), require("moai.stage").get().width }, { { BLACK }, 200 })
  test.raises(require("moai.stage").open, "open already")
end)

test.case("a sprite is sorted by its anchor, and found in its layer", function()
  local layer = rig.open():layer { sort = "y" }
  rig.writeStrip()
  local tree = layer:sprite("strip.png", { x = 50, y = 60, anchor = "bottom", scale = 4 })
  layer:rect { x = 0, y = 55, width = 9, height = 9 }
  test.equal({ rig.colors(1, 57), layer:propAt(1, 57) == tree }, { { RED }, true })
end)
