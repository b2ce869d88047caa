-- Declares a test. Each runs in a process of its own, and the variable CASE says which.
local t = dofile "testing.lua"

return function(name, body)
  if name ~= os.getenv "CASE" then return end
  t.test(name, function()
    body(t.stage(32, 32))
    MOAIRenderMgr.setRenderTable {}
    collectgarbage()
    t.wait()
  end)
end, t
