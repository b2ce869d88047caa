local cases, save = require "cases", require "moai.save"
local case, equal = cases.add, cases.equal

assert(save.writeAsync("top", { 1 }))
equal(save.read "top", { 1 })

local function accounts(gold)
  local list = {}
  for number = 1, 5000 do list[number] = { name = "player " .. number, gold = gold, bag = { "rope", "\255" } } end
  return list
end

case("only the coroutine waits, and the save has the table as it was at the call", function()
  local data, order = accounts(1), {}
  cases.together(2, function(number)
    if number == 1 then assert(save.writeAsync("accounts", data)) else data[5000].gold = 2 end
    order[#order + 1] = number
  end)
  equal({ order, save.read("accounts")[5000] }, { { 2, 1 }, accounts(1)[5000] })
end)

case("later calls come after a write that is under way", function()
  local data = accounts(3)
  local function during(name, body)
    cases.together(2, function(number) return number == 1 and assert(save.writeAsync(name, data)) or body() end)
  end
  during("a", function() equal(save.read("a")[1].gold, 3) end)
  during("b", function() assert(save.write("b", { "later" })) end)
  during("c", function() assert(save.writeAsync("c", { "later" })) end)
  during("d", function() assert(save.remove "d") end)
  during("e", function() assert(save.writeAsync("E", { "other" })) end)
  during("f", function() equal(save.list(), { "E", "a", "accounts", "b", "c", "e", "f", "top" }) end)
  equal({ save.read("b")[1], save.read("c")[1], save.read("E")[1] }, { "later", "later", "other" })
  equal(#save.read "e", 5000)
end)

case("bad data raises an error, and a failure of the disk gives its reason", function()
  cases.raises("data.a[1] is a function", save.writeAsync, "bad", { a = { print } })
  assert(os.rename("Saved", "Kept"))
  assert(io.open("Saved", "w")):close()
  cases.fails("cannot write", save.writeAsync("top", {}))
end)
