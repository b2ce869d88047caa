local _, private = ...
local native, arguments = private.dbNative, private.arguments
local check, badArgument, raise = arguments.check, arguments.badArgument, arguments.raise

local getmetatable, running, select, setmetatable, type = getmetatable, coroutine.running, select, setmetatable, type
local next, pairs, status = next, pairs, coroutine.status

-- How often a transaction runs before its conflicts with others count as a failure.
local MAX_ATTEMPTS = 64

local databaseMetatable, resultMetatable, blobMetatable = {}, {}, {}
local integerMetatable = {
  __tostring = function(integer) return integer.digits end,
  __eq = function(a, b) return a.digits == b.digits end,
  __concat = function(a, b) return tostring(a) .. tostring(b) end,
}
local batches = private.runPart("batches", private, integerMetatable)

---@class (private) moai.db.Record
---@field handle? integer # Until the database is closed.
---@field isPostgres boolean
---@field transactions table<any, moai.db.Transaction> # By coroutine.

---@type table<moai.db.Database, moai.db.Record>
local records = setmetatable({}, { __mode = "k" })
-- The handles of the databases that have not been closed, whether or not the game still has them.
---@type table<integer, true>
local handles = {}

-- Closes the databases that have been collected.
local function releaseLostHandles()
  local kept = {}
  for _, record in pairs(records) do
    if record.handle then kept[record.handle] = true end
  end
  for handle in pairs(handles) do
    if not kept[handle] then native.release(handle) end
  end
  handles = kept
end

---SQL databases: SQLite, which is built in, and PostgreSQL. [Databases](online/databases.md) is the guide.
---@class moai.db
local db = {}

---Opens an SQLite file, which is made if need be, or `":memory:"`, or a `postgres://` URL. Returns the database, or nil
---and the reason. Like the database's methods, it suspends the coroutine.
---@param name string
---@param options? moai.db.Options
---@return moai.db.Database? database
---@return string? problem
function db.open(name, options)
  check("open", 1, "string", name)
  releaseLostHandles()
  local handle, isPostgres = native.open(name, options)
  local problem = batches.run(handle, {}).problem
  if problem then
    native.forget(handle)
    return nil, problem
  end
  local database = setmetatable({ kind = isPostgres and "postgres" or "sqlite" }, databaseMetatable)
  records[database] = { handle = handle, isPostgres = isPostgres, transactions = setmetatable({}, { __mode = "k" }) }
  handles[handle] = true
  return database
end

---Returns a parameter that is stored as a blob. A plain string is stored as text if it is UTF-8 with no zero byte.
---@param bytes string
---@return table blob
function db.blob(bytes)
  check("blob", 1, "string", bytes)
  return setmetatable({ bytes = bytes }, blobMetatable)
end

---Returns a 64-bit integer with these decimal digits. Rows have such values for integers beyond 2^53, which a Lua
---number cannot hold. They can be parameters, and work with `tostring`, `..` and `==`.
---@param digits string
---@return table integer
function db.integer(digits)
  check("integer", 1, "string", digits)
  local shortest = native.normalizeInteger(digits) or badArgument("integer", 1, "a 64-bit integer in digits", digits)
  return setmetatable({ digits = shortest }, integerMetatable)
end

---What `open` takes.
---@class moai.db.Options
---@field timeout? number # The longest wait for a connection, statement, or pause in a transaction. 10 s by default.
---@field connections? integer # The most connections to PostgreSQL. 4 by default.
---@field readOnly? boolean
---@field authority? string # A PEM file of certificate authorities that may have signed PostgreSQL's certificate.

---What `execute` returns.
---@class moai.db.Result
---@field changes? integer # Rows inserted, updated or deleted. In a transaction, reading it waits for the statement.

function resultMetatable.__index(result, key)
  if key ~= "changes" then return nil end
  local transaction, call, position = rawget(result, 1), rawget(result, 2), rawget(result, 3)
  batches.flush(transaction)
  return call.changes and call.changes[position]
end

