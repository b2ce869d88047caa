local _, private = ...
local driver, marshal, values = private.testDriver, private.testMarshal, private.testValues
local badArgument, check, raise = private.arguments.badArgument, private.arguments.check, private.arguments.raise
if not driver then raise "moai.test works only under `moai-host test`" end

local ask, describe, format = driver.ask, values.describe, string.format

local OWN_GAME, PATIENCE, NEAR, MAX_WHOLE = 0, 10, 1e-4, 2 ^ 31 - 1

-- Arguments

---@param value any
---@param least number
---@param most number
---@return boolean
local function isWithin(value, least, most) return type(value) == "number" and value >= least and value <= most end

---@param name string the function that has been called
---@param position integer
---@param value any
---@param least number
---@param most number
local function checkRange(name, position, value, least, most)
  if isWithin(value, least, most) then return end
  badArgument(name, position, most == MAX_WHOLE and format("a number from %d", least)
    or format("a number from %d to %d", least, most), value)
end

---@param name string
---@param position integer
---@param value any
---@param least integer
---@param most integer
local function checkWhole(name, position, value, least, most)
  checkRange(name, position, value, least, most)
  if value % 1 ~= 0 then badArgument(name, position, "a whole number", value) end
end

---@param value any
---@return boolean
local function isText(value) return type(value) == "string" and private.testNative.asUtf8(value) == value end

---@param name string
---@param position integer
---@param value any
local function checkText(name, position, value)
  if not isText(value) then badArgument(name, position, "a UTF-8 string", value) end
end

---@param value any
---@return boolean
local function isListOfTexts(value)
  if type(value) ~= "table" then return false end
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if not isText(value[count]) then return false end
  end
  return true
end

-- Each option has a check, and words for what passes it.
---@alias moai.test.Rules table<string, { [1]: (fun(value: any): boolean), [2]: string }>

---@type moai.test.Rules
local GAME_OPTIONS = {
  scripts = { isListOfTexts, "a list of strings" },
  args = { isListOfTexts, "a list of strings" },
  role = { function(role) return role == "server" or role == "client" end, '"server" or "client"' },
  link = { isText, "a string" },
  draws = { function(draws) return type(draws) == "boolean" end, "a boolean" },
}
---@type moai.test.Rules
local LAUNCH_OPTIONS = setmetatable({ name = { isText, "a string" } }, { __index = GAME_OPTIONS })
---@type moai.test.Rules
local PICTURE_OPTIONS = {
  tolerance = { function(tolerance) return isWithin(tolerance, 0, 1) end, "a number from 0 to 1" },
  pixels = { function(pixels) return isWithin(pixels, 0, MAX_WHOLE) end, "a number from 0" },
}

---@param value any
---@return boolean
local function isTable(value) return type(value) == "table" end

---@type moai.test.Rules
local REPLY_OPTIONS = {
  status = { function(status) return isWithin(status, 100, 999) end, "a number from 100 to 999" },
  headers = { isTable, "a table" },
  body = { function(body) return type(body) == "string" end, "a string" },
  json = { isTable, "a table" },
}

---@param name string
---@param position integer
---@param options any
---@param rules moai.test.Rules
---@param defaults table
---@return table defaults with the options in it
local function withOptions(name, position, options, rules, defaults)
  if options ~= nil then check(name, position, "table", options) end
  for option, value in pairs(options or {}) do
    local rule = rules[option] or raise(format("'%s' has no option %s", name, describe(option)))
    if not rule[1](value) then raise(format("option '%s' must be %s, not %s", option, rule[2], describe(value))) end
    defaults[option] = value
  end
  return defaults
end

---@param note any
---@param pattern string
local function fail(note, pattern, ...)
  raise((note == nil and "" or tostring(note) .. ": ") .. format(pattern, ...))
end

---Cases, assertions and time, for the files that `moai-host test` runs. [Testing](guides/testing.md) is its guide.
---@class moai.test
local test = {}

---@class moai.test.Game
local Game = {}
local gameMetatable = { __index = Game }

---@type table<moai.test.Game, { number: integer, fingers: table<integer, number[]> }>
local records = {}

---Declares a case. Each runs in a fresh Lua state, after its file's top level, and passes if it raises no error.
---@param name string
---@param body fun()
function test.case(name, body)
  checkText("case", 1, name)
  check("case", 2, "function", body)
  driver.addCase(name, body)
end

