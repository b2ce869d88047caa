local rig, test = require "tests.support.rig", require "moai.test"
local BLACK, RED, GREEN, BLUE = rig.BLACK, rig.RED, rig.GREEN, rig.BLUE

-- Tile 1 is red and solid, and tile 2 is green and blue in turn.
local function load(stage, body)
  rig.writeStrip()
  rig.write("map.tmx", [[<map orientation="orthogonal" width="40" height="2" tilewidth="8" tileheight="8">
    <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="strip.png"/>
      <tile id="0" type="rock"><objectgroup><object width="8" height="8"/></objectgroup></tile>
      <tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="100"/></animation></tile>
    </tileset>
    <layer name="ground" width="40" height="2"><data encoding="csv">2]] .. (",0"):rep(39) .. (",1"):rep(40)
    .. "</data></layer>" .. (body or "") .. "</map>")
  return stage:map "map.tmx"
end

test.case("tiles are animated, read and set", function()
  local map = load((rig.open()))
  local ground = map:layer "ground"
  test.equal(rig.colors(4, 4, 4, 12), { GREEN, RED })
  test.wait(0.1)
  ground:setTile(1, 0, 1, true)
  test.equal(rig.colors(4, 4, 12, 4), { BLUE, RED })
  test.equal({ ground:getTile(map:getCellAt(12, 4)) }, { 1, true, false, false })
  test.equal({ map:getCellCenter(1, 0) }, { 12, 4 })
  test.equal({ map:getTileProperties(1) }, { {}, "rock" })
  test.raises(function() ground:setTile(40, 0, 1) end, "outside the map")
  test.raises(function() ground:setTile(0, 0, 9) end, "no tile 9")
  test.raises(function() map:layer "grund" end, "no layer 'grund'; it has: ground")
  map:remove()
  test.equal(rig.colors(4, 12), { BLACK })
end)

test.case("objects refer to one another, and a layer can go in front of the sprites", function()
  local stage = rig.open()
  local map = load(stage, [[<objectgroup name="things">
    <properties><property name="priority" type="int" value="1"/></properties>
    <object id="1" name="lever" gid="3" x="50" y="58"><properties><property name="door" type="object" value="2"/>
    </properties></object><object id="2" type="door" x="5" y="6"><polyline points="0,0 3,4"/></object>
    <object id="3" y="70" width="90" height="20"><text>a &lt;b&gt;</text></object></objectgroup>]])
  stage:rect { x = 50, y = 50, width = 8, height = 8 }
  local lever = map:object "lever"
  assert(lever.properties.door == map:object "door" and lever.layer == map:layer "things")
  test.equal({ lever.properties.door.points, #map:objects(), rig.colors(54, 54) }, { { 5, 6, 8, 10 }, 3, { BLUE } })
  test.equal(map:objects()[3].prop:getText(), "a <b>")
end)

test.case("parallax is measured from the centre of the view, as in Tiled, and a picture repeats", function()
  local stage = rig.open()
  load(stage, [[<imagelayer parallaxx="0.5" offsety="40" repeatx="1"><image source="strip.png"/></imagelayer>]])
  test.equal(rig.colors(50, 44, 49, 44, 18, 44), { RED, rig.WHITE, RED })
  stage.camera:addLoc(20, 0)
  test.equal(rig.colors(40, 44, 39, 44), { RED, rig.WHITE })
end)

for solver = 2, 3 do
  test.case("a box slides over a floor of tiles without catching, on solver " .. solver, function()
    local map, world, chains = load((rig.open())), MOAIBox2DWorld.new(), 0
    world:setSolver(solver)
    world:setUnitsToMeters(1 / 8)
    world:setGravity(0, 400)
    world:start()
    local function setUp(fixture)
      chains = chains + 1
      fixture:setFriction(0)
    end
    local ground, runner = map:addCollisions(world, { onFixture = setUp }), world:addBody(MOAIBox2DBody.DYNAMIC, 8, 4)
    runner:addRect(-3, -3, 3, 3)
    runner:setFixedRotation(true)
    runner:setLinearVelocity(100, 0)
    test.wait(2)
    test.near({ runner:getPosition() }, { 207, 5 }, 1.5)
    test.equal({ chains, ground.fixtures[1].class }, { 1, "rock" })
    map:layer("ground"):setTile(30, 1, 0)
    map:updateCollisions()
    test.step()
    test.equal(#ground.fixtures, 2)
  end)
end

test.case("a door has chains of its own, which go with it, and a key has none", function()
  local map = load(rig.open(), [[<objectgroup name="things"><object name="door" gid="1" x="50" y="58"/>
    <object name="key" gid="3" x="70" y="58"/><object x="58" y="50" width="8" height="8"/></objectgroup>]])
  local world = MOAIBox2DWorld.new()
  local body, door = map:addCollisions(world, { layer = "things" }), map:object "door"
  test.equal({ #body.fixtures, select(4, world:getRayCast(40, 54, 90, 54)).object == door }, { 2, true })
  door:remove()
  map:updateCollisions()
  test.equal({ rig.colors(54, 54), #body.fixtures }, { { BLACK }, 1 })
end)
