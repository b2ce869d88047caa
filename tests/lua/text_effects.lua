local t = dofile "../testing.lua"

local BLOCK = "\u{2588}"
local BLACK, WHITE, RED, BLUE = { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, 0 }, { 0, 0, 1 }

-- Shows a label whose origin is at the pixel 16, 16.
local function show(text, size, zoom, font)
  local layer, viewport = t.stage(128, 128)
  viewport:setScale(128 / (zoom or 1), -128 / (zoom or 1))
  viewport:setOffset(-0.75, 0.75)
  local label = MOAITextLabel.new()
  label:setFont(font)
  label:setTextSize(size)
  label:setString(text)
  layer:insertProp(label)
  return label, label:affirmStyle()
end

-- How many pixels of a row of the next frame are white, and how many are neither black nor white.
local function countInRow(y)
  local frame, white, grey = t.frame(), 0, 0
  for x = 0, 127 do
    local level = frame:getRGBA(x, y)
    white, grey = white + (level > 0.9 and 1 or 0), grey + (level > 0.1 and level <= 0.9 and 1 or 0)
  end
  return white, grey
end

-- The colours that a row of the next frame goes through, without the blends between them.
local function stripes(y)
  local frame, colors = t.frame(), {}
  for x = 0, 127 do
    local color = t.rgb(frame, x, y)
    local isPure = color[1] % 1 == 0 and color[2] % 1 == 0 and color[3] % 1 == 0
    if isPure and table.concat(color) ~= table.concat(colors[#colors] or {}) then colors[#colors + 1] = color end
  end
  return colors
end

local function writeFont(form, body)
  local page = MOAIImage.new()
  page:init(16, 16)
  page:fillRect(0, 0, 16, 16, 1, 1, 1, 1)
  local texture = MOAITexture.new()
  texture:load(page)
  t.withFile(form, function(path)
    local font = MOAIFont.new()
    font:loadFromBMFont(path, { texture })
    body(font)
  end)
end

local function little(size, ...)
  local bytes = ""
  for _, number in ipairs { ... } do
    for place = 0, size - 1 do bytes = bytes .. string.char(math.floor(number / 256 ^ place) % 256) end
  end
  return bytes
end

local function block(kind, body) return little(1, kind) .. little(4, #body) .. body end

-- One font in each form. Its "A" is a square of 12 pixels, and two of them are kerned by -2.
local FORMS = {
  'info size=16\ncommon lineHeight=20 base=14\npage id=0 file="a.png"\n'
    .. "char id=65 x=2 y=2 width=12 height=12 xoffset=0 yoffset=2 xadvance=30 page=0\n"
    .. "kerning first=65 second=65 amount=-2",
  '\239\187\191<?xml version="1.0"?>\r\n<font><info size="-16" extra=""/><common lineHeight="20" base="14"/>'
    .. '<pages><page id="0" file="a.png"/></pages><chars count="9"><char id="65" x="2" y="2" width="12" height="12" '
    .. 'xoffset="0" yoffset="2" xadvance="30" letter="<"/></chars>'
    .. '<kernings><kerning first="65" second="65" amount="-2"/>'
    .. "</kernings></font>",
  "BMF\3" .. block(1, little(2, 16) .. little(1, 2, 0) .. little(2, 100) .. little(1, 1, 0, 0, 0, 0, 0, 0, 0) .. "A\0")
    .. block(2, little(2, 20, 14, 16, 16, 1) .. little(1, 0, 0, 0, 0, 0)) .. block(3, "a.png\0")
    .. block(4, little(4, 65) .. little(2, 2, 2, 12, 12, 0, 2, 30) .. little(1, 0, 15))
    .. block(5, little(4, 65, 65) .. little(2, -2)),
}

t.test("a BMFont loads from text, XML and binary alike", function()
  for _, form in ipairs(FORMS) do
    writeFont(form, function(font)
      t.equal({ show("AA", 16, 1, font):measure() }, { 40, 20, 1 })
      t.equal(countInRow(24), 24)
    end)
  end
  t.warns("it is not a BMFont file", function() writeFont(FORMS[3]:sub(1, 60), tostring) end)
  t.warns("a <char> has no valid 'x'", function() writeFont(FORMS[2]:gsub(' x="2"', ""), tostring) end)
end)

t.test("an outline goes around the glyphs, and a shadow behind both", function()
  local function check(label, style, y)
    style:setOutline(3, 1, 0, 0)
    t.equal(stripes(y), { BLACK, RED, WHITE, RED, BLACK })
    style:setShadow(8, 0, 0, 0, 1)
    t.equal(stripes(y), { BLACK, RED, WHITE, RED, BLUE, BLACK })
    t.equal({ { style:getOutline() }, { style:getShadow() } }, { { 3, 1, 0, 0, 1 }, { 8, 0, 0, 0, 1, 1 } })
    style:setOutline()
    t.equal(stripes(y), { BLACK, WHITE, BLUE, BLACK })
    label:setReveal(0)
    t.equal(stripes(y), { BLACK })
  end
  local label, style = show(BLOCK:rep(2), 40)
  check(label, style, 40)
  writeFont(FORMS[1], function(font)
    label, style = show("A", 16, 1, font)
    check(label, style, 24)
  end)
  t.warns("from 0 to 32", function() style:setOutline(33) end)
end)

t.test("magnified text has sharp edges, and the same layout", function()
  local width = show("l", 12):measure()
  for _, zoom in ipairs { 4, 6.3 } do
    t.equal(show("l", 12, zoom):measure(), width)
    local white, grey = countInRow(16 + 8 * zoom)
    assert(white >= zoom - 2 and grey <= 3, white .. " " .. grey)
  end
  show("l", 12):setScl(6, 6)
  assert(select(2, countInRow(64)) <= 2)
end)

t.test("the glyphs of ever more sizes are all drawn", function()
  local label, style = show(BLOCK .. "ABCDEFGHIJKLMNOPQRSTUVWXYZ", 100)
  for size = 200, 500, 3 do
    style:setSize(size)
    t.wait()
  end
  label:setString(BLOCK)
  style:setSize(41.5)
  t.equal(countInRow(40), 32, 1)
end)

t.test("a box that is too low for a line says so", function()
  t.warns("shorter than a line", function()
    show("a", 20):setRect(0, 0, 100, 20)
    t.wait(2)
  end)
end)

t.test("a colour glyph keeps its colours, and takes the alpha of its text", function()
  local function big(size, ...) return (little(size, ...):gsub(("."):rep(size), string.reverse)) end
  -- The glyph of "H", number 43, becomes a red "I" under a blue ".". The tables replace the font's first two.
  local layers = big(2, 0, 1) .. big(4, 14, 20) .. big(2, 2, 43, 0, 2, 44, 0, 17, 1)
  local palette = big(2, 0, 2, 1, 2) .. big(4, 14) .. big(2, 0) .. "\0\0\255\255\255\0\0\255"
  local whole = t.readFile "../conformance/assets/DejaVuSans.ttf"
  local records = "COLR" .. big(4, 0, #whole, #layers) .. "CPAL" .. big(4, 0, #whole + #layers, #palette)
  t.withFile(whole:sub(1, 12) .. records .. whole:sub(45) .. layers .. palette, function(path)
    local font = MOAIFont.new()
    font:load(path)
    for zoom = 1, 2 do
      local _, style = show("HI", 80 / zoom, zoom, font)
      style:setColor(0, 1, 0)
      t.equal(stripes(60), { BLACK, RED, BLACK, { 0, 1, 0 }, BLACK })
      t.equal(t.rgb(t.frame(), 29, 88), BLUE)
      style:setColor(0, 1, 0, 0.5)
      t.equal(t.rgb(t.frame(), 29, 88), { 0, 0, 0.5 }, 0.01)
    end
  end)
end)
