-- The same cases for SQLite and PostgreSQL.
local cases, databases, name = require "cases", require "moai.db", os.getenv "DATABASE"
local case, equal, fails, raises = cases.add, cases.equal, cases.fails, cases.raises

local db = assert(databases.open(name))
local isPostgres = db.kind == "postgres"
local COLUMNS = "create table things (id bigint primary key, name text, data %s, share double precision, flag boolean)"
local MIGRATIONS = {
  { sqlite = COLUMNS:format "blob", postgres = COLUMNS:format "bytea" },
  "create table counts (id integer primary key, n integer not null); insert into counts values (1, 0)",
  function() db:execute("insert into counts values (?, ?)", 2, 0) end,
}
-- At the top level, the whole game waits.
equal(db:migrate(MIGRATIONS), 3)

local function count(tableName) return assert(db:query("select count(*) as n from " .. tableName))[1].n end

case("migrations run once, and all or none", function()
  equal(db:migrate(MIGRATIONS), 0)
  fails("has had 3 migrations", db:migrate { MIGRATIONS[1] })
  local function migrate(...) return db:migrate { MIGRATIONS[1], MIGRATIONS[2], MIGRATIONS[3], ... } end
  fails("migration 5: ", migrate("create table extra (a integer)", "nonsense"))
  fails("not 'end'", migrate "create table extra (a integer); end; nonsense")
  fails("extra", db:query "select * from extra")
  equal(migrate "create table extra (a integer)", 1)
  raises("cannot run in a transaction", db.transaction, db, function() migrate() end)
end)

case("values come back as they went in", function()
  local bytes = {}
  for code = 0, 255 do bytes[code + 1] = string.char(code) end
  local rows = {
    { id = databases.integer "-9223372036854775808", name = "", data = "", share = -1 / 0, flag = false },
    { id = -2 ^ 53, name = "007", data = table.concat(bytes), share = 0.1 + 0.2, flag = true },
    { id = 0 },
    { id = 2 ^ 53, name = "'); drop table things; -- ? é😀", data = "\\x41", share = 1e300 },
    { id = databases.integer "9007199254740993", share = 5e-324 },
    { id = databases.integer "9223372036854775807", share = 3 },
  }
  for _, row in ipairs(rows) do
    local data = row.data and databases.blob(row.data)
    local result = db:execute("insert into things values (?, ?, ?, ?, ?)", row.id, row.name, data, row.share, row.flag)
    equal(result, { changes = 1 })
  end
  local found = assert(db:query "select * from things order by id")
  equal(found, rows)
  assert(found[5].id == rows[5].id and found[5].id ~= rows[6].id and "#" .. found[5].id == "#9007199254740993")
  equal(db:query("select '?' as mark, share from things where id = ? -- ?", found[6].id), { { mark = "?", share = 3 } })
  equal(db:query("select id from things where data = ?", table.concat(bytes)), { { id = -2 ^ 53 } })
  equal(db:query("select sum(id) as sum, avg(id) as mean from counts;"), { { sum = 3, mean = 1.5 } })
  equal(db:execute("select * from things").changes, 0)
  equal(db:query("delete from things where id = ? returning id", 0), { { id = 0 } })
  equal(db:execute("delete from things").changes, 5)
  equal(db:query "select * from things", {})
end)

case("bad SQL and bad values give their reasons", function()
  fails("syntax error", db:query "selec 'hunter2'")
  fails("nowhere", db:execute "delete from nowhere")
  fails("has 2 parameters, but got 1", db:execute("insert into counts values (?, ?)", 3))
  fails(isPostgres and "unique" or "UNIQUE", db:execute "insert into counts values (1, 0)")
  fails(isPostgres and "multiple commands" or "several statements", db:execute "select 1; delete from counts")
  fails("two columns are called 'a'", db:query "select 1 as a, 2 as a")
  fails("use db:transaction", db:execute "begin")
  fails("no statement", db:execute " -- nothing")
  raises("bad argument #3", db.execute, db, "select ?, ?", 1, {})
  raises("call it with a colon", db.execute, "select 1")
  raises("64-bit integer", databases.integer, "9223372036854775808")
  raises("not UTF-8", db.query, db, "select 'caf\233'")
  for _, start in ipairs { "mysql://ada", "postgres:/ada", "ada" } do
    raises("postgres://", databases.open, start .. ":hunter2@localhost/game")
  end
  raises("postgres://", databases.open, "sqlite:game.db")
  raises("nowhere", db.transaction, db, function() return db:execute("delete from nowhere").changes > 0 end)
  equal(count "counts", 2)
end)

