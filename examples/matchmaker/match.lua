-- The game itself: tap as often as you can. Only a player with a ticket gets in, and the server counts the score.
local agones, crypto, net = require "moai.agones", require "moai.crypto", require "moai.net"
local protocol, store = require "protocol", require "store"

local MAX_TAPS_PER_SECOND = 20
-- Longer than a ticket lasts, with a match after it.
local PATIENCE_SECONDS = 60

local match = {}

---@param seconds number
local function wait(seconds)
  while seconds > 0 do seconds = seconds - coroutine.yield() end
end

---@param peer moai.net.Peer
local function play(peer)
  if not peer.player then return end
  peer.score = 0
  wait(protocol.MATCH_SECONDS)
  local score = peer.score
  peer.score = nil
  local isStored, problem = store.addScore(peer.player, score)
  peer:kick(isStored and ("you have scored %d"):format(score) or problem)
end

function protocol.handlers.tap(peer)
  if not peer.score or peer.score >= MAX_TAPS_PER_SECOND * protocol.MATCH_SECONDS then return end
  peer.score = peer.score + 1
  protocol.showScore:sendTo(peer, peer.score)
end

-- Starts to host matches, and returns the hook for `net.admit`.
---@param lobbyKey string the public key of the lobby's tickets
---@return fun(peer: moai.net.Peer, token: string): boolean, string?
function match.host(lobbyKey)
  local usedTickets = {}
  net.on("connect", play)
  return function(peer, token)
    local claims, problem = crypto.verifyTicket(lobbyKey, token)
    if not claims then return false, problem end
    if claims.server ~= net.status().publicKey then return false, "the ticket is for another server" end
    if usedTickets[claims.id] then return false, "the ticket has been used" end
    usedTickets[claims.id], peer.player = true, claims.account
    MOAICoroutine.new():run(function()
      wait(PATIENCE_SECONDS)
      usedTickets[claims.id] = nil
    end)
    return true
  end
end

-- Gives the server back once its match is over, whether or not the player has come.
function match.endUnderAgones()
  agones.on("allocate", function()
    wait(PATIENCE_SECONDS)
    agones.shutdown()
  end)
end

return match