---@param launch table
---@return moai.test.Game
local function begin(launch)
  -- An empty table would not be taken for a list.
  launch.scripts, launch.args = launch.scripts[1] and launch.scripts, launch.args[1] and launch.args
  local game = setmetatable({}, gameMetatable)
  records[game] = { number = ask("Launch", launch), fingers = {} }
  return game
end

---Runs the game's scripts and its first step in the test's own Lua state, where `require` gives its live modules.
---@param options? moai.test.Options
---@return moai.test.Game game
function test.start(options)
  return begin(withOptions("start", 1, options, GAME_OPTIONS, { isOwn = true, scripts = { "main.lua" }, args = {} }))
end

---Does the same in a new Lua state, which steps along with all the others and shares a network with them.
---@param options? moai.test.Options
---@return moai.test.Game game
function test.launch(options)
  return begin(withOptions("launch", 1, options, LAUNCH_OPTIONS, { scripts = { "main.lua" }, args = {} }))
end

---Runs steps, one by default, in every game.
---@param count? integer
function test.step(count)
  if count ~= nil then checkWhole("step", 1, count, 0, MAX_WHOLE) end
  ask("Step", count or 1)
end

-- Steps until the condition holds or the time is up, and returns its last result.
---@param seconds number
---@param condition fun(): any
---@return any
local function stepUntil(seconds, condition)
  local result, waited = condition(), 0
  -- The margin keeps rounding from adding a step.
  while not result and waited < seconds - 1e-6 do
    waited = waited + ask("Step", 1)
    result = condition()
  end
  return result
end

---Runs steps for this much game time.
---@param seconds number
function test.wait(seconds)
  checkRange("wait", 1, seconds, 0, MAX_WHOLE)
  stepUntil(seconds, function() end)
end

---Runs steps until a function returns something other than nil or false, and returns that. It fails after 10 seconds of
---game time, or as many as are given.
---@param condition fun(): any
---@param seconds? number
---@return any result
function test.waitUntil(condition, seconds)
  check("waitUntil", 1, "function", condition)
  if seconds ~= nil then checkRange("waitUntil", 2, seconds, 0, MAX_WHOLE) end
  seconds = seconds or PATIENCE
  return stepUntil(seconds, condition) or fail(nil, "the condition has not come true in %s s of game time", seconds)
end

---@param actual any
---@param expected any
---@param tolerance? number
---@param note any
local function compare(actual, expected, tolerance, note)
  local path, found, wanted = values.difference(actual, expected, tolerance)
  if not path then return end
  local place = path == "" and "" or format("at %s, ", path)
  local margin = tolerance and type(wanted) == "number" and format(" give or take %s", tolerance) or ""
  local wholes = path == "" and "" or format("\n  expected %s\n  got      %s", describe(expected), describe(actual))
  fail(note, "%sexpected %s%s, got %s%s", place, describe(wanted), margin, describe(found), wholes)
end

---Fails unless two values are equal. Tables are compared by what they hold.
---@param actual any
---@param expected any
---@param note? string
function test.equal(actual, expected, note) compare(actual, expected, nil, note) end

---The same, but numbers may be off by a tolerance, which is 0.0001 by default.
---@param actual any
---@param expected any
---@param tolerance? number
---@param note? string
function test.near(actual, expected, tolerance, note)
  if tolerance ~= nil then checkRange("near", 3, tolerance, 0, MAX_WHOLE) end
  compare(actual, expected, tolerance or NEAR, note)
end

---Fails unless a string has this text in it, which is not a pattern, or a table has an equal value.
---@param whole? string|table
---@param part any
---@param note? string
function test.contains(whole, part, note)
  if type(whole) == "string" then
    check("contains", 2, "string", part)
    if string.find(whole, part, 1, true) then return end
  elseif type(whole) == "table" then
    for _, item in pairs(whole) do
      if not values.difference(item, part) then return end
    end
  end
  fail(note, "expected to find %s in %s", describe(part), describe(whole))
end

---Fails unless a function raises an error, with this text in its message if one is given. Returns the error.
---@param body fun()
---@param text? string
---@return any problem
function test.raises(body, text)
  check("raises", 1, "function", body)
  if text ~= nil then check("raises", 2, "string", text) end
  local isWell, problem = pcall(body)
  if isWell then fail(nil, "expected an error, but there was none") end
  if text and not string.find(tostring(problem), text, 1, true) then
    fail(nil, "expected an error with %s in it, got %s", describe(text), describe(problem))
  end
  return problem
end

