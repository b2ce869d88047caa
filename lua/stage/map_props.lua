-- Makes the props that show a map's layers.
local private, props, labels = ...
local MOAITransform = private.MOAITransform

local ipairs, abs, floor, max = ipairs, math.abs, math.floor, math.max

-- A tile may reach out of its cell, and so out of the grid's bounds, by any amount.
local FAR = 1e7

local mapProps = {}

-- Tiled moves a layer by the view's distance from the parallax origin, times one minus its factor. Links do that here.
---@param layer any
---@param camera MOAICamera
---@param origin number[]
---@param factors number[]
function mapProps.linkParallax(layer, camera, origin, factors)
  local scale, follower = MOAITransform.new(), MOAITransform.new()
  scale:setPiv(origin[1], origin[2])
  scale:setScl(factors[1] - 1, factors[2] - 1)
  follower:setAttrLink(MOAITransform.INHERIT_LOC, scale, MOAITransform.TRANSFORM_TRAIT)
  follower:setAttrLink(MOAITransform.ATTR_X_LOC, camera)
  follower:setAttrLink(MOAITransform.ATTR_Y_LOC, camera)
  layer:setAttrLink(MOAITransform.ATTR_X_PIV, follower, MOAITransform.ATTR_WORLD_X_LOC)
  layer:setAttrLink(MOAITransform.ATTR_Y_PIV, follower, MOAITransform.ATTR_WORLD_Y_LOC)
end

---@param target table the stage's layer
---@param layer any
---@param own table the layer's description
---@param loaded table the map's description
function mapProps.add(target, layer, own, loaded)
  local function add(given)
    given.parent, given.priority = layer, layer:getPriority()
    layer.children[#layer.children + 1] = props.place(props.new(), target, given)
    return layer.children[#layer.children]
  end
  if own.kind == "tiles" then
    local scale = loaded.gridScale
    local x, y = max(-scale[1], 0) * loaded.size[1], max(-scale[2], 0) * loaded.size[2]
    local prop = add { x = x, y = y, scale = scale }
    prop:setFrame(-FAR, -FAR, FAR, FAR)
    prop.isMapLayer = true
  elseif own.image then
    local image, deck, grid = own.image, private.MOAIGfxQuad2D.new(), private.MOAIGrid.new()
    deck:setUVRect(0, 0, 1, 1)
    grid:initRectGrid(1, 1, image.size[1], image.size[2])
    grid:setTile(1, 1, 1)
    grid:setRepeat(image.repeats[1], image.repeats[2])
    local prop = add { x = image.corner[1], y = image.corner[2] }
    prop:setDeck(deck)
    prop:setGrid(grid)
    prop.isMapLayer = true
  end
  for _, object in ipairs(own.objects) do
    local given = {
      x = object.x - own.totalOffset[1], y = object.y - own.totalOffset[2], rotation = object.rotation,
      visible = object.visible, alpha = object.opacity,
    }
    local drawing, text = object.drawing, object.text
    if drawing then
      given.scale = { drawing[3], drawing[4] }
      -- Tiled draws a tile that is neither scaled nor turned on whole pixels.
      if drawing[3] == 1 and drawing[4] == 1 and object.rotation == 0 then
        given.x, given.y = floor(given.x + 0.5), floor(given.y + 0.5)
      end
      object.prop = add(given)
      object.prop:setIndex(drawing[1])
    elseif text then
      given.parent, given.priority, given.size, given.color = layer, layer:getPriority(), max(text.size, 1), text.color
      given.align = (text.align == "center" or text.align == "right") and text.align or nil
      given.valign = (text.valign == "center" or text.valign == "bottom") and text.valign or nil
      object.prop = labels.new(target, text.text, given)
      object.prop:setRect(0, 0, abs(object.width), abs(object.height))
      object.prop:setRectLimits(text.wraps, false)
      layer.children[#layer.children + 1] = object.prop
    end
    object.layer = layer
  end
end

-- Gives the map's props the decks, grids and textures that have been loaded.
---@param map any
---@param loaded table
---@param filter integer
function mapProps.showTiles(map, loaded, filter)
  map.deck, map.objectDeck = loaded.layerDeck, loaded.objectDecks[1]
  for _, texture in ipairs(loaded.textures) do texture:setFilter(filter) end
  for number, layer in ipairs(map.layers) do
    local image, prop = loaded.layers[number].image, layer.children[1]
    layer.grid = loaded.grids[number]
    if layer.grid then
      prop:setDeck(map.deck)
      prop:setGrid(layer.grid)
    elseif image then
      prop:getDeck():setTexture(loaded.textures[image.picture])
    end
    for _, object in ipairs(layer.objects) do
      if object.drawing then object.prop:setDeck(loaded.objectDecks[object.drawing[2]]) end
    end
  end
end

return mapProps
