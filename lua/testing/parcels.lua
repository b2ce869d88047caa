-- Packs values as plain data, to go to another Lua state. A function goes as its code and copies of its upvalues,
-- and a module as its name.
local private = ...

local dump, getupvalue, setupvalue, loadstring = string.dump, debug.getupvalue, debug.setupvalue, loadstring

local parcels = {}
private.testParcels = parcels

---@param value any
---@return string?
local function moduleName(value)
  for name, module in pairs(package.loaded) do
    if rawequal(module, value) and type(name) == "string" then return name end
  end
  return nil
end

---@param value any
---@param name string what to call it in an error
---@param functions table the packed functions, and their positions by function
---@return table
local function packValue(value, name, functions)
  local module = (type(value) == "table" or type(value) == "function") and moduleName(value)
  if module then return { module = module } end
  if type(value) ~= "function" or debug.getinfo(value, "S").what == "C" then
    local problem = private.testNative.whyNotPlain(value, name)
    if problem then private.network.native.raise("cannot send this to another game: " .. problem) end
    return { data = value }
  end
  if not functions[value] then
    local packed = { code = dump(value), upvalues = {} }
    functions[#functions + 1] = packed
    functions[value] = #functions
    for position = 1, debug.getinfo(value, "u").nups do
      local variable, held = getupvalue(value, position)
      packed.upvalues[position] = packValue(held, "the local " .. variable, functions)
    end
  end
  return { code = functions[value] }
end

---@param name string what to call each value in an error
---@param ... any
---@return table
function parcels.pack(name, ...)
  local items, functions = {}, {}
  for position = 1, select("#", ...) do items[position] = packValue((select(position, ...)), name, functions) end
  return { items = items, functions = { unpack(functions) } }
end

---@param parcel table
---@return any ...
function parcels.unpack(parcel)
  local functions, items = {}, {}
  local function valueOf(item) return item.module and require(item.module) or functions[item.code] or item.data end
  for number, packed in ipairs(parcel.functions) do functions[number] = assert(loadstring(packed.code)) end
  for number, packed in ipairs(parcel.functions) do
    for position, item in ipairs(packed.upvalues) do setupvalue(functions[number], position, (valueOf(item))) end
  end
  for position, item in ipairs(parcel.items) do items[position] = valueOf(item) end
  return unpack(items, 1, #parcel.items)
end
