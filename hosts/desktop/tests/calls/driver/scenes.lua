-- What an episode starts from: objects that are wired up and at work. The conformance scripts give most of them.
local chance, declarations, pool = require "chance", require "declarations", require "pool"
local calls, settings, values = require "calls", require "settings", require "values"
local staging = require "staging"

local scenes = {}

rawset(_G, "print", function() end)
rawset(os, "tmpname", function() return settings.root .. "/temporary" end)

local function adopt(kind, ...)
  pool.add(..., kind)
  return ...
end

-- The objects that a script makes join the pool, and its arguments serve as an example.
local function watch(holder, declared)
  local body = rawget(holder, declared.name)
  if not body or body ~= declared.body then return end
  holder[declared.name] = function(...)
    declared.example = {}
    for position, value in ipairs { ... } do
      local isPlain = type(value) == "number" or type(value) == "string" and pool.isHarmless(value)
      declared.example[position] = isPlain and value or nil
    end
    if declarations.classes[declared.result] then return adopt(declared.result, body(...)) end
    return body(...)
  end
end

for _, class in ipairs(declarations.classList) do
  local interface = class.holder and rawget(class.holder, "getInterfaceTable") and class.holder.getInterfaceTable()
  for _, declared in ipairs(interface and class.callable or {}) do watch(interface, declared) end
  for _, declared in pairs(interface and class.functions or {}) do watch(class.holder, declared) end
end

local function stage()
  local layer = dofile "../stage.lua".open "calls"
  local deck, prop = MOAIScriptDeck.new(), MOAIProp.new()
  deck:setRect(-50, -50, 50, 50)
  local callback = values.callback "function"
  deck:setDrawCallback(function(...)
    for _ = 1, calls.fuel > 0 and 3 or 0 do calls.callOne "MOAIDraw" end
    callback(...)
  end)
  prop:setDeck(deck)
  layer:insertProp(prop)
  return layer, deck
end

local function physics()
  local world, layer = MOAIBox2DWorld.new():start(), stage()
  local solver = chance.of(0.5) and 2 or 3
  world:setSolver(solver)
  layer:setBox2DWorld(world)
  world:setGravity(0, -10)
  local ground = world:addBody(MOAIBox2DBody.STATIC)
  ground:addChain { -9, 0, 0, 0, 9, 0 }:setCollisionHandler(values.callback "function")
  local bodies = {}
  for index = 1, 4 do
    bodies[index] = world:addBody(MOAIBox2DBody.DYNAMIC, index, 0.5)
    local fixture = index % 2 == 0 and bodies[index]:addCircle(0, 0, 1) or bodies[index]:addRect(-1, -1, 1, 1)
    fixture:setDensity(1)
    fixture:setCollisionHandler(values.callback "function")
    bodies[index]:resetMassData()
  end
  local a, b = bodies[3], bodies[4]
  local JOINTS = {
    function() world:addDistanceJoint(a, b, 3, 0, 4, 0, 2, 0.5) end,
    function() world:addFrictionJoint(a, b, 3, 0, 1, 1) end,
    function() world:addMotorJoint(a, b) end,
    function() world:addMouseJoint(ground, b, 4, 0, 100) end,
    function() world:addRopeJoint(a, b, 2) end,
    function() world:addWeldJoint(a, b, 3, 0) end,
    function() world:addWheelJoint(a, b, 4, 0, 0, 1) end,
  }
  local function hinge() return world:addRevoluteJoint(ground, a, 3, 0) end
  local function slider() return world:addPrismaticJoint(ground, b, 4, 0, 1, 0) end
  if solver == 2 then
    table.insert(JOINTS, function() world:addGearJoint(hinge(), slider(), 2) end)
    table.insert(JOINTS, function() world:addPulleyJoint(a, b, 3, 5, 4, 5, 3, 0, 4, 0, 1, 5, 5) end)
  else
    table.insert(JOINTS, hinge)
    table.insert(JOINTS, slider)
    bodies[1]:addCapsule(0, 0, 0, 1, 0.5):moveAndSlide(1, -1)
  end
  for _ = 1, 3 do chance.pick(JOINTS)() end
end

