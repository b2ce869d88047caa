-- Accounts, a leaderboard and matches. docs/online/accounts.md is the guide.
--
--   moai-host examples/matchmaker --server             the lobby, which also hosts the matches
--   moai-host examples/matchmaker -- localhost         a player; add the lobby's public key for another machine
--   moai-host examples/matchmaker --server -- match    one server of a fleet
local net = require "moai.net"

if net.role() ~= "server" then
  require("client").start(arg[1], arg[2])
  return
end

local match, store = require "match", require "store"
store.open(os.getenv "DATABASE_URL" or "Saved/players.db")

if arg[1] == "match" then
  local lobbyKey = assert(os.getenv "TICKET_PUBLIC_KEY", "set TICKET_PUBLIC_KEY to the key that the lobby prints")
  net.admit(match.host(lobbyKey))
  match.endUnderAgones()
  return
end

local key = assert(require("moai.crypto").signingKey(os.getenv "TICKET_KEY" or "Saved/ticket.key"))
print("tickets are signed with " .. key.publicKey)
local allocator = require("allocator").fromEnvironment()
require("lobby").serve(key, allocator)

local admitToMatch = not allocator and match.host(key.publicKey)
net.admit(function(peer, token)
  if token == require("protocol").LOBBY_TOKEN then return true end
  if not admitToMatch then return false, "this is a lobby" end
  return admitToMatch(peer, token)
end)
