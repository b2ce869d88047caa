-- The console's commands, and the running of a typed line.
local bootNative, private = ...
local native, network, inspect = private.toolsNative, private.network.native, private.inspect

local error, ipairs, select, tonumber, type, xpcall = error, ipairs, select, tonumber, type, xpcall
local find, format, gsub, match, concat = string.find, string.format, string.gsub, string.match, table.concat
local load, open, stdin, stdout, traceback = load, io.open, io.stdin, io.stdout, debug.traceback
local write, close = stdout.write, stdout.close

local MAX_TEST_ENTITIES = 100000

local HELP = [[
Type Lua. An expression's values are printed, and a local lasts for one entry.
  net.status            the network's figures, and the peers
  net.reptest N         on a server, replicate N moving transforms; 0 removes them
  graph.actions [FILE]  the action tree, for Graphviz
  graph.nodes [FILE]    the node graph, for Graphviz
  profile.start [FILE]  start to profile, for profile.json unless a file is named
  profile.stop          print the costliest functions, and write the file
  memory.start          note the line that makes each object; memory.stop ends that
  memory.report         the lines that made the objects that are alive
  os.exit()             quit
Ctrl+C clears the line, or breaks into a line that never ends, or else quits.]]

---@param text string
local function say(text) write(stdout, text, "\n") end

-- Commands

---@type table<string, fun(argument: string)>
local commands = {}

function commands.help() say(HELP) end

commands["net.status"] = function()
  local status = network.status()
  if status.role == "offline" then return say "offline" end
  say(inspect(status))
  for _, peer in ipairs(require("moai.net").peers()) do
    local ping = peer:ping()
    say(format("%s, ping %s", tostring(peer), ping and format("%.1f ms", ping) or "unknown"))
  end
end

commands["net.reptest"] = function(argument)
  local count = tonumber(argument)
  if not (count and count >= 0 and count <= MAX_TEST_ENTITIES and count % 1 == 0) then
    return native.complain(format("net.reptest needs a number of transforms, from 0 to %d", MAX_TEST_ENTITIES))
  end
  if network.role() ~= "server" or network.status().protocol ~= "secure" then
    return native.complain "net.reptest works only on a server, with the secure protocol"
  end
  private.testReplication(count)
  say(format("replicating %d transforms", count))
end

---@param dot string
---@param name string standard output if empty
local function dump(dot, name)
  if name == "" then return write(stdout, dot) end
  local file, problem = open(name, "wb")
  if file then problem = select(2, write(file, dot)) or select(2, close(file)) end
  if problem then error(format("cannot write the graph: %s", problem), 0) end
  say(format("wrote %s", name))
end

commands["graph.actions"] = function(name) dump(native.actionTree(), name) end
commands["graph.nodes"] = function(name) dump(native.nodeGraph(nil), name) end

for _, name in ipairs { "profile.start", "profile.stop", "memory.start", "memory.report", "memory.stop" } do
  commands[name] = function(argument) bootNative.runProfilerCommand(name, argument) end
end

-- Lines

---@param ... any
local function show(...)
  local texts = {}
  for position = 1, select("#", ...) do texts[position] = inspect((select(position, ...))) end
  if #texts > 0 then say(concat(texts, "\t")) end
end

---@param line string
local function evaluate(line)
  local name, argument = match(line, "^%s*([%a.]+)%s*(.-)[%s;]*$")
  -- A game may have variables with the commands' names, and `help = 1` or `net.status()` is Lua.
  if commands[name] and not find(argument, "^[=(:%[,]") then
    return commands[name](match(argument, "^[\"'](.*)[\"']$") or argument)
  end
  local source = gsub(line, "^%s*=", "")
  local chunk, problem = load("return " .. source, "=console")
  if not chunk then chunk, problem = load(source, "=console") end
  show((chunk or error(problem, 0))())
end

-- Describes an error. The traceback is added only if some of its calls are in the game's own code.
---@param problem any
---@return string
local function describe(problem)
  local text = type(problem) == "string" and problem or inspect(problem)
  -- An entry that is one call has left the stack by the time that the call fails.
  text = gsub(text, "^%[moai%-host%] console%.lua:%d+:", "console:1:")
  local calls = gsub(traceback("", 2), "\n\t%[moai%-host%] console.*", "")
  return find(calls, "\n\t[^\n]*%.lua:%d+:") and text .. calls or text
end

---@param line string
local function run(line)
  local hasSucceeded, problem = xpcall(evaluate, describe, line)
  if not hasSucceeded then native.complain(type(problem) == "string" and problem or "the line has failed") end
end

-- A line runs as a coroutine, so that it can wait for an action or an RPC.
---@param line string
function private.runConsoleLine(line) network.spawn(run, line) end

-- Wraps a function so that the console gives standard input up before the game reads it.

---@param library table
---@param name string
---@param readsInput fun(...: any): boolean
local function claimBefore(library, name, readsInput)
  local original = library[name]
  rawset(library, name, function(...)
    if readsInput(...) then native.claimStandardInput() end
    return original(...)
  end)
end

local defaultInput = io.input
claimBefore(io, "read", function() return defaultInput() == stdin end)
claimBefore(io, "lines", function(name) return name == nil and defaultInput() == stdin end)
claimBefore(debug, "debug", function() return true end)

local function isStandardInput(file) return file == stdin end
claimBefore(getmetatable(stdin).__index, "read", isStandardInput)
claimBefore(getmetatable(stdin).__index, "lines", isStandardInput)
