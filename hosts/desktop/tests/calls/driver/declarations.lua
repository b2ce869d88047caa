-- Reads what there is to call from the LuaLS library, which is made from the declarations.
local settings = require "settings"

-- A class has its `bases`, `fields`, `constants` and `functions`, and `kinds`: itself and all that it descends from.
-- A function has its `owner`, `name`, `label`, `isMethod`, `parameters`, `result` and `body`.
local classes, classList, functions, aliases = {}, {}, {}, {}

-- Splits a type where `separator` is outside any brackets.
local function split(text, separator)
  local parts, depth, start = {}, 0, 1
  for position, character in text:gmatch "()(.)" do
    depth = depth + (character:find "[(<{]" and 1 or character:find "[)>}]" and -1 or 0)
    if depth == 0 and character == separator then
      parts[#parts + 1], start = text:sub(start, position - 1):match "^ *(.*)", position + 1
    end
  end
  parts[#parts + 1] = text:sub(start):match "^ *(.*)"
  return parts
end

local function slot(name, kind)
  return { name = name:match "[^?]*", isOptional = name:find "?", kind = split(kind, " ")[1]:match "^(.-)[?:]?$" }
end

local function parametersOf(functionType)
  local parameters = {}
  for _, parameter in ipairs(split(functionType:match "^fun(%b())":sub(2, -2), ",")) do
    local name, kind = parameter:match "(.-): (.*)"
    if parameter ~= "" then parameters[#parameters + 1] = slot(name or parameter, kind or "any") end
  end
  return parameters
end

-- A class may be declared in several places.
local function addClass(name, bases, module)
  if classes[name] then
    for _, base in ipairs(bases) do table.insert(classes[name].bases, base) end
    return classes[name]
  end
  local class = { name = name, bases = bases, module = module, fields = {}, constants = {}, functions = {} }
  classes[name], classList[#classList + 1] = class, class
  return class
end

local function addFunction(owner, separator, name, parameters, result)
  local label = owner.name .. separator .. name
  functions[#functions + 1] =
    { owner = owner, name = name, label = label, isMethod = separator == ":", parameters = parameters, result = result }
  owner.functions[name] = functions[#functions]
  owner.ownMethod = owner.ownMethod or separator == ":" and name or nil
end

local function addField(class, name, kind)
  if kind:find "^fun%(self" then
    addFunction(class, ":", name, { unpack(parametersOf(kind), 2) }, kind:match "^fun%b(): ([%w.]+)")
  elseif kind:find "^fun" and not class.module then
    addFunction(class, ".", name, parametersOf(kind))
  elseif name ~= "package" and name:find "^%a" then
    table.insert(class.fields, slot(name, kind))
  end
end

-- A module's `words` and `numbers` are its literals, among which are those that its functions want. As in the
-- reference, a function of a module that has no description is private. One that replaces a base's is called as that.
local function read(path, moduleName)
  local file = assert(io.open(path))
  local source, module = file:read "*a", moduleName and { name = moduleName, words = {}, numbers = {} }
  file:close()
  local class, owners, parameters, result, isDescribed = nil, {}, {}, nil, false
  for line in source:gmatch "[^\n]+" do
    local tag, first, rest = line:match "^%-%-%-@(%a+) ([^ :]+):? ?(.*)"
    local variable, separator, name = line:match "^function ([%w_]+)([.:])(%w+)"
    if tag == "class" then
      local hasBases = rest:find "^MOAI" or first ~= "(private)" and rest:find "^moai%."
      class = addClass(first, hasBases and split(rest, ",") or {}, module)
    elseif tag == "field" then
      addField(class, first, rest)
    elseif tag == "alias" then
      aliases[first] = rest
    elseif tag == "param" then
      parameters[#parameters + 1] = slot(first, rest)
    elseif tag == "return" then
      result = result or first:match "[^?]*"
    elseif line:find "^%-%-%-[^@]" then
      isDescribed = true
    elseif not line:find "^%-%-" then
      local holder = line:match "^local (%w+) = "
      if holder and class then owners[holder] = class end
      local owner = name and (owners[variable] or not module and (classes[variable] or addClass(variable, {})))
      if owner and (isDescribed or not module) then addFunction(owner, separator, name, parameters, result) end
      class, parameters, result, isDescribed = nil, {}, nil, false
    end
  end
  if not module then return end
  for word in source:gmatch '"(%a[%w:!%-]*)"' do table.insert(module.words, word) end
  for number in source:gmatch "0x%x+" do table.insert(module.numbers, tonumber(number)) end
end

for _, name in ipairs(settings.library) do
  local module = name:match "^moai/(%w+)"
  read(settings.root .. "/declared/" .. name, module and "moai." .. module)
end
read(settings.root .. "/globals.txt")

-- Nearest first, as Moai looks members up.
local function addKinds(class, kinds)
  if not kinds[class.name] then kinds[#kinds + 1], kinds[class.name] = class, true end
  for _, base in ipairs(class.bases) do addKinds(classes[base], kinds) end
  return kinds
end

local function tableOf(class)
  if not class.module then return rawget(_G, class.name) end
  return class.name == class.module.name and select(2, pcall(require, class.name))
end

-- Bodies are taken before anything can replace them. That of a method comes from the first class that offers it,
-- and that of a module's object from the object.
for _, class in ipairs(classList) do
  class.kinds, class.callable, class.callableInModule = addKinds(class, {}), {}, {}
  local holder = tableOf(class)
  class.holder = type(holder) == "table" and holder or nil
  local interface = class.holder and rawget(holder, "getInterfaceTable") and holder.getInterfaceTable()
  local seen = {}
  for _, kind in ipairs(class.kinds) do
    for _, field in ipairs(class.holder and kind.fields or {}) do
      local value = rawget(holder, field.name)
      if type(value) == "number" then table.insert(class.constants, { name = field.name, value = value }) end
    end
    for name, declared in pairs(kind.functions) do
      local source = declared.isMethod and interface or class.holder and interface and interface[name] and interface
        or class.holder
      if source and not seen[name] then declared.body, seen[name] = declared.body or rawget(source, name), true end
    end
  end
end
for _, declared in ipairs(functions) do
  for _, class in ipairs(classList) do
    if class.kinds[declared.owner.name] and declared.isMethod then
      table.insert(class.callable, declared)
      if declared.owner.module then table.insert(class.callableInModule, declared) end
    end
  end
end

return {
  classes = classes, classList = classList, functions = functions, aliases = aliases,
  split = split, parametersOf = parametersOf,
}
