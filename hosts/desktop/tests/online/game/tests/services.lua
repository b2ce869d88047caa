local databases, http, test = require "moai.db", require "moai.http", require "moai.test"

test.case("a fake answers requests and tasks in the next step", function()
  local seen, reply, code
  test.fakeHttp(function(request)
    seen = request
    return { status = 201, headers = { ["X-Rank"] = 3 }, json = { best = 9 } }
  end)
  test.start()
  MOAICoroutine.new():run(function() reply = http.request { url = "https://scores.test/a", json = { score = 7 } } end)
  test.step(2)
  test.equal({ seen.method, seen.url, seen.json }, { "POST", "https://scores.test/a", { score = 7 } })
  test.equal({ reply.status, reply.headers["x-rank"], reply:json() }, { 201, "3", { best = 9 } })
  local task = MOAIHttpTask.new()
  task:setCallback(function(_, given) code = given end)
  task:httpGet "https://scores.test/b"
  test.step()
  test.equal({ code, seen.url }, { 201, "https://scores.test/b" })
end)

test.case("a fake can fail, and can give a file", function()
  test.contains(select(2, http.request "https://scores.test"), "test.fakeHttp")
  test.fakeHttp(function(request)
    if request.url:find "map" then return { body = "tiles" } end
    return nil, "no route"
  end)
  test.equal({ http.request "https://scores.test" }, { nil, "no route" })
  assert(http.request { url = "https://scores.test/map", file = "map.txt" })
  test.equal(assert(io.open "map.txt"):read "*a", "tiles")
end)

test.case("a file begins empty, and is shared only by games of one name", function()
  local function visit()
    local db = assert(require("moai.db").open "game.db")
    assert(db:execute "create table if not exists visits (a)" and db:execute "insert into visits values (1)")
    return #db:query "select * from visits", (db:query "select * from real")
  end
  test.equal({ test.launch({ name = "a" }):run(visit) }, { 1 })
  test.equal({ test.launch({ name = "a" }):run(visit) }, { 2 })
  test.equal({ test.launch({ name = "b" }):run(visit) }, { 1 })
  test.equal(assert(databases.open("game.db", { readOnly = true })):query "select * from real", {})
end)

test.case("a URL reaches no server, and is shared by all the games of a case", function()
  local db = assert(databases.open "postgres://db.test/game")
  assert(db.kind == "sqlite" and db:execute "create table shared (a)")
  local function read() return assert(databases.open "postgres://db.test/game"):query "select * from shared" end
  test.equal(test.launch():run(read), {})
end)

test.case("each answer of a database comes in the next step", function()
  local db, steps = assert(databases.open "game.db"), {}
  test.start()
  for number = 1, 3 do
    MOAICoroutine.new():run(function()
      local first = MOAISim.getElapsedFrames()
      assert(db:transaction(function() assert(db:query "select 1") end))
      steps[number] = MOAISim.getElapsedFrames() - first
    end)
  end
  test.step(10)
  test.equal(steps, { 2, 3, 4 })
end)
