-- The players' accounts and scores. The same SQL serves SQLite and PostgreSQL.
local MIGRATIONS = {
  "create table players (name text primary key, hash text not null)",
  [[alter table players add column best integer not null default 0;
    create index players_by_best on players (best desc, name)]],
}

local store = {}
---@type moai.db.Database
local db

-- A player learns only that something has failed. The reason is for the log.
---@param problem? string
---@return nil
---@return string
local function unavailable(problem)
  print("the database has failed: " .. tostring(problem))
  return nil, "the server has a problem; try again later"
end

---@param name string a file or a URL
function store.open(name)
  db = assert(require("moai.db").open(name))
  assert(db:migrate(MIGRATIONS))
end

---@param name string
---@param hash string
---@return boolean? isAdded
---@return string? problem
function store.add(name, hash)
  local sql = "insert into players (name, hash) values (?, ?) on conflict do nothing"
  local result, problem = db:execute(sql, name, hash)
  if not result then return unavailable(problem) end
  if result.changes == 0 then return nil, "that name is taken" end
  return true
end

---@param name string
---@return string? hash
---@return string? problem
function store.hashOf(name)
  local rows, problem = db:query("select hash from players where name = ?", name)
  if not rows then return unavailable(problem) end
  if not rows[1] then return nil, "no such player" end
  return rows[1].hash
end

---@param name string
---@param score integer
---@return boolean? isStored
---@return string? problem
function store.addScore(name, score)
  local result, problem = db:execute("update players set best = ? where name = ? and best < ?", score, name, score)
  if not result then return unavailable(problem) end
  return true
end

---@return { name: string, best: integer }[]? leaders
---@return string? problem
function store.leaders()
  local rows, problem = db:query "select name, best from players where best > 0 order by best desc, name limit 10"
  if not rows then return unavailable(problem) end
  return rows
end

return store
