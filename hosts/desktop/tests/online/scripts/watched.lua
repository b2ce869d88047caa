-- Version 2 catches up with version 1, which has a request and a transaction under way.
local http, url = require "moai.http", os.getenv "SERVER"
local version = tonumber(assert(io.open "version.txt"):read "*a")

local db = assert(require("moai.db").open "game.db")
assert(db:execute "create table log (entry text)")
assert(db:execute "insert into log values ('top')")
local first = assert(http.request(url .. "/top")).body
local _, unsent = nil, nil
if version == 2 then _, unsent = http.request(url .. "/new") end

MOAICoroutine.new():run(function()
  local second = assert(http.request(url .. "/step")).body
  assert(db:execute "insert into log values ('step')")
  local lost
  local _, problem = db:transaction(function()
    assert(db:execute("insert into log values ('first half')").changes == 1)
    local transfer = http.start(url .. "/silent")
    print "waiting"
    _, lost = transfer:wait()
    db:execute "insert into log values ('second half')"
  end)
  print(first, second, unsent)
  print(lost)
  print(problem)
  assert(http.request(url .. "/after"))
  assert(db:execute "insert into log values ('after')")
  print(db:query("select group_concat(entry) as entries from log")[1].entries)
  os.exit()
end)
