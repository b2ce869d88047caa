-- Runs cases one after another in a coroutine, in real steps, and then exits.
local cases, list = {}, {}

function cases.add(name, body) list[#list + 1] = { name = name, body = body } end

local function describe(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local fields = {}
  for key, item in pairs(value) do fields[#fields + 1] = describe(key) .. " = " .. describe(item) end
  table.sort(fields)
  return "{ " .. table.concat(fields, ", ") .. " }"
end

function cases.equal(actual, expected)
  actual, expected = describe(actual), describe(expected)
  if actual ~= expected then error(("expected %s, got %s"):format(expected:sub(1, 900), actual:sub(1, 900)), 2) end
end

-- Takes the results of a call that must fail. No reason may have the tests' password in it.
function cases.fails(text, result, problem)
  if result or not tostring(problem):find(text, 1, true) or problem:find "hunter2" then
    error(("expected a failure with %q, got %.99s and %s"):format(text, describe(result), describe(problem)), 2)
  end
end

function cases.raises(text, ...) cases.fails(text, pcall(...)) end

-- Runs `body(1)` to `body(count)` in coroutines of their own, and waits for them all.
function cases.together(count, body)
  local left = count
  for number = 1, count do
    MOAICoroutine.new():run(function()
      local hasPassed, problem = pcall(body, number)
      left = left - 1
      assert(hasPassed, problem)
    end)
  end
  while left > 0 do coroutine.yield() end
end

function cases.sleep(seconds)
  local deadline = MOAISim.getDeviceTime() + seconds
  while MOAISim.getDeviceTime() < deadline do coroutine.yield() end
end

MOAICoroutine.new():run(function()
  local hasFailed = false
  for _, case in ipairs(list) do
    local hasPassed, problem = xpcall(case.body, debug.traceback)
    if not hasPassed then print(case.name .. ": " .. problem) end
    hasFailed = hasFailed or not hasPassed
  end
  if not hasFailed then print "all passed" end
  os.exit()
end)

return cases
