-- Calls that cannot suspend, so that the whole game waits with a warning.
local cases = require "cases"
local case, equal, fails = cases.add, cases.equal, cases.fails

local db = assert(require("moai.db").open("game.db", { timeout = 600 }))
assert(db:migrate { "create table a (b); insert into a values (1), (2)" })

case("a script's own coroutine yields only what the script yields", function()
  local found = {}
  local function rows() for _, row in ipairs(db:query "select b from a") do coroutine.yield(row.b) end end
  for b in coroutine.wrap(rows) do found[#found + 1] = b end
  equal(found, { 1, 2 })
end)

case("it is in the transaction that resumes it", function()
  db:transaction(function()
    equal(coroutine.wrap(function() return db:execute("insert into a values (3)").changes end)(), 1)
    return false
  end)
  equal(#db:query "select b from a", 2)
end)

case("a call that would deadlock with a transaction fails at once, and is not run later", function()
  cases.together(2, function(number)
    if number == 1 then return assert(db:transaction(function() db:query "select 1" end)) end
    coroutine.wrap(function() fails("held by a coroutine's transaction", db:execute "delete from a") end)()
  end)
  equal(#db:query "select b from a", 2)
end)

case("a migration that is edited gets a warning, unless only its layout has changed", function()
  equal(db:migrate { "create table a (b);\n  insert into a values (1),(2)", "create table c (d)" }, 1)
  equal(db:migrate { "create table a (b); insert into a values (1), (2)", "create table c (d, e)" }, 0)
end)
