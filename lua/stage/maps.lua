-- Tiled's maps, as props. A map is the parent of its layers, and each layer is the parent of what it shows.
local private, options, props, mapProps, collisions = ...
local native, raise = private.stageNative, private.arguments.raise

local ipairs, pairs, tostring, type, unpack = ipairs, pairs, tostring, type, unpack
local format, yield = string.format, coroutine.yield

---A layer of a map. Move it, tint it or hide it as you would any prop.
---@class moai.stage.MapLayer: moai.stage.Prop
---@field name string
---@field class string
---@field kind "tiles"|"objects"|"image"|"group"
---@field properties table<string, any>
---@field objects moai.stage.MapObject[] # In the order of drawing.
local MapLayer = {}

local setOwnPriority = private.MOAIProp2D.getInterfaceTable().setPriority

---Sets the priority of all that it shows, such as 1 to put it in front of the sprites.
---@param priority integer
function MapLayer:setPriority(priority)
  setOwnPriority(self, priority)
  for _, child in ipairs(self.children) do child:setPriority(priority) end
end

---@param caller string
---@param layer any
---@param column any
---@param row any
---@return MOAIDeck, MOAIGrid
local function tilesOf(caller, layer, column, row)
  options.checkSelf(caller, layer, "map")
  options.expect(caller, "column", options.number, column)
  options.expect(caller, "row", options.number, row)
  if not layer.grid then raise(format("%s: '%s' is not a tile layer", caller, layer.name)) end
  layer.map.hasTilesInUse = true
  return layer.map.deck, layer.grid
end

---Returns the number of a cell's tile, which is 0 if it has none, and how the tile is flipped.
---@param column integer
---@param row integer
---@return integer tile
---@return boolean flipsX
---@return boolean flipsY
---@return boolean flipsDiagonally
function MapLayer:getTile(column, row)
  local deck, grid = tilesOf("getTile", self, column, row)
  return native.getTile(deck, grid, column, row)
end

---Sets a cell's tile, or with 0 empties the cell. It does not change collisions that have been made.
---@param column integer
---@param row integer
---@param tile integer
---@param flipsX? boolean
---@param flipsY? boolean
---@param flipsDiagonally? boolean
function MapLayer:setTile(column, row, tile, flipsX, flipsY, flipsDiagonally)
  local deck, grid = tilesOf("setTile", self, column, row)
  options.expect("setTile", "tile", options.size, tile)
  local flips = (flipsX and 4 or 0) + (flipsY and 2 or 0) + (flipsDiagonally and 1 or 0)
  native.setTile(deck, grid, column, row, tile, flips)
end

---An object of a map. Its coordinates are the map's, with the offsets of its layer and groups counted in.
---@class moai.stage.MapObject
---@field id integer
---@field name string
---@field class string # Older versions of Tiled call it the type.
---@field shape "rect"|"ellipse"|"point"|"polygon"|"polyline"|"tile"|"text"
---@field x number # As in Tiled, a tile's location is its lower left unless its tile set says otherwise.
---@field y number
---@field width number
---@field height number
---@field rotation number
---@field visible boolean
---@field points number[] # Its corners, as x, y, x, y and so on.
---@field properties table<string, any> # With those of its template and its tile.
---@field layer moai.stage.MapLayer
---@field prop? moai.stage.Prop # What shows it, if it is a tile or a text.
local MapObject = {}
local objectMetatable = { __index = MapObject }

---Removes its prop and its own chains, as for a door that has opened or a key that has been taken.
function MapObject:remove()
  options.checkSelf("remove", self, "layer")
  if self.prop then self.prop:remove() end
  collisions.removeObject(self)
end

---A map from Tiled. Columns and rows count from 0, as they do there.
---@class moai.stage.Map: moai.stage.Prop
---@field width number # In pixels.
---@field height number
---@field tileWidth number
---@field tileHeight number
---@field layers moai.stage.MapLayer[] # From the back, with each group before its layers.
---@field properties table<string, any>
---@field background? number[] # The colour that it has in Tiled, which is not drawn.
local Map = {}

