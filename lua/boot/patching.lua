-- Applies a patch that `runtime/reload` has planned. It is loaded only under --watch.
local native, private, heap = ...

local ipairs, next, pairs, pcall, rawequal, rawget, rawset = ipairs, next, pairs, pcall, rawequal, rawget, rawset
local getfenv, setfenv, setmetatable, tostring, type = getfenv, setfenv, setmetatable, tostring, type
local getupvalue, setupvalue, upvaluejoin = debug.getupvalue, debug.setupvalue, debug.upvaluejoin
local format, collect, flushTraces, rawLoad = string.format, private.collectgarbage, jit.flush, private.rawLoad
local modules = package.loaded

local RUN = "__run"

---@class (private) moai.Run one execution of a file; see `runtime/reload/src/hooks.rs`
---@field [any] any

-- A run lives as long as any of its functions. The last is kept too, for a file that has only values.
---@type table<string, table<moai.Run, true>>, table<string, moai.Run>
local runs, lastRuns = {}, {}
---@type table<string, true>, table<string, true>
local calledAtStart, lateFiles = {}, {}
local hasStarted, runCount = false, 0
-- Tables that were given to `pairs` while the game started, and not since. Whatever was in them may have been copied.
---@type table<table, true>
local walkedAtStart = setmetatable({}, { __mode = "k" })

local Run = {}
function Run.__call(run, result)
  run.result = result
  return result
end

-- Runs

---@param mark string
---@return moai.Run
getmetatable(string).__index.__beginRun = function(mark)
  local run = setmetatable({}, Run)
  runCount = runCount + 1
  runs[mark] = runs[mark] or setmetatable({}, { __mode = "k" })
  runs[mark][run], lastRuns[mark], lateFiles[mark] = true, run, lateFiles[mark] or hasStarted or nil
  return run
end

rawset(_G, "pairs", function(walked)
  if hasStarted then
    if walkedAtStart[walked] then walkedAtStart[walked] = nil end
  elseif type(walked) == "table" then
    walkedAtStart[walked] = true
  end
  return pairs(walked)
end)

---@param visit fun(run: moai.Run, mark: string)
local function forEachCall(visit)
  for _, ofFile in pairs(runs) do
    for run in pairs(ofFile) do
      for key, value in pairs(run) do
        if value == true then visit(run, key) end
      end
    end
  end
end

function private.endStartUp()
  hasStarted = true
  forEachCall(function(run, mark) run[mark], calledAtStart[mark] = false, true end)
end

---@return table<string, true> startUpOnly
---@return table<string, true> suspended
---@return table<string, true> lateFiles
function private.patchHistory()
  forEachCall(function(_, mark) calledAtStart[mark] = nil end)
  for _, module in pairs(modules) do
    for mark in pairs(lateFiles) do lateFiles[mark] = not rawequal(lastRuns[mark].result, module) or nil end
  end
  return calledAtStart, heap.suspended(), lateFiles
end

---@param mark string
function private.forgetFile(mark) runs[mark], lastRuns[mark], lateFiles[mark] = nil, nil, nil end

-- Gives a function whose only upvalue is a file-level local, which is made if it is new.
---@param run moai.Run
---@param key string
---@return function
local function keeperOf(run, key)
  local fresh = nil
  run[key] = run[key] or function() return fresh end
  return run[key]
end

---@param closure function
---@return table<string, integer>
local function upvalueNumbers(closure)
  local numbers = {}
  for number = 1, math.huge do
    local name = getupvalue(closure, number)
    if not name then break end
    numbers[name] = number
  end
  return numbers
end

-- Functions

---@class (private) moai.Replacement
---@field name string
---@field template function
---@field upvalues table<string, string|boolean> # a file-level local's key, or whether the old closure has it
---@field inherited? table<integer, integer>
---@field keys? table<integer, string>

-- Closures that the game cannot reach, but that a walk of the heap finds until they are collected: templates, those
-- that have been replaced, and successors that have not been put in place.
---@type table<function, true?>
local unused = setmetatable({}, { __mode = "k" })

-- All closures in use with one mark have the same upvalues, so the first serves as the model.
---@param replacement moai.Replacement
---@param model function
---@return string? lost
local function wire(replacement, model)
  local old, inherited, keys = upvalueNumbers(model), {}, {}
  for name, number in pairs(upvalueNumbers(replacement.template)) do
    local source = name == RUN or replacement.upvalues[name]
    if type(source) == "string" then
      keys[number] = source
    elseif source and old[name] then
      inherited[number] = old[name]
    else
      return name
    end
  end
  replacement.inherited, replacement.keys = inherited, keys
  return nil
end

---@param replaced table<string, moai.Replacement>
---@param deleted table<string, string>
---@return table<function, function>? successors
---@return string? obstacle
local function makeSuccessors(replaced, deleted)
  local wanted, successors = {}, {}
  for mark in pairs(replaced) do wanted[mark] = true end
  for mark in pairs(deleted) do wanted[mark] = true end
  for _, old in ipairs(heap.closures(wanted)) do
    local mark = heap.mark(old)
    local replacement, name, run = replaced[mark], getupvalue(old, 1)
    -- A copy made with `string.dump` belongs to no run.
    if not unused[old] and (run or not name) then
      if not replacement then return nil, format("%s has gone, and is still in use", deleted[mark]) end
      local lost = not replacement.keys and wire(replacement, old)
      if lost then return nil, format("%s now uses %s, which was not kept for it", replacement.name, lost) end
      local new = heap.clone(replacement.template, old, replacement.inherited)
      for number, key in pairs(replacement.keys) do upvaluejoin(new, number, keeperOf(run, key), 1) end
      heap.thaw(new)
      successors[old], unused[new] = new, true
    end
  end
  return successors
