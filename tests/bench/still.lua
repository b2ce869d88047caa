-- Sprites that stand still, all in view.
local scene = dofile("scene.lua")
local count = scene.size(100000)
for i = 1, count do scene.sprite(i) end
scene.measure("still", nil, function() return count end)
