-- Calls every declared function at random, in episodes of a few steps. See docs/contribute/reliability.md.
local calls, chance, limits = require "calls", require "chance", require "limits"
local report, scenes, settings, values = require "report", require "scenes", require "settings", require "values"

local STEPS, CALLS_PER_STEP = 6, 60

local function episode(number)
  calls.beginEpisode()
  calls.fuel = 0
  limits.reset()
  collectgarbage()
  collectgarbage("setpause", settings.isThorough and chance.pick { 100, 110, 200 } or 200)
  limits.restore()
  local name, build = scenes.choose(number)
  report.note(("episode %d, scene %s"):format(number, name))
  local _, problem = pcall(build)
  if problem then report.note("the scene has failed: " .. values.show(problem)) end
  values.largeLeft, calls.fuel = settings.isThorough and 1 or 0, CALLS_PER_STEP
  calls.hook(12)
  MOAICoroutine.new():run(function()
    while true do
      calls.burst(CALLS_PER_STEP / 6)
      coroutine.yield()
    end
  end)
  for _ = 1, STEPS do
    calls.fuel = CALLS_PER_STEP
    -- A call that waits is left waiting.
    coroutine.wrap(calls.burst)(CALLS_PER_STEP / 2)
    limits.restore()
    report.note "(a frame and a step)"
    coroutine.yield()
  end
end

local driver = coroutine.create(function()
  local net = require "moai.net"
  chance.seed(settings.seed + (net.role() == "client" and 1e5 or 0))
  while settings.isNetworked and not net.peers()[1] do coroutine.yield() end
  for number = 1, settings.episodes do
    limits.keepsPeers = number < 0.7 * settings.episodes
    episode(number)
  end
  calls.fuel = 0
  report.finish(calls.allowed)
  if not settings.isNetworked then os.exit(0) end
end)

-- Two nodes that mark each other update in every step, whatever happens to the action tree.
local ping, pong = MOAIScriptNode.new(), MOAIScriptNode.new()
ping:setCallback(function()
  pong:scheduleUpdate()
  if coroutine.status(driver) ~= "suspended" then return end
  local isRunning, problem = coroutine.resume(driver)
  if isRunning or problem == "the program is exiting" then return end
  report.fail("the driver has failed: " .. debug.traceback(driver, tostring(problem)))
end)
pong:setCallback(function() ping:scheduleUpdate() end)
ping:scheduleUpdate()
package.loaded.driver = { thread = driver, ping = ping }
