-- luacheck: globals status os
local test = require "moai.test"

for _, link in ipairs { "loss=0", "loss=20%" } do
  test.case("the swarm moves smoothly and converges with " .. link, function()
    test.launch { role = "server", scripts = { "swarm.lua" } }
    local client = test.launch { role = "client", scripts = { "swarm.lua" }, link = link }
    client:run(function() os.exit = function(verdict) status = verdict end end)
    test.equal(test.waitUntil(function() return client:run(function() return status end) end, 20), 0)
  end)
end
