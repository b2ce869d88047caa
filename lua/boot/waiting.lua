-- Waits for calls that end later, such as requests and queries. Rust fills in each call's table.
local native, private = ...

local running, yield = coroutine.running, coroutine.yield

---@class (private) moai.Call
---@field id? number
---@field isDone? boolean
---@field result? any
---@field problem? string
---@field [string] any

-- Rust keeps the tables of unfinished calls here.
private.waitingCalls = {}

---@return boolean
function private.canSuspend() return native.canSuspend(running()) end

-- Suspends the coroutine until a call has ended. Where that is impossible, the whole game waits.
---@param call moai.Call
---@return any result
---@return string? problem
function private.await(call)
  if not call.isDone and not native.canSuspend(running()) then native.blockOnCall(call.id) end
  while not call.isDone do yield() end
  if call.problem then return nil, call.problem end
  return call.result
end
