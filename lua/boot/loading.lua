-- Sends every way of loading code through the Lua 5.1 rewrite and the game's file system.
local native, private = ...

local error, pcall, rawLoad, type = error, pcall, private.rawLoad, type
local concat, format, gmatch, gsub, find = table.concat, string.format, string.gmatch, string.gsub, string.find
local package, stdin, read = package, io.stdin, io.stdin.read

---@param source string
---@param name string
---@param mode? string
---@param environment? table
---@return function?, string?
local function compile(source, name, mode, environment)
  local adapted, problem = native.adapt(source)
  if not adapted then
    -- A string that is given no name is its own.
    return nil, format("cannot load %s: %s", name == source and "a string" or gsub(name, "^[@=]", ""), problem)
  end
  -- LuaJIT's further modes give a prototype, which is no value that a script may have.
  return rawLoad(adapted, name, type(mode) == "string" and gsub(mode, "[^bt]", "") or mode, environment)
end

---@param reader fun(): string?
---@return string
local function readAll(reader)
  local pieces = {}
  for piece in reader do
    if piece == "" then break end
    pieces[#pieces + 1] = piece
  end
  return concat(pieces)
end

---@param chunk string|function
---@param name? string
---@param mode? string
---@param environment? table
---@return function?, string?
local function loadChunk(chunk, name, mode, environment)
  if type(chunk) == "string" or type(chunk) == "number" then
    return compile(chunk .. "", name or chunk .. "", mode, environment)
  end
  if type(chunk) ~= "function" then
    error(format("bad argument #1 to 'load' (string or function expected, got %s)", type(chunk)), 2)
  end
  local ok, source = pcall(readAll, chunk)
  if not ok then return nil, source end
  return compile(source, name or "=(load)", mode, environment)
end

---@param name? string standard input if nil
---@param mode? string
---@param environment? table
---@return function?, string?
local function loadFile(name, mode, environment)
  if name == nil then
    private.toolsNative.claimStandardInput()
    return compile(read(stdin, "*a"), "=stdin", mode, environment)
  end
  if type(name) ~= "string" then error(format("bad argument #1 (file name expected, got %s)", type(name)), 2) end
  local source, problem = native.read(name)
  if not source then
    if private.awaitScript then private.awaitScript(name) end
    return nil, format("cannot open %s: %s", name, problem)
  end
  local chunk
  chunk, problem = compile(source, "@" .. name, mode, environment)
  if private.watchScript then chunk = private.watchScript(chunk, name, source, environment) end
  if chunk then return chunk end
  return nil, problem
end

---@param name? string
---@return any ...
local function runFile(name)
  local chunk, problem = loadFile(name)
  if not chunk then error(problem, find(problem or "", "^cannot ") and 2 or 0) end
  return chunk()
end

---@param module string
---@param name string
---@return function
local function loadModule(module, name)
  local chunk, problem = loadFile(name)
  return chunk or error(format("error loading module '%s':\n\t%s", module, problem), 0)
end

---@param module string
---@param hasFallback? boolean
---@return function|string
local function findModule(module, hasFallback)
  local stem, tried, lastResort = gsub(gsub(module, "%.", "/"), "%%", "%%%%"), {}, nil
  for template in gmatch(package.path, "[^;]+") do
    local name = gsub(gsub(template, "%?", stem), "^%./", "")
    local found = native.locate(name)
    if found then
      -- A file on the disk comes before a pak's module only in a place that the game itself has named.
      local isUsualPlace = template == "./?.lua" or template == "./?/init.lua"
      if not (isUsualPlace and native.isBesidePak(found)) then return loadModule(module, found) end
      lastResort = lastResort or found
    end
    if private.awaitScript then private.awaitScript(name) end
    tried[#tried + 1] = format("\n\tno file '%s'", name)
  end
  return lastResort and not hasFallback and loadModule(module, lastResort) or concat(tried)
end

rawset(gameGlobals, "load", loadChunk)
rawset(gameGlobals, "loadstring", loadChunk)
rawset(gameGlobals, "loadfile", loadFile)
rawset(gameGlobals, "dofile", runFile)

local rawDump = string.dump

rawset(string, "dump", function(body, mode)
  private.arguments.check("dump", 1, "function", body)
  if not private.isGameFunction(body) then native.raise "unable to dump given function" end
  local chunk = rawDump(body, mode)
  native.noteDumped(chunk)
  return chunk
end)

-- A game runs the same on every machine, so it sees neither the system's Lua modules nor native ones.
package.path, package.cpath = "./?.lua;./?/init.lua", ""
rawset(package, "loadlib", nil)
rawset(package, "loaders", { package.loaders[1], findModule })

-- The runtime itself builds on these.
local ALWAYS_OURS = { ["moai.net"] = true, ["moai.rpc"] = true, ["moai.verbs"] = true }

---@type table<string, fun(): table>, table<string, table>
local builtInLoaders, builtInModules = {}, {}

-- This is `require` in built-in Lua. It does not go through `package`, which the game can change.
---@param name string
---@return table
function private.requireBuiltIn(name)
  builtInModules[name] = builtInModules[name] or builtInLoaders[name]()
  return builtInModules[name]
end

-- Lets scripts require one of the runtime's own modules, which is given the private table. A game's file by that name
-- comes first, so that a new module never breaks an old game.
---@param name string
---@param source string
---@param chunkName string
function private.preload(name, source, chunkName)
  builtInLoaders[name] = function() return assert(private.loadBuiltIn(source, chunkName))(name, private) end
  package.preload[name] = function()
    local own = not ALWAYS_OURS[name] and findModule(name, true)
    if type(own) == "function" then return own(name) end
    return private.requireBuiltIn(name)
  end
end

-- Makes a library a global, and lets scripts require it. A game's file by that name comes first there too.
---@param name string
---@param library table
function private.addLibrary(name, library)
  rawset(gameGlobals, name, library)
  package.preload[name] = function()
    local own = findModule(name, true)
    if type(own) ~= "function" then return library end
    -- A library of the game's may look for the global, to see whether it is loaded already.
    if rawget(gameGlobals, name) == library then rawset(gameGlobals, name, nil) end
    local module = own(name)
    if rawget(gameGlobals, name) == nil then rawset(gameGlobals, name, library) end
    return module
  end
end

-- Runs one of the further files that such a module is made of.
---@param name string
---@return any
function private.runPart(name, ...)
  return assert(private.loadBuiltIn(native.modulePart(name .. ".lua")))(...)
end

private.loadfile, private.compile = loadFile, compile
---@param code string
function private.loadCommand(code) return compile(code, "=(command line)") end
