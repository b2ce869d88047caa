-- Answers the requests of the Debug Adapter Protocol that look into a game that has stopped.
local private, native, heap = ...
local frames, values = private.debuggerFrames, private.debuggerValues

local find, format, gsub = string.find, string.format, string.gsub

local MAX_THREADS = 1000

private.noteErrorForDebugger = native.noteError

-- These last until the game goes on. The protocol's IDs are positions in `frames` and `references`.
---@type { thread: thread, problem: string?, threads: thread[], frames: moai.debugger.Frame[], references: table[] }
local stopped
-- By the thread's address.
local threadIds, lastThreadId = { [format("%p", heap.mainThread)] = 1 }, 1

local requests = {}

---@param thread thread
---@return integer
local function idOf(thread)
  local address = format("%p", thread)
  if not threadIds[address] then lastThreadId, threadIds[address] = lastThreadId + 1, lastThreadId + 1 end
  return threadIds[address]
end

---@param list table
---@param id any
---@param name string
---@return any
local function lookUp(list, id, name) return list[id] or error(format("there is no such %s now", name), 0) end

---@param problem? string
---@param thread thread
---@return integer
function requests.stop(problem, thread)
  stopped = { thread = thread, problem = problem, threads = { heap.mainThread }, frames = {}, references = {} }
  local all = heap.threads()
  for position = #all, math.max(1, #all - MAX_THREADS + 1), -1 do
    stopped.threads[idOf(all[position])] = all[position]
  end
  stopped.threads[idOf(thread)] = thread
  return idOf(thread)
end

function requests.resume() stopped = {} --[[@as any]] end

