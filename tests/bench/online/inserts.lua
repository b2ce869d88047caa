-- Prints the seconds that one transaction of inserts takes in a coroutine, at 60 steps a second.
local db, count = assert(require("moai.db").open(arg[1])), tonumber(arg[2])
assert(db:execute "create table scores (id integer primary key, name text, score real)")

MOAICoroutine.new():run(function()
  coroutine.yield()
  local start = MOAISim.getDeviceTime()
  assert(db:transaction(function()
    for id = 1, count do db:execute("insert into scores values (?, ?, ?)", id, "player" .. id, id / 3) end
  end))
  print(MOAISim.getDeviceTime() - start)
  assert(db:query("select count(*) as n from scores")[1].n == count)
  os.exit()
end)
