local state, test = require "state", require "moai.test"

for number = 1, 2 do
  test.case("each case is fresh, " .. number, function()
    test.equal({ state.steps, rawget(_G, "mark"), require("moai.save").read "slot" }, { 0 })
    test.start()
    test.step(3)
    rawset(_G, "mark", require("moai.save").write("slot", {}))
  end)
end

test.case("time is virtual", function()
  local began = os.time()
  test.start()
  test.wait(100)
  test.equal({ state.steps, os.time() - began }, { 6000, 100 })
  test.equal(test.waitUntil(function() return state.steps == 6010 and "now" end), "now")
  test.raises(function() test.waitUntil(function() end, 0.5) end, "not come true in 0.5 s")
  test.equal(state.steps, 6040)
end)

test.case("actions run with no game", function()
  local prop = MOAIProp2D.new()
  prop:moveLoc(10, 0, 1, MOAIEaseType.LINEAR)
  test.wait(0.5)
  test.near({ prop:getLoc() }, { 5, 0 }, 0.2)
end)

test.case("games keep to their own step lengths", function()
  test.start()
  local slow = test.launch()
  slow:run(function() MOAISim.setStep(1 / 20) end)
  test.wait(3)
  test.equal({ state.steps, slow:run(function() return state.steps end) }, { 180, 60 })
end)

test.case("the text is what can be seen", function()
  local game = test.start()
  for _, text in ipairs { "<c:f00>one</> <<", "hidden", "two" } do
    local box = MOAITextBox.new()
    box:setString(text)
    box:setVisible(text ~= "hidden")
    state.layer:insertProp(box)
  end
  test.step()
  test.equal(game:text(), "one <\ntwo")
end)