function requests.threads()
  local list = {}
  for id, thread in pairs(stopped.threads) do
    local calls = frames.of(thread)
    local first = calls[#calls]
    local name = first and format("%s:%d", first.file, debug.getinfo(first.body, "S").linedefined) or "coroutine"
    list[#list + 1] = { id = id, name = id == 1 and "main" or native.asUtf8(name) }
  end
  table.sort(list, function(a, b) return a.id < b.id end)
  return { threads = list }
end

function requests.stackTrace(arguments)
  local calls, list = frames.of(lookUp(stopped.threads, arguments.threadId, "thread"), nil, stopped.problem), {}
  local first, count = math.max(arguments.startFrame or 0, 0), arguments.levels or 0
  for position = first + 1, count > 0 and math.min(first + count, #calls) or #calls do
    local frame = calls[position]
    table.insert(stopped.frames, frame)
    local source = { name = native.asUtf8(frame.file), path = native.sourcePath(frame.file) }
    list[#list + 1] = { id = #stopped.frames, name = frame.name, source = source, line = frame.line, column = 1 }
  end
  return { stackFrames = list, totalFrames = #calls }
end

---@param frame? moai.debugger.Frame in which a new value is evaluated
---@param list fun(page: table): moai.debugger.Variable[]
---@return integer
local function refer(frame, list)
  table.insert(stopped.references, { frame = frame, list = list })
  return #stopped.references
end

-- Returns the fields that the protocol has for a value.
---@param frame? moai.debugger.Frame
---@param value any
---@return table
local function describe(frame, value)
  local function listParts(page) return values.partsOf(value, page) end
  return {
    value = values.describe(value), type = private.toolsNative.className(value) or type(value),
    variablesReference = values.hasParts(value) and refer(frame, listParts) or 0,
    indexedVariables = values.pagedLength(value),
  }
end

function requests.scopes(arguments)
  local frame = lookUp(stopped.frames, arguments.frameId, "frame")
  local function scope(name, list)
    return { name = name, variablesReference = refer(frame, list), expensive = name == "Globals" }
  end
  return {
    scopes = {
      scope("Locals", function() return frames.locals(frame) end),
      scope("Upvalues", function() return frames.upvalues(frame.body) end),
      scope("Globals", function() return values.partsOf(frames.globals(frame), {}) end),
    },
  }
end

function requests.variables(arguments)
  local reference, list = lookUp(stopped.references, arguments.variablesReference, "variable"), {}
  for position, variable in ipairs(reference.list(arguments)) do
    local parts = variable.parts
    list[position] = parts and { value = "", variablesReference = refer(reference.frame, function() return parts end) }
      or describe(reference.frame, variable.value)
    list[position].name = native.asUtf8(variable.name)
  end
  return { variables = list }
end

-- `changes` tells the adapter that the game may now differ from its replay.
function requests.setVariable(arguments)
  local reference, found = lookUp(stopped.references, arguments.variablesReference, "variable"), nil
  local index = tonumber(string.match(arguments.name, "^%[(%d+)%]$"))
  for _, page in ipairs { {}, index and { filter = "indexed", start = index - 1, count = 1 } } do
    for _, variable in ipairs(reference.list(page)) do found = variable.name == arguments.name and variable or found end
  end
  if not (found and found.set) then error(format("'%s' cannot be set", arguments.name), 0) end
  found.value = frames.compile(reference.frame, format("(%s\n)", arguments.value))()
  found.set(found.value)
  local result = describe(reference.frame, found.value)
  result.changes = "has"
  return result
end

---@return boolean, integer, table
local function pack(hasSucceeded, ...) return hasSucceeded, select("#", ...), { ... } end

---@param problem any
---@return string
local function describeProblem(problem)
  if type(problem) ~= "string" then return values.describe(problem) end
  return native.asUtf8((gsub(problem, "^%[moai%-host%][^:]*:%d+: ", "the request is malformed: ")))
end

---@param code string
---@return boolean
local function isCall(code) return (find(code, "[%w_%]%)]%s*[%({\"']") or find(code, "%[[%[=]")) ~= nil end

function requests.evaluate(arguments)
  local code, id = arguments.expression, arguments.frameId
  local frame = id and lookUp(stopped.frames, id, "frame") or frames.of(stopped.thread, 1, stopped.problem)[1]
  local run, isExpression = frames.compile(frame, code)
  local changes = not isExpression and "has" or isCall(code) and "may have" or nil
  if changes and arguments.context == "hover" then error("a hover runs no statement and no call", 0) end
  changes = arguments.context ~= "watch" and changes or nil
  local hasSucceeded, count, results = pack(pcall(run))
  if not hasSucceeded then return { problem = describeProblem(results[1]), changes = changes } end
  local result = describe(frame, results[1])
  for position = 2, count do result.value = result.value .. ", " .. values.describe(results[position]) end
  result.result, result.value, result.changes = count > 0 and result.value or "", nil, changes
  return result
end

-- These two serve breakpoints, while the game has not stopped.

---@param condition string
---@param thread thread
---@return boolean
function requests.test(condition, thread) return not not frames.compile(frames.of(thread, 1)[1], condition)() end

-- Replaces each `{expression}` in a log message with its value, or its error.
---@param message string
---@param thread thread
---@return string
function requests.fill(message, thread)
  local frame = frames.of(thread, 1)[1]
  return native.asUtf8((gsub(message, "%b{}", function(code)
    local _, value = pcall(function() return (frames.compile(frame, string.sub(code, 2, -2))()) end)
    return type(value) == "string" and value or values.describe(value)
  end)))
end

-- A request runs in a coroutine, so that a yield in an evaluation ends only that.
---@param name string
---@param argument any
---@param thread thread that has stopped
---@return any result
---@return string? problem
function private.serveDebugger(name, argument, thread)
  local worker = coroutine.create(requests[name])
  local hasSucceeded, result = coroutine.resume(worker, argument, thread)
  if coroutine.status(worker) ~= "dead" then return nil, "an evaluation cannot wait, since the game is paused" end
  if hasSucceeded then return result end
  return nil, describeProblem(result)
end
