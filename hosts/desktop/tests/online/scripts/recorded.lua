-- Uses each online service, and prints what it gets and in which step. A fixture was recorded from it.
local crypto, http, url = require "moai.crypto", require "moai.http", os.getenv "SERVER"

local function show(...) print(MOAISim.getElapsedFrames(), ...) end

show(http.request(url .. "/first").body, os.getenv("DATABASE_URL"):match "@.*")
local db = assert(require("moai.db").open "game.db")
show(db:migrate { "create table things (id bigint, name text, data blob, share real)" })

MOAICoroutine.new():run(function()
  show(http.request({ url = url .. "/echo", body = "score", headers = { authorization = "hunter2" } }).body)
  show(http.request { url = url .. "/drip", timeout = 0.2 })
  local transfer = http.start(url .. "/drip")
  repeat coroutine.yield() until transfer:progress() > 0
  show(transfer:progress())
  transfer:cancel()
  show(http.request({ url = url .. "/file", file = "download.txt" }).status, assert(io.open "download.txt"):read "*a")

  show(db:transaction(function()
    local id = require("moai.db").integer "9007199254740993"
    db:execute("insert into things values (?, ?, ?, random())", id, nil, "\0")
  end))
  local row = db:query("select * from things")[1]
  show(tostring(row.id), row.name, #row.data, row.share, db:query "nonsense")

  local hash = assert(crypto.hashPassword "hunter2")
  show(hash, crypto.verifyPassword(hash, "hunter2"), MOAIDataBuffer.hexEncode(crypto.randomBytes(8)))
  local key = assert(crypto.signingKey "ticket.key")
  local ticket = assert(key:signTicket({ name = "ada" }, 60))
  show(ticket, crypto.verifyTicket(key.publicKey, ticket).name)
  show(require("moai.save").writeAsync("slot", { 1 }))

  local task = MOAIHttpTask.new()
  task:setCallback(function(_, code)
    show(code, task:getString())
    print "done"
    os.exit()
  end)
  task:httpGet(url .. "/task")
end)
