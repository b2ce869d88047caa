-- Run these with `moai-host test examples/lobby`. The server and its clients share one process and a virtual clock.
local test = require "moai.test"

---@param name string
---@param link? string
---@return moai.test.Game
local function join(name, link) return test.launch { role = "client", name = name, args = { name }, link = link } end

test.case("a line reaches the others over a bad link", function()
  test.start { role = "server" }
  local ada, grace = join("Ada", "latency=150ms,loss=20%"), join("Grace", "latency=40ms,jitter=20ms")
  ada:waitForText "2 here"
  ada:type "Hello, Grace!\n"
  grace:waitForText "Ada  Hello, Grace!"
end)

test.case("a latecomer gets the history, and a taken name is refused", function()
  test.start { args = { "Ada" } }:type "anyone?\n"
  join("Grace"):waitForText "Ada  anyone?"
  join("Ada"):waitForText "that name is taken"
end)

test.case("a line that looks like a style is shown as it was typed", function()
  test.start { args = { "Ada" } }:type "<c:f00>red</> <<\n"
  join("Grace"):waitForText "Ada  <c:f00>red</> <<"
end)

test.case("clients come back when the server does", function()
  local server = test.launch { role = "server" }
  local ada = join "Ada"
  ada:waitForText "1 here"
  server:stop()
  ada:waitForText "reconnecting"
  test.launch { role = "server" }
  ada:waitForText "1 here"
end)

test.case("accents are typed and deleted whole, and a pad has phrases", function()
  local ada = test.start { args = { "Ada" } }
  ada:type "café é"
  ada:press "backspace"
  ada:type "!\n"
  ada:press "pad:x"
  join("Grace"):waitForText "Ada  café !\nAda  Hello!"
end)
