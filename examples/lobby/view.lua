-- The lobby's window: the conversation, the members, and a line to type on. Each line is printed too, which is all
-- that shows on a dedicated server.
local input, net = require "moai.input", require "moai.net"

local WIDTH, HEIGHT, MARGIN, SIDEBAR, ENTRY_HEIGHT = 800, 480, 16, 170, 44
local NAME_COLORS = { "f88", "fb6", "ee7", "8e9", "7cf", "b9f", "f9d" }
-- What a player who has no keyboard can say.
local PHRASES = { ["pad:a"] = "Ready!", ["pad:b"] = "Not yet", ["pad:x"] = "Hello!", ["pad:y"] = "Good game" }
local PROMPT = "<c:889>Type, and press Enter.   On a pad:  A Ready!   B Not yet   X Hello!   Y Good game</>"

local view = {}
---@type fun(text: string)
view.onLine = print

local lines, typed, maxTyped = {}, "", 0
local layer = MOAILayer2D.new()

---@param left number
---@param top number
---@param right number
---@param bottom number
---@param vertical integer
---@return MOAITextBox
local function textBox(left, top, right, bottom, vertical)
  local box = MOAITextBox.new()
  box:setTextSize(16)
  box:setLineSpacing(3)
  box:setRect(left, top, right, bottom)
  box:setAlignment(MOAITextBox.LEFT_JUSTIFY, vertical)
  box:setPriority(2)
  layer:insertProp(box)
  return box
end

---@param left number
---@param top number
---@param shade number
local function panel(left, top, shade)
  local deck, prop = MOAIGfxQuad2D.new(), MOAIProp2D.new()
  deck:setRect(left, top, WIDTH, HEIGHT)
  prop:setDeck(deck)
  prop:setColor(shade, shade, shade * 1.5, 1)
  prop:setPriority(1)
  layer:insertProp(prop)
end

local entryTop, sidebarLeft = HEIGHT - ENTRY_HEIGHT, WIDTH - SIDEBAR
local conversation = textBox(MARGIN, MARGIN, sidebarLeft - MARGIN, entryTop - MARGIN / 2, MOAITextBox.RIGHT_JUSTIFY)
local members = textBox(sidebarLeft + MARGIN, MARGIN, WIDTH, entryTop, MOAITextBox.LEFT_JUSTIFY)
local entry = textBox(MARGIN, entryTop, WIDTH - MARGIN, HEIGHT, MOAITextBox.CENTER_JUSTIFY)
conversation:setWordBreak(MOAITextBox.WORD_BREAK_CHAR)
panel(sidebarLeft, 0, 0.1)
panel(0, entryTop, 0.15)

-- What people type must not be taken for a text box's style escapes.
local plain = MOAITextBox.escape

---@param name string
---@return string
local function colored(name)
  local sum = 0
  for index = 1, #name do sum = sum + name:byte(index) end
  return ("<c:%s>%s</>"):format(NAME_COLORS[sum % #NAME_COLORS + 1], plain(name))
end

---@param name? string nil for a notice
---@param text string
function view.addLine(name, text)
  print(net.printable(name and name .. ": " .. text or "* " .. text))
  lines[#lines + 1] = name and colored(name) .. "  " .. plain(text) or "<c:889>" .. plain(text) .. "</>"
  -- The oldest lines go until the rest fit on one page.
  while true do
    conversation:setString(table.concat(lines, "\n"))
    conversation:forceUpdate()
    if #lines == 1 or not conversation:more() then return end
    table.remove(lines, 1)
  end
end

function view.clear() lines = {} end

---@param names string[]
function view.setMembers(names)
  local list = { ("<c:889>%d here</>"):format(#names) }
  for _, name in ipairs(names) do list[#list + 1] = colored(name) end
  members:setString(table.concat(list, "\n"))
end

-- Shows the line, with what an input method has yet to finish.
---@param unfinished string
local function showTyped(unfinished)
  entry:setString(typed .. unfinished == "" and PROMPT or ("%s<c:7cf>%s</>_"):format(plain(typed), plain(unfinished)))
end

---@param text string
local function setTyped(text)
  typed = text
  showTyped ""
end

---@param text string
local function addText(text)
  if #typed + #text <= maxTyped then setTyped(typed .. text) end
end

---@param key string
local function edit(key)
  if key == "escape" then
    os.exit()
  elseif key == "backspace" then
    -- A character is one byte, and the continuation bytes that follow it.
    setTyped((typed:gsub("[^\128-\191][\128-\191]*$", "")))
  elseif (key == "enter" or key == "kpenter") and typed ~= "" then
    view.onLine(typed)
    setTyped ""
  end
end

---@param source string
local function sayPhrase(source)
  if PHRASES[source] then view.onLine(PHRASES[source]) end
end

---@param title string
---@param maxLength integer of a typed line, in bytes
function view.open(title, maxLength)
  MOAISim.openWindow(title, WIDTH, HEIGHT)
  MOAIGfxDevice.setClearColor(0.06, 0.06, 0.09, 1)
  local viewport = MOAIViewport.new()
  viewport:setSize(WIDTH, HEIGHT)
  viewport:setScale(WIDTH, -HEIGHT)
  viewport:setOffset(-1, 1)
  layer:setViewport(viewport)
  MOAIRenderMgr.setRenderTable { layer }
  maxTyped = maxLength
  setTyped ""

  input.on("text", addText)
  input.on("compose", showTyped)
  input.on("key", edit)
  input.on("press", sayPhrase)
  input.beginTextEntry(MARGIN, entryTop)
  input.setTouchControls { "pad:a", "pad:b", "pad:x", "pad:y" }
end

return view
