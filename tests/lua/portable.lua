-- What the C library does in its own way on Windows, and a game must find the same everywhere.
local t = dofile "../testing.lua"
local fs = MOAIFileSystem

local function write(path, mode, contents)
  local file = assert(io.open(path, mode))
  assert(file:write(contents))
  file:close()
end

local function read(path, mode)
  local file = assert(io.open(path, mode))
  local contents = file:read "*a"
  file:close()
  return contents
end

local function test(name, body)
  t.test(name, function()
    local folder = os.tmpname()
    assert(os.remove(folder))
    folder = folder .. " José ゲーム/"
    fs.affirmPath(folder)
    body(folder)
    fs.deleteDirectory(folder, true)
  end)
end

test("a file has the bytes that were written, with or without the b in its mode", function(folder)
  local bytes = "one\ntwo\r\n\26\0three"
  write(folder .. "é", "w", bytes)
  write(folder .. "é", "a+", bytes)
  t.equal(read(folder .. "é", "rb"), bytes .. bytes)
  t.equal(read(folder .. "é", "r"), bytes .. bytes)
end)

test("renaming replaces a file, and removing takes an empty folder", function(folder)
  write(folder .. "save", "w", "old")
  write(folder .. "sauvé", "w", "new")
  assert(os.rename(folder .. "sauvé", folder .. "save"))
  t.equal(read(folder .. "save", "r"), "new")
  t.equal(select(3, os.rename(folder .. "sauvé", folder .. "save")), 2)
  assert(not os.remove(folder))
  assert(os.remove(folder .. "save"))
  assert(os.remove(folder))
end)

test("a line loses its carriage return on Windows alone, wherever the buffer ends", function(folder)
  local ending = MOAIEnvironment.osBrand == "Windows" and "" or "\r"
  for length = 500, 1030 do
    write(folder .. "lines", "w", ("x"):rep(length) .. "\r\na\rb\r")
    local lines = {}
    for line in io.lines(folder .. "lines") do lines[#lines + 1] = line end
    t.equal(table.concat(lines, "|"), ("x"):rep(length) .. ending .. "|a\rb\r")
  end
end)

t.test("a temporary file can be read back", function()
  local file = assert(io.tmpfile())
  file:write "a\n\26b"
  file:seek "set"
  t.equal(file:read "*a", "a\n\26b")
  file:close()
end)

t.test("dates have the conversions of C99", function()
  local sunday = 1000000000
  t.equal(os.date("!%F %T|%D %R", sunday), "2001-09-09 01:46:40|09/09/01 01:46")
  t.equal(os.date("!%e %h %u %C|%r%t%%%n", sunday), " 9 Sep 7 20|01:46:40 AM\t%\n")
  t.equal(os.date("!%c", sunday), "Sun Sep  9 01:46:40 2001")
  t.equal(os.date("%s", sunday), "1000000000")
end)
