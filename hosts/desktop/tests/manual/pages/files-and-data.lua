local page, test = require "page", require "moai.test"

local save = require "moai.save"

test.case("a module comes from an archive", function()
  test.equal(select(2, page.start(page.block "levels.zip", "return cave")), { bats = 3 })
end)

test.case("a texture loads in the background", function()
  local _, texture = page.start("local texture = MOAITexture.new()", page.block "loadAsync", "return texture")
  test.waitUntil(function() return texture:getSize() == 16 end)
end)

test.case("progress is saved", function()
  page.start(page.block "save.write")
  test.equal(save.read "progress", { level = 1 })
end)

test.case("the JSON is a save", function()
  MOAIFileSystem.affirmPath(save.folder())
  local file = assert(io.open(save.folder() .. "/edited.save", "w"))
  file:write(page.block "$pairs")
  file:close()
  test.equal(save.read "edited", { level = 3, seen = { [7] = true }, time = math.huge })
end)

test.case("the saved value loads", function()
  test.equal(select(2, page.start(page.block "--MOAI")), { purse = { gold = 12 } })
end)