---Has a function answer all the HTTP requests of this Lua state, in place of the network, or with nil ends that. It
---returns a reply, or nil and a reason. The game gets the answer in its next step.
---@param server? fun(request: moai.test.HttpRequest): moai.test.HttpReply?, string?
function test.fakeHttp(server)
  if server ~= nil then check("fakeHttp", 1, "function", server) end
  private.fakeHttp = server and function(method, url, body, headers)
    local json = headers["content-type"] == "application/json" and private.httpNative.decodeJson(body) or nil
    local reply, problem = server { method = method, url = url, headers = headers, body = body, json = json }
    if not reply then return nil, tostring(problem or "the test has no reply for this request") end
    reply = withOptions("fakeHttp", 1, reply, REPLY_OPTIONS, { status = 200, body = "", headers = {} })
    local lowered = { ["content-type"] = reply.json and "application/json" }
    for name, value in pairs(reply.headers) do lowered[string.lower(tostring(name))] = tostring(value) end
    return reply.status, reply.json and private.MOAIJsonParser.encode(reply.json) or reply.body, lowered
  end
end

---One running game. Input joins its queue, and arrives in its next step. Points are in window units, from the upper
---left, and sources have the names that `moai.input` gives them.
---@class moai.test.Game

---@param name string
---@param game any
---@return integer
local function numberOf(name, game)
  return (records[game] or raise(format("'%s' is a method of a game; call it with a colon", name))).number
end

---@param name string
---@param game moai.test.Game
---@param source any
---@param value number
---@param pad any
local function set(name, game, source, value, pad)
  local number = numberOf(name, game)
  checkText(name, 1, source)
  if pad ~= nil then checkWhole(name, name == "tilt" and 3 or 2, pad, 1, 255) end
  ask("Input", { number, { Set = { source = source, value = value, pad = pad or 1 } } })
end

---Holds a key or a button down. A pad, the first by default, is plugged in when it is first used.
---@param source string
---@param pad? integer
function Game:hold(source, pad) set("hold", self, source, 1, pad) end

---Lets it go.
---@param source string
---@param pad? integer
function Game:release(source, pad) set("release", self, source, 0, pad) end

---Holds it for one step, lets it go, and runs one more.
---@param source string
---@param pad? integer
function Game:press(source, pad)
  for value = 1, 0, -1 do
    set("press", self, source, value, pad)
    test.step()
  end
end

---Moves a pad's axis, such as `"pad:leftx"`, to a value from -1 to 1, or its trigger to one from 0 to 1.
---@param source string
---@param value number
---@param pad? integer
function Game:tilt(source, value, pad)
  checkRange("tilt", 2, value, -1, 1)
  set("tilt", self, source, value, pad)
end

---Drops a file on the game's window, and runs a step.
---@param path string
function Game:drop(path)
  local number = numberOf("drop", self)
  checkText("drop", 1, path)
  ask("Input", { number, { Drop = path } })
  test.step()
end

---Types text, with the keys of a US keyboard where it has them, and runs a step for each character. `"\n"` is Enter.
---@param text string
function Game:type(text)
  local number = numberOf("type", self)
  checkText("type", 1, text)
  for character in string.gmatch(text, ".[\128-\191]*") do
    ask("Input", { number, { Type = character } })
    test.step()
  end
end

---@param name string
---@param x any
---@param y any
local function checkPoint(name, x, y)
  if not isWithin(x, -MAX_WHOLE, MAX_WHOLE) then badArgument(name, 1, "number", x) end
  if not isWithin(y, -MAX_WHOLE, MAX_WHOLE) then badArgument(name, 2, "number", y) end
end

---Moves the mouse.
---@param x number
---@param y number
function Game:point(x, y)
  local number = numberOf("point", self)
  checkPoint("point", x, y)
  ask("Input", { number, { Point = { x, y } } })
end

---Moves the mouse, and presses its left button.
---@param x number
---@param y number
function Game:click(x, y)
  numberOf("click", self)
  checkPoint("click", x, y)
  self:point(x, y)
  self:press "mouse:left"
end

---Turns the wheel. A positive number is away from the player.
---@param notches number
function Game:scroll(notches)
  local number = numberOf("scroll", self)
  if not isWithin(notches, -MAX_WHOLE, MAX_WHOLE) then badArgument("scroll", 1, "number", notches) end
  ask("Input", { number, { Scroll = notches } })
end

