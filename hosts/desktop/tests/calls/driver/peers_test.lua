-- Runs the driver in a server and in its client.
local test = require "moai.test"

test.case("both sides are driven", function()
  local games = { test.launch { role = "server" }, test.launch { role = "client" } }
  for _, game in ipairs(games) do
    test.waitUntil(function()
      test.step(10)
      return game:run(function() return coroutine.status(package.loaded.driver.thread) == "dead" end)
    end, 1e6)
  end
end)
