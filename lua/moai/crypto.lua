local _, private = ...
local native, await, arguments = private.cryptoNative, private.await, private.arguments
local check, badArgument = arguments.check, arguments.badArgument

local MAX_RANDOM_BYTES, MAX_TICKET_SECONDS = 2 ^ 20, 1e9

---Password hashes, random bytes and signed tickets, from libsodium. [Accounts](online/accounts.md) is the guide.
---@class moai.crypto
local crypto = {}

local keyMetatable = {}
---@type table<moai.crypto.SigningKey, string>
local paths = setmetatable({}, { __mode = "k" })

-- Unlike `check`, it never repeats the value, which may be a password.
---@param name string
---@param position integer
---@param value any
local function checkSecret(name, position, value)
  if type(value) == "string" then return end
  arguments.raise(string.format("bad argument #%d to '%s' (string expected, got %s)", position, name, type(value)))
end

---@param password string
---@param hash? string
---@return any result
---@return string? problem
local function run(password, hash)
  local call = {}
  call.id = native.password(call, password, hash)
  return await(call)
end

---Returns a salted Argon2id hash to store, or nil and the reason. It suspends the coroutine for about 0.1 s.
---@param password string
---@return string? hash
---@return string? problem
function crypto.hashPassword(password)
  checkSecret("hashPassword", 1, password)
  return run(password)
end

---Returns whether a hash was made from this password, or nil and the reason. It takes as long as `hashPassword`.
---@param hash string
---@param password string
---@return boolean? isRight
---@return string? problem
function crypto.verifyPassword(hash, password)
  checkSecret("verifyPassword", 1, hash)
  checkSecret("verifyPassword", 2, password)
  return run(password, hash)
end

---Returns up to 1 MiB of bytes that nobody can predict, whatever `--seed` says.
---@param count integer
---@return string bytes
function crypto.randomBytes(count)
  if type(count) ~= "number" or count < 0 or count > MAX_RANDOM_BYTES or count % 1 ~= 0 then
    badArgument("randomBytes", 1, string.format("a whole number from 0 to %d", MAX_RANDOM_BYTES), count)
  end
  return native.randomBytes(count)
end

---Returns the key in a file, or nil and the reason. If there is no such file, it is made, for only its owner to read.
---@param path string
---@return moai.crypto.SigningKey? key
---@return string? problem
function crypto.signingKey(path)
  check("signingKey", 1, "string", path)
  path = native.keyPath(path)
  local publicKey, problem = native.publicKey(path)
  if not publicKey then return nil, problem end
  local key = setmetatable({ publicKey = publicKey }, keyMetatable)
  paths[key] = path
  return key
end

---Returns the claims of a ticket that this key has signed and that has not expired, or nil and the reason.
---@param publicKey string
---@param ticket string
---@return table? claims
---@return string? problem
function crypto.verifyTicket(publicKey, ticket)
  check("verifyTicket", 1, "string", publicKey)
  check("verifyTicket", 2, "string", ticket)
  return native.verifyTicket(publicKey, ticket)
end

---An Ed25519 key. Its secret half stays in its file, and out of Lua and of recordings.
---@class moai.crypto.SigningKey
---@field publicKey string # 64 hexadecimal digits, which are all that `verifyTicket` needs.
local SigningKey = {}
keyMetatable.__index = SigningKey

---Returns a ticket that is valid for this many seconds, or nil and the reason. The claims are plain data, as in a save.
---Anyone can read them, and nobody can change them. A ticket has at most 1,024 bytes, so it fits in a client's `token`.
---@param claims table
---@param seconds number
---@return string? ticket
---@return string? problem
function SigningKey:signTicket(claims, seconds)
  local path = paths[self] or badArgument("signTicket", 0, "signing key", self)
  check("signTicket", 1, "table", claims)
  local isLifetime = type(seconds) == "number" and seconds > 0 and seconds <= MAX_TICKET_SECONDS
  if not isLifetime then badArgument("signTicket", 2, "a number of seconds above 0", seconds) end
  return native.signTicket(path, claims, seconds)
end

return crypto
