local input, state, test = require "moai.input", require "state", require "moai.test"

test.case("keys and the mouse arrive in the next step", function()
  local game = test.start()
  game:hold "shift"
  test.equal(state.events, {})
  game:click(10.5, 20)
  game:release "shift"
  game:scroll(-0.5)
  test.step()
  test.equal(state.events, {
    "press lshift", "pointer 10 20", "press mouse:left", "release mouse:left", "release lshift", "wheel -0.5",
  })
end)

test.case("typing gives keys and text", function()
  test.start():type "!é\n"
  test.equal(state.events, {
    "press lshift", "press 1", "text !", "release 1", "release lshift", "text é", "press enter", "release enter",
  })
end)

test.case("pads are plugged in when they are used", function()
  local game, controls = test.start(), input.new { move = "pad:leftstick" }
  game:press("pad:a", 2)
  test.equal(state.events, { "padConnect 2 Test pad", "press pad:a 2", "release pad:a 2" })
  game:hold "pad:leftstick-down"
  test.step()
  test.near({ controls:vector "move" }, { 0, -1 })
  game:tilt("pad:lefty", 0.575)
  test.step()
  test.near({ controls:vector "move" }, { 0, 0.5 })
end)

test.case("a finger swipes", function()
  local game = test.start()
  for x = 0, 200, 50 do
    game:touch(x, 10)
    test.step()
  end
  game:lift()
  test.step()
  test.contains(table.concat(state.events, ","), "swipe right")
  test.raises(function() game:lift() end, "finger 1 is not down")
end)

test.case("bad arguments are named", function()
  local game = test.start()
  test.raises(function() game:hold "Spacebar" end, 'no key, button or axis "Spacebar"')
  test.raises(function() game.hold "a" end, "call it with a colon")
  test.raises(function() game:point(0 / 0, 1) end, "bad argument #1 to 'point'")
  test.raises(function() game:picture "../out" end, "bad argument #1 to 'picture'")
  test.raises(function() test.launch { roll = "server" } end, 'has no option "roll"')
  test.raises(function() test.launch { args = { 1 } } end, "must be a list of strings")
  test.raises(function() test.launch { link = "lag=1" } end, "bad link setting")
  test.raises(function() test.step(1.5) end, "a whole number")
  test.raises(test.start, "has its game already")
  test.raises(coroutine.wrap(test.step), "only the body of a case")
end)
