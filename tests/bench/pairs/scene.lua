-- Shared set-up and timing for the benchmark scenes. N in the environment overrides a scene's size.
local scene = { WIDTH = 1280, HEIGHT = 720 }
local WARM_UP, MEASURED = 30, 120

function scene.size(default)
  return tonumber(os.getenv("N")) or default
end

MOAISim.openWindow("bench", scene.WIDTH, scene.HEIGHT)
scene.viewport = MOAIViewport.new()
scene.viewport:setSize(scene.WIDTH, scene.HEIGHT)
scene.viewport:setScale(scene.WIDTH, scene.HEIGHT)
scene.layer = MOAILayer2D.new()
scene.layer:setViewport(scene.viewport)
MOAIRenderMgr.setRenderTable { scene.layer }

scene.deck = MOAIGfxQuad2D.new()
scene.deck:setTexture("dot.png")
scene.deck:setRect(-4, -4, 4, 4)

-- A fixed spread over the window, the same under every Lua.
function scene.spot(i)
  return (i * 0.6180339887 % 1 - 0.5) * scene.WIDTH, (i * 0.7548776662 % 1 - 0.5) * scene.HEIGHT
end

function scene.sprite(i)
  local prop = MOAIProp2D.new()
  prop:setDeck(scene.deck)
  prop:setLoc(scene.spot(i))
  scene.layer:insertProp(prop)
  return prop
end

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
