local _, private = ...
local native, badArgument = private.lodNative, private.arguments.badArgument

---Levels of detail: simpler meshes that are drawn in place of one that looks small.
---@class moai.lod
local lod = {}

---@param name string the function that has been called
---@param position integer
---@param class "MOAIMesh"|"MOAIProp"|"MOAILayer"
---@param value any
local function checkObject(name, position, class, value)
  if not native.isA(value, class) then badArgument(name, position, class, value) end
end

---@param value any
---@return boolean
local function isRatio(value) return type(value) == "number" and value > 0 and value <= 1 end

---Returns a new mesh with about `ratio` as many triangles, and the same vertex buffer, texture and shader. Open edges
---and texture seams are kept, so it may have more.
---@param mesh MOAIMesh
---@param ratio number
---@return MOAIMesh simpler
function lod.simplify(mesh, ratio)
  checkObject("simplify", 1, "MOAIMesh", mesh)
  if not isRatio(ratio) then badArgument("simplify", 2, "a ratio above 0 and at most 1", ratio) end
  return (native.simplify(mesh, ratio))
end

---@param level any
---@param number integer
---@param ceiling number the coverage of the level before
local function checkLevel(level, number, ceiling)
  local function expect(holds, what, value)
    if not holds then badArgument("setLevels", 2, string.format("in level %d, %s", number, what), value) end
  end
  expect(type(level) == "table", "a table", level)
  for key in pairs(level) do
    expect(key == "coverage" or key == "ratio" or key == "mesh", '"coverage", "ratio" or "mesh"', key)
  end
  local coverage = level.coverage
  expect(type(coverage) == "number" and coverage > 0, "a coverage above 0", coverage)
  expect(number == 1 or coverage < ceiling, "a coverage below that of the level before", coverage)
  if level.mesh == nil then
    expect(isRatio(level.ratio), "a mesh, or a ratio above 0 and at most 1", level.ratio)
  else
    expect(native.isA(level.mesh, "MOAIMesh"), "a MOAIMesh", level.mesh)
    expect(level.ratio == nil, "no ratio beside the mesh", level.ratio)
  end
end

---Gives a mesh its chain of levels, from the finest to the coarsest, in place of any that it had. Returns their meshes.
---A model's levels need ratios, and it has no meshes to return.
---@param mesh MOAIMesh|MOAIModel
---@param levels moai.lod.Level[]
---@return MOAIMesh[] meshes
function lod.setLevels(mesh, levels)
  local isModel = native.isA(mesh, "MOAIModel")
  if not isModel then checkObject("setLevels", 1, "MOAIMesh", mesh) end
  if type(levels) ~= "table" or (levels[1] == nil and next(levels) ~= nil) then
    badArgument("setLevels", 2, "a list of levels", levels)
  end
  local meshes, ratios, coverages = {}, {}, {}
  -- As many as it has keys, so that a hole or a stray field is an error.
  for _ in pairs(levels) do
    local number = #coverages + 1
    local level = levels[number]
    checkLevel(level, number, coverages[number - 1])
    if isModel and level.mesh then badArgument("setLevels", 2, "for a model, a ratio in each level", level.mesh) end
    if not isModel then meshes[number] = level.mesh or native.simplify(mesh, level.ratio) end
    ratios[number], coverages[number] = level.ratio, level.coverage
  end
  if isModel then native.setModelLevels(mesh, ratios, coverages) else native.setLevels(mesh, meshes, coverages) end
  return meshes
end

---Returns the level that a layer draws a prop with, where 0 is the mesh itself, and the prop's coverage. Like
---`getWorldLoc`, it goes by the last update of the prop and the camera. A model's instance goes by its largest mesh.
---@param prop MOAIProp|MOAIProp2D
---@param layer MOAILayer|MOAILayer2D
---@return integer level
---@return number coverage
function lod.levelOf(prop, layer)
  checkObject("levelOf", 1, "MOAIProp", prop)
  checkObject("levelOf", 2, "MOAILayer", layer)
  local level, coverage = native.levelOf(prop, layer)
  return level, coverage
end

---Returns the number of triangles in a mesh, or that one instance of a `MOAIModel` draws.
---@param mesh MOAIMesh|MOAIModel
---@return integer count
function lod.triangleCount(mesh)
  if native.isA(mesh, "MOAIModel") then return native.modelTriangleCount(mesh) end
  checkObject("triangleCount", 1, "MOAIMesh", mesh)
  return native.triangleCount(mesh)
end

---One of the levels that `setLevels` takes. It has either a ratio or a mesh.
---@class moai.lod.Level
---@field coverage number # It is drawn while the mesh spans less than this share of the viewport's height.
---@field ratio? number # The share of the triangles to keep.
---@field mesh? MOAIMesh # A mesh of your own. It is drawn with the texture and shader of the one that it stands for.

return lod
