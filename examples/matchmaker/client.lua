-- The player's side, as one coroutine: log in, see the leaders, play, and come back.
local input, net, ui = require "moai.input", require "moai.net", require "moai.ui"
local protocol = require "protocol"

local client = {}

local stage = require("moai.stage").open { title = "Matchmaker", width = 640, height = 480, background = "#34456e" }
ui.setTheme { size = 18, padding = 8, gap = 8 }

---@type moai.ui.Menu?
local menu

-- Replaces what is on the screen with a panel of these widgets.
---@param title string
---@param widgets? table
---@return moai.ui.Menu
local function show(title, widgets)
  if menu then menu:remove() end
  local heading = ui.label { text = title, size = 28, align = "center", color = "#fd6" }
  menu = ui.show(stage, ui.column { panel = true, width = 420, heading, unpack(widgets or {}) })
  return menu
end

---@param text string
---@return moai.ui.Widget
local function note(text) return ui.label { text = text, align = "center" } end

-- The button that the player has pressed, until `awaitChoice` returns it.
---@type string?
local choice

---@param text string
---@return moai.ui.Widget
local function button(text) return ui.button { text = text, grow = 1, onPress = function() choice = text end } end

-- Why the last connection has ended, or nil while it lasts.
---@type string?
local parting
net.on("disconnect", function(_, reason, detail) parting = detail ~= "" and detail or reason end)

---@param address string
---@param key? string
---@param token string
---@return boolean isConnected
local function connect(address, key, token)
  show "Connecting..."
  net.close()
  -- The old connection's last event comes in the next step.
  coroutine.yield()
  parting = nil
  net.connect(address, { serverKey = key, token = token, retries = 0 })
  repeat coroutine.yield() until parting or net.peers()[1]
  return not parting
end

-- Waits for a button. Returns its text, or nil if the connection ends first.
---@return string?
local function awaitChoice()
  choice = nil
  repeat coroutine.yield() until choice or parting
  return choice
end

-- Returns nothing if the connection ends first.
---@return string? name
---@return string? password
local function signIn()
  local password = ui.field { placeholder = "Password", secret = true, onSubmit = function() choice = "Log in" end }
  local name = ui.field { placeholder = "Name", maxLength = 16, onSubmit = function() password:focus() end }
  local news = note "Log in, or register a new name."
  show("Matchmaker", { news, name, password, ui.row { button "Log in", button "Register" } })
  while awaitChoice() do
    local typedName, typedPassword = name.value, password.value
    local isIn, problem = (choice == "Register" and protocol.register or protocol.logIn):call(typedName, typedPassword)
    if isIn then return typedName, typedPassword end
    news:set { text = problem, color = "#f98" }
  end
end

---@param news string
local function showLeaders(news)
  local leaders, problem = protocol.leaders:call()
  local rows = { gap = 2 }
  for rank, leader in ipairs(leaders or {}) do
    rows[rank] = ui.row { ui.label { text = ("%d. %s"):format(rank, leader.name), grow = 1 }, ui.label(leader.best) }
  end
  rows[1] = rows[1] or note(problem or "Nobody has scored yet.")
  show("Leaders", { ui.column(rows), ui.label { text = news, align = "center", color = "#9cf" }, button "Play" })
end

function protocol.handlers.showScore(_, score) assert(menu):find("score"):set { text = score } end

---@param address string
---@param place { address: string?, key: string, ticket: string }
local function play(address, place)
  if not connect(place.address or address, place.key, place.ticket) then return end
  local score = ui.label { name = "score", text = 0, size = 96, align = "center" }
  show("Tap Space!", { score, note(("You have %d seconds."):format(protocol.MATCH_SECONDS)) })
  local stop = input.on("press", function(key)
    if key == "space" then protocol.tap:send() end
  end)
  repeat coroutine.yield() until parting
  stop()
  -- A player who is still tapping must not press the next screen's button.
  show "Time is up!"
  stage:wait(1)
end

---@param address string
---@param key? string
local function run(address, key)
  local name, password, news
  while connect(address, key, protocol.LOBBY_TOKEN) do
    if not (name and protocol.logIn:call(name, password)) then name, password = signIn() end
    local place
    while not (place or parting) do
      showLeaders(news or ("Welcome, " .. name))
      if awaitChoice() then place, news = protocol.findMatch:call() end
    end
    if place then play(address, place) end
    news = parting
  end
  show("Cannot reach the lobby", { note(parting or "") })
end

---@param address? string the lobby's
---@param key? string the lobby's public key, which only a lobby on this machine can do without
function client.start(address, key)
  if address then return MOAICoroutine.new():run(run, address, key) end
  show("Matchmaker", { note "Start the lobby with --server,\nand then a player with -- localhost" })
end

return client
