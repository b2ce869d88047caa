-- Layers, and the functions that make things in them.
local private, options, props, makers = ...
local MOAILayer = private.MOAILayer

---A `MOAILayer2D` of a scene, with functions that make things in it. A scene has them too, for its `world` layer.
---@class moai.stage.Layer: MOAILayer2D
---@field scene moai.stage.Scene
---@field order number # Read-only.
local Layer = {}

---Makes a sprite from a picture, an `.aseprite` file, or the JSON of Aseprite or TexturePacker. A file is loaded once.
---@param file string
---@param given? moai.stage.SpriteOptions
---@return moai.stage.Sprite sprite
function Layer:sprite(file, given) return makers.sprite(self, file, given) end

---Makes a text, with its upper left at its location.
---@param text string|number
---@param given? moai.stage.TextOptions
---@return moai.stage.Text label
function Layer:text(text, given) return makers.text(self, text, given) end

---Makes a rectangle of a `width` and a `height`.
---@param given moai.stage.ShapeOptions
---@return moai.stage.Rect rect
function Layer:rect(given) return makers.rect(self, given) end

---Makes a circle of a `radius`.
---@param given moai.stage.ShapeOptions
---@return moai.stage.Prop circle
function Layer:circle(given) return makers.circle(self, given) end

---Makes a polygon of `points`. One that is filled must be convex.
---@param given moai.stage.ShapeOptions
---@return moai.stage.Prop polygon
function Layer:polygon(given) return makers.polygon(self, given) end

---Makes a line through `points`.
---@param given moai.stage.ShapeOptions
---@return moai.stage.Prop line
function Layer:line(given) return makers.line(self, given) end

---Makes a nine-patch from a slice or a frame of an atlas, which must be neither trimmed nor rotated.
---@param file string
---@param given? moai.stage.ShapeOptions
---@return moai.stage.Rect patch
function Layer:patch(file, given) return makers.patch(self, file, given) end

---Loads a map from Tiled, with the upper left of its picture at the origin or at `x` and `y`.
---@param file string
---@param given? {x:number?,y:number?,priority:integer?}
---@return moai.stage.Map map
function Layer:map(file, given) return makers.map(self, file, given) end

---Returns the visible sprite, shape or text that is in front at a point, by the boxes around them.
---@param x number
---@param y number
---@return moai.stage.Prop? prop
function Layer:propAt(x, y)
  options.checkSelf("propAt", self, "scene")
  options.expect("propAt", "x", options.number, x)
  options.expect("propAt", "y", options.number, y)
  local mode, weightX, weightY, weightPriority = self:getSortMode(), self:getSortScale()
  ---@type any[]
  local found = { self:getPartition():propListForPoint(x, y, 0, mode, weightX, weightY, 0, weightPriority) }
  for position = #found, 1, -1 do
    if found[position]:isVisible() and not found[position].isMapLayer then return found[position] end
  end
end

---Takes the layer out of its scene.
function Layer:remove() self.scene:removeLayer(self) end

---What `layer` takes.
---@class moai.stage.LayerOptions
---@field order? number # A higher one is in front. The world is at 0, its lights at 100, and the HUD at 1000.
---@field parallax? number|number[] # How much of the camera's movement it follows. 1 by default.
---@field fixed? boolean # It has no camera, as the HUD has none.
---@field sort? "priority"|"y" # With `"y"`, props that are lower on the screen are in front, within each priority.

for name, make in pairs(makers) do
  makers[name] = function(self, ...)
    options.checkSelf(name, self, "scene")
    return make(self, ...)
  end
end

-- A priority outweighs any difference in y.
local PRIORITY_WEIGHT = 1e5
local OPTIONS = {
  order = options.number, parallax = options.pair, fixed = options.boolean,
  sort = options.oneOf { priority = true, y = true },
}

local newLayer = props.subclass(private.MOAILayer2D, Layer)

---@param scene table
---@param given? table
---@return moai.stage.Layer
return function(scene, given)
  local own, layer, partition = options.check("layer", given, OPTIONS), newLayer(), private.MOAIPartition.new()
  -- Animations find their scene's action there.
  partition.action = scene.action
  layer.scene, layer.order = scene, own.order or 0
  layer:setPartition(partition)
  layer:setViewport(scene.stage.viewport)
  layer:setStraightAlpha(true)
  if not own.fixed then layer:setCamera(scene.camera) end
  layer:setParallax(options.toPair(own.parallax or 1))
  if own.sort == "y" then
    layer:setSortMode(MOAILayer.SORT_VECTOR_ASCENDING)
    layer:setSortScale(0, 1, PRIORITY_WEIGHT)
  end
  return layer
end
