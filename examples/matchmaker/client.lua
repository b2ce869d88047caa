-- The player's side, as one coroutine: log in, see the leaders, play, and come back.
local input, net, protocol = require "moai.input", require "moai.net", require "protocol"

local CHARACTER = "[^\128-\191][\128-\191]*"

local client = {}

local stage = require("moai.stage").open { title = "Matchmaker", width = 640, height = 480 }
local label = stage:text("", { x = 16, y = 16 })

---@param text string
local function show(text) label:setString((text:gsub("[^\n]+", MOAITextBox.escape))) end

-- Shows a prompt, and returns what the player types before Enter.
---@param prompt string
---@param isSecret? boolean
---@return string
local function ask(prompt, isSecret)
  local line, isDone = "", false
  local stopTyping = input.on("text", function(text) line = line .. text end)
  local stopKeys = input.on("press", function(key)
    if key == "backspace" then line = line:gsub(CHARACTER .. "$", "") end
    isDone = isDone or key == "enter"
  end)
  input.beginTextEntry()
  repeat
    show(prompt .. (isSecret and line:gsub(CHARACTER, "*") or line))
    coroutine.yield()
  until isDone
  input.endTextEntry()
  stopTyping()
  stopKeys()
  return line
end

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

---@return string name
---@return string password
local function signIn()
  local news = ""
  while true do
    local name = ask(news .. "Name: ")
    local password = ask("Password: ", true)
    local isIn, problem = protocol.logIn:call(name, password)
    if problem == "no such player" and ask "There is no such player. Type y to register: " == "y" then
      isIn, problem = protocol.register:call(name, password)
    end
    if isIn then return name, password end
    news = problem .. "\n\n"
  end
end

---@param news string
local function showLeaders(news)
  local leaders, problem = protocol.leaders:call()
  local lines = { news, "", problem or "Leaders" }
  for rank, leader in ipairs(leaders or {}) do
    lines[#lines + 1] = ("%d. %s %d"):format(rank, leader.name, leader.best)
  end
  ask(table.concat(lines, "\n") .. "\n\nPress Enter to play ")
end

function protocol.handlers.showScore(_, score) show("Tap Space! " .. score) end

---@param address string
---@param place { address: string?, key: string, ticket: string }
local function play(address, place)
  if not connect(place.address or address, place.key, place.ticket) then return end
  show "Tap Space!"
  local stop = input.on("press", function(key)
    if key == "space" then protocol.tap:send() end
  end)
  repeat coroutine.yield() until parting
  stop()
end

---@param address string
---@param key? string
local function run(address, key)
  local name, password, news
  while connect(address, key, protocol.LOBBY_TOKEN) do
    if not (name and protocol.logIn:call(name, password)) then name, password = signIn() end
    local place
    repeat
      showLeaders(news or ("Welcome, " .. name))
      place, news = protocol.findMatch:call()
    until place or parting
    if place then play(address, place) end
    news = parting
  end
  show("Cannot reach the lobby: " .. parting)
end

---@param address? string the lobby's
---@param key? string the lobby's public key, which only a lobby on this machine can do without
function client.start(address, key)
  if not address then return show "Start the lobby with --server,\nand then a player with -- localhost" end
  MOAICoroutine.new():run(run, address, key)
end

return client
