local page, test = require "page", require "moai.test"

local SCENE = page.block "MOAICamera.new()"

local function start(text, results)
  return page.start(SCENE, text and page.block(text) or "", "return " .. results)
end

test.case("the knight is drawn, and runs", function()
  local game, knight = start(nil, "knight")
  test.wait(0.2)
  test.equal(page.colorAt(game, 320, 220)[3] > 0.2, true)
  test.equal(knight:find("leftLeg"):getRot() ~= 0, true)
end)

test.case("the sword follows the hand", function()
  local _, knight, sword = start("sword:setParent", "knight, sword")
  test.wait(0.3)
  test.near({ sword:getWorldLoc() }, { knight:find("hand"):getWorldLoc() }, 1e-4)
end)

test.case("the wave ends, and the knight runs again", function()
  local _, wave, run = start("knight:blend", "wave, run")
  test.wait(2)
  test.near({ wave:getWeight(), run:getWeight() }, { 0, 1 }, 1e-3)
end)

test.case("the plume shrinks", function()
  local _, body = start("getWeightAttr", "body")
  test.wait(1)
  test.near(body:getWeight "plume", 0, 1e-3)
end)

test.case("the lights are in the layer", function()
  local game, torch = start('model.light("sun"', "torch")
  test.wait(1.2)
  test.near(torch:getIntensity(), 5, 1e-3)
  test.equal(page.colorAt(game, 320, 220)[3] > 0.1, true)
end)

test.case("a distant knight has a coarser level", function()
  local _, knight, layer = start("lod.setLevels", "knight, layer")
  knight:setLoc(0, 0, -90)
  test.step()
  test.equal(require("moai.lod").levelOf(knight, layer), 2)
end)
