-- Prints all that it can learn of the world outside, and changes it.
local function slurp(name)
  local file, problem = io.open(name)
  if not file then return problem end
  local text = file:read "*a"
  file:close()
  return text
end

local function write(name, mode, text)
  local file = assert(io.open(name, mode))
  file:write(text)
  file:close()
end

print("arguments", arg[1], os.getenv "MOOD", MOAIEnvironment.osBrand)
print("chance", math.random(), MOAIMath.randSFMT(), MOAIEnvironment.generateGUID())
print("date", os.time(), os.date(), os.date("*t").hour, socket.gettime())
print("commands", io.popen("echo $$"):read "*l", os.execute "echo ran >> commands.txt")
print("files", slurp "visits.txt", slurp "absent.txt", dofile "progress.lua".level, slurp "level.txt")
print("folder", MOAIFileSystem.checkFileExists "absent.txt", unpack(MOAIFileSystem.listFiles "maps"))
print("xml", MOAIXmlParser.parseFile "maps/a.xml".type)
local stream = MOAIFileStream.new()
print("stream", stream:open "level.txt", stream:read(3))

write("visits.txt", "a", "again ")
write("progress.lua", "w", "local saved = { level = 2 } return saved")
print("changes", os.rename("level.txt", "old.txt"), slurp "visits.txt", dofile "progress.lua".level)

local buffer, queue, weak = MOAIDataBuffer.new(), MOAITaskQueue.new(), setmetatable({}, { __mode = "v" })
local step, hasLoaded = 0, false
buffer:loadAsync("maps/a.xml", queue, function()
  print("loaded", step, buffer:getString())
  buffer:saveAsync("Saved/copy.xml", queue, function() hasLoaded = true end)
end)

MOAICoroutine.new():run(function()
  while step < 30 or not hasLoaded do
    step = step + 1
    MOAITransform.new():setFinalizer(("finalized %d"):format(step))
    weak[step] = {}
    for i = 1, 300 do buffer.litter = ("x"):rep(2000) .. step .. "/" .. i end
    print(step, MOAISim.getDeviceTime(), os.clock(), collectgarbage "count", weak[1] ~= nil, MOAISim.getPerformance())
    coroutine.yield()
  end
  os.exit(3)
end)
