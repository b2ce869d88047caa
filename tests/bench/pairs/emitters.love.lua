local effects, image, systems = dofile("effects.lua"), scene.image("dot.png"), {}
for i = 1, scene.size(90) do
  local effect, system = effects[i % #effects + 1], love.graphics.newParticleSystem(image, 600)
  local from, to = effect.from, effect.to
  system:setParticleLifetime(0.5, 1.5)
  system:setEmissionRate(300)
  system:setPosition(scene.spot(i))
  system:setSpread(2 * math.pi)
  system:setSpeed(effect.speed / 2, effect.speed)
  system:setLinearAcceleration(0, effect.lift)
  system:setSpin(math.rad(effect.spin))
  system:setSizes(effect.size[1], effect.size[2])
  system:setColors(from[1], from[2], from[3], 1, to[1], to[2], to[3], 0)
  systems[i] = system
end
return {
  update = function(frame)
    for i, system in ipairs(systems) do
      local x, y = scene.spot(i)
      system:moveTo(x + 30 * math.cos(frame / 20 + i), y + 30 * math.sin(frame / 20 + i))
      system:update(1 / 60)
    end
  end,
  draw = function()
    for i, system in ipairs(systems) do
      love.graphics.setBlendMode(effects[i % #effects + 1].glows and "add" or "alpha")
      love.graphics.draw(system)
    end
  end,
  check = function()
    local alive = 0
    for _, system in ipairs(systems) do alive = alive + system:getCount() end
    return alive
  end,
}
