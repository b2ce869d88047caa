-- Registers players, logs them in, and sends them to matches.
local crypto, net = require "moai.crypto", require "moai.net"
local protocol, store = require "protocol", require "store"

local MIN_PASSWORD_BYTES, TICKET_SECONDS = 8, 30
-- Each address may have a few passwords hashed at once, and then one in each interval. That slows guessing down, and
-- keeps one client from filling the queue of hashes.
local ATTEMPT_BURST, ATTEMPT_SECONDS = 10, 6

local lobby = {}

-- For each address, the time at which its attempts will have been forgotten.
---@type table<string, number>
local forgottenAt = {}

---@param address string
---@return boolean
local function mayAttempt(address)
  local now = MOAISim.getElapsedTime()
  local time = math.max(forgottenAt[address] or now, now) + ATTEMPT_SECONDS
  if time - now > ATTEMPT_BURST * ATTEMPT_SECONDS then return false end
  forgottenAt[address] = time
  return true
end

local function forgetOldAttempts()
  for address, time in pairs(forgottenAt) do
    if time < MOAISim.getElapsedTime() then forgottenAt[address] = nil end
  end
end

-- Lets each peer have one call under way, so that nobody can flood the database.
---@param handler function
---@return function
local function oneAtATime(handler)
  return function(peer, ...)
    if peer.isWaiting then return nil, "wait for the last answer" end
    peer.isWaiting = true
    local result, problem = handler(peer, ...)
    peer.isWaiting = false
    return result, problem
  end
end

-- Returns a handler that logs its peer in if `check` accepts the name and the password.
---@param check fun(name: string, password: string): boolean?, string?
---@return function
local function loginHandler(check)
  return oneAtATime(function(peer, name, password)
    if #name > 16 or not name:find "^[A-Za-z0-9_]+$" then return nil, "a name has 1 to 16 letters or digits" end
    if not mayAttempt(peer.address) then return nil, "too many attempts; wait a minute" end
    local isAccepted, problem = check(name:lower(), password)
    if not isAccepted then return nil, problem end
    peer.account = name:lower()
    return true
  end)
end

protocol.handlers.register = loginHandler(function(name, password)
  if #password < MIN_PASSWORD_BYTES then return nil, "a password has at least 8 characters" end
  local hash, problem = crypto.hashPassword(password)
  if not hash then return nil, problem end
  return store.add(name, hash)
end)

protocol.handlers.logIn = loginHandler(function(name, password)
  local hash, problem = store.hashOf(name)
  if not hash then return nil, problem end
  local isRight, failure = crypto.verifyPassword(hash, password)
  return isRight, failure or "wrong password"
end)

protocol.handlers.leaders = oneAtATime(store.leaders)

-- With no allocator, the lobby hosts the matches itself.
---@param key moai.crypto.SigningKey
---@param allocate? fun(): { address: string, key: string }?, string?
function lobby.serve(key, allocate)
  net.on("disconnect", forgetOldAttempts)
  protocol.handlers.findMatch = oneAtATime(function(peer)
    if not peer.account then return nil, "log in first" end
    -- A match takes a whole server, so asking again gives the same one for as long as its ticket lasts.
    if peer.place and MOAISim.getElapsedTime() < peer.placeExpiry then return peer.place end
    ---@type table?, string?
    local place, problem = { key = net.status().publicKey }, nil
    if allocate then place, problem = allocate() end
    if not place then return nil, problem end
    local claims = { account = peer.account, server = place.key, id = MOAIDataBuffer.hexEncode(crypto.randomBytes(12)) }
    place.ticket = assert(key:signTicket(claims, TICKET_SECONDS))
    peer.place, peer.placeExpiry = place, MOAISim.getElapsedTime() + TICKET_SECONDS
    return place
  end)
end

return lobby
