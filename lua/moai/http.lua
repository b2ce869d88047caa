local _, private = ...
local native, await, arguments = private.httpNative, private.await, private.arguments
local check, badArgument = arguments.check, arguments.badArgument

local find, format, gsub, match = string.find, string.format, string.gsub, string.match

---HTTP and HTTPS. [HTTP](online/http.md) is the guide.
---@class moai.http
local http = {}

local replyMetatable, transferMetatable = {}, {}
---@type table<moai.http.Transfer, moai.Call>
local calls = setmetatable({}, { __mode = "k" })

local ESCAPES = {}
for code = 0, 255 do ESCAPES[string.char(code)] = format("%%%02X", code) end

---@param text string
---@return string
local function escape(text) return (gsub(text, "[^A-Za-z0-9._~-]", ESCAPES)) end

-- Returns the shortest text that reads back as the same number. `tostring` keeps only 14 digits.
---@param number number
---@return string
local function exactText(number)
  if number % 1 == 0 then return format("%.0f", number) end
  for digits = 15, 16 do
    local text = format("%." .. digits .. "g", number)
    if tonumber(text) == number then return text end
  end
  return format("%.17g", number)
end

---@param url string
---@param query any
---@return string
local function withQuery(url, query)
  if type(query) ~= "table" then arguments.raise "the option 'query' should be a table" end
  local fields = {}
  for name, value in pairs(query) do
    local kind = type(value)
    if type(name) ~= "string" or (kind ~= "string" and kind ~= "number" and kind ~= "boolean") then
      arguments.raise "the option 'query' should have strings, numbers and booleans by name"
    end
    local text = kind == "number" and exactText(value) or tostring(value)
    fields[#fields + 1] = escape(name) .. "=" .. escape(text)
  end
  if not fields[1] then return url end
  table.sort(fields)
  url = match(url, "^[^#]*")
  return url .. (find(url, "?", 1, true) and "&" or "?") .. table.concat(fields, "&")
end

---@param name string the function that has been called
---@param options any
---@param extra any
---@return moai.Call
local function begin(name, options, extra)
  if type(extra) == "table" then arguments.raise(format("'%s' takes one table, with the URL as its 'url'", name)) end
  if type(options) == "string" then options = { url = options } end
  check(name, 1, "table", options)
  local url, query = rawget(options, "url"), rawget(options, "query")
  if type(url) ~= "string" then arguments.raise "the option 'url' should be a string" end
  local call = {}
  call.id = native.start(call, query == nil and url or withQuery(url, query), options)
  return call
end

---@param call moai.Call
---@return moai.http.Reply?
---@return string?
local function awaitReply(call)
  local reply, problem = await(call)
  if not reply then return nil, problem end
  return getmetatable(reply) and reply or setmetatable(reply, replyMetatable)
end

---Sends a request, and suspends the coroutine until the reply is complete. Returns the reply, whatever its status, or
---nil and the reason why there is none. A string stands for a GET of that URL.
---@param options moai.http.Options|string
---@return moai.http.Reply? reply
---@return string? problem
function http.request(options, ...) return awaitReply(begin("request", options, ...)) end

---Sends a request, and returns at once. The request goes on whether or not the script keeps the transfer.
---@param options moai.http.Options|string
---@return moai.http.Transfer transfer
function http.start(options, ...)
  local transfer = setmetatable({}, transferMetatable)
  calls[transfer] = begin("start", options, ...)
  return transfer
end

---Trusts the certificate authorities in a PEM file from now on, besides the system's. It holds for `MOAIHttpTask` too.
---@param path string
function http.trust(path)
  check("trust", 1, "string", path)
  native.trust(path)
end

---Returns a text as one part of a URL's path, or as a value in a form. All but letters, digits and `-._~` is escaped.
---@param text string
---@return string escaped
function http.escape(text)
  check("escape", 1, "string", text)
  return escape(text)
end

---What `request` and `start` take.
---@class moai.http.Options
---@field url string
---@field query? table<string,string|number|boolean> # Is escaped, and added to the URL.
---@field method? string # "GET" by default, or "POST" if there is a body.
---@field headers? table<string,string|number>
---@field body? string
---@field json? any # Is sent as the body, with the type `application/json`.
---@field timeout? number # Seconds for the whole request. 30 by default, or 600 with `file`.
---@field maxBytes? integer # The largest body that is accepted. 16 MiB by default, or 1 GiB with `file`.
---@field redirects? boolean # Whether up to 10 redirects are followed. True by default.
---@field file? string # Gets the body of a successful reply. It is replaced only by a whole body, so not by a 206.
---@field authority? string # A PEM file of certificate authorities that this request also trusts.
---@field certificate? string # A PEM file with a client certificate.
---@field key? string # A PEM file with that certificate's private key.

---A server's reply.
---@class moai.http.Reply
---@field status integer
---@field ok boolean # Whether the status is from 200 to 299.
---@field headers table<string,string> # By their names in lower case. Repeated headers are joined with commas.
---@field body string # Decompressed. It is empty if it has gone to a file.
---@field url string # The URL after redirects.
local Reply = {}
replyMetatable.__index = Reply

---Returns the body's JSON object or array as `MOAIJsonParser.decode` does, or nil and the reason.
---@return table? value
---@return string? problem
function Reply:json()
  if type(self) ~= "table" or type(self.body) ~= "string" then badArgument("json", 0, "reply", self) end
  return native.decodeJson(self.body)
end

---A request that `start` has sent.
---@class moai.http.Transfer
local Transfer = {}
transferMetatable.__index = Transfer

---@param name string
---@param transfer any
---@return moai.Call
local function callOf(name, transfer) return calls[transfer] or badArgument(name, 0, "transfer", transfer) end

---Suspends the coroutine until the request has ended, and returns what `http.request` would.
---@return moai.http.Reply? reply
---@return string? problem
function Transfer:wait() return awaitReply(callOf("wait", self)) end

---Returns whether the request has ended, with or without a reply.
---@return boolean isDone
function Transfer:isDone() return callOf("isDone", self).isDone or false end

---Returns how many bytes of the body have come, and how many there are in all if that is known.
---@return integer received
---@return integer? total
function Transfer:progress()
  local call = callOf("progress", self)
  return call.received or 0, call.total
end

---Stops the request, unless it has ended. `wait` then returns nil and "cancelled". The server may have acted on it.
function Transfer:cancel() native.cancel(callOf("cancel", self).id) end

return http
