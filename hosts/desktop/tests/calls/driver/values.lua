-- Makes arguments: ordinary ones of a declared type, and nasty ones.
local chance, declarations, pool = require "chance", require "declarations", require "pool"
local settings = require "settings"

-- `callback(type)` and `make(class)` are filled in by calls.lua. By module, `examples` has functions that may give an
-- argument or an option from its name.
local values = { largeLeft = 0, examples = {} }

local NAN, INFINITY = 0 / 0, 1 / 0
local NASTY_NUMBERS = {
  NAN, NAN, NAN, INFINITY, INFINITY, -INFINITY, 0, 0, -1 / INFINITY, -1, -1000, 0.5, 1e-7, 1e-38, 1e-45, 5e-324,
  255, 256, 1e9, -1e9, 2 ^ 31 - 1, 2 ^ 31, -2 ^ 31, -2 ^ 31 - 1, 2 ^ 32 - 1, 2 ^ 32, 2 ^ 53, 2 ^ 63, 2 ^ 64,
  -2 ^ 63, 1e19, 3e38, -3e38, 1e308,
}
-- Sizes that are allowed, and so cost time and memory.
local LARGE_NUMBERS = { 4096, 2 ^ 14, 2 ^ 15, 2 ^ 16 - 1, 2 ^ 16, 1e6, 2 ^ 22, 2 ^ 24 }
local FILES = {
  "tiles.png", "tiles.fnt", "DejaVuSans.ttf", "sparks.pex", "tones.wav", "tones.ogg", "files.zip", "new", "folder",
  "folder/new",
}
local TEXTS = {
  "a", "b", "update", "Two words\nand <c:f00>two</> <a>lines</>", '{ "a": [1, null] }', "<a b='c'>d<e/></a>", "u8,f,d",
  "space", "pad:a", "QUJD", "6162", "return 1",
  "void main() { gl_Position = vec4(0.0); }", "void main() { gl_FragColor = vec4(1.0); }",
}
local NASTY_TEXTS = {
  "", ".", "\0", "a\0b", "\255\254\253", "\240\159", "é😀\226\128\174", "%s%n%", "<", "<c:>", "</></>", "\n\r\t", "a\\b",
  "NEW", ("a"):rep(300), ("wide "):rep(4000), ("<a>"):rep(4000), ("["):rep(4000), ("a/"):rep(300),
}
for _, list in ipairs { FILES, TEXTS, NASTY_TEXTS } do
  for _, text in ipairs(list) do assert(pool.isHarmless(text)) end
end

function values.nastyNumber()
  if values.largeLeft > 0 and chance.of(0.05) then
    values.largeLeft = values.largeLeft - 1
    return chance.pick(LARGE_NUMBERS)
  end
  return chance.pick(NASTY_NUMBERS)
end

local function listOf(count, item)
  local list = {}
  for index = 1, count do list[index] = item() end
  return list
end

local function nested(depth, wrap)
  local value = { pool.pick "object" }
  for _ = 1, depth do value = wrap(value) end
  return value
end

local function refuse() error "a metamethod has failed" end

local NASTY_TABLES = {
  function() return {} end,
  function() return listOf(chance.between(1, 16), values.nastyNumber) end,
  function() return listOf(4, values.any) end,
  function() return { [0] = 1, [-1] = 1, [0.5] = 1, [INFINITY] = 1, [true] = 1, [""] = NAN, ["\255"] = 1 } end,
  function() return nested(300, function(inner) return { inner } end) end,
  function() return nested(300, function(inner) return { a = inner } end) end,
  function() return setmetatable({}, { __index = refuse, __newindex = refuse, __tostring = refuse }) end,
  function()
    local ring = { pool.pick "object" }
    ring[2], ring.a, ring.__index = ring, ring, ring
    return setmetatable(ring, ring)
  end,
}
if settings.isThorough then
  -- One stands for 2 ^ 50 tables, and the other has a length of 2 ^ 29.
  table.insert(NASTY_TABLES, function() return nested(50, function(inner) return { inner, inner } end) end)
  table.insert(NASTY_TABLES, require "hollow_table")
end

local NASTIES = {
  values.nastyNumber,
  function() return chance.pick(NASTY_TEXTS) end,
  function() return chance.pick(NASTY_TABLES)() end,
  function() return pool.pick "object" end,
  function() return nil end,
  function() return chance.of(0.5) end,
  function() return chance.pick { io.stdin, newproxy(), coroutine.create(refuse), MOAIJsonParser.JSON_NULL } end,
  function() return settings.isNetworked and os.clock or chance.pick { refuse, coroutine.yield } end,
}