---An open database. Each `?` in its SQL stands for the next of the values after it.
---@class moai.db.Database
---@field kind "sqlite"|"postgres"
local Database = {}
databaseMetatable.__index = Database

-- Returns a database's record, and the transaction that this coroutine is in.
---@param name string the method that has been called
---@param database any
---@return moai.db.Record
---@return moai.db.Transaction?
local function find(name, database)
  local record = records[database] or raise(string.format("'%s' is a method of a database; call it with a colon", name))
  if not record.handle then raise "the database is closed" end
  local transactions = record.transactions
  local own = transactions[running() or record]
  if own or not next(transactions) or private.canSuspend() then return record, own end
  -- A coroutine that a transaction's function has resumed, such as an iterator, is in that transaction.
  for thread, transaction in pairs(transactions) do
    if thread == record or status(thread) == "normal" then return record, transaction end
  end
  return record
end

-- A batch repeats its SQL, which is then checked only once.
local checkedSql

---@param name string the method that has been called
---@param statement moai.db.Statement
local function checkStatement(name, statement)
  check(name, 1, "string", statement[2])
  if statement[2] ~= checkedSql then
    if not native.isUtf8(statement[2]) then raise "the SQL is not UTF-8; pass other bytes as a parameter" end
    checkedSql = statement[2]
  end
  for position = 1, statement[3] do
    local value = statement[position + 3]
    local kind = type(value)
    if kind ~= "string" and kind ~= "number" and kind ~= "boolean" and kind ~= "nil" then
      local metatable = getmetatable(value)
      if metatable ~= integerMetatable and metatable ~= blobMetatable and not rawequal(value, private.jsonNull) then
        badArgument(name, position + 1, "nil, boolean, number, string, db.blob or db.integer", value)
      end
    end
  end
end

---@param name string the method that has been called
---@param database any
---@param statement moai.db.Statement
---@return table[]? rows
---@return string? problem
local function query(name, database, statement)
  local record, transaction = find(name, database)
  checkStatement(name, statement)
  local call
  if transaction then
    call = batches.add(transaction, statement)
    batches.flush(transaction)
  else
    call = batches.run(record.handle, { statement })
  end
  local problem = transaction and transaction.problem or call.problem
  if problem then return nil, problem end
  return call.result
end

---Runs one statement, and returns its result, or nil and the reason. In a transaction the statement is only queued: if
---it fails, a later call and the transaction return the reason.
---@param sql string
---@param ... any
---@return moai.db.Result? result
---@return string? problem
function Database:execute(sql, ...)
  local record, transaction = find("execute", self)
  local statement = { "execute", sql, select("#", ...), ... }
  checkStatement("execute", statement)
  if transaction then
    if transaction.problem then return nil, transaction.problem end
    local call, position = batches.add(transaction, statement)
    return (setmetatable({ transaction, call, position }, resultMetatable))
  end
  local call = batches.run(record.handle, { statement })
  if call.problem then return nil, call.problem end
  return { changes = call.changes[1] }
end

---Runs one statement, and returns a list of its rows, or nil and the reason. A row has its values by column name, and
---NULL is nil.
---@param sql string
---@param ... any
---@return table[]? rows
---@return string? problem
function Database:query(sql, ...) return query("query", self, { "query", sql, select("#", ...), ... }) end

---@param ... any
---@return table
local function pack(...) return { n = select("#", ...), ... } end

-- Runs a transaction's body, and returns the results of `pcall`. If the body fails, the transaction gets a problem.
---@param transaction moai.db.Transaction
---@param body function
---@param database moai.db.Database
---@return table
local function runBody(transaction, body, database)
  local results = pack(pcall(body, database))
  local hasReturned, first, reason = results[1], results[2], results[3]
  -- An error often comes from using the nil that a failed statement has returned.
  local problem = transaction.problem
  local isText = type(first) == "string"
  if not hasReturned and isText and type(problem) == "string" and not string.find(first, problem, 1, true) then
    results[2] = string.format("%s (the transaction had failed: %s)", first, problem)
  end
  if not hasReturned or first == false or (first == nil and reason ~= nil) then
    transaction.problem = transaction.problem or hasReturned and reason or "the transaction was rolled back"
  end
  return results
