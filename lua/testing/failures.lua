-- Describes an error in a test: the message, the line of source, and the calls that led there.
local private = ...

local concat, format, getinfo, open = table.concat, string.format, debug.getinfo, io.open
local running, read, close = coroutine.running, io.stdout.read, io.stdout.close

local MAX_CALLERS, SOURCE_MARK = 10, "  | "

---@param frame debuginfo
---@return string?
local function sourceLine(frame)
  local file = string.sub(frame.source, 1, 1) == "@" and open(string.sub(frame.source, 2), "rb")
  if not file then return nil end
  local line
  for _ = 1, frame.currentline do line = read(file, "*l") end
  close(file)
  return line and string.match(line, "^%s*(.-)%s*$")
end

-- The frames of a thread that are in the game or its tests, innermost first.
---@param thread thread
---@return debuginfo[]
local function ownFrames(thread)
  local frames, level = {}, 0
  while #frames <= MAX_CALLERS do
    local frame = getinfo(thread, level, "Sl")
    if not frame then break end
    if frame.currentline > 0 then frames[#frames + 1] = frame end
    level = level + 1
  end
  return frames
end

---@param problem any
---@param thread? thread that is at fault; without one, this is running as an error handler
---@return string
function private.describeTestFailure(problem, thread)
  local hasText = type(problem) == "string" or (debug.getmetatable(problem) or {}).__tostring
  local lines = { hasText and tostring(problem) or private.testValues.describe(problem) .. " was raised as an error" }
  if private.noteErrorForDebugger then private.noteErrorForDebugger(lines[1], thread) end
  local isFromAnotherState = string.find(lines[1], "\n" .. SOURCE_MARK, 1, true)
  for position, frame in ipairs(ownFrames(thread or running())) do
    local place = format("%s:%d", frame.short_src, frame.currentline)
    if position > 1 or isFromAnotherState then
      lines[#lines + 1] = "  called from " .. place
    else
      -- `assert` gives no place, and `error` may give a caller's.
      if string.sub(lines[1], 1, #place + 1) ~= place .. ":" then lines[1] = format("%s: %s", place, lines[1]) end
      local source = sourceLine(frame)
      lines[#lines + 1] = source and SOURCE_MARK .. source
    end
  end
  return private.testNative.asUtf8(concat(lines, "\n"))
end
