-- Runs the driver in a server and in its client, and then on the functions that only a test has.
local test = require "moai.test"

test.case("both sides are driven", function()
  local scripts = { "episodes.lua" }
  local server = test.launch { role = "server", scripts = scripts }
  local client = test.launch { role = "client", scripts = scripts }
  for _, game in ipairs { server, client } do
    test.waitUntil(function()
      test.step(10)
      return game:run(function() return coroutine.status(package.loaded.driver.thread) == "dead" end)
    end, 1e6)
  end
end)

test.case("moai.test is driven", function()
  local settings = require "settings"
  settings.isTestItself = true
  local calls = require "calls"
  require "chance".seed(settings.seed)
  require "pool".add(test.launch(), "moai.test.Game")
  calls.fuel = 300
  calls.burst(calls.fuel)
  require "report".finish(calls.allowed)
end)
