-- Shows the runtime what a game prints. It runs only if there is a journal or a log file, which need to know.
local native = ...

local concat, select, tostring = table.concat, select, tostring
local stdout, stderr, methods = io.stdout, io.stderr, getmetatable(io.stdout).__index
local rawWrite, rawDefaultWrite, defaultOutput = methods.write, io.write, io.output

rawset(gameGlobals, "print", function(...)
  local pieces, show = { ... }, gameGlobals.tostring or tostring
  for i = 1, select("#", ...) do pieces[i] = show(pieces[i]) end
  local line = concat(pieces, "\t") .. "\n"
  if native.noteOutput(line) then rawWrite(stdout, line) end
end)

---@param file any
---@param ... any
---@return boolean
local function isSilenced(file, ...) return (file == stdout or file == stderr) and not native.noteOutput(...) end

---@param file file*
---@param ... any
---@return any ...
function methods.write(file, ...)
  if isSilenced(file, ...) then return rawWrite(file) end
  return rawWrite(file, ...)
end

rawset(io, "write", function(...)
  if isSilenced(defaultOutput(), ...) then return rawDefaultWrite() end
  return rawDefaultWrite(...)
end)
