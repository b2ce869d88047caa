local at, cases, http = require "addresses", require "cases", require "moai.http"
local case, equal, fails = cases.add, cases.equal, cases.fails

local function body(options) return assert(http.request(options)).body end
local function read(path) return assert(io.open(path, "rb")):read "*a" end

-- At the top level, the whole game waits.
equal(body(at.plain .. "/hello"), "hello")

case("a reply has its status, headers and body", function()
  local reply = assert(http.request { url = at.plain .. "/hello" })
  equal({ reply.status, reply.ok, reply.body, reply.headers["x-twice"] }, { 200, true, "hello", "a, b" })
  reply = assert(http.request(at.plain .. "/missing"))
  equal({ reply.status, reply.ok, reply.body }, { 404, false, "no such thing" })
  fails("cannot parse the JSON", reply:json())
  reply = assert(http.request { url = at.plain .. "/hello", method = "head" })
  equal({ reply.headers["content-length"], reply.body }, { "5", "" })
end)

case("a query and JSON carry any text", function()
  local line = body { url = at.plain .. "/line?a=1#b", query = { name = "a&b=é ", id = 2 ^ 53 } }
  equal(line:match "/line%S*", "/line?a=1&id=9007199254740992&name=a%26b%3D%C3%A9%20")
  line = body { url = at.plain .. "/line", query = { a = 1700000000.123456, b = 0.1 } }
  equal(line:match "/line%S*", "/line?a=1700000000.123456&b=0.1")
  for path, last in pairs { ["/hello"] = "/hello", ["/same-query"] = "/seen" } do
    equal(http.request({ url = at.plain .. path, query = { a = 1 } }).url, at.plain .. last .. "?a=1")
  end
  local value = { name = 'a"\n', scores = { 1, 2.5 } }
  local reply = assert(http.request { url = at.scripted .. "/echo", json = value })
  equal({ reply.headers["content-type"], reply:json() }, { "application/json", value })
end)

case("certificates are verified", function()
  fails("UnknownIssuer", http.request(at.secure .. "/hello"))
  equal(body { url = at.secure .. "/hello", authority = "ca.pem" }, "hello")
  fails("UnknownIssuer", http.request(at.secure .. "/hello"))
  fails("no certificate in PEM", http.request { url = at.secure, authority = "http.lua" })
  fails("cannot find 'none.pem'", http.request { url = at.secure, authority = "none.pem" })
  http.trust "ca.pem"
  equal(body(at.secure .. "/hello"), "hello")
  fails("not valid for name", http.request(at.wrongName .. "/hello"))
  fails("expired", http.request(at.expired .. "/hello"))
end)

case("credentials follow a redirect only within their origin", function()
  local function seen(path, data)
    local headers = { Authorization = "a", ["X-Api-Key"] = "b", Cookie = "c" }
    local url = at.secure .. path
    return body { url = url, body = data, headers = headers, certificate = "client.pem", key = "client.key" }
  end
  equal(seen("/same", "x"), "POST|a|b|c|CN=client")
  equal(seen("/see-other", "x"), "GET|a|b|c|CN=client")
  equal(seen "/away", "GET||||")
  equal(http.request({ url = at.secure .. "/away", body = "hunter2" }).status, 307)
  local withPassword = at.secure:gsub("//", "//ada:hunter2@")
  local reply = assert(http.request(withPassword .. "/seen"))
  equal({ reply.body, reply.url }, { "GET|Basic YWRhOmh1bnRlcjI=|||", at.secure .. "/seen" })
  reply = assert(http.request(withPassword .. "/away"))
  equal({ reply.body, reply.url }, { "GET||||", at.other .. "/seen" })
  equal(http.request({ url = at.plain .. "/same", redirects = false }).status, 307)
  fails("not encrypted", http.request(at.secure .. "/downgrade"))
  fails("more than 10 times", http.request(at.plain .. "/loop"))
  fails("must begin with http", http.request(at.plain .. "/to-file"))
end)

local BYTES = ("\0\255\r\n"):rep(2 ^ 19)

case("bytes go up and come down, compressed or not", function()
  equal(http.request({ url = at.secure .. "/files/big", method = "PUT", body = BYTES }).status, 201)
  assert(body(at.secure .. "/files/big") == BYTES)
  local reply = assert(http.request(at.secure .. "/gzip/big"))
  assert(reply.body == BYTES and reply.headers["x-accepted"]:find "gzip" and not reply.headers["content-length"])
end)

case("a download shows its progress while the game goes on", function()
  local transfer, partial = http.start { url = at.plain .. "/slow/big", file = "downloads/big" }, 0
  while not transfer:isDone() do
    local received, total = transfer:progress()
    if received > 0 and received < #BYTES then
      assert(total == #BYTES and not io.open "downloads/big")
      partial = partial + 1
    end
    coroutine.yield()
  end
  equal({ transfer:wait().body, transfer:progress() }, { "", #BYTES, #BYTES })
  assert(partial > 0 and read "downloads/big" == BYTES)
end)

case("a download that fails leaves the old file", function()
  fails("cut short", http.request { url = at.scripted .. "/short", file = "downloads/big" })
  equal(body { url = at.plain .. "/missing", file = "downloads/big" }, "no such thing")
  equal(http.request({ url = at.scripted .. "/no-content", file = "downloads/big" }).status, 204)
  equal(http.request({ url = at.plain .. "/hello", method = "HEAD", file = "downloads/big" }).status, 200)
  equal(body { url = at.plain .. "/files/big", headers = { range = "bytes=2-3" }, file = "downloads/big" }, "\r\n")
  fails("not a plain file", http.request { url = at.plain .. "/hello", file = "downloads" })
  local transfer = http.start { url = at.scripted .. "/drip", file = "downloads/big" }
  repeat coroutine.yield() until transfer:progress() > 0
  transfer:cancel()
  fails("cancelled", transfer:wait())
  repeat coroutine.yield() until #MOAIFileSystem.listFiles "downloads" == 1
  assert(read "downloads/big" == BYTES)
end)

case("each of 300 coroutines gets its own reply", function()
  cases.together(300, function(number)
    equal(body({ url = at.secure .. "/line", query = { n = number } }):match "n=(%d+)", tostring(number))
  end)
end)
