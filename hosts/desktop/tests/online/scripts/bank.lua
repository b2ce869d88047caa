-- Makes transfers until it is killed, or with the argument `audit` checks that each one is whole.
local ENTRIES = 20

local db = assert(require("moai.db").open(os.getenv "DATABASE"))
assert(db:migrate {
  [[create table totals (transfers integer not null); insert into totals values (0);
    create table entries (transfer integer not null, amount integer not null, padding text)]],
})

if arg[1] == "audit" then
  local rows = assert(db:query "select transfer, count(*) as n, sum(amount) as sum from entries group by 1 order by 1")
  for number, row in ipairs(rows) do
    assert(row.transfer == number and row.n == ENTRIES and row.sum == 0, "a transfer is not whole")
    print("committed " .. number)
  end
  assert(db:query("select transfers from totals")[1].transfers == #rows, "the total is wrong")
  assert(db.kind ~= "sqlite" or db:query("pragma integrity_check")[1].integrity_check == "ok")
  os.exit()
end

local function transfer()
  local rows = db:query "update totals set transfers = transfers + 1 returning transfers"
  for entry = 1, rows and ENTRIES or 0 do
    local sql = "insert into entries values (?, ?, ?)"
    local result = db:execute(sql, rows[1].transfers, entry % 2 == 0 and 5 or -5, ("a"):rep(500))
    -- Waiting here leaves half a transfer in the database for a step.
    if entry == ENTRIES / 2 + 1 and not (result and result.changes) then return end
  end
  return rows and rows[1].transfers
end

MOAISim.setStep(1 / 500)
for _ = 1, 2 do
  MOAICoroutine.new():run(function()
    while true do
      local isCommitted, outcome = db:transaction(transfer)
      if isCommitted then print("committed " .. outcome) else print("failed", outcome) end
    end
  end)
end
