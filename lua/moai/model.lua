local _, private = ...
local native, check = private.modelNative, private.arguments.check

---Models from glTF and GLB files, and the lights that shine on them. [Models](guides/models.md) is its guide.
---@class moai.model
local model = {}

---@type table<string, MOAIModel>
local loaded = setmetatable({}, { __mode = "v" })

---Loads a glTF or GLB file, or its cooked form if there is one. While the model is in use and its file is unchanged,
---loading it again returns the same model. A file that cannot be loaded raises an error.
---@param path string
---@return MOAIModel model
function model.load(path)
  check("load", 1, "string", path)
  local key = native.identify(path)
  local result = loaded[key]
  if not (result and native.isCurrent(result, path)) then result = native.load(path) end
  loaded[key] = result
  return result
end

---Returns a new light, which shines on the models of the layer that it is inserted in.
---@param kind "sun"|"point"|"spot"|"ambient"
---@param options? moai.model.LightOptions
---@return MOAILight light
function model.light(kind, options)
  check("light", 1, "string", kind)
  return (native.light(kind, options))
end

---What `light` takes. An option that its kind has no use for raises an error.
---@class moai.model.LightOptions
---@field color? number[] # Red, green and blue, from 0 to 1. White by default.
---@field intensity? number # By default 3 for a sun, 12 for a point or a spot, and 0.5 for an ambient light.
---@field range? number # Where a point or a spot ends. For a sun, how far from the camera shadows reach: 50 by default.
---@field shadows? boolean # Whether a sun casts shadows. False by default.
---@field innerAngle? number # The degrees from its axis at which a spot begins to fade. 0 by default.
---@field outerAngle? number # The degrees at which it ends. 45 by default.

---What an instance's `play` and `blend` take.
---@class moai.model.PlayOptions
---@field loop? boolean # True by default. A clip that does not loop holds its last pose.
---@field reverse? boolean # Whether it plays backwards, from its end. False by default.
---@field speed? number # 1 by default.
---@field weight? number # Its share in the pose. 1 by default.
---@field fade? number # The seconds that it takes to reach that weight. 0 by default.
---@field time? number # Where in the clip to start, in seconds.
---@field parent? MOAIAction # The action that it runs under, in place of the root.

return model
