local t = dofile "../testing.lua"
local fs = MOAIFileSystem

local function write(path, contents)
  local file = assert(io.open(path, "wb"))
  file:write(contents)
  file:close()
end

-- Each entry is a name, its contents, and perhaps a false size.
local function writeZip(path, entries)
  local zip, index = MOAIFileStream.new(), MOAIMemStream.new()
  zip:open(path, MOAIFileStream.READ_WRITE_NEW)
  index:open()
  for _, entry in ipairs(entries) do
    local name, packed, sum, start = entry[1], MOAIDataBuffer.deflate(entry[2]), MOAIHashWriter.new(), zip:getCursor()
    sum:openCRC32()
    sum:write(entry[2])
    zip:write "PK\3\4"
    index:write "PK\1\2\20\0"
    for _, stream in ipairs { zip, index } do
      stream:writeU16(20, 0, 8, 0, 33)
      stream:writeU32(sum:getChecksum(), #packed, entry[3] or #entry[2])
      stream:writeU16(#name, 0)
    end
    zip:write(name .. packed)
    index:writeFormat("u16,u16,u16,u32,u32", 0, 0, 0, 0, start)
    index:write(name)
  end
  local start = zip:getCursor()
  zip:write(index:getString() .. "PK\5\6")
  zip:writeFormat("u32,u16,u16,u32,u32,u16", 0, #entries, #entries, index:getLength(), start, 0)
  zip:close()
end

-- Runs a test in an empty working folder, with the entries mounted at `pack`.
local function test(name, entries, body)
  t.test(name, function()
    local home, root = fs.getWorkingDirectory(), os.tmpname()
    os.remove(root)
    fs.affirmPath(root .. "/mes données")
    assert(fs.setWorkingDirectory(root .. "/mes données"))
    if #entries > 0 then
      writeZip("pack.zip", entries)
      assert(fs.mountVirtualDirectory("pack", "pack.zip"))
    end
    local ok, problem = xpcall(body, debug.traceback)
    fs.setWorkingDirectory(home)
    fs.deleteDirectory(root, true)
    assert(ok, problem)
  end)
end

local GAME = {
  { "main.lua", "return 1" }, { "lib/packed.lua", "return 2" }, { "Été/Notes.txt", "12 a\nb\n" }, { "empty/", "" },
}

test("deleting a missing file gives false", {}, function() t.equal(fs.deleteFile "absent", false) end)

test("every way of reading sees an archive", GAME, function()
  t.equal({ dofile "pack/main.lua", loadfile "pack/main.lua"(), (require "pack.lib.packed") }, { 1, 1, 2 })
  local file = assert(io.open "pack/Été/Notes.txt")
  t.equal({ io.type(file), file:read("*n", "*l") }, { "file", 12, " a" })
  file:close()
  t.equal(io.lines "pack/Été/Notes.txt"(), "12 a")
  io.input "pack/main.lua"
  t.equal(io.read "*a", "return 1")
  io.input(io.stdin)
  local stream, buffer = MOAIFileStream.new(), MOAIDataBuffer.new()
  t.equal({ stream:open "pack/main.lua", (stream:read(6)), buffer:load "pack/main.lua" }, { true, "return", true })
  t.equal({ fs.listFiles "pack", fs.listDirectories "pack/", fs.listFiles "pack/empty" },
    { { "main.lua" }, { "empty", "lib", "Été" }, {} })
  t.equal({ fs.listDirectories(), fs.listFiles "pack/absent" }, { { "pack" } })
  t.equal({ fs.checkFileExists "pack/lib", fs.checkPathExists "pack/lib", fs.checkPathExists "pack/li" },
    { false, true, false })
  t.warns("really called 'pack/Été/Notes.txt'", function() assert(fs.checkFileExists "PACK\\été\\notes.TXT") end)
  assert(fs.copy("pack", "unpacked"))
  t.equal(t.readFile "unpacked/lib/packed.lua", "return 2")
  assert(fs.mountVirtualDirectory "pack")
  t.equal(fs.checkPathExists "pack", false)
end)

test("the working folder can be inside an archive", GAME, function()
  local outside, loaded = fs.getWorkingDirectory(), nil
  assert(fs.setWorkingDirectory "pack/lib")
  t.equal({ fs.getWorkingDirectory(), dofile "packed.lua", dofile "../main.lua" }, { outside .. "pack/lib/", 2, 1 })
  t.equal(fs.getRelativePath(outside), "../../")
  write("../../save", "kept")
  MOAIDataBuffer.new():loadAsync("packed.lua", MOAITaskThread.new(), function(buffer) loaded = buffer:getString() end)
  assert(fs.setWorkingDirectory "../..")
  t.wait()
  t.equal({ t.readFile "save", loaded }, { "kept", "return 2" })
end)

test("an accent may be stored apart from its letter", { { "e\204\129te\204\129/a.lua", "return 1" } },
  function()
    write("héros.lua", "return 2")
    t.equal({ dofile "pack/été/a.lua", dofile "he\204\129ros.lua" }, { 1, 2 })
    t.warns("really called", function() assert(fs.checkPathExists "pack/Été") end)
  end)

test("an archive cannot be changed", GAME, function()
  for _, result in ipairs {
    { io.open("pack/main.lua", "w") }, { io.open("pack/main.lua", "r+") }, { os.remove "pack/main.lua" },
    { os.rename("pack.zip", "pack/x") },
  } do
    t.contains(result[2], "cannot be changed")
  end
  t.warns("cannot be changed", function() t.equal(fs.deleteFile "pack/main.lua", false) end)
  t.warns("cannot be changed", function() t.equal(MOAIDataBuffer.new():save "pack/new", false) end)
  t.equal(dofile "pack/main.lua", 1)
end)

test("archives mount from archives, and under folders that do not exist", GAME, function()
  writeZip("outer.zip", { { "inner.zip", t.readFile "pack.zip" } })
  assert(fs.mountVirtualDirectory("a/b", "outer.zip") and fs.mountVirtualDirectory("a/b/c", "a/b/inner.zip"))
  t.equal({ dofile "a/b/c/main.lua", fs.listDirectories "a", fs.listDirectories "a/b" }, { 1, { "b" }, { "c" } })
end)

test("entries cannot leave their mount", {}, function()
  writeZip("z.zip", {
    { "../out", "x" }, { "in/../../out", "x" }, { "..\\out", "x" }, { ".. /out", "x" }, { "/rooted", "y" },
  })
  t.warns("'../out'", function() assert(fs.mountVirtualDirectory("z", "z.zip")) end)
  assert(fs.copy("z", "copy"))
  t.equal({ fs.listFiles(), fs.listFiles "copy", fs.listDirectories "copy" }, { { "z.zip" }, { "rooted" }, {} })
end)

local BOMBS = { { "huge", "x", 2 ^ 31 }, { "liar", ("x"):rep(9999), 5 } }

test("an entry is never unpacked beyond its size or the limit", BOMBS, function()
  t.warns("larger than 256 MiB", function() t.equal(MOAIDataBuffer.new():load "pack/huge", false) end)
  t.warns("cannot read 'pack/liar'", function() t.equal(MOAIDataBuffer.new():load "pack/liar", false) end)
end)

test("a missing or damaged archive does not mount", GAME, function()
  write("cut.zip", t.readFile "pack.zip":sub(1, -30))
  t.warns("cannot mount 'cut.zip'", function() t.equal(fs.mountVirtualDirectory("pack", "cut.zip"), false) end)
  t.warns("cannot find 'no.zip'", function() t.equal(fs.mountVirtualDirectory("pack", "no.zip"), false) end)
  t.equal(dofile "pack/main.lua", 1)
end)

test("new files go into folders whose names are misspelt", {}, function()
  fs.affirmPath "Saves"
  local log = t.log(function() write("saves\\one", "1") end)
  t.equal(log:find "really called 'Saves/one'" ~= nil, t.isCaseSensitive)
  assert(fs.rename("Saves/one", "Saves/One"))
  local files = fs.listFiles "Saves"
  -- Wine ignores a rename that changes only the case.
  if MOAIEnvironment.osBrand == "Windows" then files[1] = files[1]:gsub("^o", "O") end
  t.equal({ fs.listDirectories(), files }, { { "Saves" }, { "One" } })
  local stdout = io.output()
  io.output "Saves/two"
  io.write "2"
  io.close()
  io.output(stdout)
  assert(os.rename("Saves/two", "three"))
  t.equal(t.readFile "three", "2")
end)

test("copying onto or into itself loses nothing, and ends", {}, function()
  fs.affirmPath "a"
  write("a/file", "kept")
  assert(fs.copy("a/file", "a/file") and fs.copy("a", "a/b"))
  t.equal({ t.readFile "a/file", t.readFile "a/b/file", fs.listDirectories "a/b" }, { "kept", "kept", {} })
  t.equal({ fs.deleteDirectory("", true), fs.checkPathExists "a" }, { true, true })
end)

t.test("socket has a clock, and points elsewhere for the rest", function()
  assert(require "socket" == socket)
  local before = socket.gettime()
  socket.sleep(3600)
  socket.sleep(0 / 0)
  t.equal(socket.gettime() - before, 3600, 0.01)
  t.contains(select(2, pcall(function() return socket.tcp end)), "moai.net")
  t.contains(select(2, pcall(require, "socket.http")), "moai.net")
end)
