-- Checks the tables of options that `moai.stage` and `moai.ui` take.
local private = ...
local raise = private.arguments.raise

local ipairs, pairs, tonumber, tostring, type = ipairs, pairs, tonumber, tostring, type
local concat, format, huge, match, sort, sub = table.concat, string.format, math.huge, string.match, table.sort,
  string.sub

local options = {}

-- A kind says what an option may be. `accepts` returns whether a value is of that kind.
---@alias stage.Kind { name: string, accepts: fun(value: any): any }
---@alias stage.Kinds table<string, stage.Kind>

---@param name string
---@param accepts fun(value: any): any
---@return stage.Kind
local function kind(name, accepts) return { name = name, accepts = accepts } end
options.kind = kind

---@param value any
---@return boolean
local function isNumber(value) return type(value) == "number" and value > -huge and value < huge end

---@param value any
---@return boolean
local function isPair(value) return type(value) == "table" and isNumber(value[1]) and isNumber(value[2]) end

---@param value any
---@return boolean
local function isFraction(value) return type(value) == "number" and value >= 0 and value <= 1 end

---@param map table<string, any>
---@return string
function options.listKeys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  sort(keys)
  if #keys > 40 then return concat(keys, ", ", 1, 40) .. " and more" end
  return #keys > 0 and concat(keys, ", ") or "none"
end

---@param choices table<string, any>
---@return stage.Kind
function options.oneOf(choices)
  return kind("one of " .. options.listKeys(choices), function(value) return choices[value] ~= nil end)
end

-- Returns the kind of Moai's objects that have a method.
---@param name string
---@param method string
---@return stage.Kind
function options.object(name, method)
  return kind(name, function(value) return type(value) == "userdata" and value[method] end)
end

---@param value any
---@return number? r, number g, number b, number a
function options.toColor(value)
  if type(value) == "table" then
    local isColor = isFraction(value[1]) and isFraction(value[2]) and isFraction(value[3]) and isFraction(value[4] or 1)
    return isColor and value[1] or nil, value[2], value[3], value[4] or 1
  end
  local digits = type(value) == "string" and match(value, "^#(%x+)$") or ""
  local width = (#digits == 3 or #digits == 4) and 1 or (#digits == 6 or #digits == 8) and 2
  if not width then return nil, 0, 0, 0 end
  local function channel(number)
    local most = 16 ^ width - 1
    return (tonumber(sub(digits, (number - 1) * width + 1, number * width), 16) or most) / most
  end
  return channel(1), channel(2), channel(3), channel(4)
end

local ANCHORS = {
  topleft = { 0, 0 }, top = { 0.5, 0 }, topright = { 1, 0 }, left = { 0, 0.5 }, center = { 0.5, 0.5 },
  right = { 1, 0.5 }, bottomleft = { 0, 1 }, bottom = { 0.5, 1 }, bottomright = { 1, 1 },
}

---@param anchor any
---@return number x, number y
function options.toAnchor(anchor)
  local point = ANCHORS[anchor] or anchor
  return point[1], point[2]
end

-- Returns a number twice, or the two numbers of a pair.
---@param value any
---@return number x, number y
function options.toPair(value)
  if type(value) == "number" then return value, value end
  return value[1], value[2]
end

options.number = kind("a number", isNumber)
options.size = kind("a number from 0 up", function(value) return isNumber(value) and value >= 0 end)
options.positive = kind("a number above 0", function(value) return isNumber(value) and value > 0 end)
options.count = kind("a whole number from 1 up", function(n) return isNumber(n) and n >= 1 and n % 1 == 0 end)
options.pair = kind("a number, or two in a table", function(value) return isNumber(value) or isPair(value) end)
options.color = kind('a colour such as "#ff8800" or { 1, 0.5, 0 }, with channels from 0 to 1', options.toColor)
options.anchor = kind("two fractions in a table, or one of " .. options.listKeys(ANCHORS), function(value)
  return ANCHORS[value] or isPair(value)
end)
options.transform = options.object("a prop, a body or another transform", "getWorldLoc")
options.font = kind("a file name or a MOAIFont", function(value)
  return type(value) == "string" or type(value) == "userdata" and value.setFallbacks
end)
for name, own in pairs { string = "string", boolean = "boolean", table = "table", callback = "function" } do
  options[name] = kind("a " .. own, function(value) return type(value) == own end)
end

---@param ... stage.Kinds
---@return stage.Kinds
function options.join(...)
  local all = {}
  for _, kinds in ipairs { ... } do
    for name, own in pairs(kinds) do all[name] = own end
  end
  return all
end

---@param value any
---@return string
local function describe(value)
  if type(value) == "string" and #value < 40 then return format("%q", value) end
  return (type(value) == "number" or type(value) == "boolean" or value == nil) and tostring(value) or type(value)
end

---@param caller string
---@param name string
---@param expected stage.Kind
---@param value any
function options.expect(caller, name, expected, value)
  if not expected.accepts(value) then
    raise(format("%s: '%s' should be %s, but is %s", caller, name, expected.name, describe(value)))
  end
end

local NONE = {}

-- Returns the options, or an empty table for nil. With `hasList`, entries with whole keys are not options.
---@param caller string
---@param given any
---@param kinds stage.Kinds
---@param hasList? boolean
---@return any
function options.check(caller, given, kinds, hasList)
  if given == nil then return NONE end
  options.expect(caller, "options", options.table, given)
  for name, value in pairs(given) do
    if kinds[name] then
      options.expect(caller, name, kinds[name], value)
    elseif not (hasList and type(name) == "number") then
      raise(format("%s: there is no option %s; there are: %s", caller, describe(name), options.listKeys(kinds)))
    end
  end
  return given
end

-- Raises an error unless `self` has a field that all of its class have.
---@param caller string
---@param self any
---@param field string
function options.checkSelf(caller, self, field)
  if not ((type(self) == "table" or type(self) == "userdata") and self[field]) then
    raise(format("'%s' is a method; call it with a colon", caller))
  end
end

return options
