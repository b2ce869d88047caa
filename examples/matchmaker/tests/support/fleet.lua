-- Runs before main.lua, and stands in for a cluster: its environment, and its allocator.
local net, test = require "moai.net", require "moai.test"

local environment = {
  ALLOCATOR_URL = "https://allocator.test",
  DATABASE_URL = "postgres://db.test/players",
  TICKET_PUBLIC_KEY = arg[2],
}
rawset(os, "getenv", function(name) return environment[name] end)
if arg[1] == "match" then assert(net.listen { port = 7000 }) end

local ready
test.fakeHttp(function(request)
  test.equal(request.url, "https://allocator.test/gameserverallocation")
  test.equal(request.json.gameServerSelectors, { { matchLabels = { ["agones.dev/fleet"] = "matchmaker" } } })
  if not ready then return { status = 429, json = { message = "there is no available GameServer to allocate" } } end
  local annotations = { ["agones.dev/sdk-public-key"] = ready.publicKey }
  return { json = { address = "server", ports = { { port = ready.port } }, metadata = { annotations = annotations } } }
end)

package.loaded["tests.support.fleet"] = { offer = function(status) ready = status end }
