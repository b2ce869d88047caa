-- The blocks of one page, and ways to run them as games.
local test = require "moai.test"

local page = MOAIJsonParser.decode(assert(io.open "page.json"):read "*a")

page.STAGE = "require 'stage'"

-- The one block that has this text in it. A case that takes a block must run it.
function page.block(text)
  local found
  for _, block in ipairs(page.blocks) do
    if block.code:find(text, 1, true) then
      assert(not found, "several blocks have " .. text)
      found = block
    end
  end
  print(("[takes line %d]"):format(assert(found, "no block has " .. text).line))
  return found.code
end

function page.replace(source, old, new)
  local first, last = source:find(old, 1, true)
  assert(first, "the code lacks " .. old)
  return source:sub(1, first - 1) .. new .. source:sub(last + 1)
end

local function arguments(...) return { page.name, table.concat({ ... }, "\n") } end

-- Runs these pieces as one script in the case's own state. Returns the game, and what the script has returned.
function page.start(...) return test.start { args = arguments(...) }, unpack(package.loaded.results) end

-- The same in a state of its own, with a role or nil.
function page.launch(role, ...) return test.launch { role = role, args = arguments(...) } end

-- Runs a script on a server and then on clients, and returns those games once all are connected.
function page.connect(clients, ...)
  local games = { page.launch("server", ...) }
  for _ = 1, clients do table.insert(games, page.launch("client", ...)) end
  for index, game in ipairs(games) do
    local peers = index == 1 and clients or 1
    test.waitUntil(function() return page.ask(game, "#require('moai.net').peers()") == peers end)
  end
  return unpack(games)
end

-- The values of an expression in a game.
function page.ask(game, expression)
  return game:run(function() return assert(loadstring("return " .. expression))() end)
end

-- The colour that the case's own game draws at a point of its window.
function page.colorAt(game, x, y)
  local image = MOAIImage.new()
  MOAIRenderMgr.grabNextFrame(image)
  game:picture(("at-%d-%d"):format(x, y))
  test.step()
  return { image:getRGBA(x, y) }
end

function page.runEachAlone()
  for _, block in ipairs(page.blocks) do
    test.case("the block at line " .. block.line, function()
      -- A block on the pages about the stage may take a `stage` for granted.
      local isOnStage = block.code:find "%f[%w]stage%f[^%w]" and not block.code:find "%.open"
      local prelude = isOnStage and "local stage = require('moai.stage').open { width = 320, height = 180 }"
        or page.STAGE
      local game = page.launch(nil, prelude .. ("\n"):rep(block.line) .. block.code)
      test.wait(2)
      if game:isRunning() then game:picture("line-" .. block.line) end
    end)
  end
end

return page
