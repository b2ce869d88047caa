local at, cases, http = require "addresses", require "cases", require "moai.http"
local case, fails, raises = cases.add, cases.fails, cases.raises

case("a reply that is huge, endless or a bomb is refused, in bounded memory", function()
  for _, path in ipairs { "/huge", "/endless", "/bomb" } do
    fails("the reply is larger than 16 MiB", http.request(at.scripted .. path))
  end
  fails("larger than 3 MiB", http.request { url = at.scripted .. "/bomb", file = "bomb", maxBytes = 3 * 2 ^ 20 })
  fails("larger than 16 MiB", http.request { url = at.scripted .. "/endless-error", file = "bomb" })
  fails("larger than 4 bytes", http.request { url = at.plain .. "/hello", maxBytes = 4 })
  fails("too large", http.request(at.scripted .. "/endless-head"))
  local peakKilobytes = tonumber(assert(io.open "/proc/self/status"):read(4096):match "VmHWM:%s*(%d+)")
  assert(peakKilobytes < 200e3 and not io.open "bomb", peakKilobytes)
end)

case("a reply that is cut short, slow or not HTTP is refused", function()
  for _, path in ipairs { "/short", "/short-chunks", "/short-gzip" } do
    fails("cut short", http.request(at.scripted .. path))
  end
  for _, path in ipairs { "/silent", "/drip" } do
    fails("timed out after 0.2 s", http.request { url = at.scripted .. path, timeout = 0.2 })
  end
  fails("cannot get a reply from", http.request(at.scripted .. "/garbage"))
  fails("Connection refused", http.request(at.closed:gsub("//", "//ada:hunter2@") .. "/?password=hunter2"))
end)

case("a bad request is not sent", function()
  local url = at.plain .. "/hello"
  fails("the header 'name' has a line break", http.request { url = url, headers = { name = "hunter2\r\nAdmin: 1" } })
  fails("line break", http.request { url = url, headers = { ["a\nb"] = "c" } })
  fails("line break", http.request(url .. "\r\nAdmin: 1"))
  fails("the method", http.request { url = url, method = "GET / HTTP/1.1" })
  fails("not valid", http.request "hunter2")
  fails("must begin with http", http.request "file:///nothing")
  raises("no option 'header'", http.request, { url = url, header = {} })
  raises("'timeout' should be", http.request, { url = url, timeout = 0 / 0 })
  raises("not both", http.request, { url = url, body = "", json = {} })
  raises("go together", http.request, { url = url, key = "client.key" })
  raises("takes one table", http.request, url, { method = "POST" })
  raises("'url' should be", http.request, {})
end)

case("too many requests are refused, and the rest go on", function()
  local transfers = {}
  for number = 1, 4096 do transfers[number] = http.start(at.closed) end
  fails("4096 requests and statements are under way", http.request(at.plain .. "/hello"))
  for _, transfer in ipairs(transfers) do transfer:cancel() end
  assert(http.request(at.plain .. "/hello"))
end)
