-- Prints the seconds for which `save.write` and `save.writeAsync` hold the game, with 5,000 accounts of 100 values.
local save, accounts = require "moai.save", {}
for number = 1, 5000 do
  local bag = {}
  for slot = 1, 24 do bag[slot] = { item = "item" .. slot, count = number % 99, wear = slot / 7 } end
  accounts["player" .. number] = { level = number % 60, gold = number, title = "the " .. number .. "th", bag = bag }
end

MOAICoroutine.new():run(function()
  local best = { write = math.huge, writeAsync = math.huge }
  for _ = 1, 5 do
    for _, name in ipairs { "write", "writeAsync" } do
      -- The second coroutine runs as soon as the first one has finished or is suspended.
      local start, isSaved
      MOAICoroutine.new():run(function()
        start = MOAISim.getDeviceTime()
        isSaved = assert(save[name]("accounts", accounts))
      end)
      MOAICoroutine.new():run(function() best[name] = math.min(best[name], MOAISim.getDeviceTime() - start) end)
      repeat coroutine.yield() until isSaved
    end
  end
  print(best.write, best.writeAsync)
  os.exit()
end)