local function mixed()
  local layer, deck = stage()
  local sound, samples = MOAIUntzSound.new(), MOAIUntzSampleBuffer.new()
  samples:prepareBuffer(2, 100, 8000)
  sound:load(chance.of(0.5) and samples or "tones.wav")
  sound:play()
  local grid, brushes, prop = MOAIGridFancy.new(), MOAIGridDeck2D.new(), MOAIProp.new()
  grid:initRectGrid(3, 3, 16, 16)
  grid:fill(1)
  brushes:setGrid(grid)
  brushes:setDeck(chance.of(0.5) and deck or MOAIGfxQuad2D.new())
  brushes:reserveBrushes(2)
  prop:setDeck(brushes)
  prop:setGrid(grid)
  layer:insertProp(prop)
  local system, state, emitter = MOAIParticleSystem.new(), MOAIParticleState.new(), MOAIParticleDistanceEmitter.new()
  local plugin = MOAIParticlePexPlugin.load "sparks.pex"
  state:setPlugin(plugin)
  system:reserveParticles(16, plugin:getSize())
  system:reserveSprites(16)
  system:reserveStates(1)
  system:setState(1, state)
  system:setDeck(MOAIGfxQuad2D.new())
  layer:insertProp(system:start())
  emitter:setSystem(system)
  emitter:setDistance(1)
  emitter:start():moveLoc(50, 0, 0, 0.1)
  for _, sensor in ipairs { "keyboard", "pointer", "mouseLeft", "wheel" } do pool.add(MOAIInputMgr.device[sensor]) end
  pool.add(MOAIInputMgr.device)
end

-- The same on every side, so that what one sends the other takes in.
function scenes.modules()
  local replication, rpc, verbs = require "moai.replication", require "moai.rpc", require "moai.verbs"
  pool.add(require "moai.net".peers(), "moai.net.Peer[]")
  for name, side in ("a server b client"):gmatch "(%a+) (%a+)" do
    pool.add(rpc.define(name, side, values.callback "fun(peer: moai.net.Peer)"), "moai.rpc.Procedure")
    replication.define(name, {
      create = function() return MOAITransform.new() end,
      destroy = values.callback "function",
      attrs = { [MOAITransform.ATTR_X_LOC] = 0.01, [MOAITransform.ATTR_Z_ROT] = 1 },
      state = { a = "u8", b = "string", list = { list = "u8" }, grid = { grid = "u8", width = 4, height = 4 } },
      events = { a = values.callback "function", b = values.callback "function" },
      onChange = { a = values.callback "function" },
      input = { a = "axis" },
      move = values.callback "function",
    })
    pcall(replication.spawn, name, { owner = pool.pick "moai.net.Peer", state = { a = 1 } })
    for _, entity in ipairs(replication.objects(name)) do
      pool.add(entity, "entity")
      pool.add(entity.state.list, "moai.replication.List")
      pool.add(entity.state.grid, "moai.replication.Grid")
    end
  end
  -- A client has no rooms.
  local hasRoom, room = pcall(replication.room)
  if hasRoom then
    pool.add(room, "moai.replication.Room")
    pool.add(room:spawn "a", "entity")
    pcall(room.add, room, pool.pick "moai.net.Peer")
  end
  scenes.stopListening = scenes.stopListening and scenes.stopListening()
  scenes.stopListening = verbs.on(0x80, values.callback "fun(peer: moai.net.Peer, reader: moai.verbs.Reader)")
  verbs.broadcast(0x80, ("\1"):rep(40))
  if settings.isNetworked then
    require "moai.test".fakeHttp(function() return { body = "[1, null]" } end)
    MOAICoroutine.new():run(function() pool.add(require "moai.http".request "a", "moai.http.Reply") end)
    MOAICoroutine.new():run(function() pool.add(require "moai.db".open ":memory:", "moai.db.Database") end)
  end
  local world = require "moai.ecs".newWorld()
  pool.add(world, "moai.ecs.World")
  pool.add(world:query "a", "moai.ecs.Query")
  pool.add(world:spawn({ a = 1 }, MOAITransform.new()), "entity")
  pool.add(require "moai.input".new { a = "space", b = "wasd" }, "moai.input.Controls")
end

local function models()
  local model, layer = require "moai.model", stage()
  for _, name in ipairs { "flag.gltf", "knight.glb" } do
    local instance = adopt("MOAIModel", model.load(name)):instantiate()
    instance:setScl(10, 10, 0.1)
    layer:insertProp(instance)
    instance:play(1)
    instance:blend(2, { fade = 0.05 })
    pool.add(instance:getMeshes()[1])
  end
  layer:insertProp(adopt("MOAILight", model.light("sun", { shadows = true })))
end

values.examples["moai.model"] = function(name)
  return name == "path" and chance.pick { "flag.gltf", "knight.glb" } or nil
end

local OWN = { physics, physics, mixed, mixed, models, scenes.modules }

-- Returns the name of an episode's scene, and a function that builds it.
function scenes.choose(episode)
  -- Only these three give most of the modules' objects, so they are not left to chance.
  if settings.isNetworked or episode == 2 then return "modules", scenes.modules end
  if episode % 16 == 4 then return "models", models end
  if episode % 8 == 1 then return "staging", staging end
  if chance.of(0.3) then return "of the driver's own", chance.pick(OWN) end
  local path = chance.pick(settings.scripts[chance.of(0.6) and "scenes" or "library"])
  return path, function()
    dofile(settings.root .. "/" .. path)
    local passes = MOAIRenderMgr.getRenderTable()
    MOAIRenderMgr.setRenderTable { passes or {}, (stage()) }
  end
end

return scenes
