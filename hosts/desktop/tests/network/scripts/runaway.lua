-- A server whose handlers run away on request. A client asks for those that its arguments name, one after another.
-- The server's argument is the bytes that its `stop` handler needs.
local net, rpc = require "moai.net", require "moai.rpc"

local function spin() while true do socket.sleep(0.01) end end
local function hoard(list) while true do list[#list + 1] = ("x"):rep(1000) .. #list end end
local kept, steps = {}, 0
local cases = {}

function cases.compiled() while true do end end
function cases.pattern() print((("a"):rep(3000):find ".-.-.-.-b")) end
function cases.protected() while true do pcall(xpcall, spin, spin) end end
function cases.nested() while true do coroutine.resume(coroutine.create(spin)) end end
function cases.coroutine() MOAICoroutine.new():run(spin) end
function cases.timer()
  local timer = MOAITimer.new()
  timer:setSpan(0.01)
  timer:setListener(MOAITimer.EVENT_TIMER_END_SPAN, spin)
  timer:start()
end
function cases.spans()
  local timer, hasFired = MOAITimer.new(), false
  timer:setSpan(0.001)
  timer:setMode(MOAITimer.LOOP)
  timer:setListener(MOAITimer.EVENT_TIMER_END_SPAN, function() hasFired = true spin() end)
  timer:start()
  repeat coroutine.yield() until hasFired
  timer:stop()
end
function cases.shared()
  local fired = 0
  local function listener() fired = fired + 1 if fired == 1 then spin() end end
  for _ = 1, 3 do
    local timer = MOAITimer.new()
    timer:setSpan(0.01)
    timer:setListener(MOAITimer.EVENT_TIMER_END_SPAN, listener)
    timer:start()
  end
  repeat coroutine.yield() until fired > 0
  assert(fired == 3)
end
function cases.crowd() for _ = 1, 12 do MOAICoroutine.new():run(spin) end end
function cases.patient() for _ = 1, 30 do socket.sleep(0.05) coroutine.yield() end end

function cases.hoard() while true do pcall(hoard, {}) end end
function cases.huge() while true do pcall(string.rep, "x", 2 ^ 30) end end
function cases.hugeWhenHot() for turn = 1, 1000 do kept.text = ("x"):rep(turn < 900 and turn or 2 ^ 30) end end
function cases.doubling() local text = "x" while true do text = text .. text end end
function cases.array() local list = {} while true do table.insert(list, 0) end end
function cases.objects() local list = {} while true do list[#list + 1] = MOAIProp2D.new() end end
function cases.bound()
  local buffer = MOAIDataBuffer.new()
  buffer:setString(("x"):rep(2 ^ 20))
  for _ = 1, 5 do buffer:hexEncode() end
  kept.length = #buffer:getString()
end
function cases.garbage() collectgarbage "stop" for index = 1, 50000 do kept.text = ("x"):rep(1000) .. index end end
function cases.largeAmongGarbage()
  collectgarbage "stop"
  local half = ("x"):rep(2 ^ 20)
  for index = 1, 60 do kept.text = half .. index if index % 20 > 12 then kept.text = half:rep(6) .. index end end
  kept.text = nil
end
function cases.keep() hoard(kept) end

local run = rpc.define("run", "server", function(_, name)
  cases[name]()
  local began = steps
  repeat coroutine.yield() until steps > began + 1
  return "ran"
end, { timeout = 0 })

if net.role() == "server" then
  MOAICoroutine.new():run(function() while true do steps = steps + 1 coroutine.yield() end end)
  net.on("stop", function() kept.farewell = ("x"):rep(arg[1] or 0) print "stopped" end)
  return
end

net.on("connect", function()
  print "joined"
  for _, name in ipairs(arg) do print(name, run:call(name)) end
  if #arg > 0 then os.exit() end
end)
net.on("disconnect", function(_, _, detail) print(detail) os.exit() end)
