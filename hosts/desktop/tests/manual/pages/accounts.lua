local net, page, test = require "moai.net", require "page", require "moai.test"

test.case("a ticket admits its player to its own server", function()
  local function sign(server)
    local source = "local matchServerKey = ...\n" .. page.block "signTicket" .. "return ticket, key.publicKey"
    return assert(loadstring(source))(server)
  end
  local stray, lobbyKey = sign "another"
  local server = page.launch("server", ("local lobbyKey = %q"):format(lobbyKey), page.block "net.admit")
  local serverKey, refusal = server:run(net.status).publicKey, nil
  net.on("disconnect", function(_, _, detail) refusal = detail end)
  net.connect("server", { serverKey = serverKey, token = stray })
  test.equal(test.waitUntil(function() return refusal end), "the ticket is for another server")
  net.connect("server", { serverKey = serverKey, token = (sign(serverKey)) })
  test.waitUntil(function() return net.peers()[1] end)
  test.equal(page.ask(server, "require('moai.net').peers()[1].account"), "ada")
end)
