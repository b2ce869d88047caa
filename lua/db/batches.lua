-- Sends statements to a database in batches. A transaction queues its statements, so that thousands go in one step.
local private, integerMetatable = ...
local native, await = private.dbNative, private.await

local ipairs, running, setmetatable = ipairs, coroutine.running, setmetatable

-- A transaction sends its queue once it is this long, and goes on while the database works.
local BATCH_LENGTH = 1000
-- It waits once this many of its batches have no answer, which bounds its memory.
local MAX_UNANSWERED = 64

-- Its mode, its SQL, the number of its parameters, and those.
---@alias moai.db.Statement any[]

---@class (private) moai.db.Transaction
---@field handle integer
---@field isolation? "serializable"|"migration" # Until the first batch is sent.
---@field sequence? integer # From then on.
---@field sent integer # Batches.
---@field queue moai.db.Statement[]
---@field call moai.Call # The call that the queue will become.
---@field unanswered moai.Call[]
---@field problem? string # The first failure.
---@field isConflict? boolean

local batches = {}

local lastSequence = 0

-- Returns the next sequence number. Statements and transactions get a connection in the order of these.
---@return integer
function batches.newSequence()
  lastSequence = lastSequence + 1
  return lastSequence
end

-- Waits for a batch, and returns the rows of its query.
---@param call moai.Call
---@return table[]? rows
---@return string? problem
local function awaitRows(call)
  local rows, problem = await(call)
  if not rows then return nil, problem end
  for _, integer in ipairs(call.integers) do setmetatable(integer, integerMetatable) end
  return rows
end

-- Runs statements that are in no transaction.
---@param handle integer
---@param statements moai.db.Statement[]
---@return moai.Call
function batches.run(handle, statements)
  local call = {}
  call.id = native.run(call, handle, batches.newSequence(), statements, (running()))
  awaitRows(call)
  return call
end

---@param handle integer
---@param isolation "serializable"|"migration"
---@return moai.db.Transaction
function batches.begin(handle, isolation)
  return { handle = handle, isolation = isolation, sent = 0, queue = {}, call = {}, unanswered = {} }
end

-- Waits until at most this many batches have no answer, and notes the first failure.
---@param transaction moai.db.Transaction
---@param most integer
local function settle(transaction, most)
  local unanswered = transaction.unanswered
  while unanswered[1] and (#unanswered > most or unanswered[1].isDone) do
    local call = table.remove(unanswered, 1)
    if not awaitRows(call) and not transaction.problem then
      transaction.problem, transaction.isConflict = call.problem, call.isConflict
    end
  end
end

---@param transaction moai.db.Transaction
---@param ending? "commit"|"rollback"
local function send(transaction, ending)
  local call = transaction.call
  local marker = { isolation = transaction.isolation, before = transaction.sent, ending = ending }
  transaction.sequence, transaction.sent = transaction.sequence or batches.newSequence(), transaction.sent + 1
  call.id = native.run(call, transaction.handle, transaction.sequence, transaction.queue, running(), marker)
  transaction.isolation, transaction.queue, transaction.call = nil, {}, {}
  table.insert(transaction.unanswered, call)
end

-- Queues a statement. Returns the call that will have its result, and its position there.
---@param transaction moai.db.Transaction
---@param statement moai.db.Statement
---@return moai.Call call
---@return integer position
function batches.add(transaction, statement)
  local queue, call = transaction.queue, transaction.call
  local position = #queue + 1
  queue[position] = statement
  if position == BATCH_LENGTH then
    send(transaction)
    settle(transaction, MAX_UNANSWERED)
  end
  return call, position
end

-- Waits until all that a transaction has queued has run.
---@param transaction moai.db.Transaction
function batches.flush(transaction)
  if transaction.queue[1] and not transaction.problem then send(transaction) end
  settle(transaction, 0)
end

-- Commits a transaction, or rolls it back if it has a problem.
---@param transaction moai.db.Transaction
function batches.finish(transaction)
  -- The commit need not wait for the answers before it, since it fails if a batch has failed or has not arrived.
  settle(transaction, MAX_UNANSWERED)
  if transaction.problem then
    transaction.queue, transaction.call = {}, {}
    if not transaction.sequence then return end
  end
  send(transaction, transaction.problem and "rollback" or "commit")
  settle(transaction, 0)
end

return batches
