-- LuaFileSystem's interface, on the game's files. It has no links or locks.
local native, private = ...
local check, raise = private.arguments.check, private.arguments.raise

local ipairs, setmetatable, type = ipairs, setmetatable, type
local format, match = string.format, string.match

-- A game can replace these in the class.
local files = private.MOAIFileSystem
local listFiles, listFolders = files.listFiles, files.listDirectories
local getFolder, setFolder, isFolder = files.getWorkingDirectory, files.setWorkingDirectory, files.checkPathExists

local ATTRIBUTES = { "size", "access", "modification", "change" }
local MISSING, MISSING_CODE = "No such file or directory", 2

local lfs = {}

---@param caller string
---@param path string
---@param request? string|table
---@return any, string?, integer?
local function attributes(caller, path, request)
  check(caller, 1, "string", path)
  local mode, numbers = native.attributes(path, caller == "attributes")
  if not mode then return nil, format("cannot obtain information from file '%s': %s", path, MISSING), MISSING_CODE end
  local all = type(request) == "table" and request or {}
  all.mode = mode
  for position, name in ipairs(ATTRIBUTES) do all[name] = numbers[position] end
  if type(request) ~= "string" then return all end
  return all[request] or raise(format("there is no attribute '%s'; there are: mode, %s", request,
    table.concat(ATTRIBUTES, ", ")))
end

---@param path string
---@param request? string|table
---@return any, string?, integer?
function lfs.attributes(path, request) return attributes("attributes", path, request) end

---@param path string
---@param request? string|table
---@return any, string?, integer?
function lfs.symlinkattributes(path, request) return attributes("symlinkattributes", path, request) end

---@return string
function lfs.currentdir() return match(getFolder(), "^(.*[^:])/$") or getFolder() end

---@param path string
---@return true?, string?
function lfs.chdir(path)
  check("chdir", 1, "string", path)
  if isFolder(path) and setFolder(path) then return true end
  return nil, format("Unable to change working directory to '%s'\n%s\n", path, MISSING)
end

---@class (private) lfs.Listing
---@field names string[]
---@field position integer
local Listing = {}
local listingMetatable = { __index = Listing }

---@return string?
function Listing:next()
  self.position = self.position + 1
  return self.names[self.position]
end

function Listing:close() self.names = {} end

---@param path string
---@return function, lfs.Listing
function lfs.dir(path)
  check("dir", 1, "string", path)
  local names = listFolders(path) or raise(format("cannot open %s: %s", path, MISSING))
  for _, name in ipairs(listFiles(path) or {}) do names[#names + 1] = name end
  table.sort(names)
  names[-1], names[0] = ".", ".."
  return Listing.next, setmetatable({ names = names, position = -2 }, listingMetatable)
end

---@param path string
---@return true?, string?, integer?
function lfs.mkdir(path)
  check("mkdir", 1, "string", path)
  return native.makeFolder(path)
end

---@param path string
---@return true?, string?, integer?
function lfs.rmdir(path)
  check("rmdir", 1, "string", path)
  return native.removeFolder(path)
end

---@param path string
---@param access? number
---@param modification? number
---@return true?, string?, integer?
function lfs.touch(path, access, modification)
  check("touch", 1, "string", path)
  access = access or os.time()
  check("touch", 2, "number", access)
  check("touch", 3, "number", modification or access)
  return native.touch(path, access, modification or access)
end

private.addLibrary("lfs", lfs)