end

-- A module that a patch has loaded has met the old code. It may have made closures of it, or be waiting in it.
---@param replaced table<string, moai.Replacement>
---@param successors table<function, function>
---@return string? obstacle
local function findLateUse(replaced, successors)
  local suspended = heap.suspended()
  for _, closure in ipairs(heap.closures(replaced)) do
    local mark = heap.mark(closure)
    if suspended[mark] or not (successors[closure] or unused[closure]) then
      return format("%s has changed, and a new module uses it as it loads", replaced[mark].name)
    end
  end
  return nil
end

-- Values

---@class (private) moai.Snippet
---@field source string
---@field locals table<string, string>

---@class (private) moai.Assignment
---@field file string
---@field name string
---@field title string
---@field stretch integer
---@field swap moai.Snippet
---@field value moai.Snippet

---@param snippet moai.Snippet
---@param assignment moai.Assignment
---@param run moai.Run
---@return function
local function bind(snippet, assignment, run)
  local code = assert(rawLoad(snippet.source, assignment.name))()
  for name, number in pairs(upvalueNumbers(code)) do
    if name == RUN then
      setupvalue(code, number, run)
    else
      upvaluejoin(code, number, keeperOf(run, snippet.locals[name]), 1)
    end
  end
  heap.thaw(code)
  return setfenv(code, getfenv(run[assignment.stretch]))
end

-- Finds what the game's start has used without naming it.
---@param title string
---@param old any
---@param holder any
---@return string?
local function findCaveat(title, old, holder)
  if walkedAtStart[holder] then return title .. " has changed, and `pairs` read its table while the game started" end
  return calledAtStart[heap.mark(old)] and title .. " replaces a function that ran only while the game started" or nil
end

---@param assignments moai.Assignment[]
---@param undo { swap: function, old: any }[]
---@return string? caveat
local function assign(assignments, undo)
  local caveat
  for _, assignment in ipairs(assignments) do
    for run in pairs(runs[assignment.file] or {}) do
      if run[assignment.stretch] then
        local swap = bind(assignment.swap, assignment, run)
        local old, holder = swap((bind(assignment.value, assignment, run)()))
        undo[#undo + 1] = { swap = swap, old = old }
        caveat = caveat or findCaveat(assignment.title, old, holder)
      end
    end
  end
  return caveat
end

-- The patch

---@class (private) moai.FilePatch
---@field name string
---@field source string
---@field kept table<string, true>
---@field replaced table<string, moai.Replacement>
---@field deleted table<string, string>

-- The heap is walked once for the plan (`patchHistory`), once to find what the plan replaces, and once to put the
-- successors in. Each walk needs the outcome of the one before, and only the last changes anything.
---@param files moai.FilePatch[]
---@param assignments moai.Assignment[]
---@param canRestart boolean whether a caveat is an obstacle
---@return string? obstacle # if there is one, nothing has changed
---@return string? caveat # why the game still shows traces of the old code
function private.applyPatch(files, assignments, canRestart)
  local twins, replaced, deleted = {}, {}, {}
  for _, file in ipairs(files) do
    local chunk, problem = rawLoad(file.source, file.name)
    if not chunk then return format("it is at a limit of Lua's (%s)", problem) end
    local templates = heap.templates(chunk)
    unused[chunk] = true
    for _, template in pairs(templates) do unused[template] = true end
    for mark in pairs(file.kept) do twins[mark] = templates[mark] end
    for mark, name in pairs(file.deleted) do deleted[mark] = name end
    for mark, replacement in pairs(file.replaced) do
      replaced[mark], replacement.template = replacement, templates[mark]
    end
  end

  local successors = makeSuccessors(replaced, deleted)
  local obstacle
  if not successors then
    -- The closure in the way may be garbage.
    collect()
    successors, obstacle = makeSuccessors(replaced, deleted)
    if not successors then return obstacle end
  end

  local undo, runsBefore = {}, runCount
  local hasAssigned, caveat = pcall(assign, assignments, undo)
  if hasAssigned then
    obstacle = canRestart and caveat or runCount > runsBefore and findLateUse(replaced, successors) or nil
  else
    obstacle = format("a new value cannot be worked out (%s)", tostring(caveat))
  end
  if obstacle then
    for i = #undo, 1, -1 do pcall(undo[i].swap, undo[i].old) end
    flushTraces()
    return obstacle
  end

  flushTraces()
  for _, holder in ipairs(heap.patch(successors, twins)) do
    local olds = {}
    for key in next, holder do olds[#olds + 1] = successors[key] and key end
    for _, old in ipairs(olds) do
      rawset(holder, successors[old], rawget(holder, old))
      rawset(holder, old, nil)
    end
  end
  for old, new in pairs(successors) do unused[old], unused[new] = true, nil end
  return nil, caveat
end

-- Loading

-- Compiles a file with the hooks that patching needs, unless they take it over one of Lua's limits.
---@param chunk? function the file, compiled without them
---@param name string
---@param source string
---@param environment? table
---@return function?
function private.watchScript(chunk, name, source, environment)
  local hooked = native.trackScript(name, source, chunk ~= nil)
  if not hooked then return chunk end
  local hookedChunk = rawLoad(hooked, "@" .. name, "t", environment)
  if not hookedChunk then native.untrackScript(name, source) end
  return hookedChunk or chunk
end

private.awaitScript = native.awaitScript
