local t = dofile "../testing.lua"
local ASSETS = "../conformance/assets/"
local Box = MOAITextBox

local function fontFrom(name)
  local font = MOAIFont.new()
  font[name:find "%.fnt$" and "loadFromBMFont" or "load"](font, ASSETS .. name)
  return font
end

-- At size 20 each character is 12 wide, a line is 23 high, and the baseline is 19 down.
local mono = fontFrom "DejaVuSansMono.ttf"

local function box(text, font, width, height)
  local result = Box.new()
  result:setFont(font or mono)
  result:setTextSize(20)
  result:setRect(0, 0, width or 400, height or 200)
  result:setString(text)
  return result
end

local function width(textBox)
  local left, _, right = textBox:getStringBounds(1, #textBox:getString())
  return right - left
end

-- The pen's place at a byte of the text.
local function pen(textBox, index)
  local x, y = textBox:getStringBounds(index, 1)
  return { x, y }
end

-- Puts a box on a stage where its units are the frame's pixels.
local function show(textBox)
  local layer, viewport = t.stage(128, 64)
  viewport:setScale(128, -64)
  viewport:setOffset(-1, 1)
  layer:insertProp(textBox)
  return textBox, layer
end

local BLOCK = "\226\150\136"
local BLACK, WHITE, RED, GREEN = { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, 0 }, { 0, 1, 0 }

-- The colours in the middle of the first characters of the next frame.
local function cells(count)
  local frame, colors = t.frame(), {}
  for i = 1, count do colors[i] = t.rgb(frame, 12 * i - 6, 10) end
  return colors
end

t.test("a trailing space can be measured", function()
  assert(width(box "hi ") > width(box "hi"))
  t.equal(width(box "hi "), 36)
end)

t.test("the space at which a line wraps is not measured", function()
  t.equal(width(box("moon base", mono, 60)), width(box "base"))
end)

t.test("a box with no font or no style uses the built-in font", function()
  local bare = Box.new()
  bare:setRect(0, 0, 128, 64)
  bare:setString(BLOCK)
  show(bare)
  collectgarbage()
  t.equal(cells(1), { WHITE })
  local small = width(bare)
  bare:setTextSize(32)
  t.equal(width(bare), 2 * small, 2)
  t.equal({ bare:getStyle():getFont() }, {})
end)

t.test("pairs are kerned, at once or when the tables are rebuilt", function()
  local kerned, plain = fontFrom "DejaVuSans.ttf", fontFrom "DejaVuSans.ttf"
  plain:setFlags(0)
  local tight, loose = box("AVAV", kerned), box("AVAV", plain)
  t.equal(width(loose) - width(tight), 3)
  plain:rebuildKerningTables(30)
  t.equal(width(loose) - width(tight), 3)
  plain:rebuildKerningTables()
  t.equal(width(loose), width(tight))
end)

t.test("a collection gives its first font", function()
  -- The header overwrites the start of the font's table directory, which moves to the end.
  local whole = t.readFile(ASSETS .. "DejaVuSansMono.ttf")
  local offset = string.char(0, math.floor(#whole / 65536), math.floor(#whole / 256) % 256, #whole % 256)
  t.withFile("ttcf\0\1\0\0\0\0\0\1" .. offset .. whole:sub(17) .. whole:sub(1, 1024), function(path)
    local font = MOAIFont.new()
    font:load(path)
    t.equal(pen(box("ab", font), 2), { 12, 19 })
  end)
end)

t.test("a word wider than the box is broken, and other words only if lines may break anywhere", function()
  local narrow = box("abcdef ijk", mono, 50)
  t.equal({ pen(narrow, 4), pen(narrow, 5), pen(narrow, 8) }, { { 36, 19 }, { 0, 42 }, { 0, 65 } })
  narrow:setWordBreak(Box.WORD_BREAK_CHAR)
  t.equal(pen(narrow, 8), { 36, 42 })
end)

t.test("a page goes on in the style in which the last one ended", function()
  local story, big = box("<big>ab cd", mono, 60, 50), MOAITextStyle.new()
  big:setFont(mono)
  big:setSize(40)
  story:setStyle("big", big)
  story:forceUpdate()
  story:nextPage()
  t.equal({ pen(story, 6), pen(story, 10), story:more() }, { {}, { 24, 38 }, false })
  story:setStyle("big")
  t.equal(pen(story, 10), { 12, 19 })
end)

t.test("a line feed at the very end makes no further page", function()
  local story = box("a\n", mono, 60, 30)
  story:forceUpdate()
  assert(not story:more())
end)

t.test("what is no escape is text, and so are bytes that are not UTF-8", function()
  for _, text in ipairs { "1 < 2 > 0", "<c:xyz>", "<open", "a\255\254b" } do
    t.equal(pen(box(text), #text), { 12 * (#text - 1), 19 })
  end
end)

t.test("lines begin at whole units unless told not to", function()
  local label = box "a"
  label:setRect(0.25, 0.75, 100, 100)
  t.equal(pen(label, 1), { 0, 20 })
  label:setSnapToViewportScale(false)
  t.equal(pen(label, 1), { 0.25, 19.75 })
end)

t.test("the lines take the curves in turn", function()
  local slope, wavy = MOAIAnimCurve.new(), box("ab\nab\nab", mono, 120)
  slope:reserveKeys(2)
  slope:setKey(1, 0, 0, MOAIEaseType.LINEAR)
  slope:setKey(2, 1, 100)
  wavy:reserveCurves(2)
  wavy:setCurve(1, slope)
  t.equal({ pen(wavy, 2), pen(wavy, 5), pen(wavy, 8) }, { { 12, 29 }, { 12, 42 }, { 12, 75 } })
  t.warns("index 3 is not from 1 to 2", function() wavy:setCurve(3, slope) end)
  wavy:setCurve()
  t.equal(pen(wavy, 2), { 12, 19 })
end)

t.test("escapes, highlights and styles colour the glyphs", function()
  local label = show(box(BLOCK .. "<c:f00>" .. BLOCK .. BLOCK .. "</>" .. BLOCK))
  t.equal(cells(4), { WHITE, RED, RED, WHITE })
  label:setHighlight(1, 100, 0, 1, 0)
  label:setHighlight(11, 3)
  t.equal(cells(4), { GREEN, RED, GREEN, GREEN })
  label:clearHighlights()
  label:getStyle():setColor(0, 1, 0)
  t.equal(cells(4), { GREEN, RED, RED, GREEN })
  label:setColor(1, 1, 1, 0.5)
  t.equal(cells(1), { { 0, 0.5, 0 } }, 0.01)
end)

t.test("a box on show follows its style and its font", function()
  local font = MOAIFont.new()
  local label = show(box(BLOCK, font))
  t.equal(cells(1), { BLACK })
  font:load(ASSETS .. "DejaVuSansMono.ttf")
  t.equal(cells(2), { WHITE, BLACK })
  label:getStyle():setScale(2)
  t.equal(cells(2), { WHITE, WHITE })
end)

t.test("spaces are not counted in a reveal, and revealAll ends a spool", function()
  local label = show(box(BLOCK .. " " .. BLOCK .. BLOCK))
  label:setSpeed(0)
  label:spool(2)
  t.equal(cells(4), { WHITE, BLACK, WHITE, BLACK })
  label:revealAll()
  t.equal({ cells(4), label:isActive() }, { { WHITE, BLACK, WHITE, WHITE }, false })
end)

t.test("neighbouring boxes take one draw call", function()
  local _, layer = show(box "one")
  t.frame()
  local calls = MOAIRenderMgr.getPerformanceDrawCount()
  for i = 1, 20 do layer:insertProp(box("<c:f00>and</> " .. i)) end
  t.frame()
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), calls)
end)

t.test("a script deck draws text with its pen, over a shadow", function()
  local deck, prop = MOAIScriptDeck.new(), MOAIProp.new()
  deck:setRect(0, 0, 128, 64)
  deck:setDrawCallback(function()
    MOAIGfxDevice.setPenColor(1, 0, 0, 1)
    MOAIDraw.fillRect(0, 0, 128, 64)
    MOAIGfxDevice.setPenColor(0, 1, 0, 1)
    MOAIDraw.drawText(mono, 10, BLOCK, 12, 0, 2, 12, 0)
  end)
  prop:setDeck(deck)
  show(prop)
  t.equal(cells(4), { RED, GREEN, BLACK, RED })
end)

t.test("debug lines show the box, its lines and their baselines", function()
  show(box("    .", mono, 100, 50))
  local styles = { MOAIDebugLines.TEXT_BOX, MOAIDebugLines.TEXT_BOX_LAYOUT, MOAIDebugLines.TEXT_BOX_BASELINES }
  for i, color in ipairs { WHITE, RED, GREEN } do MOAIDebugLines.setStyle(styles[i], 2, unpack(color)) end
  local frame = t.frame()
  for _, style in ipairs(styles) do MOAIDebugLines.showStyle(style, false) end
  t.equal({ t.rgb(frame, 20, 50), t.rgb(frame, 20, 23), t.rgb(frame, 20, 19) }, { WHITE, RED, GREEN })
end)

t.test("a font's image takes the place of its reader and cache", function()
  local font = fontFrom "DejaVuSansMono.ttf"
  t.equal({ font:getImage() }, {})
  font:preloadGlyphs("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 400)
  font:preloadGlyphs("ABCDEFGHIJKLMNOPQRSTUVWXYZ" .. BLOCK, 500)
  local image = font:getImage()
  assert(select(2, image:getSize()) > 1024)
  font:setReader()
  font:setCache(MOAIStaticGlyphCache.new())
  font:setImage(image)
  local label = show(box("z" .. BLOCK, font))
  label:setTextSize(500)
  label:setGlyphScale(20 / 500)
  t.warns("no glyph for 'z'", function() t.equal(cells(2), { WHITE, BLACK }) end)
end)

t.test("a BMFont is scaled and kerned, whatever else its exporter wrote", function()
  local source = t.readFile(ASSETS .. "tiles.fnt"):gsub("chnl=0", 'chnl=0 letter="""'):gsub("\n", "\r\n")
  t.withFile(source .. "kerning first=97 second=98 amount=-2.5\n", function(path)
    local font, page = MOAIFont.new(), MOAITexture.new()
    page:load(ASSETS .. "tiles.png")
    font:loadFromBMFont(path, { page })
    local label = box("ab?a", font)
    label:setTextSize(32)
    t.warns("no glyph for '?'", function() label:forceUpdate() end)
    t.equal({ font:getDefaultSize(), pen(label, 2), pen(label, 4) }, { 16, { 31, 32 }, { 67, 32 } })
    t.warns("tiles.png", function() font:loadFromBMFont(path) end)
  end)
end)

t.test("a coloured font is drawn in the colour of the text, unless the box has a shader", function()
  local label, layer = show(box("a", fontFrom "tiles.fnt"))
  t.equal(cells(1), { WHITE })
  local calls = MOAIRenderMgr.getPerformanceDrawCount()
  layer:insertProp(box("  b", label:getStyle():getFont()))
  t.frame()
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), calls)

  local page = MOAIImage.new()
  page:load(ASSETS .. "tiles.png")
  label:setShader(MOAIShaderMgr.getShader(MOAIShaderMgr.DECK2D_SHADER))
  t.equal(cells(1), { t.rgb(page, 5, 8) }, 0.01)
end)

t.test("a game's shader finds a glyph's coverage in alpha", function()
  local shader = MOAIShader.new()
  shader:load(
    "attribute vec4 position; attribute vec2 uv; varying vec2 at; void main() { gl_Position = position; at = uv; }",
    "uniform sampler2D page; varying vec2 at; void main() { gl_FragColor = vec4(texture2D(page, at).a, 0, 0, 1); }"
  )
  shader:setVertexAttribute(1, "position")
  shader:setVertexAttribute(2, "uv")
  show(box(BLOCK .. "O")):setShader(shader)
  t.equal(cells(2), { RED, BLACK })
end)

t.test("glyphs are cut from an image with guide lines", function()
  local image, path = MOAIImage.new(), os.tmpname()
  image:init(32, 20)
  image:setRGBA(0, 12, 1, 0, 1, 1)
  image:fillRect(2, 1, 24, 18, 1, 0, 1, 1)
  image:fillRect(3, 2, 15, 17, 0, 0, 0, 0)
  image:fillRect(16, 2, 23, 17, 0, 0, 0, 0)
  image:fillRect(4, 3, 14, 15, 1, 0, 0, 1)
  image:writePNG(path)
  local font, reader, cache = MOAIFont.new(), MOAIBitmapFontReader.new(), MOAIGlyphCache.new()
  reader:loadPage(path, "a ", 20)
  os.remove(path)
  font:setReader(reader)
  t.equal(pen(show(box("a a", font)), 3), { 17, 9 })
  t.equal(cells(1), { WHITE })
  cache:setColorFormat(MOAIImage.COLOR_FMT_RGBA_8888)
  font:setCache(cache)
  t.wait()
  t.equal(t.rgb(font:getImage(), 5, 5), RED)
  t.warns("no glyphs between guide lines", function() reader:loadPage(ASSETS .. "glow.png", "a", 20) end)
end)

t.test("a missing or corrupt font warns, and the font stays as it was", function()
  local font = fontFrom "DejaVuSansMono.ttf"
  local whole = t.readFile(ASSETS .. "DejaVuSansMono.ttf")
  t.warns("cannot find 'nowhere.ttf'", function() font:loadFromTTF("nowhere.ttf", "a", 10) end)
  for _, contents in ipairs { "", "not a font at all", whole:sub(1, 100), whole:sub(1, 50000) } do
    t.withFile(contents, function(path)
      t.warns(path .. "': it is not a whole TrueType", function() font:load(path) end)
      t.warns(path .. "': it is not a BMFont", function() font:loadFromBMFont(path) end)
    end)
  end
  t.equal(pen(box("ab", font), 2), { 12, 19 })
end)

t.test("damage within a font does no harm", function()
  local whole = t.readFile(ASSETS .. "DejaVuSansMono.ttf")
  local loaded = 0
  for start = 300, 40000, 997 do
    t.withFile(whole:sub(1, start) .. whole:sub(-start - 900, -start - 1) .. whole:sub(start + 901), function(path)
      local font = MOAIFont.new()
      if t.log(function() font:load(path) end) == "" then loaded = loaded + 1 end
      t.log(function() box("The quick brown fox, 0123456789", font):forceUpdate() end)
    end)
  end
  assert(loaded > 0)
end)

t.test("wild sizes and ranges do no harm", function()
  local label = show(box "wild text")
  for _, number in ipairs { 0 / 0, math.huge, -math.huge, -1, 1e-30, 1e30, 5000 } do
    label:setTextSize(number)
    label:setHighlight(number, number, number)
    label:getStringBounds(number, number)
    t.log(t.frame)
    label:setGlyphScale(number)
    label:setRect(0, 0, number, number)
    t.log(t.frame)
    label:setGlyphScale()
    label:setRect(0, 0, 1e6, 1e6)
  end
  t.equal(pen(label, 2)[1], 3010, 10)
end)

t.test("a size that is animated does not fill the memory", function()
  local font = fontFrom "DejaVuSansMono.ttf"
  local label = box("ab", font)
  for step = 1, 1000 do
    label:setTextSize(50 + step / 10)
    label:forceUpdate()
  end
  local _, height = font:getImage():getSize()
  assert(height <= 3 * 1024, height)
  t.equal(pen(label, 2)[1], 90, 3)
end)

t.test("a box keeps its style and font alive, and all go with it", function()
  local alive = setmetatable({}, { __mode = "v" })
  local holder = { box("a", fontFrom "DejaVuSansMono.ttf") }
  alive.font = holder[1]:getStyle():getFont()
  collectgarbage()
  t.equal(pen(holder[1], 1), { 0, 19 })
  holder[1] = nil
  collectgarbage()
  collectgarbage()
  t.equal(alive.font, nil)
end)

t.test("a bundle reads big-endian files with no hash table, and rejects damaged ones", function()
  local function words(...) return (string.char(...):gsub(".", "\0\0\0%0")) end
  local whole = "\149\4\18\222" .. words(0, 1, 28, 36, 0, 0, 8, 44, 10, 53) .. "cat\0cats\0chat\0chats\0"
  local bundle = MOAITextBundle.new()
  t.withFile(whole, function(path) assert(bundle:load(path)) end)
  t.equal({ { bundle:lookup "cat" }, { bundle:lookup "dog" } }, { { "chat", true }, { "dog", false } })
  t.withFile(whole:sub(1, 55), function(path)
    t.warns(path .. "': the .mo file is damaged", function() t.equal(bundle:load(path), false) end)
  end)
  t.equal({ bundle:lookup "cat" }, { "cat", false })
end)

t.test("a BMFont's lines may end in a carriage return alone", function()
  t.withFile(t.readFile(ASSETS .. "tiles.fnt"):gsub("\n", "\r"), function(path)
    local font = MOAIFont.new()
    font:loadFromBMFont(path, { MOAITexture.new() })
    t.equal(width(box("ab", font)), width(box("ab", fontFrom "tiles.fnt")))
  end)
end)

t.test("a BMFont's lines may come in any order, and what is in quotes is no key", function()
  local head, common, rest = t.readFile(ASSETS .. "tiles.fnt"):match "(.-\n)(.-\n)(.*)"
  t.withFile(head:gsub('"tiles"', '"big size=99 tiles"') .. rest .. common, function(path)
    local font, page = MOAIFont.new(), MOAITexture.new()
    page:load(ASSETS .. "tiles.png")
    font:loadFromBMFont(path, { page })
    t.equal(font:getDefaultSize(), 16)
    show(box("a", font))
    t.equal(cells(1), { WHITE })
  end)
end)

t.test("a BMFont may have a byte order mark, or be in UTF-16", function()
  local source, path = t.readFile(ASSETS .. "tiles.fnt"), ASSETS .. "saved.fnt"
  for _, contents in ipairs { "\239\187\191" .. source, "\255\254" .. source:gsub(".", "%0\0") } do
    local buffer, font = MOAIDataBuffer.new(), MOAIFont.new()
    buffer:setString(contents)
    buffer:save(path)
    font:loadFromBMFont(path)
    t.equal(font:getDefaultSize(), 16)
  end
  os.remove(path)
end)

t.test("a BMFont that is damaged or in another form is refused with the cause", function()
  local source = t.readFile(ASSETS .. "tiles.fnt")
  for contents, cause in pairs {
    ['<?xml version="1.0"?>\n<font><info size="16"/></font>'] = "it is not a BMFont file",
    ["BMF\3\1"] = "it is not a BMFont file",
    ['{"pages": []}'] = "it is JSON",
    [source:gsub("page=0", "page=one")] = "line 5 has no valid 'page'",
  } do
    t.withFile(contents, function(path)
      t.warns(cause, function() MOAIFont.new():loadFromBMFont(path) end)
    end)
  end
end)

t.test("the pages of a long text show each character once, and each is found where it is", function()
  local text = ("<c:f00>r\195\169d</> \255 <<x \226\150\136\n"):rep(50)
  local long, shown, pages = box(text, nil, 400, 50), 0, 0
  repeat
    for index = 1, #text do
      if long:getStringBounds(index, 1) then shown = shown + 1 end
    end
    local hasMore = long:more()
    long:nextPage()
    pages = pages + 1
  until not hasMore
  t.equal({ pages, shown }, { 25, 50 * 10 })
end)

t.test("a style that has two names is followed until it has lost both", function()
  local shared, textBox = MOAITextStyle.new(), box "<b>aaaa</>"
  shared:setFont(mono)
  shared:setSize(20)
  textBox:setRect(0, 0, 400, 30)
  textBox:setStyle("a", shared)
  textBox:setStyle("b", shared)
  textBox:setStyle "a"
  t.wait()
  assert(not textBox:more())
  shared:setSize(60)
  t.wait()
  assert(textBox:more())
end)