end

---@param name string the method that has been called
---@param database moai.db.Database
---@param isolation "serializable"|"migration"
---@param body function
---@return true? isCommitted
---@return any ...
local function transact(name, database, isolation, body)
  local record, transaction = find(name, database)
  local results
  if transaction then
    results = runBody(transaction, body, database)
  else
    local thread, handle, attempts = running() or record, record.handle, 0
    repeat
      transaction, attempts = batches.begin(handle, isolation), attempts + 1
      record.transactions[thread] = transaction
      results = runBody(transaction, body, database)
      record.transactions[thread] = nil
      batches.finish(transaction)
    until not transaction.isConflict or attempts == MAX_ATTEMPTS or not record.handle
  end
  if not results[1] then error(results[2], 0) end
  if transaction.problem then return nil, transaction.problem end
  return unpack(results, 1, results.n)
end

---Runs a function, and commits all the statements that its coroutine gives meanwhile, or none of them. Returns true and
---the function's results. If a statement fails, or the function returns false or nil and a reason, it returns nil and
---the reason. An error is raised again. On PostgreSQL, a function that conflicts with another transaction runs again.
---@param body fun(database: moai.db.Database): ...
---@return true? isCommitted
---@return any ...
function Database:transaction(body)
  check("transaction", 1, "function", body)
  return transact("transaction", self, "serializable", body)
end

---@param migration string|function
---@return string? digest
local function digestOf(migration) return type(migration) == "string" and native.digestSql(migration) or nil end

---Brings the schema up to date, in one transaction. Each migration is SQL with any number of statements, a table with
---such SQL under `sqlite` and `postgres`, or a function. Its position in the list is its number, and it runs only once.
---Returns how many migrations have now run, or nil and the reason.
---@param migrations (string|table|function)[]
---@return integer? count
---@return string? problem
function Database:migrate(migrations)
  local record, transaction = find("migrate", self)
  if transaction then raise "migrations cannot run in a transaction, since they need their own" end
  check("migrate", 1, "table", migrations)
  local steps = {}
  for number = 1, #migrations do
    local step = migrations[number]
    if type(step) == "table" then step = step[record.isPostgres and "postgres" or "sqlite"] end
    if type(step) ~= "string" and type(step) ~= "function" then
      raise(string.format("migration %d should be SQL, a function, or a table with SQL for each database", number))
    end
    steps[number] = step
  end
  local current
  local isCommitted, outcome = transact("migrate", self, "migration", function()
    Database.execute(self, "create table if not exists moai_migrations (number integer primary key, digest text)")
    local rows, problem = Database.query(self, "select digest from moai_migrations order by number")
    if not rows then return nil, problem end
    local done = #rows
    if done > #steps then
      return nil, string.format("the database has had %d migrations, and this program knows only %d", done, #steps)
    end
    for number, row in ipairs(rows) do
      if row.digest ~= digestOf(steps[number]) then native.warnOfEdit(number) end
    end
    for number = done + 1, #steps do
      local step = steps[number]
      current = number
      if type(step) == "function" then
        Database.transaction(self, step)
      else
        query("migrate", self, { "script", step, 0 })
      end
      if not Database.query(self, "insert into moai_migrations values (?, ?)", number, digestOf(step)) then return end
    end
    current = nil
    return #steps - done
  end)
  if isCommitted then return outcome end
  return nil, current and string.format("migration %d: %s", current, tostring(outcome)) or outcome
end

---Closes the database, once the statements that it has been given have run. The runtime does this at its exit, and
---`open` does it for databases that have been collected.
function Database:close()
  local record, transaction = find("close", self)
  if transaction then raise "a database cannot be closed in its own transaction" end
  local call, handle = {}, assert(record.handle)
  record.handle, handles[handle] = nil, nil
  call.id = native.close(call, handle, batches.newSequence())
  private.await(call)
  native.forget(handle)
end

return db
