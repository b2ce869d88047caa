-- Run these with `moai-host test examples/matchmaker`. Each case has a database of its own, and no request is sent.
local crypto, net, test = require "moai.crypto", require "moai.net", require "moai.test"

local PASSWORD = "correct horse"

---@param lobby moai.test.Game
---@param name string
---@return moai.test.Game
local function arrive(lobby, name)
  local status = lobby:run(net.status)
  local player = test.launch { args = { "server:" .. status.port, status.publicKey } }
  player:waitForText "Log in"
  player:type(name .. "\n" .. PASSWORD)
  test.contains(player:text(), "*************")
  player:type "\n"
  return player
end

---@param lobby moai.test.Game
---@param name string
---@return moai.test.Game
local function register(lobby, name)
  local player = arrive(lobby, name)
  player:waitForText "no such player"
  for _, key in ipairs { "tab", "tab", "enter" } do player:press(key) end
  player:waitForText("Welcome, " .. name)
  return player
end

---@param player moai.test.Game
---@param taps integer
local function play(player, taps)
  player:type "\n"
  player:waitForText "Tap Space!"
  for _ = 1, taps do player:press "space" end
  player:waitForText("you have scored " .. taps)
end

-- Makes a remote call as a client of this state, and returns its results.
---@param name string
---@param ... any
---@return table
local function call(name, ...)
  local results
  MOAICoroutine.new():run(function(...) results = { require("protocol")[name]:call(...) } end, ...)
  return test.waitUntil(function() return results end)
end

-- Connects this state, and returns true or why it was refused.
---@param server moai.test.Game
---@param token string
---@return true|string
local function connect(server, token)
  local status, outcome = server:run(net.status), nil
  require "protocol"
  net.close()
  test.step(2)
  net.on("connect", function() outcome = true end)
  net.on("disconnect", function(_, _, detail) outcome = detail end)
  net.connect("server:" .. status.port, { serverKey = status.publicKey, token = token })
  return test.waitUntil(function() return outcome end)
end

test.case("players register, play and are ranked, and the lobby remembers them after a restart", function()
  local lobby = test.launch { role = "server", name = "lobby" }
  play(register(lobby, "ada"), 3)
  local grace = register(lobby, "grace")
  play(grace, 5)
  play(grace, 1)
  lobby:stop()
  arrive(test.launch { role = "server", name = "lobby" }, "ada"):waitForText "1. grace\n5\n2. ada\n3"
end)

test.case("bad names, bad passwords and guessing are refused", function()
  test.equal(connect(test.launch { role = "server" }, "lobby"), true)
  test.equal(call "findMatch", { nil, "log in first" })
  test.equal(call("register", "ada'; --", PASSWORD), { nil, "a name has 1 to 16 letters or digits" })
  test.equal(call("register", "ada", "short"), { nil, "a password has at least 8 characters" })
  test.equal(call("register", "ada", PASSWORD), { true })
  test.equal(call("register", "Ada", PASSWORD), { nil, "that name is taken" })
  for _ = 1, 7 do test.equal(call("logIn", "ada", "a guess"), { nil, "wrong password" }) end
  test.equal(call("logIn", "ada", PASSWORD), { nil, "too many attempts; wait a minute" })
end)

test.case("a ticket works once, and not after its time", function()
  local lobby = test.launch { role = "server" }
  local function getTicket(how)
    connect(lobby, "lobby")
    call(how, "ada", PASSWORD)
    return call("findMatch")[1].ticket
  end
  local ticket, late = getTicket "register", getTicket "logIn"
  test.equal(connect(lobby, "ada"), "that is not a ticket")
  test.equal(connect(lobby, ticket), true)
  test.equal(connect(lobby, ticket), "the ticket has been used")
  test.wait(31)
  test.equal(connect(lobby, late), "the ticket has expired")
end)

test.case("on a fleet, the lobby allocates a server, which admits the player and stores the score", function()
  local lobby = test.launch { role = "server", scripts = { "tests/support/fleet.lua", "main.lua" } }
  local player = register(lobby, "ada")
  player:type "\n"
  player:waitForText "no server is free"

  local ticketKey = lobby:run(function() return assert(crypto.signingKey "Saved/ticket.key").publicKey end)
  local match = test.launch { scripts = { "tests/support/fleet.lua", "main.lua" }, args = { "match", ticketKey } }
  lobby:run(function(status) require("tests.support.fleet").offer(status) end, match:run(net.status))
  play(player, 4)
  player:waitForText "1. ada\n4"
end)
