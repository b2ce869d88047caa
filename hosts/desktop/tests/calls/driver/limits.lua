-- Keeps the calls within the scratch folder and off the machine's network, and keeps the driver running.
local settings = require "settings"

local limits = {}

-- Each episode has a working folder of its own, so that the mounts of earlier ones are out of its way.
local home, homeCount = settings.root .. "/work0", 0
local Files, Sim = {}, {}
for name, value in pairs(MOAIFileSystem) do Files[name] = value end
for name, value in pairs(MOAISim) do Sim[name] = value end
local FrameBuffer = MOAIFrameBuffer.getInterfaceTable()
local setInterface = FrameBuffer.setInterface

local function takesText(declared)
  for _, parameter in ipairs(declared.parameters) do
    if parameter.kind:find "string" or parameter.kind:find "^table" then return true end
  end
end

-- Sockets are opened only under `moai-host test`, whose network is within the process. There the modules are driven,
-- with what their entities are made of, except for the two that only draw.
function limits.allows(declared)
  local owner = declared.owner
  local isForTests = owner.module ~= nil and owner.module.name == "moai.test"
  if isForTests or settings.isTestItself then return isForTests and settings.isTestItself end
  local opensSocket = declared.label == "moai.net.listen" or declared.label == "moai.net.connect"
  if not settings.isNetworked then return not opensSocket end
  if owner.module then return owner.module.name ~= "moai.stage" and owner.module.name ~= "moai.ui" end
  return (owner.name:find "^MOAITransform" or owner.name == "MOAINode") and not takesText(declared)
end

local function goHome()
  pcall(Files.mountVirtualDirectory, home)
  pcall(Files.affirmPath, home)
  assert(Files.setWorkingDirectory(home))
end

local PARTINGS = { close = true, connect = true, kick = true, listen = true }

local TAKES_URL = { httpGet = true, httpPost = true, setUrl = true }

-- Returns whether the call may be made now.
function limits.prepare(declared, arguments)
  -- A task would take any word or number for the name of a host. With this scheme, its request is refused.
  for position = 1, TAKES_URL[declared.name] and 2 or 0 do
    local value = arguments[position]
    if type(value) == "string" or type(value) == "number" then arguments[position] = "none://" .. value end
  end
  -- A test may ask for years of steps.
  for position = 1, settings.isTestItself and 3 or 0 do
    local value = arguments[position]
    if type(value) == "number" and value > 1 and value < 2 ^ 31 then arguments[position] = 0.05 end
    if type(value) == "string" then arguments[position] = value:sub(1, 20) end
  end
  if not settings.isNetworked and takesText(declared) then goHome() end
  return not (settings.isNetworked and limits.keepsPeers and PARTINGS[declared.name])
end

function limits.restore()
  Sim.pauseTimer(false)
  Sim.setStepMultiplier(1)
  -- Left to itself, the collector would run at other moments in each run, since the JIT's garbage varies.
  if not settings.isThorough then Sim.setGCActive(false) end
end

-- Undoes what an episode may have done to the runtime as a whole.
function limits.reset()
  if settings.isNetworked then return end
  goHome()
  pcall(Files.deleteDirectory, home, true)
  homeCount = homeCount + 1
  home = settings.root .. "/work" .. homeCount
  assert(Files.copy(settings.root .. "/assets", home))
  goHome()
  MOAIActionMgr.setRoot(nil)
  MOAIRenderMgr.setRenderTable(nil)
  MOAIRenderMgr.setBufferTable(nil)
  setInterface(MOAIGfxDevice.getFrameBuffer(), FrameBuffer)
  MOAIGfxDevice.setDefaultTexture(nil)
  MOAIGfxDevice.setClearColor(0, 0, 0, 1)
  MOAILogMgr.setTypeCheckLuaParams(true)
  Sim.openWindow("calls", 64, 64)
  Sim.setStep()
  Sim.setGCStep()
  Sim.setGCActive(true)
end

return limits
