local page, test = require "page", require "moai.test"

test.case("a player pushes the ball", function()
  local server, client = page.connect(1, page.block "newDisc", [[
    function ballX() return (replication.objects("ball")[1]:getPosition()) end
    MOAICoroutine.new():run(function()
      while coroutine.yield() do
        local mine = replication.mine "player"
        if mine then replication.steer(mine, { push = 1 }) end
      end
    end)
  ]])
  test.waitUntil(function() return page.ask(server, "ballX()") > 200 end)
  assert(page.ask(client, "ballX()") > 200)
end)
