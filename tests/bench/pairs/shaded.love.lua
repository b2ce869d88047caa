local count, xs, ys, shift = scene.size(30000), {}, {}, 0
local batch = love.graphics.newSpriteBatch(scene.image("dot.png"), count, "stream")
local shader = love.graphics.newShader [[
  vec4 effect(vec4 c, Image picture, vec2 at, vec2 p) { return Texel(picture, at).bgra; }
]]
for i = 1, count do xs[i], ys[i] = scene.spot(i) end
return {
  update = function(frame)
    shift = frame % 9
    batch:clear()
    for i = 1, count do batch:add(xs[i] + shift, ys[i]) end
  end,
  draw = function()
    love.graphics.setShader(shader)
    love.graphics.draw(batch)
    love.graphics.setShader()
  end,
  check = function() return xs[count] + shift end,
}
