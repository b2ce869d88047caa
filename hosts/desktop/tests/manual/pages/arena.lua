local page, test = require "page", require "moai.test"

-- The game after each step, with the blocks put where the text says.
local function steps()
  local source, all = page.block "look.open(", {}
  local function above(place, text) source = page.replace(source, place, page.block(text) .. place) end
  local function below(place, text) source = page.replace(source, place, place .. page.block(text)) end
  all[1] = source

  source = source:match "(.-)replication%.define" .. page.block "function respawn"
  all[2] = source

  above("replication.define", "function fly")
  above("  onChange =", "move = fly")
  above("    look.update", "replication.steer(me")
  all[3] = source

  above("local function fly", "function trace")
  below("ship:setRot(stick.aim)\n", "if stick.fire")
  source = page.replace(source, "onChange = {", "events = { shot = showShot }, onChange = {")
  all[4] = source

  above("MOAICoroutine.new():run", "function referee")
  above("    look.update", "then referee(dt)")
  all[5] = source

  above("local function referee", "function think")
  below("local function referee(dt)\n", "steer(bot")
  all[6] = source
  return all
end

local SHIPS = "require('moai.replication').objects 'ship'"

test.case("each step runs offline", function()
  local games = {}
  for step, source in ipairs(steps()) do games[step] = page.launch(nil, source) end
  for _, game in ipairs(games) do game:hold "mouse:left" end
  test.wait(1)
  for step, ships in ipairs { 1, 1, 1, 1, 1, 3 } do test.equal(page.ask(games[step], "#" .. SHIPS), ships) end
end)

test.case("a client flies and fires, and comes back after the bots have shot it down", function()
  local server, client = page.connect(1, steps()[6])
  local ship = ("(%s)[3]"):format(SHIPS)
  test.waitUntil(function() return page.ask(client, "#" .. SHIPS) == 3 end)
  client:hold "d"
  client:hold "mouse:left"
  test.waitUntil(function() return page.ask(server, ship .. ".state.vx > 100 and " .. ship .. ".state.reload > 0") end)
  client:release "d"
  client:release "mouse:left"
  for _, health in ipairs { 0, 3 } do
    test.waitUntil(function() return page.ask(client, ship .. ".state.health") == health end, 20)
  end
end)