---Puts a finger down, or moves it if it is down. It is finger 1 by default.
---@param x number
---@param y number
---@param finger? integer
function Game:touch(x, y, finger)
  local number = numberOf("touch", self)
  checkPoint("touch", x, y)
  if finger ~= nil then checkWhole("touch", 3, finger, 1, MAX_WHOLE) end
  local fingers = records[self].fingers
  finger = finger or 1
  ask("Input", { number, { Touch = { finger, fingers[finger] and "Move" or "Down", x, y } } })
  fingers[finger] = { x, y }
end

---Lifts a finger.
---@param finger? integer
function Game:lift(finger)
  local number = numberOf("lift", self)
  local fingers = records[self].fingers
  finger = finger or 1
  local point = fingers[finger] or raise(format("finger %s is not down", describe(finger)))
  ask("Input", { number, { Touch = { finger, "Up", point[1], point[2] } } })
  fingers[finger] = nil
end

---Calls a function in the game's Lua state, and returns its results. For a launched game, the arguments, the results
---and the locals that the function uses are copied, so they must be plain data, functions or modules.
---@param body function
---@param ... any
---@return any ...
function Game:run(body, ...)
  local number = numberOf("run", self)
  check("run", 1, "function", body)
  if number == OWN_GAME then return body(...) end
  return marshal.unpack(ask("Call", { number, marshal.pack("an argument", body, ...) }))
end

---Returns the strings of the visible text boxes that the window draws, a line for each, without their style escapes.
---@return string text
function Game:text() return ask("Text", numberOf("text", self)) end

---Runs steps until `text` has this in it. It fails after 10 seconds of game time, or as many as are given.
---@param text string
---@param seconds? number
function Game:waitForText(text, seconds)
  numberOf("waitForText", self)
  check("waitForText", 1, "string", text)
  if seconds ~= nil then checkRange("waitForText", 2, seconds, 0, MAX_WHOLE) end
  seconds = seconds or PATIENCE
  if stepUntil(seconds, function() return string.find(self:text(), text, 1, true) end) then return end
  fail(nil, "%s has not appeared in %s s of game time; the text is %s", describe(text), seconds, describe(self:text()))
end

---Draws a frame, and fails unless it looks like `tests/pictures/NAME.png`.
---@param name string
---@param options? moai.test.PictureOptions
function Game:picture(name, options)
  local number = numberOf("picture", self)
  if type(name) ~= "string" or not string.find(name, "^[%w_][%w_-]*$") then
    badArgument("picture", 1, "a name of letters, digits, _ and -", name)
  end
  local comparison = withOptions("picture", 2, options, PICTURE_OPTIONS, { name = name, tolerance = 0.05, pixels = 16 })
  ask("Picture", { number, comparison })
end

---Changes the game's link to the network, as the option `link` does. With nil it is perfect again.
---@param link? string
function Game:setLink(link)
  local number = numberOf("setLink", self)
  if link ~= nil then checkText("setLink", 1, link) end
  ask("Link", { game = number, link = link })
end

---Shuts a launched game down in good order, and runs steps until it has ended.
function Game:stop() ask("Stop", numberOf("stop", self)) end

---Returns false once the game has been stopped, or has called `os.exit` and shut down.
---@return boolean isRunning
function Game:isRunning() return ask("IsRunning", numberOf("isRunning", self)) end

---What `start` and `launch` take.
---@class moai.test.Options
---@field scripts? string[] # To run in order. `{ "main.lua" }` by default.
---@field args? string[] # For the global `arg`.
---@field role? "server"|"client" # As `--server` or `--connect` gives. A client joins the server that was begun last.
---@field link? string # As for `--net-sim`, in each direction: `"latency=75ms,loss=20%"`. Perfect by default.
---@field draws? boolean # Draws every frame offscreen, for a game whose frames build on each other.
---@field name? string # For `launch`. It labels what the game prints, and games of one name share their files.

---What the function of `fakeHttp` is given.
---@class moai.test.HttpRequest
---@field method string
---@field url string # With its query.
---@field headers table<string,string> # By their names in lower case.
---@field body string
---@field json? table # The decoded body, if its type is `application/json`.

---What the function of `fakeHttp` returns.
---@class moai.test.HttpReply
---@field status? integer # 200 by default.
---@field headers? table<string,string>
---@field body? string
---@field json? table # Is encoded as the body.

---What `picture` takes.
---@class moai.test.PictureOptions
---@field tolerance? number # How far a channel may be off, from 0 to 1, for its pixel to match. 0.05 by default.
---@field pixels? integer # How many pixels may fail to match. 16 by default.

return test