---Returns the first layer with a name.
---@param name string
---@return moai.stage.MapLayer layer
function Map:layer(name)
  options.checkSelf("layer", self, "named")
  return self.named[name]
    or raise(format("'%s' has no layer '%s'; it has: %s", self.path, tostring(name), options.listKeys(self.named)))
end

---Returns a new list of the objects that have a class or a name, or of all.
---@param wanted? string
---@return moai.stage.MapObject[] objects
function Map:objects(wanted)
  options.checkSelf("objects", self, "named")
  local found = {}
  for _, layer in ipairs(self.layers) do
    for _, object in ipairs(layer.objects) do
      if wanted == nil or object.class == wanted or object.name == wanted then found[#found + 1] = object end
    end
  end
  return found
end

---Returns the first object that has a class or a name. It is an error if there is none.
---@param wanted string
---@return moai.stage.MapObject object
function Map:object(wanted)
  local found, known = Map.objects(self, wanted)[1], {}
  if found then return found end
  for _, object in ipairs(Map.objects(self)) do known[object.name], known[object.class] = true, true end
  known[""] = nil
  return raise(format("'%s' has no object '%s'; it has: %s", self.path, tostring(wanted), options.listKeys(known)))
end

---Returns the cell at a point of the map. The cell may be outside the map.
---@param x number
---@param y number
---@return integer column
---@return integer row
function Map:getCellAt(x, y)
  options.expect("getCellAt", "x", options.number, x)
  options.expect("getCellAt", "y", options.number, y)
  return native.cellAt(self.deck, x, y)
end

---Returns the centre of a cell.
---@param column integer
---@param row integer
---@return number x
---@return number y
function Map:getCellCenter(column, row)
  options.expect("getCellCenter", "column", options.number, column)
  options.expect("getCellCenter", "row", options.number, row)
  return native.cellCenter(self.deck, column, row)
end

---Returns its first and last cells.
---@return integer firstColumn
---@return integer firstRow
---@return integer lastColumn
---@return integer lastRow
function Map:getCells() return self.cells[1], self.cells[2], self.cells[3], self.cells[4] end

---Returns the properties and the class that a tile has in its tile set.
---@param tile integer
---@return table<string,any> properties
---@return string class
function Map:getTileProperties(tile)
  local info = self.tileInfos[tile]
  return info and info.properties or {}, info and info.class or ""
end

local WORLD = options.object("a MOAIBox2DWorld", "addBody")
local COLLISION_OPTIONS = { layer = options.string, solid = options.boolean, onFixture = options.callback }

---Adds a static body, with a chain around each group of touching shapes that have the same class. The body has a list
---of its `fixtures`, and each of those has its `class`, and its `object` if it is that of one object.
---@param world MOAIBox2DWorld
---@param given? moai.stage.CollisionOptions
---@return MOAIBox2DBody body
function Map:addCollisions(world, given)
  options.checkSelf("addCollisions", self, "named")
  options.expect("addCollisions", "world", WORLD, world)
  local own = options.check("addCollisions", given, COLLISION_OPTIONS)
  return collisions.add(self, world, own.layer and self:layer(own.layer), own)
end

---Makes its collisions again at the end of this step, after `setTile`.
function Map:updateCollisions()
  options.checkSelf("updateCollisions", self, "named")
  collisions.invalidate(self)
end

---Sets the priority of all its layers.
---@param priority integer
function Map:setPriority(priority)
  for _, layer in ipairs(self.layers) do layer:setPriority(priority) end
end

function Map:remove()
  if self.clock then self.clock:stop() end
  collisions.removeAll(self)
  for _, layer in ipairs(self.layers) do layer:remove() end
end

function MapLayer:remove()
  for _, child in ipairs(self.children) do child:remove() end
end

---What `addCollisions` takes.
---@class moai.stage.CollisionOptions
---@field layer? string # A tile layer, an object layer or a group. By default it is all tile layers with no parallax.
---@field solid? boolean # A tile that has no collision shape fills its cell, or its object's box.
---@field onFixture? fun(fixture: MOAIBox2DFixture) # Sets a chain up. It is called again when the map is reloaded.

local newMap = props.subclass(private.MOAIProp2D, props.methods, Map)
local newLayer = props.subclass(private.MOAIProp2D, props.methods, MapLayer)

-- Replaces each property that refers to an object with that object, and removes those that are not set.
---@param properties table
---@param objects table<integer, table>
local function linkObjects(properties, objects)
  for name, value in pairs(properties) do
    if value == private.jsonNull then
      properties[name] = nil
    elseif type(value) == "table" and value["@object"] then
      properties[name] = objects[value["@object"]]
    elseif type(value) == "table" then
      linkObjects(value, objects)
    end
  end
end

local OPTIONS = { x = options.number, y = options.number, priority = options.number }

---@param target table the stage's layer
---@param path string
---@param given? table
---@return moai.stage.Map
return function(target, path, given)
  options.expect("map", "file", options.string, path)
  local own, map, scene = options.check("map", given, OPTIONS), newMap(), target.scene
  local loaded, text = native.loadMap(map, path)
  if not loaded then raise(text) end
  map:setLoc(own.x or 0, own.y or 0)
  map:setStraightAlpha(true)
  map.width, map.height = unpack(loaded.size)
  map.tileWidth, map.tileHeight = unpack(loaded.tileSize)
  map.path, map.cells, map.properties, map.background = path, loaded.cells, loaded.properties, loaded.background
  map.layers, map.named, map.tileInfos, map.collisions = {}, {}, {}, {}

  local objects, withProperties = {}, { map }
  for number, described in ipairs(loaded.layers) do
    local layer, group, factors = newLayer(), map.layers[described.parent], described.parallax
    for _, name in ipairs { "name", "class", "kind", "properties", "objects" } do layer[name] = described[name] end
    layer.map, layer.number, layer.group, layer.children = map, number, group, {}
    map.layers[number], map.named[layer.name] = layer, map.named[layer.name] or layer
    if group then group.children[#group.children + 1] = layer end
    local priority = described.properties.priority
    layer:setPriority(type(priority) == "number" and priority or group and group:getPriority() or own.priority or 0)
    layer:setParent(group or map)
    layer:setLoc(unpack(described.offset))
    layer:setStraightAlpha(true)
    layer:setColor(unpack(described.color))
    layer:setVisible(described.visible)
    layer.hasParallax = factors[1] ~= 1 or factors[2] ~= 1
    if layer.kind ~= "group" and layer.hasParallax and target:getCamera() then
      local origin = { loaded.parallaxOrigin[1] + (own.x or 0), loaded.parallaxOrigin[2] + (own.y or 0) }
      mapProps.linkParallax(layer, target:getCamera(), origin, factors)
    end
    mapProps.add(target, layer, described, loaded)
    withProperties[#withProperties + 1] = layer
    for _, object in ipairs(layer.objects) do
      objects[object.id], withProperties[#withProperties + 1] = object, setmetatable(object, objectMetatable)
    end
  end
  for _, entry in ipairs(loaded.tiles) do
    map.tileInfos[entry[1]], withProperties[#withProperties + 1] = entry[2], entry[2]
  end
  for _, owner in ipairs(withProperties) do linkObjects(owner.properties, objects) end
  mapProps.showTiles(map, loaded, scene.stage.filter)

  if loaded.isAnimated then
    map.clock = scene:run(function()
      local seconds = 0
      while true do
        seconds = seconds + yield()
        native.animate(map.deck, seconds)
        native.animate(map.objectDeck, seconds)
      end
    end)
  end
  local new, newText
  native.setReloader(map, function(applies)
    if not applies then
      new, newText = native.loadMap(map, path)
      return not new and newText or newText == text and not map.hasTilesInUse
    end
    mapProps.showTiles(map, new, scene.stage.filter)
    collisions.rebuild(map)
  end)
  return map
end
