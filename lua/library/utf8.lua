-- The `utf8` library of Lua 5.3.
-- Unlike that one, it refuses surrogates.
local native, private = ...
local badArgument, raise = private.arguments.badArgument, private.arguments.raise

local select, tonumber, tostring, type, unpack = select, tonumber, tostring, type, unpack
local byte, concat, format = string.byte, table.concat, string.format

local INVALID = "invalid UTF-8 code"

local utf8 = { charpattern = "[%z\1-\127\194-\244][\128-\191]*" }

---@param name string
---@param value any
---@return string
local function checkText(name, value)
  if type(value) ~= "string" and type(value) ~= "number" then badArgument(name, 1, "string", value) end
  return tostring(value)
end

---@param name string
---@param position integer
---@param value any
---@return integer
local function checkInteger(name, position, value)
  local number = tonumber(value)
  if not number or number % 1 ~= 0 then badArgument(name, position, "integer", value) end
  return number --[[@as integer]]
end

-- A negative index counts from the end.
---@param name string
---@param position integer
---@param index any
---@param text string
---@param least number
---@param most number
---@return integer
local function checkIndex(name, position, index, text, least, most)
  index = checkInteger(name, position, index)
  if index < 0 then index = math.max(#text + index + 1, 0) end
  if index < least or index > most then raise(format("bad argument #%d to '%s' (out of bounds)", position, name)) end
  return index
end

---@param text string
---@param index integer
---@return boolean
local function isContinuation(text, index)
  local code = byte(text, index) or 0
  return code >= 0x80 and code < 0xc0
end

---@param ... integer
---@return string
function utf8.char(...)
  local pieces = { ... }
  for position = 1, select("#", ...) do
    pieces[position] = native.encode(checkInteger("char", position, pieces[position]))
      or raise(format("bad argument #%d to 'char' (value out of range)", position))
  end
  return concat(pieces)
end

---@param text string
---@param previous integer
---@return integer?, integer?
local function nextCode(text, previous)
  local index = previous + 1
  while previous > 0 and isContinuation(text, index) do index = index + 1 end
  if index > #text then return nil end
  local code, after = byte(text, index), index + 1
  if code >= 0x80 then code, after = native.decode(text, index) end
  if not code or isContinuation(text, after) then raise(INVALID) end
  return index, code
end

---@param text string
---@return function, string, integer
function utf8.codes(text) return nextCode, checkText("codes", text), 0 end

---@param text string
---@param first? integer
---@param last? integer
---@return integer ...
function utf8.codepoint(text, first, last)
  text = checkText("codepoint", text)
  first = checkIndex("codepoint", 2, first or 1, text, 1, math.huge)
  last = checkIndex("codepoint", 3, last or first, text, 0, #text)
  local codes = {}
  while first <= last do
    local code, after = native.decode(text, first)
    codes[#codes + 1], first = code or raise(INVALID), after
  end
  return unpack(codes)
end

---@param text string
---@param first? integer
---@param last? integer
---@return integer? count
---@return integer? firstBadByte
function utf8.len(text, first, last)
  text = checkText("len", text)
  first, last = checkIndex("len", 2, first or 1, text, 1, #text + 1), checkIndex("len", 3, last or -1, text, 0, #text)
  return native.count(text, first, last)
end

---@param text string
---@param count integer
---@param index? integer
---@return integer?
function utf8.offset(text, count, index)
  text, count = checkText("offset", text), checkInteger("offset", 2, count)
  index = checkIndex("offset", 3, index or (count >= 0 and 1 or #text + 1), text, 1, #text + 1)
  if count == 0 then
    while index > 1 and isContinuation(text, index) do index = index - 1 end
    return index
  end
  if isContinuation(text, index) then raise "initial position is a continuation byte" end
  local step, limit = count > 0 and 1 or -1, count > 0 and #text + 1 or 1
  for _ = 1, count > 0 and count - 1 or -count do
    if index == limit then return nil end
    repeat index = index + step until index == limit or not isContinuation(text, index)
  end
  return index
end

private.addLibrary("utf8", utf8)
