-- The threads and the calls of a game that has stopped, and code that runs within one of those calls.
--
-- No file of the debugger uses a game's value as a table's key, since that would change the order of `pairs`.
local private, native, heap = ...

local find, format, match, sub = string.find, string.format, string.match, string.sub
local getinfo, getlocal, getupvalue = debug.getinfo, debug.getlocal, debug.getupvalue

local MAX_LEVELS = 1000
-- What `--watch` adds to a script.
local ADDED = { __at = true, __trace = true, __run = true }

---@class (private) moai.debugger.Frame
---@field thread thread
---@field level integer
---@field line integer
---@field name string
---@field file string
---@field body function
---@field hasFaulted? boolean # LuaJIT has forgotten where the call is

---@class (private) moai.debugger.Variable
---@field name string
---@field value any
---@field set? fun(value: any)
---@field parts? moai.debugger.Variable[] # of a group, which has no value

local frames = {}
private.debuggerFrames = frames

-- Returns a thread's calls of functions from files, innermost first.
---@param thread thread
---@param limit? integer
---@param problem? string the error that has ended the thread, which has its line
---@return moai.debugger.Frame[]
function frames.of(thread, limit, problem)
  local list = {}
  for level = 0, MAX_LEVELS do
    local info = getinfo(thread, level, "Sln")
    if not info or #list == limit then break end
    if sub(info.source, 1, 1) == "@" then
      local file, hasFaulted = sub(info.source, 2), info.currentline < 0
      local name = info.what == "main" and "top level" or info.name or format("function at line %d", info.linedefined)
      list[#list + 1] = {
        thread = thread, level = level, name = native.asUtf8(name), file = file,
        line = hasFaulted and tonumber(match(problem or "", ":(%d+): ")) or math.max(info.currentline, 1),
        hasFaulted = hasFaulted, body = getinfo(thread, level, "f").func,
      }
    end
  end
  return list
end

-- Returns the locals in the order of their declarations, and then the arguments in `...`.
---@param frame moai.debugger.Frame
---@return moai.debugger.Variable[]
function frames.locals(frame)
  local list, thread, level = {}, frame.thread, frame.level
  for direction = 1, frame.hasFaulted and 1 or -1, -2 do
    for index = direction, direction * 255, direction do
      local name, value
      if frame.hasFaulted then
        name, value = heap.faultedLocal(thread, frame.line, index)
      else
        name, value = getlocal(thread, level, index)
      end
      if not name then break end
      if index < 0 then name = format("...[%d]", -index) end
      if not ADDED[name] and not find(name, "^%(") then
        local function set(new) debug.setlocal(thread, level, index, new) end
        list[#list + 1] = { name = name, value = value, set = not frame.hasFaulted and set or nil }
      end
    end
  end
  return list
end

---@param body function
---@return moai.debugger.Variable[]
function frames.upvalues(body)
  local list = {}
  for index = 1, math.huge do
    local name, value = getupvalue(body, index)
    if not name then break end
    local function set(new) debug.setupvalue(body, index, new) end
    if not ADDED[name] then list[#list + 1] = { name = name, value = value, set = set } end
  end
  return list
end

---@param frame? moai.debugger.Frame
---@return table
function frames.globals(frame) return frame and getfenv(frame.body) or gameGlobals end

-- Returns a function that runs an expression, or else statements, with a frame's variables. The second result says
-- whether the code is an expression.
---@param frame? moai.debugger.Frame
---@param code string
---@return function, boolean
function frames.compile(frame, code)
  local variables, globals, varargs, count = {}, frames.globals(frame), {}, 0
  for _, list in ipairs(frame and { frames.upvalues(frame.body), frames.locals(frame) } or {}) do
    for _, variable in ipairs(list) do
      variables[variable.name] = variable
      if find(variable.name, "^%.") then count, varargs[count + 1] = count + 1, variable.value end
    end
  end
  local environment = setmetatable({}, {
    __index = function(_, name)
      if variables[name] then return variables[name].value end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      local variable = variables[name]
      if variable and not variable.set then error(format("'%s' cannot be set, since its call has failed", name), 0) end
      if variable then variable.set(value) else globals[name] = value end
      if variable then variable.value = value end
    end,
  })
  local expression = private.compile("return " .. code, "=evaluation", "t", environment)
  local chunk, problem = expression, nil
  if not chunk then chunk, problem = private.compile(code, "=evaluation", "t", environment) end
  if not chunk then error(problem, 0) end
  return function() return chunk(unpack(varargs, 1, count)) end, expression ~= nil
end
