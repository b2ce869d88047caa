local at, cases = require "addresses", require "cases"
local case, equal = cases.add, cases.equal

local function newTask(url)
  local task = MOAIHttpTask.new()
  task:setUrl(url)
  return task
end

-- Returns the code that the callback gets, and the body.
local function perform(task, begin, ...)
  local code
  task:setCallback(function(same, given) code = same == task and not task:isBusy() and given end)
  task[begin or "performAsync"](task, ...)
  assert(task:isBusy())
  repeat coroutine.yield() until code
  equal(task:getResponseCode(), code)
  return { code, task:getString() }
end

case("a GET has its body, size, headers and progress", function()
  local task = MOAIHttpTask.new()
  equal({ task:getResponseCode(), task:getSize(), task:getProgress(), task:getString() }, { 0, 0, 0 })
  equal(perform(task, "httpGet", at.plain .. "/hello", nil, true), { 200, "hello" })
  equal({ task:getSize(), task:getProgress(), task:getResponseHeader "X-TWICE" }, { 5, 1, "a, b" })
  equal(task:getResponseHeader "none", nil)
  equal(perform(task, "httpGet", at.plain:sub(8) .. "/line", "mine"), { 200, "localhost /line mine" })
  perform(task, "httpGet", at.plain .. "/xml")
  equal(task:parseXml(), { type = "score", attributes = { name = "ada" }, value = "3" })
end)

case("a body is a string or a buffer, and goes as a form unless a header says otherwise", function()
  local task, buffer = MOAIHttpTask.new(), MOAIDataBuffer.new()
  buffer:setString "\0\255"
  equal(perform(task, "httpPost", at.scripted .. "/echo", buffer), { 200, "\0\255" })
  equal(task:getResponseHeader "content-type", "application/x-www-form-urlencoded")
  task = newTask(at.scripted .. "/echo")
  task:setBody "{}"
  task:setHeader("Content-Type", "application/json")
  task:setHeader("Content-Length", "99")
  equal({ perform(task), task:getResponseHeader "content-type" }, { { 200, "{}" }, "application/json" })
end)

case("each verb is sent", function()
  local task, replies = newTask(at.plain .. "/files/note"), {}
  for position, verb in ipairs { "PUT", "GET", "HEAD", "POST", "DELETE" } do
    task:setBody(verb ~= "DELETE" and "text" or nil)
    task:setVerb(MOAIHttpTask["HTTP_" .. verb])
    replies[position] = perform(task)
  end
  equal(replies, { { 201 }, { 200, "text" }, { 200 }, { 405 }, { 204 } })
end)

case("errors lose their bodies, and redirects are not followed, until the task is told otherwise", function()
  local task = newTask(at.plain .. "/missing")
  equal(perform(task), { 404 })
  task:setFailOnError(false)
  equal(perform(task), { 404, "no such thing" })
  task:setUrl(at.plain .. "/same")
  equal(perform(task)[1], 307)
  task:setFollowRedirects(true)
  equal(perform(task), { 200, "GET||||" })
end)

case("cookies go through a file", function()
  local task = newTask(at.plain .. "/cookie")
  task:setCookieDst "cookies.txt"
  task:setFollowRedirects(true)
  equal(perform(task), { 200, "GET|||session=1|" })
  task = newTask(at.plain .. "/seen")
  equal(perform(task), { 200, "GET||||" })
  task:setCookieSrc "cookies.txt"
  equal(perform(task), { 200, "GET|||session=1|" })
end)

case("a stream takes the body", function()
  local task, stream = newTask(at.plain .. "/hello"), MOAIMemStream.new()
  stream:open()
  task:setStream(stream)
  equal(perform(task), { 200 })
  stream:seek(0)
  equal(stream:read(), "hello")
end)

case("a task with no reply has the code 0", function()
  equal(perform(newTask(at.closed)), { 0 })
  equal(perform(newTask(at.secure .. "/hello")), { 0 })
  local task = newTask(at.scripted .. "/silent")
  task:setTimeout(0.1)
  equal(perform(task), { 0 })
  require("moai.http").trust "ca.pem"
  equal(perform(newTask(at.secure .. "/hello")), { 200, "hello" })
end)

case("a synchronous task has called back when it returns, and its callback may use it again", function()
  local task, bodies = newTask(at.plain .. "/hello"), {}
  task:setCallback(function()
    bodies[#bodies + 1] = task:getString()
    if #bodies == 1 then task:httpPost(at.scripted .. "/echo", "again", nil, false, true) end
  end)
  task:performSync()
  equal(bodies, { "hello", "again" })
end)

case("a task goes on when the script drops it, and is then collected", function()
  local tasks, count = setmetatable({ newTask(at.plain .. "/hello") }, { __mode = "v" }), 0
  tasks[1]:setCallback(function() count = count + 1 end)
  tasks[1]:performAsync()
  tasks[1]:performAsync()
  repeat
    collectgarbage()
    coroutine.yield()
  until not tasks[1]
  equal(count, 1)
end)
