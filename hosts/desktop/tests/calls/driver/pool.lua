-- The objects, functions and strings that calls have given so far in an episode, for later calls to take.
local chance, declarations = require "chance", require "declarations"

local pool = {}

local MOST_OF_A_KIND = 12
local byKind, known, count
-- The last object of each of the modules' classes, some of which only a peer can give.
local survivors = {}

function pool.clear() byKind, known, count = {}, setmetatable({}, { __mode = "k" }), 0 end

local function put(kind, value)
  local list = byKind[kind] or {}
  byKind[kind] = list
  list[#list < MOST_OF_A_KIND and #list + 1 or chance.between(1, #list)] = value
end

-- Any string may be taken for a path, so none may lead out of the working folder.
function pool.isHarmless(text) return not (text:find "^[/\\~]" or text:find "%.%." or text:find "^%a:") end

local function lookUp(value, key) return value[key] end

-- Returns an object's method, if it has that and has not been destroyed.
function pool.methodOf(object, name)
  local isFound, method = pcall(lookUp, object, name)
  return isFound and type(method) == "function" and method or nil
end

-- A module's object may be one of Moai's with more methods, so only its declared kind tells its class.
local function classify(value, kind)
  local declared = declarations.classes[kind]
  local method = declared and declared.module and declared.ownMethod
  if method and pool.methodOf(value, method) then return declared end
  -- Other tables may be the runtime's own, such as a class.
  local _, name = pcall(function() return type(value) == "userdata" and value:getClassName() end)
  return declarations.classes[name]
end

function pool.add(value, kind)
  if type(value) == "string" then
    -- `extend` would replace a global of this name.
    return pool.isHarmless(value) and #value < 1e5 and not rawget(_G, value) and put("string", value)
  end
  if type(value) == "function" then return kind == "function" and put(kind, value) end
  if type(value) == "table" and kind and kind:find "%[%]$" then return pool.add(rawget(value, 1), kind:sub(1, -3)) end
  if type(value) ~= "userdata" and type(value) ~= "table" then return end
  local class = known[value] and known[value].class
  if not class then
    class = classify(value, kind)
    if not class then return end
    count = count + 1
    known[value] = { class = class, label = class.name .. "#" .. count }
  end
  put("object", value)
  if kind == "entity" then put(kind, value) end
  for _, ancestor in ipairs(class.kinds) do
    put(ancestor.name, value)
    survivors[ancestor.name] = ancestor.module and value or nil
  end
end

function pool.pick(kind) return byKind[kind] and chance.pick(byKind[kind]) end
function pool.survivorOf(kind) return survivors[kind] end
function pool.classOf(value) return value == value and known[value or false] and known[value].class or nil end
function pool.labelOf(value) return pool.classOf(value) and known[value].label end

-- Lets the collector have an object, unless others hold it.
function pool.drop(object)
  for _, list in pairs(byKind) do
    for index = #list, 1, -1 do
      if rawequal(list[index], object) then table.remove(list, index) end
    end
  end
end

pool.clear()
return pool
