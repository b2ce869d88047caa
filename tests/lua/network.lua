-- The network's modules with no peers. tests/network has them with real ones.
local t = dofile "../testing.lua"
local net, verbs, rpc = require "moai.net", require "moai.verbs", require "moai.rpc"

local raises = t.raisesIn "network.lua"

t.test("offline, sends reach nobody", function()
  local toServer, toClient = rpc.define("up", "server"), rpc.define("down", "client")
  t.equal({ net.role(), net.peers(), net.status().peers, net.status().port }, { "offline", {}, 0 })
  t.equal({ verbs.broadcast(0x80), verbs.sendToServer(0x80) }, { 0, false })
  t.equal({ verbs.chat "", verbs.data(0, 0, 0) }, { false, false })
  t.equal({ toServer:send(), toClient:broadcast(), toServer:call() }, { false, 0, nil, "Disconnected" })
  net.close()
end)

t.test("bad arguments are errors at the caller's line", function()
  raises('got "conect"', function() net.on("conect", print) end)
  raises("function expected, got nil", function() net.on "start" end)
  raises("function expected", function() net.admit(true) end)
  raises("option 'prot': there is no such option", function() net.configure { prot = 1 } end)
  raises("option 'timeout'", function() net.configure { timeout = 0 / 0 } end)
  raises("option 'token'", function() net.configure { token = ("x"):rep(1025) } end)
  raises("option 'serverKey'", function() net.configure { serverKey = "12" } end)
  raises("net.listen and net.connect only", function() net.configure { port = 1 } end)
  raises("option 'port'", function() net.listen { port = 65536 } end)
  raises("HOST:PORT", function() net.connect "localhost:port" end)
  raises("0x80 to 0xFF", function() verbs.on(0x10, print) end)
  raises("0x80 to 0xFF", function() verbs.broadcast(verbs.CHAT) end)
  raises("peer expected", function() verbs.send({}, 0x80) end)
  raises("writer or string", function() verbs.broadcast(0x80, 1) end)
  raises('"reliable" or "unreliable"', function() verbs.broadcast(0x80, "", true) end)
  raises("63 bytes", function() verbs.chat(("x"):rep(64)) end)
  raises('"server" or "client"', function() rpc.define("name", "both") end)
  raises("1 to 64 bytes", function() rpc.define("", "server") end)
  raises("type 2 must be", function() rpc.define("name", "server", nil, { types = { "any", "float" } }) end)
  raises('got "reliable"', function() rpc.define("name", "server", nil, { reliable = false }) end)
  raises("use send or call", function() rpc.define("up", "server"):broadcast() end)
end)

t.test("a writer refuses what does not fit", function()
  local writer = verbs.writer()
  raises("fits in u8", function() writer:u8(256) end)
  raises("fits in u32", function() writer:u32(-1) end)
  raises("fits in i16", function() writer:i16(0.5) end)
  raises("fixed point", function() writer:fixed(0 / 0) end)
  raises("255 bytes", function() writer:string(("x"):rep(256)) end)
  raises("writer expected", function() writer.u8(1) end)
  raises("65536 bytes", function() writer:bytes(("x"):rep(65536)):u8(0) end)
end)

t.test("only plain data of a bounded size can be sent", function()
  local procedure, ring, shared = rpc.define("up", "server"), {}, {}
  ring.next = ring
  for _ = 1, 30 do shared = { shared, shared } end
  raises("a userdata cannot be sent", function() procedure:send { MOAIProp.new() } end)
  raises("32 deep", function() procedure:send(ring) end)
  raises("65536 bytes", function() procedure:send(shared) end)
  raises("only a coroutine", function() table.sort({ 1, 2 }, function() procedure:call() end) end)
end)

t.test("a role begins and ends with events, and handlers can be removed", function()
  if t.isOnWeb then return t.equal({ net.listen() }, { nil, "a browser cannot be a server" }) end
  local seen = {}
  net.on("start", function() seen[#seen + 1] = "start" end)
  net.on("stop", function() seen[#seen + 1] = "stop" end)
  net.on("start", error)()
  t.warns("unencrypted", function()
    local options = { protocol = "moksha", bind = "127.0.0.1", port = 0 }
    options.port = net.listen(options)
    t.wait()
    t.equal({ net.listen(options), net.status().port, net.role() }, { options.port, options.port, "server" })
    raises("moksha's protocol", function() rpc.define("down", "client"):broadcast() end)
    raises("a server cannot", function() verbs.sendToServer(0x80) end)
    net.close()
    t.wait()
  end)
  t.equal(seen, { "start", "stop", "start", "stop" })
end)
