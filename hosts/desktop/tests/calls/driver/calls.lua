-- Makes calls, and hands out callbacks and finalizers that make more.
local chance, declarations, pool, values = require "chance", require "declarations", require "pool", require "values"
local limits, report, settings = require "limits", require "report", require "settings"

-- `fuel` is the number of calls that may still be made in this step.
local calls = { fuel = 0 }

local NASTY_SHARE, HOT_TURNS = 0.4, 200
local allowed, hooks, makers, lastReceiver = {}, {}, {}, nil
-- The functions whose turn is still to come, and the methods that had no object when theirs came.
local queue, waiting = {}, {}

for _, declared in ipairs(declarations.functions) do
  declared.isAllowed = limits.allows(declared)
  if declared.isAllowed then
    allowed[#allowed + 1] = declared
    for _, parameter in ipairs(declared.parameters) do
      if parameter.kind:find "^fun" then hooks[#hooks + 1] = declared end
    end
    local made = declarations.classes[declared.result]
    for _, kind in ipairs(made and made.kinds or {}) do
      makers[kind] = makers[kind] or {}
      table.insert(makers[kind], declared)
    end
  end
end

local function argumentsFor(declared, receiver)
  local class = pool.classOf(receiver) or declared.owner
  local arguments, count = { receiver }, declared.isMethod and 1 or 0
  local context = { class = class, last = class, module = declared.owner.module }
  context.name, context.receiver = declared.name, receiver
  for _, parameter in ipairs(declared.parameters) do
    if parameter.isOptional and chance.of(0.1) then break end
    for _ = 1, parameter.name == "..." and chance.between(0, 6) or 1 do
      count = count + 1
      arguments[count] = values.ordinary(parameter.kind, parameter.name, context)
    end
  end
  for position = 1, declared.example and chance.of(0.5) and count or 0 do
    arguments[position] = declared.example[position] or arguments[position]
  end
  return arguments, count
end

local function spoil(arguments, count, first)
  local position = chance.between(chance.of(0.1) and 1 or math.min(first, count), count + (chance.of(0.05) and 1 or 0))
  if position == 0 then return count end
  local nasty = values.nasty(arguments[position])
  arguments[position] = nasty
  -- Sizes and corners do their harm together.
  for other = 1, type(nasty) == "number" and chance.of(0.2) and count or 0 do
    if type(arguments[other]) == "number" then arguments[other] = chance.of(0.8) and nasty or -nasty end
  end
  return math.max(count, position)
end

-- Has the JIT compile the call with the ordinary arguments, and then gives it the others.
local function runHot(body, ordinary, arguments)
  local source = "local f, turns, a, b = ... for i = 1, turns do local t = i < turns - 20 and a or b "
    .. "f(t[1], t[2], t[3], t[4], t[5]) end"
  return pcall(assert(loadstring(source)), body, HOT_TURNS, ordinary, arguments)
end

local function keep(declared, isAccepted, ...)
  report.outcome(declared, isAccepted)
  limits.restore()
  if not isAccepted then
    if type(...) == "string" and (...):find "internal error" then report.fail(...) end
    return
  end
  for position = 1, math.min(select("#", ...), 4) do pool.add(select(position, ...), declared.result) end
  return ...
end

local function call(declared, receiver, isNasty)
  calls.fuel = calls.fuel - 1
  if declared.isMethod then receiver = receiver or values.ordinary(declared.owner.name, "self", {}) end
  if declared.isMethod and not receiver and not waiting[declared] then
    waiting[#waiting + 1], waiting[declared] = declared, true
  end
  -- A module's class may replace a method of its base.
  local class = pool.classOf(receiver)
  local body = (not declared.body or class and class.module) and pool.methodOf(receiver, declared.name) or declared.body
  if not body then return end
  local arguments, count = argumentsFor(declared, receiver)
  local ordinary = { unpack(arguments, 1, count) }
  if isNasty then count = spoil(arguments, count, declared.isMethod and 2 or 1) end
  local isFastPath = declared.isMethod and body == declared.body and debug.getinfo(body, "S").what == "Lua"
  local isHot = isFastPath and chance.of(0.3)
  if not limits.prepare(declared, arguments) then return end
  report.call(declared, arguments, count, isHot)
  lastReceiver = receiver
  if isHot then return keep(declared, runHot(body, ordinary, arguments)) end
  return keep(declared, pcall(body, unpack(arguments, 1, count)))
end

local making = 0
function values.make(class)
  if making > 3 or not makers[class] then return nil end
  making = making + 1
  local made = call(chance.pick(makers[class]))
  making = math.max(making - 1, 0)
  return pool.classOf(made) and made or nil
end

-- Each function has its turn, and the other calls go to what the episode has built.
local function callAny()
  local receiver = chance.of(0.4) and lastReceiver or chance.of(0.5) and pool.pick "object"
  local class = pool.classOf(receiver)
  local declared = class and chance.pick(class.callable)
  if declared and declared.isAllowed then
    -- Most methods are inherited, and a class's own matter more.
    for _ = 1, 3 do
      local other = chance.pick(class.callable)
      if other.isAllowed and #other.owner.kinds > #declared.owner.kinds then declared = other end
    end
    -- A module's few would still be lost among those of a prop.
    if class.module and chance.of(0.6) then
      local own = chance.pick(class.callableInModule)
      if own.isAllowed then declared = own end
    end
    return call(declared, receiver, chance.of(NASTY_SHARE))
  end
  for index, method in ipairs(waiting) do
    local object = pool.pick(method.owner.name) or pool.survivorOf(method.owner.name)
    if object then
      waiting[table.remove(waiting, index)] = nil
      return call(method, object, chance.of(NASTY_SHARE))
    end
  end
  if not queue[1] then queue = chance.shuffled(allowed) end
  return call(table.remove(queue), nil, chance.of(NASTY_SHARE))
end

-- A finalizer brings the object back, so that it is used before and after the runtime destroys it.
local function doom(object)
  local metatable, finalizer = type(object) == "userdata" and getmetatable(object), values.callback "function"
  if type(metatable) ~= "table" then return end
  report.note("drop " .. values.show(object))
  if chance.of(0.6) then
    rawset(metatable, "__gc", finalizer)
  else
    getmetatable(newproxy(true)).__gc = function() finalizer(object) end
  end
  pool.drop(object)
  lastReceiver = nil
end

function calls.burst(count)
  for _ = 1, count do
    if calls.fuel <= 0 then return end
    callAny()
    if chance.of(0.02) then doom(pool.pick "object") end
    if chance.of(0.004) then
      report.note "collectgarbage()"
      collectgarbage()
      limits.restore()
    end
  end
end

-- Gives callbacks to some of the objects.
function calls.hook(count)
  for _ = 1, count do
    local declared = chance.pick(hooks)
    if not declared.isMethod or pool.pick(declared.owner.name) then call(declared) end
  end
end

-- Calls one of the functions of a class that work only at certain times.
function calls.callOne(className)
  local declared
  repeat declared = chance.pick(allowed) until declared.owner.name == className
  call(declared, nil, chance.of(NASTY_SHARE))
end

local episode = 0
function calls.beginEpisode()
  episode, making, lastReceiver = episode + 1, 0, nil
  pool.clear()
end

function values.callback(kind)
  if chance.of(0.05) and pool.pick "function" and not settings.isNetworked then return pool.pick "function" end
  local born, parameters = episode, kind:find "^fun%(" and declarations.parametersOf(kind) or {}
  local isRunning = false
  return function(...)
    if born ~= episode or calls.fuel <= 0 or isRunning and chance.of(0.5) then return end
    report.note "(a callback)"
    for position = 1, math.min(select("#", ...), 4) do
      pool.add(select(position, ...), parameters[position] and parameters[position].kind)
    end
    lastReceiver, isRunning = select(chance.between(1, 4), ...) or ..., true
    calls.burst(chance.between(1, 4))
    isRunning = false
    -- Under `moai-host test`, an uncaught error ends the run.
    if settings.isNetworked then return end
    if chance.of(0.05) then error(values.nasty "") end
    if chance.of(0.05) then coroutine.yield() end
    if chance.of(0.3) then return pool.pick "MOAINode" end
    return values.nasty(0), values.any(), values.nasty(0), values.nasty(0)
  end
end

calls.allowed = allowed
return calls
