-- Text beyond Latin, with the scripts that DejaVu Sans has. hosts/desktop/tests/languages.rs has the others.
local t = dofile "../testing.lua"
local ASSETS = "../conformance/assets/"

local function fontFrom(name)
  local font = MOAIFont.new()
  font[name:find "%.fnt$" and "loadFromBMFont" or "load"](font, ASSETS .. name)
  return font
end

-- At size 20 each character of the second is 12 wide, and a line is 23 high.
local sans, mono = fontFrom "DejaVuSans.ttf", fontFrom "DejaVuSansMono.ttf"

local function box(text, font, width, height)
  local result = MOAITextBox.new()
  result:setFont(font)
  result:setTextSize(20)
  result:setRect(0, 0, width or 400, height or 200)
  result:setString(text)
  return result
end

-- The characters of a box's first line, from left to right.
local function seen(label)
  local text, result, last = label:getString(), "", nil
  for x = 0.5, 400 do
    local _, index = label:getIndexAt(x, 10)
    if index and index ~= last then result = result .. text:match(utf8.charpattern, index) end
    last = index
  end
  return result
end

local function lineStarts(label)
  local starts, lastTop = {}, nil
  for index in utf8.codes(label:getString()) do
    local _, top = label:getCaret(index)
    if top ~= lastTop then starts[#starts + 1] = index end
    lastTop = top
  end
  return starts
end

local ALEF, BET, GIMEL, BEH, LAM, ARABIC_ALEF = "\u{5d0}", "\u{5d1}", "\u{5d2}", "\u{628}", "\u{644}", "\u{627}"

t.test("right-to-left text is reversed, and numbers and Latin within it are not", function()
  t.equal(seen(box("ab " .. ALEF .. BET .. " cd", sans)), "ab " .. BET .. ALEF .. " cd")
  t.equal(seen(box(ALEF .. BET .. " 12 " .. GIMEL .. " ab!", sans)), "!ab " .. GIMEL .. " 12 " .. BET .. ALEF)
  t.equal(seen(box("\u{202d}" .. ALEF .. BET, sans)):sub(-2), BET)
end)

t.test("lines of right-to-left text break in the order of the string", function()
  local label = box(ALEF:rep(3) .. " " .. BET:rep(3), sans, 50)
  t.equal({ seen(label), lineStarts(label) }, { ALEF:rep(3), { 1, 8 } })
end)

t.test("Arabic letters join, even across a change of colour", function()
  local joined = box(BEH:rep(3), sans):measure()
  assert(joined < 2 * box(BEH, sans):measure())
  t.equal(box(BEH .. "<c:f00>" .. BEH .. "</>" .. BEH, sans):measure(), joined)
  t.equal(seen(box(LAM .. ARABIC_ALEF, sans)), LAM)
end)

t.test("a mark stays with its letter, and is revealed with it", function()
  t.equal({ box("x\u{301}\u{323}", sans):getIndexAt(30, 10) }, { 6 })
  t.equal(lineStarts(box(("x\u{301}"):rep(3), sans, 26)), { 1, 7 })
end)

t.test("a character that a font lacks comes from its fallbacks, on the font's own lines", function()
  local own = fontFrom "DejaVuSansMono.ttf"
  local label = box("a" .. ALEF .. "\u{2167}", own)
  t.warns("'DejaVuSansMono.ttf' has no glyph for '" .. ALEF .. "' (U+05D0)", function() label:forceUpdate() end)
  t.equal(label:getCaret(7) - label:getCaret(4), 12, 0.5)
  own:setFallbacks { MOAIFont.new(), own, sans }
  t.equal({ label:getCaret(7) - label:getCaret(4), select(2, label:measure()) }, { 26, 23, 1 }, 0.5)
  t.equal(#own:getFallbacks(), 3)
  t.warns("item 2 of the list is not a MOAIFont", function() own:setFallbacks { sans, "sans.ttf" } end)
end)

t.test("text follows a change to a fallback", function()
  local own, spare = fontFrom "DejaVuSansMono.ttf", fontFrom "DejaVuSans.ttf"
  own:setFallbacks { spare }
  local label = box("\u{2167}\u{2167}", own, 40, 30)
  t.wait()
  assert(label:more())
  t.warns("has no glyph", function()
    spare:load(ASSETS .. "DejaVuSansMono.ttf")
    t.wait()
  end)
  assert(not label:more())
end)

t.test("Japanese breaks between characters, but not before a full stop", function()
  local label = box("あいうえ。おか", fontFrom "DejaVuSansMono.ttf", 50)
  t.warns("has no glyph for 'あ'", function() label:forceUpdate() end)
  t.equal(lineStarts(label), { 1, 10 })
end)

t.test("the pages of a long paragraph have each character once", function()
  local text = (ALEF .. BET .. GIMEL .. " x\u{301}y "):rep(700)
  local story, last, pages = box(text, sans, 300, 100), 0, 0
  repeat
    local first = math.huge
    for x = 0, 300, 4 do first = math.min(first, (story:getIndexAt(x, 5))) end
    assert(story:getCaret(last + 1) and first <= last + 2, last)
    while story:getCaret(last + 1) and last < #text do last = last + 1 end
    pages = pages + 1
    local hasMore = story:more()
    story:nextPage()
  until not hasMore
  assert(last == #text and pages > 30)
end)

t.test("a box measures all its text, whatever its page", function()
  local label = box("aaa bbb\nc", mono, 60, 23)
  t.equal({ label:measure() }, { 34, 69, 3 })
  local width, height, lines = label:measure(math.huge)
  t.equal({ width, height, lines }, { 82, 46, 2 })
  label:setRect(0, 0, width, height)
  t.equal({ label:hasOverrun(), label:getTextBounds() }, { false, 0, 0, width, height })
  t.equal({ box("", mono):measure() }, { 0, 0, 0 })
end)

t.test("points and carets match", function()
  local label = box("a<c:f00>b</>\n\ncd\n", mono)
  t.equal({ { label:getIndexAt(2, 5) }, { label:getIndexAt(10, 5) }, { label:getIndexAt(99, -9) } },
    { { 1, 1 }, { 9, 1 }, { 13 } })
  t.equal({ { label:getIndexAt(50, 30) }, { label:getIndexAt(13, 50) }, { label:getIndexAt(0, 999) } },
    { { 14 }, { 16, 16 }, { 18 } })
  t.equal({ { label:getCaret(9) }, { label:getCaret(13) }, { label:getCaret(18) } },
    { { 12, 0, 23 }, { 24, 0, 23 }, { 0, 69, 92 } })
  t.equal({ box("", mono):getCaret(1) }, { 0, 0, 23 })
  local hebrew = box(ALEF .. BET, sans)
  t.equal(hebrew:getCaret(1), 400, 0.5)
  hebrew:setAlignment(MOAITextBox.LEFT_JUSTIFY)
  assert(hebrew:getCaret(1) > hebrew:getCaret(3) and hebrew:getCaret(5) == 0)
end)

t.test("a right-to-left paragraph keeps its direction on a page that begins with Latin", function()
  local text = ("\u{5d0}"):rep(6) .. " Hero \u{5d1}"
  local label = box(text, sans, 100, 25)
  label:forceUpdate()
  label:nextPage()
  t.equal(select(3, label:getStringBounds(text:find "Hero", 4)), 100, 2)
end)

t.test("a long paragraph is not split within a character of several parts", function()
  local label = box(("e\u{301}\u{302}"):rep(500), mono, 10000)
  for x = 6, 500 * 12, 12 do t.equal(label:getIndexAt(x, 5) % 5, 1) end
end)