case("a transaction is all or nothing", function()
  local function add(id) return db:execute("insert into things (id) values (?)", id) end
  equal({ db:transaction(function() return add(1).changes, count "things" end) }, { true, 1, 1 })
  fails("rolled back", db:transaction(function() return add(2).changes == 0 end))
  fails("too poor", db:transaction(function() return add(2) and nil, "too poor" end))
  raises("my error", db.transaction, db, function() error(add(2).changes and "my error") end)
  local constraint = isPostgres and "unique" or "UNIQUE"
  fails(constraint, db:transaction(function()
    add(2)
    equal(add(1).changes, nil)
    fails(constraint, add(3))
    fails(constraint, db:query "select 1")
  end))
  fails("inner", db:transaction(function()
    add(2)
    db:transaction(function() return nil, "inner" end)
  end))
  for _, last in ipairs { 1, 5001 } do
    local isCommitted = db:transaction(function()
      for id = 2, 5000 do add(id) end
      add(last)
    end)
    equal({ isCommitted, count "things" }, last == 1 and { nil, 1 } or { true, 5001 })
  end
end)

case("transactions that read and then write lose no update", function()
  cases.together(12, function()
    assert(db:transaction(function()
      local n = assert(db:query "select n from counts where id = 1")[1].n
      db:execute("update counts set n = ? where id = 1", n + 1)
    end))
  end)
  equal(db:query "select n from counts where id = 1", { { n = 12 } })
end)

case("another coroutine's statement is no part of a transaction", function()
  cases.together(2, function(number)
    if number == 2 then return assert(db:execute "insert into counts values (4, 0)") end
    db:transaction(function() return db:execute("insert into counts values (3, 0)").changes == 0 end)
  end)
  equal(db:query "select id from counts where id > 2", { { id = 4 } })
end)

case("each of 200 coroutines gets its own rows", function()
  cases.together(200, function(id) equal(db:query("select id from things where id = ?", id), { { id = id } }) end)
end)

case("endless queries and locks end at the time-out, and huge results are refused", function()
  local hasty = assert(databases.open(name, { timeout = 0.3 }))
  local endless = "with recursive a(n) as (select 1 union all select n + 1 from a) "
  fails(isPostgres and "timeout" or "timed out", hasty:query(endless .. "select max(n) from a"))
  fails("over 64 MiB", db:query(endless .. "select n, cast(? as text) as wide from a", ("a"):rep(1e5)))
  assert(db:transaction(function()
    assert(db:execute("update counts set n = 1").changes > 0)
    fails(isPostgres and "timeout" or "database is locked", hasty:execute "update counts set n = 2")
  end))

  local isHolding
  local holder = MOAICoroutine.new()
  holder:run(hasty.transaction, hasty, function()
    isHolding = hasty:execute("update counts set n = 3").changes
    while true do coroutine.yield() end
  end)
  repeat coroutine.yield() until isHolding
  holder:stop()
  equal(db:execute("update counts set n = n where n = 1").changes, 3)
  hasty:close()
  raises("closed", hasty.query, hasty, "select 1")
end)

case("a query whose rows are refused has written nothing", function()
  assert(db:execute "insert into extra select id from things where id <= 70")
  fails("over 64 MiB", db:query("delete from extra returning cast(? as text) as wide", ("a"):rep(2 ^ 20)))
  fails("two columns", db:query "update extra set a = 0 returning a, a")
  equal(count "extra where a > 0", 70)
  assert(db:execute "delete from extra")
end)

case("a batch that is refused keeps its transaction from committing", function()
  local http, transfers = require "moai.http", {}
  fails("are under way already", db:transaction(function()
    assert(db:execute("insert into extra values (0)").changes)
    for number = 1, 4096 do transfers[number] = http.start "no URL" end
    for a = 1, 1000 do db:execute("insert into extra values (?)", a) end
    for _, transfer in ipairs(transfers) do transfer:cancel() end
  end))
  equal(count "extra", 0)
end)

case("JSON's null is NULL", function()
  equal(db:query("select coalesce(?, 'none') as a", MOAIJsonParser.JSON_NULL), { { a = "none" } })
end)

