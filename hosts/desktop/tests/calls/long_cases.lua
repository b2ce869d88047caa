-- The most that is allowed. Each takes seconds, so these belong to the long form.
local case, t = dofile "case.lua"

case("the largest window", function()
  MOAISim.openWindow("large", 8192, 8192)
  t.equal(t.frame():getSize(), 8192)
end)

case("the largest frame buffer", function()
  local buffer, image = MOAIFrameBufferTexture.new(), MOAIImage.new()
  buffer:init(8192, 8192, 0, 1)
  buffer:grabNextFrame(image)
  MOAIRenderMgr.setBufferTable { buffer }
  t.frame()
  t.equal(image:getSize(), 8192)
end)

case("the largest sample buffer", function()
  local buffer = MOAIUntzSampleBuffer.new()
  buffer:prepareBuffer(1, 2 ^ 26, 44100)
  t.equal(#buffer:getData(), 2 ^ 26)
end)

case("the longest text", function(layer)
  local box = MOAITextBox.new()
  box:setRect(-1e9, -1e9, 1e9, 1e9)
  box:setString(("a"):rep(2 ^ 22))
  layer:insertProp(box)
  t.frame()
  assert(not box:more())
end)

case("too much XML", function()
  t.warns("limit", function() MOAIXmlParser.parseString("<a>" .. ("<b/>"):rep(2e7) .. "</a>") end)
end)

case("a search of the largest grid for a wall", function()
  local grid, finder = MOAIGrid.new(), MOAIPathFinder.new()
  grid:initRectGrid(4096, 4096)
  grid:fill(1)
  grid:setTile(4096, 4096, 0)
  finder:setGraph(grid)
  finder:init(1, 2 ^ 24)
  t.warns("call again", function() assert(finder:findPath()) end)
end)

case("the most particles with the longest script", function()
  local system, state, script = MOAIParticleSystem.new(), MOAIParticleState.new(), MOAIParticleScript.new()
  for _ = 1, 4096 do script:sin(MOAIParticleScript.PARTICLE_X, 0) end
  state:setRenderScript(script)
  system:reserveParticles(2 ^ 22)
  system:reserveStates(1)
  system:setState(1, state)
  system:start():surge(2 ^ 22)
  t.warns("old particles have been ended", t.wait)
  system:stop()
end)
