local cases, crypto = require "cases", require "moai.crypto"
local case, equal, fails, raises = cases.add, cases.equal, cases.fails, cases.raises

-- The seed is that of the first test vector in RFC 8032. OpenSSL has signed the ticket, and Argon2's reference
-- implementation has made the hash. They must stay valid.
local PUBLIC_KEY = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
local TICKET_1 = "moai1.32503680000.eyJuYW1lIjoiYWRhIn0."
  .. "fSb0inB3dPVd7FA3g-s8edMNI7aiQlQew0hnOo2GN1qXCC_A1GQT-rxN6eDGaJJM3GgjPmPybdLiOK-RlWC7DQ"
local HASH = "$argon2id$v=19$m=1024,t=2,p=1$DqC9EKnJJbS5GeiPynP70g$SZMAnl2HRQiLu5uEhe78KVw2O3ori9QLqLCkwc9l/fc"

case("a hash is salted, and accepts only its password", function()
  local hash = assert(crypto.hashPassword "hunter2\0é")
  assert(hash:find "^%$argon2id%$v=19%$m=65536,t=2," and hash ~= crypto.hashPassword "hunter2\0é")
  equal({ crypto.verifyPassword(hash, "hunter2\0é") }, { true })
  equal({ crypto.verifyPassword(hash, "hunter2") }, { false })
  equal({ crypto.verifyPassword(HASH, "hunter2") }, { true })
  fails("not an Argon2id hash", crypto.verifyPassword("hunter2", hash))
  fails("too much time or memory", crypto.verifyPassword(hash:gsub("m=65536", "m=99999999"), "hunter2"))
  fails("over 1024 bytes", crypto.hashPassword(("a"):rep(1025)))
  raises("string expected, got number)", crypto.hashPassword, 1234)
end)

case("a flood of passwords is refused beyond the limit, while the game goes on", function()
  local refusals, steps = 0, MOAISim.getElapsedFrames()
  for _ = 1, 400 do
    MOAICoroutine.new():run(function()
      local _, problem = crypto.hashPassword "hunter2"
      if problem == "128 passwords are waiting to be hashed already" then refusals = refusals + 1 end
    end)
  end
  repeat coroutine.yield() until refusals > 200
  assert(refusals <= 400 - 128 and MOAISim.getElapsedFrames() > steps)
end)

case("random bytes", function()
  equal({ #crypto.randomBytes(0), #crypto.randomBytes(2 ^ 20) }, { 0, 2 ^ 20 })
  assert(crypto.randomBytes(16) ~= crypto.randomBytes(16))
  raises("from 0 to 1048576", crypto.randomBytes, 2 ^ 20 + 1)
end)

case("a ticket has its claims until it expires", function()
  local key = assert(crypto.signingKey "keys/new.key")
  equal(crypto.signingKey("keys/new.key").publicKey, key.publicKey)
  local claims = { name = "\255é", roles = { "a", "b" } }
  local ticket, brief = assert(key:signTicket(claims, 600)), assert(key:signTicket({}, 0.01))
  equal(crypto.verifyTicket(key.publicKey, ticket), claims)
  fails("another key", crypto.verifyTicket(PUBLIC_KEY, ticket))
  fails("forged", crypto.verifyTicket(key.publicKey, (ticket:gsub("^moai1%.", "%09"))))
  fails("not a ticket", crypto.verifyTicket(key.publicKey, ""))
  fails("does not know", crypto.verifyTicket(key.publicKey, (ticket:gsub("^moai1", "moai2"))))
  fails("over 1024 bytes", key:signTicket({ ("a"):rep(1000) }, 1))
  fails("not a signing key", crypto.signingKey "crypto.lua")
  raises("and not a key", crypto.signingKey, key.publicKey)
  raises("64 hexadecimal digits", crypto.verifyTicket, "abc", ticket)
  raises("claims.f is a function", key.signTicket, key, { f = print }, 1)
  cases.sleep(1.1)
  fails("expired", crypto.verifyTicket(key.publicKey, brief))
end)

case("a ticket of format 1 is valid", function() equal(crypto.verifyTicket(PUBLIC_KEY, TICKET_1), { name = "ada" }) end)
