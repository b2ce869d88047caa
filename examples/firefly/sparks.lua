-- Particle systems: sparks that scatter, shrink and fade.

local art = require "art"
local stage = require "stage"

local Script = MOAIParticleScript
local const, SIZE = Script.packConst, Script.packReg(1)

---@param look { color: number[], speed: number, seconds: number, size: number, gravity: number }
---@return MOAIParticleSystem
local function newSparks(look)
  local init = Script.new()
  init:randVec(Script.PARTICLE_DX, Script.PARTICLE_DY, const(look.speed / 5), const(look.speed))
  init:rand(SIZE, const(look.size / 3), const(look.size))

  local render = Script.new()
  render:sprite()
  render:ease(Script.SPRITE_X_SCL, SIZE, const(0.1), MOAIEaseType.LINEAR)
  render:set(Script.SPRITE_Y_SCL, Script.SPRITE_X_SCL)
  render:ease(Script.SPRITE_OPACITY, const(1), const(0), MOAIEaseType.SOFT_EASE_OUT)

  local gravity = MOAIParticleForce.new()
  gravity:initLinear(0, -look.gravity)
  gravity:setType(MOAIParticleForce.GRAVITY)

  local state = MOAIParticleState.new()
  state:setTerm(look.seconds / 2, look.seconds)
  state:setDamping(2)
  state:pushForce(gravity)
  state:setInitScript(init)
  state:setRenderScript(render)

  local system = MOAIParticleSystem.new()
  system:setDeck(art.glow)
  system:setColor(unpack(look.color))
  system:reserveParticles(512, 1)
  system:reserveSprites(512)
  system:reserveStates(1)
  system:setState(1, state)
  system:start()
  stage.lights:insertProp(system)
  return system
end

return {
  trail = newSparks { color = { 1, 0.85, 0.3 }, speed = 45, seconds = 1.2, size = 0.7, gravity = 30 },
  nectar = newSparks { color = { 1, 0.45, 0.85 }, speed = 260, seconds = 0.9, size = 0.9, gravity = 0 },
  embers = newSparks { color = { 1, 0.55, 0.2 }, speed = 420, seconds = 1.6, size = 1, gravity = 300 },
}
