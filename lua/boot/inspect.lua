-- Writes any value out for a person to read.
local _, private = ...
local className = private.toolsNative.className

local ipairs, next, pcall, rawget, tostring, type = ipairs, next, pcall, rawget, tostring, type
local getinfo, rawGetmetatable, concat, sort = debug.getinfo, debug.getmetatable, table.concat, table.sort
local find, format, gsub, match = string.find, string.format, string.gsub, string.match

local MAX_DEPTH, MAX_ENTRIES, WIDTH = 3, 100, 80
-- A nested table shows fewer entries, so that no one value fills the terminal.
local MAX_NESTED_ENTRIES = 12

-- An object's own fields. Unlike `membersOf`, this makes no table for an object that has none.
---@param object any
---@return table?
local function fieldsOf(object)
  local metatable = className(object) and rawGetmetatable(object)
  return metatable and rawGetmetatable(metatable) or nil
end

---@param object any
---@return string?
function private.nameOf(object)
  local fields = fieldsOf(object)
  local name = fields and rawget(fields, "name")
  return (type(name) == "string" or type(name) == "number") and name .. "" or nil
end

local UTF8_CHARACTERS = { "[\194-\223]C", "[\224-\239]CC", "[\240-\244]CCC" }
for length, pattern in ipairs(UTF8_CHARACTERS) do UTF8_CHARACTERS[length] = gsub(pattern, "C", "[\128-\191]") end

-- Bytes that are not text are shown as numbers.
---@param text string
---@return string
local function quote(text)
  local quoted, rest = gsub(format("%q", text), "\\\n", "\\n"), text
  for _, character in ipairs(UTF8_CHARACTERS) do rest = gsub(rest, character, "") end
  if not find(rest, "[\128-\255]") then return quoted end
  return (gsub(quoted, "[\128-\255]", function(byte) return format("\\%d", string.byte(byte)) end))
end

---@param value any
---@return string
local function describeShallow(value)
  if type(value) == "string" then return quote(value) end
  local origin = type(value) == "function" and getinfo(value, "S")
  if origin and origin.linedefined > 0 and not find(origin.short_src, "^%[moai%-host%]") then
    return format("function at %s:%d", origin.short_src, origin.linedefined)
  end
  local ok, text = pcall(tostring, value)
  return ok and type(text) == "string" and text or format("%s: %p", type(value), value)
end

-- Numbers, then strings, then the rest.
local function precedes(a, b)
  local kindA, kindB = type(a), type(b)
  if kindA == kindB then return (kindA == "number" or kindA == "string") and a < b end
  return kindA == "number" or (kindA == "string" and kindB ~= "number")
end

local inspect

---@param fields table
---@param indent string
---@param open table<table, true> the tables that this one is within
---@return string
local function listEntries(fields, indent, open)
  local keys, entries, inner = {}, {}, indent .. "  "
  for key in next, fields do keys[#keys + 1] = key end
  sort(keys, precedes)
  open[fields] = true
  for position, key in ipairs(keys) do
    if position > (indent == "" and MAX_ENTRIES or MAX_NESTED_ENTRIES) then
      entries[position] = format("... %d more", #keys - position + 1)
      break
    end
    local name = type(key) == "string" and match(key, "^[%a_][%w_]*$") or format("[%s]", describeShallow(key))
    local isInSequence = key == position and keys[1] == 1
    entries[position] = (isInSequence and "" or name .. " = ") .. inspect(rawget(fields, key), inner, open)
  end
  open[fields] = nil
  local line = concat(entries, ", ")
  if #indent + #line <= WIDTH and not find(line, "\n") then return line == "" and "{}" or format("{ %s }", line) end
  return format("{\n%s%s\n%s}", inner, concat(entries, ",\n" .. inner), indent)
end

---@param value any
---@param indent string
---@param open table<table, true>
---@return string
function inspect(value, indent, open)
  local metatable = rawGetmetatable(value)
  if type(value) ~= "table" or (metatable and rawget(metatable, "__tostring")) then
    local fields = indent == "" and (type(value) == "table" and value or fieldsOf(value))
    return describeShallow(value) .. (fields and next(fields) ~= nil and " " .. listEntries(fields, indent, open) or "")
  end
  if open[value] then return "<cycle>" end
  if #indent >= 2 * MAX_DEPTH and next(value) ~= nil then return "{...}" end
  return listEntries(value, indent, open)
end

---@param value any
---@return string
function private.inspect(value) return inspect(value, "", {}) end

private.inspection = { fieldsOf = fieldsOf, precedes = precedes, quote = quote }
