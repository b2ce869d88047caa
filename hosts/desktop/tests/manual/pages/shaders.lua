local page, test = require "page", require "moai.test"

test.case("the prop fades", function()
  local game = page.start(page.STAGE, page.block "seekAttr")
  test.wait(1)
  test.near(page.colorAt(game, 100, 100)[1], 0.5, 0.05)
end)

test.case("the mesh is an orange triangle", function()
  local game = page.start(page.STAGE, page.block "MOAIMesh.new")
  test.near(page.colorAt(game, 60, 145), { 1, 0.5, 0, 1 }, 0.01)
  test.equal(page.colorAt(game, 60, 55)[1], 0)
end)

test.case("the frame buffer shows its scene upright", function()
  local game = page.start(page.STAGE, [[
    local scene, viewport, high = MOAILayer2D.new(), MOAIViewport.new(), MOAIProp2D.new()
    viewport:setSize(200, 200)
    viewport:setScale(200, 200)
    scene:setViewport(viewport)
    high:setDeck(prop:getDeck())
    high:setLoc(0, 50)
    scene:insertProp(high)
  ]], page.block "setBufferTable")
  test.equal({ page.colorAt(game, 100, 50)[1], page.colorAt(game, 100, 150)[1] }, { 1, 0 })
end)

test.case("the prop flashes", function()
  MOAIFileSystem.saveFile("flash.frag", page.block "flashColor * pixel.a")
  local game = page.start(page.STAGE, page.block "loadFragment")
  test.near(page.colorAt(game, 100, 100), { 1, 0.5, 0.5, 1 }, 0.01)
end)

test.case("the sea is seen only through the porthole", function()
  local game = page.start(page.STAGE, page.block "porthole")
  test.equal({ page.colorAt(game, 150, 100)[1], page.colorAt(game, 138, 138)[1] }, { 1, 0 })
end)
