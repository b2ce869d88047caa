-- A server that keeps 200 calls in flight while the global `isBusy` is true. Its arguments are the kind of call, the
-- URL or the database, and how many moving transforms stand for the game's own work.
local kind, target, transforms = arg[1], arg[2], tonumber(arg[3])
local IN_FLIGHT = 200
local QUERIES = {
  quick = "select 1 as id, 'ada' as name",
  slow = "with recursive a(n) as (select 1 union all select n + 1 from a where n < 10000) select max(n) from a",
}

for _ = 1, transforms do MOAITransform.new():moveLoc(1, 1, 0, 1e6, MOAIEaseType.LINEAR) end

local http, db = require "moai.http", QUERIES[kind] and assert(require("moai.db").open(target))
if not db then http.trust "ca.pem" end
local callers, answers = 0, 0

local function keepCalling()
  while rawget(_G, "isBusy") do
    assert(db and assert(db:query(QUERIES[kind])) or assert(http.request(target)).ok)
    answers = answers + 1
  end
  callers = callers - 1
end

MOAICoroutine.new():run(function()
  while true do
    while rawget(_G, "isBusy") and callers < IN_FLIGHT do
      callers = callers + 1
      MOAICoroutine.new():run(keepCalling)
    end
    coroutine.yield()
  end
end)
MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print("answers", answers) end)
