-- A server that is stopped during a transaction, and then saves in `disconnect` and in its last listener.
local net = require "moai.net"
if net.role() ~= "server" then return end

local db = assert(require("moai.db").open("game.db", { timeout = 600 }))
assert(db:migrate { "create table log (entry text)" })

local function add(entry) return db:execute("insert into log values (?)", entry).changes end

local function holdTransaction()
  db:transaction(function()
    add "half"
    print "holding"
    while true do coroutine.yield() end
  end)
end

net.on("connect", holdTransaction)
net.on("disconnect", function()
  assert(db:transaction(function() add("left " .. #db:query "select * from log") end))
  holdTransaction()
end)
MOAISim.setListener(MOAISim.EVENT_FINALIZE, function()
  add "last"
  print(db:query("select group_concat(entry) as entries from log")[1].entries)
end)
