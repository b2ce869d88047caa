-- The shader that roughens the rock and lights it from the firefly.

local stage = require "stage"

-- A sprite's corners arrive in clip space.
local VERTEX = ([[
attribute vec4 position;
attribute vec2 uv;
attribute vec4 color;
varying vec2 pixel;
varying vec2 texel;
varying vec4 tint;

void main() {
  pixel = (position.xy * 0.5 + 0.5) * vec2(%d, %d);
  texel = uv;
  tint = color;
  gl_Position = position;
}
]]):format(stage.WIDTH, stage.HEIGHT)

local FRAGMENT = [[
uniform sampler2D tiles;
uniform float scroll, lightX, lightY, reach, daylight;
varying vec2 pixel;
varying vec2 texel;
varying vec4 tint;

void main() {
  vec2 place = pixel + vec2(scroll, 0.0);
  float bend = 14.0 * sin(place.x / 83.0) + 5.0 * sin(place.x / 31.0 + place.y / 47.0);
  float stratum = floor((place.y + bend) / 13.0);
  float grain = 0.8 + 0.3 * fract(sin(stratum * 12.9) * 43.7);

  float nearness = 1.0 - smoothstep(0.0, reach, distance(pixel, vec2(lightX, lightY)));
  vec3 ambient = mix(vec3(0.22, 0.34, 0.52), vec3(0.7, 0.5, 0.55), daylight);
  vec3 light = ambient + vec3(1.7, 1.3, 0.5) * nearness * nearness;
  gl_FragColor = texture2D(tiles, texel) * tint * vec4(light * grain, 1.0);
}
]]

local UNIFORMS = { "scroll", "lightX", "lightY", "reach", "daylight" }

local lantern = {}

---@return MOAIShader
function lantern.new()
  local shader = MOAIShader.new()
  shader:reserveUniforms(#UNIFORMS)
  for index, name in ipairs(UNIFORMS) do shader:declareUniformFloat(index, name, 0) end
  for index, name in ipairs { "position", "uv", "color" } do shader:setVertexAttribute(index, name) end
  shader:load(VERTEX, FRAGMENT)
  return shader
end

---@param shader MOAIShader
---@param values table<string, number> A value for each uniform. Lengths are in pixels, and daylight is from 0 to 1.
function lantern.set(shader, values)
  for index, name in ipairs(UNIFORMS) do shader:setAttr(index, values[name]) end
end

return lantern