-- Returns a copy of a table of options in which one is nasty, or nil for any other value.
local function spoilOption(options)
  if type(options) ~= "table" or getmetatable(options) then return nil end
  local copy, names = {}, {}
  for name, value in pairs(options) do copy[name], names[#names + 1] = value, type(name) == "string" and name or nil end
  table.sort(names)
  local name = chance.pick(names)
  if name then copy[name] = values.nasty(copy[name]) end
  return name and copy
end

-- Mostly of the same type as `ordinary`, so that it gets past the checks.
function values.nasty(ordinary)
  local options = chance.of(0.6) and spoilOption(ordinary)
  if options then return options end
  local same = ({ number = 1, string = 2, table = 3, userdata = 4 })[type(ordinary)]
  return (same and chance.of(0.8) and NASTIES[same] or chance.pick(NASTIES))()
end

local function constant(class, pattern)
  for _ = 1, class and class.constants[1] and 20 or 0 do
    local candidate = chance.pick(class.constants)
    if candidate.name:find(pattern) then return candidate.value end
  end
end

local function integer(name, context)
  local numbers = context.module and context.module.numbers
  if numbers and numbers[1] and name == "verb" then return chance.pick(numbers) end
  if name:find "[aA]ttr$" then return constant(context.last, chance.pick { "^ATTR", "TRAIT", "^INHERIT" }) or 1 end
  if context.class == declarations.classes.MOAIParticleScript then return constant(context.class, "") end
  if name == "event" then return chance.between(0, 5) end
  return chance.of(0.2) and constant(chance.of(0.9) and context.class or chance.pick(declarations.classList), "")
    or chance.pick { 1, 1, 1, 2, 2, 3, 4, 8, 0, 16 }
end

local SIMPLE = {
  integer = integer,
  boolean = function() return chance.of(0.5) end,
  thread = function() return coroutine.create(values.callback "function") end,
  userdata = function() return pool.pick "MOAILuaObject" end,
  number = function() return chance.pick { 0, 1, 1, 0.5, 2, -1, 0.02, 10, 64, chance.fraction() * 200 - 100 } end,
  string = function(name, context)
    -- The scenes give their kinds, actions and components these names.
    if context.module and chance.of(0.5) then return chance.pick { "a", "b" } end
    if context.module and context.module.words[1] and chance.of(0.5) then return chance.pick(context.module.words) end
    local isPath = name == "path" or name == "source" or name == "archive"
    return chance.of(0.2) and pool.pick "string" or chance.pick(chance.of(isPath and 0.9 or 0.2) and FILES or TEXTS)
  end,
  table = function(name, context)
    local kind = chance.pick { "number[]", "number[]", "object[]", "MOAILayer[]", "table<string,any>" }
    return values.ordinary(kind, name, context)
  end,
}

function values.any(name, context)
  local kind = chance.pick { "integer", "number", "string", "boolean", "object", "object", "object", "number[]" }
  return values.ordinary(kind, name or "", context or {})
end

-- Now and then, what is within a table is nasty.
local function member(kind, name, context)
  local value = values.ordinary(kind, name, context)
  if chance.of(0.03) then return values.nasty(value) end
  return value
end

local function ofClass(class, context)
  if class.module and not class.callable[1] then
    local options = {}
    for _, kind in ipairs(class.kinds) do
      for _, field in ipairs(kind.fields) do
        local isGiven = not field.isOptional or chance.of(kind == class and 0.3 or 0.1)
        if isGiven then options[field.name] = member(field.kind, field.name, context) end
      end
    end
    return options
  end
  local object = chance.of(0.9) and pool.pick(class.name) or values.make(class) or pool.pick(class.name)
    or pool.survivorOf(class.name)
  context.last = pool.classOf(object) or context.last
  return object
end

-- `context` has the `class` and the `module` of the call, and the class of the `last` object in it.
function values.ordinary(kind, name, context)
  local examples = context.module and values.examples[context.module.name]
  local example = examples and chance.of(0.85) and examples(name, context)
  if example then return example end
  kind = chance.pick(declarations.split(declarations.aliases[kind] or kind, "|"))
  if declarations.aliases[kind] then return values.ordinary(kind, name, context) end
  if SIMPLE[kind] then return SIMPLE[kind](name, context) end
  if kind:find "^fun" then return values.callback(kind) end
  if kind:find "^%b()$" then return values.ordinary(kind:sub(2, -2), name, context) end
  if kind == "false" then return false end
  if kind:find "^%b{}$" then
    local options = {}
    for field, fieldKind in kind:gmatch "(%w+): ?(%w+)" do options[field] = member(fieldKind, field, context) end
    return options
  end
  if kind:find '^"' then return kind:sub(2, -2) end
  if kind:find "%[%]$" then
    local count = context.module and chance.between(0, 2) or chance.pick { 1, 2, 6, 8 }
    return listOf(count, function() return member(kind:sub(1, -3), name, context) end)
  end
  if kind:find "^table<" then
    local keyKind, valueKind = unpack(declarations.split(kind:sub(7, -2), ","))
    local map = {}
    for _ = 1, chance.between(0, 3) do
      map[values.ordinary(keyKind, name, context)] = member(valueKind, name, context)
    end
    return map
  end
  if kind == "object" then return pool.pick "object" end
  if kind == "any" and (name == "parent" or name == "member") then name = "entity" end
  if name == "entity" and chance.of(0.8) then return pool.pick "entity" end
  if declarations.classes[kind] then return ofClass(declarations.classes[kind], context) end
  return values.any(name, context)
end

function values.show(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "string" then
    return ("%q"):format(value:sub(1, 40)):gsub("\n", "n") .. (#value > 40 and ".." .. #value or "")
  end
  if type(value) == "boolean" or value == nil then return tostring(value) end
  return pool.labelOf(value) or type(value) == "table" and "{ #" .. #value .. " }" or type(value)
end

return values
