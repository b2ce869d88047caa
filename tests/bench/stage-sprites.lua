-- The same as sprites.lua, with the stage's sprites.
local scene = dofile("scene.lua")
local stage = require("moai.stage").open { width = scene.WIDTH, height = scene.HEIGHT, filter = "nearest" }
local maxX, maxY = scene.WIDTH / 2, scene.HEIGHT / 2
stage.camera:setLoc(0, 0)
local sprites = {}
for i = 1, scene.size(50000) do
  local x, y = scene.spot(i)
  sprites[i] = { prop = stage:sprite("dot.png", { x = x, y = y }), x = x, y = y, dx = i % 7 - 3, dy = i % 5 - 2 }
end
scene.measure("stage-sprites", function()
  for i = 1, #sprites do
    local s = sprites[i]
    s.x, s.y = s.x + s.dx, s.y + s.dy
    if s.x < -maxX or s.x > maxX then s.dx = -s.dx end
    if s.y < -maxY or s.y > maxY then s.dy = -s.dy end
    s.prop:setLoc(s.x, s.y)
  end
end, function() return (sprites[#sprites].prop:getWorldLoc()) end)