case("a read-only database refuses writes", function()
  local reader = assert(databases.open(name, { readOnly = true }))
  equal({ reader:transaction(function() return #reader:query "select * from counts" end) }, { true, 3 })
  fails(isPostgres and "read-only" or "readonly", reader:execute "delete from counts")
end)

if isPostgres then
  case("types that Lua lacks come as text, and values that do not fit are refused", function()
    local sql = "select 12345678901234567890.5 as exact, date '2001-02-03' as day, '{\"a\": 1}'::jsonb ?? ? as has"
    equal(db:query(sql, "a"), { { exact = "12345678901234567890.5", day = "2001-02-03", has = true } })
    sql = "with new (a) as (insert into extra values (?) returning a) -- (\n"
      .. "select a, date '2001-02-03' as day from new"
    equal(db:query(sql, 5), { { a = 5, day = "2001-02-03" } })
    fails("invalid input", db:execute("insert into counts values (?, 0)", 7.5))
    fails("invalid input", db:execute("insert into counts values (?, 0)", 'a"hunter2"b'))
    fails("out of range", db:execute("insert into counts values (?, 0)", 2 ^ 40))
    fails("invalid byte", db:execute("update things set name = ?", "\255"))
  end)

  case("a wrong password or certificate gives its reason", function()
    fails("password authentication failed", databases.open((name:gsub("hunter2", "hunter2x"))))
    fails("not valid", databases.open(name .. "?hunter2=1"))
    fails("UnknownIssuer", databases.open(name .. "?sslmode=require"))
    local secure = assert(databases.open(name .. "?sslmode=verify-full", { authority = os.getenv "AUTHORITY" }))
    equal(secure:query "select ssl from pg_stat_ssl where pid = pg_backend_pid()", { { ssl = true } })
  end)
else
  case("a full or damaged database gives its reason, and nothing is lost", function()
    local small = assert(databases.open "small.db")
    assert(small:execute "create table a (b)" and small:execute "insert into a values (1)")
    assert(small:query "pragma max_page_count = 8")
    fails("database or disk is full", small:transaction(function()
      for _ = 1, 100 do small:execute("insert into a values (?)", ("a"):rep(1000)) end
    end))
    fails("NaN", small:execute("insert into a values (?)", 0 / 0))
    equal(small:query "select b from a", { { b = 1 } })
    fails("not a database", databases.open "db.lua")
    fails("cannot open", databases.open ".")
  end)

  case("a migration that rebuilds a table keeps the rows that refer to it", function()
    local family = assert(databases.open ":memory:")
    local migrations = {
      [[create table parents (id integer primary key); create table children (id references parents on delete cascade);
        insert into parents values (1); insert into children values (1)]],
      [[create table new (id integer primary key, name text); insert into new select id, '' from parents;
        drop table parents; alter table new rename to parents]],
    }
    equal(family:migrate(migrations), 2)
    fails("FOREIGN KEY", family:execute "insert into children values (2)")
    migrations[3] = "delete from parents"
    fails("a row of 'children' would refer to no row of 'parents'", family:migrate(migrations))
    fails("FOREIGN KEY", family:execute "insert into children values (2)")
    fails("use db:migrate", family:transaction(function() family:execute "pragma foreign_keys = off" end))
    equal(family:query "select * from children join parents using (id)", { { id = 1, name = "" } })
  end)

  case("one slow function ends at the time-out, and its write is undone", function()
    local hasty = assert(databases.open(":memory:", { timeout = 0.2 }))
    assert(hasty:execute "create table a (b)")
    -- The search takes a time that rises with the square of the length.
    local length = 2 ^ 18
    repeat
      assert(hasty:execute "delete from a")
      local text, needle = ("a"):rep(length), ("a"):rep(length / 2) .. "b"
      local result, problem = hasty:execute("insert into a values (instr(?, ?))", text, needle)
      if not result then fails("timed out after 0.2 s", result, problem) end
      length = length * 1.5
    until not result
    local rows
    repeat rows = hasty:query "select * from a" until rows
    equal(rows, {})
  end)

  case("a database that is dropped is closed", function()
    for _ = 1, 70 do
      assert(databases.open ":memory:")
      collectgarbage()
    end
  end)

  case("each database in memory is its own", function()
    assert(databases.open(":memory:"):execute "create table a (b)")
    fails("no such table", databases.open(":memory:"):query "select * from a")
  end)
end
