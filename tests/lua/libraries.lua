-- The libraries utf8 and lfs.
local t = dofile "../testing.lua"

local TEXT = "aé日😀"

local raises = t.raises

t.test("both are globals, and can be required", function() assert(require "utf8" == utf8 and require "lfs" == lfs) end)

t.test("utf8 encodes, decodes and counts", function()
  t.equal({ utf8.char(97, 233, 26085, 128512), utf8.char(), utf8.char(0) }, { TEXT, "", "\0" })
  t.equal({ { utf8.codepoint(TEXT, 1, -1) }, { utf8.codepoint(TEXT, 2) } }, { { 97, 233, 26085, 128512 }, { 233 } })
  t.equal({ utf8.len(TEXT), utf8.len(TEXT, 4), utf8.len(TEXT, 1, 2), utf8.len(""), (utf8.len(TEXT, 11)) },
    { 4, 2, 2, 0, 0 })
  local found = {}
  for index, code in utf8.codes(TEXT) do found[index] = code end
  t.equal(found, { 97, 233, [4] = 26085, [7] = 128512 })
  t.equal(select(2, (TEXT .. "\0"):gsub(utf8.charpattern, "")), 5)
end)

t.test("utf8.offset goes in both directions", function()
  local offset = utf8.offset
  t.equal({ offset(TEXT, 3), offset(TEXT, 5), offset(TEXT, -1), offset(TEXT, -4), offset(TEXT, 0, 6) },
    { 4, 11, 7, 1, 4 })
  t.equal({ offset(TEXT, 6), offset(TEXT, -5), offset(TEXT, 2, 4) }, { nil, nil, 7 })
end)

t.test("utf8 refuses what is not UTF-8", function()
  for _, bad in ipairs { "a\255", "a\128", "a\195", "a\192\128", "a\237\160\128" } do
    t.equal({ utf8.len(bad) }, { nil, 2 })
    raises("invalid UTF-8 code", utf8.codepoint, bad, 1, -1)
    raises("invalid UTF-8 code", function()
      for _ in utf8.codes(bad) do t.wait(0) end
    end)
  end
  raises("value out of range", utf8.char, -1)
  raises("out of bounds", utf8.codepoint, "a", 2)
  raises("continuation byte", utf8.offset, TEXT, 1, 3)
end)

t.test("lfs makes, lists, describes and removes", function()
  local home, folder = lfs.currentdir(), os.tmpname()
  os.remove(folder)
  t.equal({ lfs.mkdir(folder .. "/a/b") }, { nil, folder .. "/a/b: No such file or directory", 2 })
  assert(lfs.mkdir(folder) and lfs.chdir(folder) and lfs.mkdir "sub")
  t.equal(select(3, lfs.mkdir "sub"), 17)
  MOAIFileSystem.saveFile("note", "12345")
  assert(lfs.touch("note", 1e9, 1.5e9))
  t.equal({ lfs.attributes("note").size, lfs.attributes("note", "modification") }, { 5, 1.5e9 })
  t.equal({ lfs.attributes("note", "mode"), lfs.symlinkattributes("sub").mode }, { "file", "directory" })

  local names = {}
  for name in lfs.dir "." do names[#names + 1] = name end
  t.equal(names, { ".", "..", "note", "sub" })
  raises("cannot open nothing", lfs.dir, "nothing")
  raises("there is no attribute 'colour'", lfs.attributes, "note", "colour")
  assert(not (lfs.attributes "nothing" or lfs.rmdir "note" or lfs.chdir "note" or lfs.touch "nothing"))

  assert(lfs.chdir(home) and not lfs.rmdir(folder))
  assert(os.remove(folder .. "/note") and lfs.rmdir(folder .. "/sub") and lfs.rmdir(folder))
  t.equal(lfs.currentdir(), home)
end)
