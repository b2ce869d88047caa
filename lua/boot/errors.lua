-- Turns errors that no script has caught into text.
local _, private = ...

local traceback, getinfo, rawGetmetatable = debug.traceback, debug.getinfo, debug.getmetatable
local gsub, format = string.gsub, string.format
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

-- Gives an empty text if the game has reported the error itself, through MOAISim.setTraceback.
---@param problem any
---@param thread? thread the coroutine that has failed; without one, this is running as an error handler
---@return string
function private.describeError(problem, thread)
  local report = thread and traceback(thread, text(problem)) or traceback(text(problem), 2)
  report = gsub(report, "\n\t%[moai%-host%][^\n]*", "")
  if private.traceback and pcall(private.traceback, thread and report or problem) then return "" end
  return report
end

-- Where a suspended coroutine has got to.
---@param thread? thread
---@return string?
function private.describePlace(thread)
  local frame = thread and getinfo(thread, 1, "Sl")
  return frame and format("%s:%d", frame.short_src, frame.currentline)
end
