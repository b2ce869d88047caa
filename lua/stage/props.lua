-- What all the props of a stage have in common.
local private, options = ...
local MOAIProp = private.MOAIProp

local rawSetmetatable = debug.setmetatable

local props = {}

-- Returns a function that makes objects of one of Moai's classes, with more methods. They share one metatable, as the
-- class's own objects do, so they are just as fast.
---@param base table
---@param ... table
---@return fun(): any
function props.subclass(base, ...)
  local interface, new = options.join(base.getInterfaceTable(), ...), base.new
  local shared = private.defineClass(base.getClassName(), {}, interface)
  interface.getClass = base.getInterfaceTable().getClass
  return function()
    local object = new()
    rawSetmetatable(object, shared)
    return object
  end
end

---What every function that makes a prop takes. A colour is `"#rrggbb"`, `"#rgb"` or `{ r, g, b }`, and may have alpha.
---@class moai.stage.PropOptions
---@field x? number
---@field y? number
---@field rotation? number # In degrees, clockwise.
---@field scale? number|number[] # One number, or x and y.
---@field color? string|number[]
---@field alpha? number # From 0 to 1.
---@field visible? boolean
---@field priority? integer # A higher one is in front. It is 0 by default, and in a tie the newer prop is in front.
---@field parent? MOAITransformBase # The prop moves with it, and takes any colour and visibility that it has.
---@field blend? "normal"|"add"|"multiply"
---@field shader? MOAIShader

local BLENDS = {
  normal = { MOAIProp.GL_ONE, MOAIProp.GL_ONE_MINUS_SRC_ALPHA }, add = { MOAIProp.GL_ONE, MOAIProp.GL_ONE },
  multiply = { MOAIProp.GL_DST_COLOR, MOAIProp.GL_ONE_MINUS_SRC_ALPHA },
}

props.OPTIONS = {
  x = options.number, y = options.number, rotation = options.number, scale = options.pair, color = options.color,
  alpha = options.number, visible = options.boolean, priority = options.number, parent = options.transform,
  blend = options.oneOf(BLENDS), shader = options.object("a MOAIShader", "loadFragment"),
}

-- Applies checked options to a new prop, and puts it in a layer.
---@generic T
---@param prop T
---@param layer MOAILayer
---@param given table
---@return T
function props.place(prop, layer, given)
  local own = prop --[[@as any]]
  own:setStraightAlpha(true)
  own:setPriority(given.priority or 0)
  own:setLoc(given.x or 0, given.y or 0)
  if given.rotation then own:setAttr(MOAIProp.ATTR_Z_ROT, given.rotation) end
  if given.scale then own:setScl(options.toPair(given.scale)) end
  if given.color or given.alpha then
    local r, g, b, a = options.toColor(given.color or "#fff")
    own:setColor(r, g, b, a * (given.alpha or 1))
  end
  if given.visible == false then own:setVisible(false) end
  if given.parent then own:setParent(given.parent) end
  if given.blend then own:setBlendMode(BLENDS[given.blend][1], BLENDS[given.blend][2]) end
  if given.shader then own:setShader(given.shader) end
  layer:insertProp(own)
  return prop
end

---A `MOAIProp2D` of a stage. Its colour has straight alpha, and it stays in its layer until it is removed.
---@class moai.stage.Prop: MOAIProp2D
---@field [any] any
local Prop = {}
props.methods = Prop

---Takes it out of its layer.
function Prop:remove() self:setPartition(nil) end

---Sets its alpha alone.
---@param alpha number
function Prop:setAlpha(alpha) self:setAttr(MOAIProp.ATTR_A_COL, alpha) end

---Takes its alpha to a goal over time.
---@param alpha number
---@param seconds number
---@param ease? integer
---@return MOAIEaseDriver action
function Prop:seekAlpha(alpha, seconds, ease) return self:seekAttr(MOAIProp.ATTR_A_COL, alpha, seconds, ease) end

props.new = props.subclass(private.MOAIProp2D, Prop)

-- Returns a function that loads a file once for as long as anything uses the result. A scene that has asked for the
-- result keeps it.
---@param load fun(path: string, ...): any
---@return fun(scene: table, key: string, path: string, ...): any
function props.cached(load)
  local loaded = setmetatable({}, { __mode = "v" })
  return function(scene, key, ...)
    local result = loaded[key] or load(...)
    loaded[key], scene.assets[result] = result, true
    return result
  end
end

return props
