-- Keeps the characters and the chests in a database. A character belongs to whoever has its secret, which the player's
-- own machine makes and saves. So there is no name or password to guess.
local crypto, net, rpc, save = require "moai.crypto", require "moai.net", require "moai.rpc", require "moai.save"

local store = {}

-- Each server gets a different secret, so that its owner cannot use that secret on another server.
local getSecret = rpc.define("getSecret", "client", function()
  local name = "secret-" .. (net.role() == "client" and net.status().publicKey or "own")
  local saved = save.read(name)
  if not saved then
    saved = { secret = crypto.randomBytes(32) }
    save.write(name, saved)
  end
  return saved.secret
end)

-- A browser has no databases, so a game that is played alone there keeps nothing.
local hasDatabase = net.role() ~= "client" and MOAIEnvironment.osBrand ~= MOAIEnvironment.OS_BRAND_WEB
local db = hasDatabase and assert(require("moai.db").open(save.folder() .. "/dungeon.db"))

-- The gems that each cave's chest had when the server started, by depth.
---@type table<integer, table<string, integer>>
store.chests = {}
if db then
  assert(db:migrate {
    [[create table characters (id text primary key, color integer not null, depth integer not null, bag text not null);
      create table chests (depth integer primary key, gems text not null)]],
  })
  for _, row in ipairs(assert(db:query "select * from chests")) do
    store.chests[row.depth] = MOAIJsonParser.decode(row.gems)
  end
end

---@type table<string, moai.net.Peer>
local players = {}
net.on("disconnect", function(peer)
  if peer and players[peer.characterId] == peer then players[peer.characterId] = nil end
end)

-- Waits for a peer's secret and for its character. Returns nil if either does not come.
---@param peer moai.net.Peer
---@return { color: integer, depth: integer, bag: table<string, integer> }?
function store.load(peer)
  local secret, digest = getSecret:callOn(peer), MOAIHashWriter.new()
  if type(secret) ~= "string" or not peer:isConnected() then return nil end
  -- The database has only a digest, so a copy of the database unlocks no character.
  digest:openSHA256()
  digest:write(secret)
  local id = assert(digest:getHashHex())
  -- Games on one machine share their secret, and each gets its own character. A seat that is only held is taken over.
  while players[id] and players[id]:isConnected() do id = id .. "+" end
  if players[id] then players[id]:kick() end
  players[id], peer.characterId = peer, id

  ---@type table[]?, string?
  local rows, problem = {}, nil
  if db then rows, problem = db:query("select * from characters where id = ?", id) end
  if not rows then return print("cannot load a character: " .. problem) end
  local row = rows[1] or { color = peer.id % 256, depth = 1, bag = "{}" }
  return { color = row.color, depth = row.depth, bag = MOAIJsonParser.decode(row.bag) }
end

---@param gems table<string, integer> a replicated map
---@return string json
local function encode(gems)
  local plain = {}
  for sort, count in pairs(gems) do plain[sort] = count end
  return assert(MOAIJsonParser.encode(plain))
end

-- Writes a character and its cave's chest in one transaction, so that a crash cannot leave a gem in both. It waits.
---@param peer moai.net.Peer
---@param hero any
function store.keep(peer, hero)
  if not db then return end
  local color, bag, cave = hero.state.color, hero.state.bag, hero.state.cave.state
  local isKept, problem = db:transaction(function()
    db:execute("replace into characters values (?, ?, ?, ?)", peer.characterId, color, cave.depth, encode(bag))
    db:execute("replace into chests values (?, ?)", cave.depth, encode(cave.chest))
  end)
  if not isKept then print("cannot keep a character: " .. problem) end
end

return store
