local page, test = require "page", require "moai.test"

test.case("a player is stored, pays another, and is migrated", function()
  local _, db = page.start(page.block "moai.db", "return db")
  test.step(3)
  assert(db:execute "insert into players values ('Grace', 0)")
  local function run(block, ...)
    return assert(loadstring("local db, price, buyer, seller = ...\n" .. block .. "return isPaid, problem"))(db, ...)
  end
  test.equal({ run(page.block "isPaid", 7, "Ada", "Grace") }, { true })
  test.equal({ run(page.block "isPaid", 7, "Ada", "Grace") }, { nil, "not enough gold" })
  assert(loadstring("local db = ...\n" .. page.block "by_gold"))(db)
  local rows = db:query "select gold, level from players order by name"
  test.equal(rows, { { gold = 3, level = 1 }, { gold = 7, level = 1 } })
end)
