-- Asks Agones's allocator service for a server.
local http = require "moai.http"

-- The runtime of each server in the fleet publishes its key under this name.
local KEY_ANNOTATION = "agones.dev/sdk-public-key"

local allocator = {}

---@param problem string
---@return nil
---@return string
local function noServer(problem)
  print("the allocator has failed: " .. problem)
  return nil, "no server is free; try again later"
end

-- Returns a function that allocates a server. `certificates` is a folder with the files of Kubernetes's TLS secrets.
---@param settings { url: string, fleet: string, namespace: string, certificates: string? }
---@return fun(): { address: string, key: string }?, string?
function allocator.new(settings)
  local folder = settings.certificates
  return function()
    local reply, problem = http.request {
      url = settings.url .. "/gameserverallocation",
      json = {
        namespace = settings.namespace,
        gameServerSelectors = { { matchLabels = { ["agones.dev/fleet"] = settings.fleet } } },
      },
      authority = folder and folder .. "/ca.crt",
      certificate = folder and folder .. "/tls.crt",
      key = folder and folder .. "/tls.key",
      timeout = 8,
    }
    if not reply then return noServer(problem or "") end
    local answer = reply:json() or {}
    if not reply.ok then return noServer(("status %d: %s"):format(reply.status, tostring(answer.message))) end
    local port = type(answer.ports) == "table" and answer.ports[1]
    local key = type(answer.metadata) == "table" and (answer.metadata.annotations or {})[KEY_ANNOTATION]
    if not (answer.address and port and key) then return noServer "its answer lacks the address, port or key" end
    local host = answer.address:find ":" and "[" .. answer.address .. "]" or answer.address
    return { address = ("%s:%d"):format(host, port.port), key = key }
  end
end

-- Returns nil unless `ALLOCATOR_URL` is set.
---@return (fun(): { address: string, key: string }?, string?)?
function allocator.fromEnvironment()
  local url = os.getenv "ALLOCATOR_URL"
  return url and allocator.new {
    url = url,
    fleet = os.getenv "FLEET" or "matchmaker",
    namespace = os.getenv "FLEET_NAMESPACE" or "default",
    certificates = os.getenv "ALLOCATOR_CERTIFICATES",
  }
end

return allocator
