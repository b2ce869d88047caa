-- Many moving emitters of fire, smoke and sparks, each with a particle system of its own.
local scene, effects = dofile("scene.lua"), dofile("effects.lua")
local ROOM, Script, states, systems, emitters = 600, MOAIParticleScript, {}, {}, {}
for kind, effect in ipairs(effects) do
  local look, force, state = Script.new(), MOAIParticleForce.new(), MOAIParticleState.new()
  local function ease(register, from, to)
    look:ease(register, Script.packConst(from), Script.packConst(to), MOAIEaseType.LINEAR)
  end
  look:sprite()
  ease(Script.SPRITE_X_SCL, effect.size[1], effect.size[2])
  look:set(Script.SPRITE_Y_SCL, Script.SPRITE_X_SCL)
  if effect.spin ~= 0 then ease(Script.SPRITE_ROT, 0, effect.spin) end
  for i, channel in ipairs { Script.SPRITE_RED, Script.SPRITE_GREEN, Script.SPRITE_BLUE } do
    ease(channel, effect.from[i], effect.to[i])
  end
  ease(Script.SPRITE_OPACITY, 1, 0)
  force:initLinear(0, effect.lift)
  state:pushForce(force)
  state:setTerm(0.5, 1.5)
  state:setRenderScript(look)
  states[kind] = state
end
for i = 1, scene.size(90) do
  local kind, system, emitter = i % #effects + 1, MOAIParticleSystem.new(), MOAIParticleTimedEmitter.new()
  system:setDeck(scene.deck)
  system:reserveParticles(ROOM)
  system:reserveSprites(ROOM)
  system:reserveStates(1)
  system:setState(1, states[kind])
  system:capParticles()
  if effects[kind].glows then system:setBlendMode(MOAIProp.BLEND_ADD) end
  system:start()
  scene.layer:insertProp(system)
  emitter:setSystem(system)
  emitter:setLoc(scene.spot(i))
  emitter:setFrequency(1 / 60)
  emitter:setEmission(5)
  emitter:setMagnitude(effects[kind].speed / 2, effects[kind].speed)
  emitter:start()
  systems[i], emitters[i] = system, emitter
end
scene.measure("emitters", function(frame)
  for i, emitter in ipairs(emitters) do
    local x, y = scene.spot(i)
    emitter:setLoc(x + 30 * math.cos(frame / 20 + i), y + 30 * math.sin(frame / 20 + i))
  end
end, function()
  local alive = ROOM * #systems
  for _, system in ipairs(systems) do
    while system:pushParticle() do alive = alive - 1 end
  end
  return alive
end)
