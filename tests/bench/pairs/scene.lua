-- The set-up of the other benchmarks, with a timer that does no more in a frame than that of LÖVE's half.
local scene = dofile("../scene.lua")
local WARM_UP, MEASURED = 30, 120

-- Calls `update` once a step, then prints the processor time per frame and `check()`, which shows the work was done.
function scene.measure(name, update, check)
  MOAICoroutine.new():run(function()
    local start
    for frame = 1, WARM_UP + MEASURED do
      if frame == WARM_UP + 1 then start = os.clock() end
      if update then update(frame) end
      coroutine.yield()
    end
    print(string.format("%s ms_per_frame=%.4f check=%.1f", name, (os.clock() - start) * 1000 / MEASURED, check()))
  end)
end

return scene
