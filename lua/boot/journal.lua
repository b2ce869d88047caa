-- Sends what Lua's own library asks of the machine through the journal. It runs only if there is one, and then before
-- the other built-in files, which build on what it leaves.
local native, private = ...

local ffi = require "ffi"
local find, pairs, select, type, unpack = string.find, pairs, select, type, unpack
local stdin, methods = io.stdin, getmetatable(io.stdin).__index
local isExact = native.isExact()

---@param call string
---@param ask function
---@param arguments table
---@param isRecalled boolean
---@param ... any
---@return any ...
local function recallOrAsk(call, ask, arguments, isRecalled, ...)
  if isRecalled then return ... end
  return native.note(call, ask(unpack(arguments, 1, arguments.n)))
end

-- Calls `ask`, unless the journal has its results.
---@param call string
---@param ask function
---@param ... any
---@return any ...
local function journalled(call, ask, ...)
  return recallOrAsk(call, ask, { n = select("#", ...), ... }, native.recall(call))
end

-- Questions about the machine

local rawClock, rawExecute, rawGetenv = os.clock, os.execute, os.getenv

---@param text string
---@return string
local function withoutPassword(text)
  if not find(text, "^postgres%a*://") then return text end
  return (string.gsub(string.gsub(text, "(//[^:/@]*:).*@", "%1hidden@"), "([?&]password=)[^&]*", "%1hidden"))
end

rawset(os, "clock", function() return native.processorTime(rawClock()) end)
rawset(os, "execute", function(command)
  if type(command) ~= "string" then return rawExecute(command) end
  return journalled("os.execute " .. command, native.isPlaying() and function() return 0 end or rawExecute, command)
end)
rawset(os, "getenv", function(name)
  if type(name) ~= "string" then return rawGetenv(name) end
  local call = "os.getenv " .. name
  if not isExact or native.isPlaying() then return journalled(call, rawGetenv, name) end
  -- A replay opens no database, so a recording does without its password.
  local value = rawGetenv(name)
  native.note(call, value and withoutPassword(value))
  return value
end)

-- The date depends on the time zone.
for _, name in ipairs(isExact and { "tmpname", "date", "time" } or { "tmpname" }) do
  local raw = os[name]
  rawset(os, name, function(...) return journalled("os." .. name, raw, ...) end)
end

local randomState = ffi.cast("const uint32_t *", (select(2, debug.getupvalue(math.randomseed, 1))))

---@return integer
function private.randomState() return randomState[1] end

-- Pipes, devices and the terminal cannot be read twice, so each of their answers is kept.

local streams = setmetatable({ [stdin] = "stdin" }, { __mode = "k" })
local rawRead, rawLines, rawDefaultLines, rawPopen = methods.read, methods.lines, io.lines, io.popen
local defaultInput, temporaryFile, fileType = io.input, io.tmpfile, io.type

---@return nil
local function nothing() return nil end

---@param file file*
---@param ... any
---@return any ...
local function read(file, ...)
  if not streams[file] then return rawRead(file, ...) end
  return journalled("read on " .. streams[file], file == stdin and native.isPlaying() and nothing or rawRead, file, ...)
end

---@param file file*
---@param ... any
---@return function
local function lines(file, ...)
  if not streams[file] then return rawLines(file, ...) end
  local formats = { ... }
  return function() return read(file, unpack(formats)) end
end

methods.read, methods.lines = read, lines
rawset(io, "read", function(...) return read(defaultInput(), ...) end)
rawset(io, "lines", function(...)
  if ... == nil then return lines(defaultInput()) end
  return rawDefaultLines(...)
end)

rawset(io, "popen", function(command, mode)
  if type(command) ~= "string" then return rawPopen(command, mode) end
  local file, call = nil, "io.popen " .. command
  local hasOpened, problem, code = journalled(call, function()
    if native.isPlaying() and (isExact or mode == "w") then return true end
    local opened, cause, number = rawPopen(command, mode)
    file = opened
    return opened ~= nil, cause, number
  end)
  if not hasOpened then return nil, problem, code end
  if not file then file, problem, code = temporaryFile() end
  if not file then return nil, problem, code end
  streams[file] = command
  return file
end)

-- Files. The game's file system has chosen their paths, which lead into a temporary overlay while a journal is played.

local rawOpen, rawSeek, rawFlush, rawClose = io.open, methods.seek, methods.flush, methods.close
local beingWritten, collect = setmetatable({}, { __mode = "k" }), collectgarbage

---@param ... any
---@return any ...
local function same(...) return ... end

rawset(io, "open", function(path, mode)
  local file, problem, code = rawOpen(path, mode)
  if isExact then
    local recordedProblem, recordedCode = journalled("io.open", same, problem, code)
    if recordedProblem then return nil, recordedProblem, recordedCode end
  end
  if not file then return nil, problem, code end
  if find(mode or "r", "[wa+]") then
    local isCatchingUp = not isExact and native.isPlaying()
    if isCatchingUp then beingWritten[file] = { path = path, appends = find(mode, "a") ~= nil } end
  elseif find(path, "^/dev/") then
    streams[file] = path
  end
  return file
end)

for _, name in ipairs(isExact and { "remove", "rename" } or {}) do
  local raw = os[name]
  rawset(os, name, function(...) return journalled("os." .. name, same, raw(...)) end)
end

ffi.cdef((string.gsub([[
  int fflush(void *);
  int fileno(void *) asm("PREFIXfileno");
  int dup2(int, int) asm("PREFIXdup2");
]], "PREFIX", ffi.os == "Windows" and "_" or "")))

function private.flushFiles() ffi.C.fflush(nil) end

-- Moves each file that is still open for writing from its stand-in to the real file.
function private.handOverFiles()
  if next(beingWritten) then collect() end
  for file, opened in pairs(beingWritten) do
    local position = fileType(file) == "file" and rawFlush(file) and rawSeek(file)
    local path = position and native.handOver(opened.path, opened.appends)
    local real = path and rawOpen(path, opened.appends and "a+b" or "r+b")
    if real then
      ffi.C.dup2(ffi.C.fileno(real), ffi.C.fileno(file))
      rawClose(real)
      rawSeek(file, "set", position)
    end
    beingWritten[file] = nil
  end
end
