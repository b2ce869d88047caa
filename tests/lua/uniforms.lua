local t = dofile "../testing.lua"

local function shaderOf(declarations, color)
  local shader = MOAIShader.new()
  t.withFile(("%s void main() { gl_FragColor = vec4(%s, 1.0); }"):format(declarations, color), function(path)
    shader:loadFragment(path)
  end)
  local prop = t.box(8, 8, t.stage(32, 32))
  prop:setShader(shader)
  return shader, prop
end

local function shows(...) t.equal(t.rgb(t.frame(), 16, 16), { ... }, 0.01) end

local function texture(r, g, b)
  local image, result = MOAIImage.new(), MOAITexture.new()
  image:init(1, 1)
  image:setRGBA(0, 0, r, g, b, 1)
  result:load(image)
  return result
end

t.test("a fragment stage alone gets the prop's texture and colour", function()
  local _, prop = shaderOf("uniform sampler2D picture; varying vec2 uvVarying; varying vec4 colorVarying;",
    "(texture2D(picture, uvVarying) * colorVarying).bgr")
  prop:setTexture(texture(1, 1, 0))
  prop:setColor(0.5, 1, 1)
  shows(0, 1, 0.5)
end)

t.test("numbers, vectors and booleans are set by name", function()
  local shader = shaderOf("uniform float a; uniform vec2 b; uniform ivec2 c; uniform bool d;",
    "a, b.x - b.y, d ? float(c.y) / 4.0 : 0.0")
  shows(0, 0, 0)
  shader:set("a", 0.25)
  shader:set("b", 2, 1.5)
  shader:set("c", { 9, 3 })
  shader:set("d", true)
  shows(0.25, 0.5, 0.75)
  t.equal({ shader:hasUniform "a", shader:hasUniform "main" }, { true, false })
end)

t.test("an array is set whole, in part or by element", function()
  local shader = shaderOf("#define N 3\nuniform vec2 sample[N];", "sample[0].y, sample[1].y, sample[2].y")
  shader:set("sample", { { 0, 0.25 }, { 0, 0.5 }, { 0, 1 } })
  shows(0.25, 0.5, 1)
  shader:set("sample[1]", 0, 0)
  shows(0.25, 0, 1)
  shader:set("sample", 0, 1, 0, 1)
  shows(1, 1, 0)
end)

t.test("matrices go by columns, and transforms and colours can stand for them", function()
  local shader = shaderOf("uniform mat2 a; uniform mat4 b; uniform vec4 c;", "a[1].x, (b * vec4(0, 0, 0, 1)).y, c.b")
  local transform, color = MOAITransform.new(), MOAIColor.new()
  transform:setLoc(0, 0.5)
  color:setColor(0, 0, 0.75)
  shader:set("a", 0, 0, 0.25, 0)
  shader:set("b", transform)
  shader:set("c", color)
  shows(0.25, 0.5, 0.75)
end)

t.test("a struct's members are set by their full names", function()
  local shader = shaderOf("struct Light { vec3 color; float power; }; uniform Light lights[2];",
    "lights[1].color * lights[1].power")
  shader:set("lights[1].color", 1, 0.5, 0)
  shader:set("lights[1].power", 0.5)
  shows(0.5, 0.25, 0)
end)

t.test("a shader keeps its textures alive until they are replaced", function()
  local shader, prop = shaderOf("uniform sampler2D own, extra, more[2];", "(texture2D(own, vec2(0.5)) + "
    .. "texture2D(extra, vec2(0.5)) + texture2D(more[0], vec2(0.5)) - texture2D(more[1], vec2(0.5))).rgb")
  local seen = setmetatable({ texture(0, 1, 0) }, { __mode = "v" })
  shader:set("extra", seen[1])
  shader:set("more", texture(0, 0, 1), texture(0, 0, 0.5))
  prop:setTexture(texture(1, 0, 0))
  collectgarbage()
  shows(1, 1, 0.5)
  shader:set("extra", texture(0, 0, 0))
  shows(1, 0, 0.5)
  collectgarbage()
  assert(not seen[1])
end)

t.test("a wrong name or value is an error", function()
  local shader = shaderOf("/* uniform float old; */ uniform vec2 at, list[2]; uniform sampler2D picture;", "at, 0.0")
  local ring = {}
  ring[1] = ring
  for _, case in ipairs {
    { "no uniform called 'old'; it has: at, list, picture", "old", 1 },
    { "'at' is a vec2, which takes 2 numbers", "at", 1, 2, 3 },
    { "an array of 2 vec2", "list", 1, 2, 3, 4, 5, 6 },
    { "elements count from 0", "list[2]", 1, 2 },
    { "takes a texture", "picture", 1 },
    { "not a list", "at", { x = 1, y = 2 } },
    { "nested so deeply", "at", ring },
    { "it takes numbers", "at", "1", "2" },
  } do
    t.contains(select(2, pcall(shader.set, shader, unpack(case, 2))), case[1])
  end
  t.contains(select(2, pcall(shader.set, MOAIShader.new(), "at", 1)), "has not been loaded")
end)
