-- luacheck: globals t net replication remote tell need
local rpc = require "moai.rpc"
local X, Y = MOAITransform.ATTR_X_LOC, MOAITransform.ATTR_Y_LOC
local story, heard = {}, {}

local function note(...) story[#story + 1] = table.concat({ ... }, " ") end

replication.define("crate", {
  create = MOAIProp2D.new,
  destroy = function(crate) note("destroy", tostring(crate.state.label)) end,
  attrs = { [X] = 0.01, [Y] = 0.01, [MOAIColor.ATTR_R_COL] = 0.01, [MOAIProp.ATTR_INDEX] = 1 },
  state = { label = "string", weight = "f32" },
  onChange = {
    label = function(crate, new, old) note(tostring(old), "to", tostring(new), "at", (crate:getLoc())) end,
  },
})
replication.define("body", { create = MOAITransform2D.new, attrs = { [MOAITransform.ATTR_WORLD_Y_LOC] = 0.01 } })
replication.define("secret", { create = MOAITransform.new, visible = function(secret, peer) return peer[secret] end })

tell = rpc.define("tell", "client", function(_, value) heard[#heard + 1] = { value } end)
need = rpc.define("need", "client", function(_, crate) heard[#heard + 1] = crate end, { types = { "entity" } })
if not t then return end

local function count(kind) return #replication.objects(kind) end

local function test(name, body)
  t.test(name, function()
    remote [[
      replication.setView(client)
      for _, crate in ipairs(replication.objects "crate") do replication.despawn(crate) end
    ]]
    t.wait(30)
    story, heard = {}, {}
    body()
  end)
end

test("state arrives with its entity, changes, and can be removed", function()
  remote [[
    crate = replication.spawn("crate", { state = { label = "tea", weight = 0.1 } })
    crate:setLoc(5, 0)
  ]]
  t.wait(30)
  local crate = replication.objects("crate")[1]
  t.equal(crate.state.weight, remote "return crate.state.weight", 0)
  t.contains(select(2, pcall(function() crate.state.label = "gold" end)), 'can set the field "label" only in move')
  t.contains(select(2, pcall(replication.spawn, "crate")), "only the server")
  remote "crate.state.label = nil"
  t.wait(30)
  remote "replication.despawn(crate)"
  t.wait(30)
  t.equal(story, { "nil to tea at 5", "tea to nil at 5", "destroy nil" })
  t.equal({ count "crate", replication.kindOf(crate) }, { 0 })
end)

test("eases, animations, links and physics need no further code", function()
  remote [[
    crate, body = replication.spawn "crate", replication.spawn "body"
    crate:seekColor(0.25, 1, 1, 1, 0.3)
    local curve, anim, leader = MOAIAnimCurve.new(), MOAIAnim.new(), MOAITransform2D.new()
    curve:reserveKeys(2)
    curve:setKey(1, 0, 1, MOAIEaseType.FLAT)
    curve:setKey(2, 0.3, 7)
    anim:reserveLinks(1)
    anim:setLink(1, curve, crate, MOAIProp.ATTR_INDEX)
    anim:start()
    crate:setAttrLink(MOAITransform.ATTR_Y_LOC, leader)
    leader:moveLoc(0, 40, 0.3)
    world = MOAIBox2DWorld.new()
    world:setGravity(0, -10)
    world:start()
    local weight = world:addBody(MOAIBox2DBody.DYNAMIC)
    weight:addCircle(0, 0, 1)
    body:setParent(weight)
    for _ = 1, 60 do coroutine.yield() end
    world:stop()
  ]]
  t.wait(40)
  local crate, body = replication.objects("crate")[1], replication.objects("body")[1]
  t.equal({ crate:getAttr(MOAIColor.ATTR_R_COL), crate:getIndex(), crate:getLoc() }, { 0.25, 7, 0, 40 }, 0.006)
  t.equal({ body:getLoc() }, { remote "local x, y = body:getWorldLoc() return x, y" }, 0.006)
  assert(select(2, body:getLoc()) < -4)
  local updates = net.status().entityUpdates
  t.wait(120)
  t.equal(net.status().entityUpdates, updates)
end)

test("a view follows its centre, and a client always has its own", function()
  remote [[
    eye = MOAITransform2D.new()
    replication.setView(client, { center = eye, radius = 100 })
    for index = 0, 9 do replication.spawn("crate"):setLoc(index * 80, 0) end
    replication.spawn("crate", { owner = client }):setLoc(-5000, 0)
  ]]
  t.wait(30)
  t.equal({ count "crate", replication.mine("crate"):getLoc() }, { 3, -5000, 0 })
  t.equal({ replication.owner(replication.mine "crate") }, { net.peers()[1], net.peers()[1].id })
  remote "eye:moveLoc(400, 0, 0.2)"
  t.wait(50)
  t.equal(count "crate", 4)
  remote "replication.setOwner(replication.objects('crate')[11], nil)"
  t.wait(30)
  t.equal({ count "crate", replication.mine "crate" }, { 3 })
end)

test("a rule shows and hides", function()
  for _, isAllowed in ipairs { false, true, false } do
    remote("secret = secret or replication.spawn 'secret' client[secret] = ...", isAllowed)
    t.wait(30)
    t.equal(count "secret", isAllowed and 1 or 0)
  end
end)

test("an RPC waits for a new entity, and keeps its place", function()
  local crate = remote [[
    crate = replication.spawn("crate", { state = { label = "new" } })
    need:sendTo(client, crate)
    tell:broadcast { crate }
    tell:sendTo(client, "last")
    return crate
  ]]
  t.equal({ crate.state.label, heard }, { "new", { crate, { { crate } }, { "last" } } })
  t.equal(remote("return ... == crate", crate), true)
end)

test("an RPC names no entity that its receiver may not see", function()
  local reached = remote [[
    replication.setView(client, { center = MOAITransform.new(), radius = 100 })
    local far = replication.spawn "crate"
    far:setLoc(500, 0)
    tell:broadcast(far)
    tell:broadcast(secret)
    return need:broadcast(far)
  ]]
  t.equal({ reached, heard }, { 0, { {}, {} } })
end)

test("an RPC can name an entity that has just gone", function()
  local crate = remote "crate = replication.spawn 'crate' return crate"
  remote "need:broadcast(crate) replication.despawn(crate)"
  t.equal(heard, { crate })
end)

test("a new connection starts afresh, and the old one's entities go", function()
  remote [[
    replication.spawn("crate", { state = { label = "kept" } })
    replication.spawn("crate", { state = { label = "owned" }, owner = client })
  ]]
  t.wait(30)
  story = {}
  net.connect "server"
  t.wait(120)
  t.equal(story, { "destroy kept", "destroy owned", "nil to kept at 0" })
  net.close()
  t.equal({ replication.spawn "crate" }, replication.objects "crate")
end)
