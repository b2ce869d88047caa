-- Turns errors that no script has caught into text.
local _, private = ...

local traceback, getinfo, rawGetmetatable = debug.traceback, debug.getinfo, debug.getmetatable
local find, gsub, format, match = string.find, string.gsub, string.format, string.match
local pcall, rawget, tostring, type = pcall, rawget, tostring, type

---@param problem any
---@return string
local function text(problem)
  local metatable = rawGetmetatable(problem)
  if type(problem) == "string" or type(problem) == "number" or (metatable and rawget(metatable, "__tostring")) then
    local ok, result = pcall(tostring, problem)
    if ok and type(result) == "string" then return result end
  end
  return format("a %s value was raised as an error", type(problem))
end

---@param report string
---@return string
local function withoutBuiltIns(report) return (gsub(report, "\n\t%[moai%-host%][^\n]*", "")) end

-- Returns the innermost `file:line` of a thread that is in the game's own code.
---@param thread thread
---@return string?
local function placeIn(thread)
  for level = 0, 20 do
    local frame = getinfo(thread, level, "Sl")
    if not frame then return nil end
    if frame.currentline > 0 and not find(frame.short_src, "^%[moai%-host%]") then
      return format("%s:%d", frame.short_src, frame.currentline)
    end
  end
end

-- LuaJIT forgets the line at which a coroutine has faulted, but has put it in the message.
---@param thread thread
---@param message string
---@return string
local function tracebackOf(thread, message)
  local file, line = match(message, "^([^\n]-):(%d+): ")
  local function addLine(heading, place) return place == file and format("%s%s:%s: in ", heading, file, line) end
  return (gsub(traceback(thread, message), "(\nstack traceback:\n\t)([^\n]-): in ", addLine))
end

-- Gives an empty text if the game has reported the error itself, through MOAISim.setTraceback.
---@param problem any
---@param thread? thread the coroutine that has failed; without one, this is running as an error handler
---@return string
function private.describeError(problem, thread)
  local report = withoutBuiltIns(thread and tracebackOf(thread, text(problem)) or traceback(text(problem), 2))
  if problem == "interrupted" and private.toolsNative.isBreaking() then return "" end
  if private.noteErrorForDebugger then private.noteErrorForDebugger(text(problem), thread) end
  if private.traceback and pcall(private.traceback, thread and report or problem) then return "" end
  return report
end

-- Returns the `file:line` at which a coroutine has yielded.
---@param thread? thread
---@return string?
function private.describePlace(thread) return thread and placeIn(thread) end

-- The calls that are under way in the code that Ctrl+C has broken into.
---@return string
function private.describeBreak() return withoutBuiltIns(traceback("", 2)) end
