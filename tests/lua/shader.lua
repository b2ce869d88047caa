local t = dofile "../testing.lua"

local RED, GREEN, BLUE, WHITE, BLACK = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 }, { 0, 0, 0 }

local VERTEX = [[
attribute vec4 position;
attribute vec2 uv;
attribute vec4 color;
varying MEDP vec2 at;
varying LOWP vec4 tint;
void main() { at = uv; tint = color; gl_Position = position; }
]]

-- Each of `uniforms` is a name and a type.
local function shader(fragment, uniforms, vertex)
  local result = MOAIShader.new()
  for index, name in ipairs { "position", "uv", "color" } do result:setVertexAttribute(index, name) end
  result:reserveUniforms(4)
  for index, uniform in ipairs(uniforms or {}) do result:declareUniform(index, uniform[1], MOAIShader[uniform[2]]) end
  result:load(vertex or VERTEX, fragment)
  return result
end

local function plain(color)
  return shader(("void main() { gl_FragColor = vec4(%d, %d, %d, 1); }"):format(unpack(color)))
end

local function shadedBox(program)
  local layer, viewport = t.stage(32, 32)
  local prop = t.box(8, 8, layer)
  prop:setShader(program)
  return prop, layer, viewport
end

local function shows(color, x, y) t.equal(t.rgb(t.frame(), x or 16, y or 16), color, 0.01) end

local function texture(r, g, b, a)
  local image, result = MOAIImage.new(), MOAITexture.new()
  image:init(1, 1)
  image:setRGBA(0, 0, r, g, b, a or 1)
  result:load(image)
  return result
end

t.test("a prop's shader takes the place of its deck's, and can be linked and removed", function()
  local prop = shadedBox(nil)
  prop:getDeck():setShader(plain(RED))
  shows(RED)
  local leader = MOAIProp.new()
  prop:setAttrLink(MOAIProp.ATTR_SHADER, leader)
  leader:setShader(plain(GREEN))
  collectgarbage()
  shows(GREEN)
  leader:setShader(nil)
  prop:getDeck():setShader(nil)
  shows(WHITE)
end)

t.test("uniforms are attributes that can be set, eased and linked", function()
  local program = shader [[
uniform float red; uniform int green; uniform bool blue;
void main() { gl_FragColor = vec4(red, green, blue, 1); }]]
  program:declareUniformFloat(1, "red", 0.2)
  program:declareUniformInt(2, "green", 1)
  program:declareUniformInt(3, "blue", 0)
  shadedBox(program)
  shows { 0.2, 1, 0 }
  local source = MOAITransform.new()
  program:setAttrLink(3, source, MOAITransform.ATTR_X_LOC)
  source:setLoc(1)
  program:setAttr(2, 0)
  MOAICoroutine.blockOnAction(program:seekAttr(1, 0.6, 0.1))
  t.equal(program:getAttr(1), 0.6)
  shows { 0.6, 0, 1 }
  program:clearUniform(1)
  t.equal(program:getAttr(1), 0)
  t.warns("no attribute", function() program:getAttr(5) end)
  t.warns("not from 1 to 4", function() program:declareUniformFloat(5, "red", 0) end)
  t.warns("at most", function() program:reserveUniforms(100000) end)
end)

t.test("colours and transforms come through links", function()
  local program = shader("uniform vec3 ink; void main() { gl_FragColor = vec4(ink, 1); }",
    { { "ink", "UNIFORM_COLOR" }, { "shift", "UNIFORM_TRANSFORM" } },
    "attribute vec4 position; uniform mat4 shift; void main() { gl_Position = shift * position; }")
  local color, transform = MOAIColor.new(), MOAITransform.new()
  color:setColor(0, 0, 1)
  transform:setLoc(0.5, 0)
  program:setAttrLink(1, color, MOAIColor.COLOR_TRAIT)
  program:setAttrLink(2, transform, MOAITransform.TRANSFORM_TRAIT)
  shadedBox(program)
  shows(BLUE, 24)
  shows(BLACK, 16)
end)

t.test("the matrices and the pen colour are those of the prop being drawn", function()
  local expected = {
    UNIFORM_WORLD = 0.5, UNIFORM_WORLD_VIEW = 0.2, UNIFORM_VIEW_PROJ = -0.3 / 16, UNIFORM_WORLD_VIEW_PROJ = 0.2 / 16,
  }
  for kind, x in pairs(expected) do
    local fragment = [[
uniform mat4 m; uniform vec4 pen;
void main() { gl_FragColor = pen * float(abs((vec4(0, 0, 0, 1) * m).x - (%f)) < 0.001); }]]
    local prop, layer = shadedBox(shader(fragment:format(x), { { "m", kind }, { "pen", "UNIFORM_PEN_COLOR" } }))
    local camera = MOAICamera2D.new()
    camera:setLoc(0.3, 0)
    layer:setCamera(camera)
    layer:setColor(1, 0.4, 1)
    prop:setLoc(0.5, 0)
    prop:setColor(0.2, 1, 0)
    shows { 0.2, 0.4, 0 }
  end
end)

t.test("props with one shader share a draw call", function()
  local program = shader "varying vec4 tint; void main() { gl_FragColor = tint.bgra; }"
  local _, layer = shadedBox(program)
  local second = t.box(4, 4, layer)
  second:setShader(program)
  second:setLoc(10, 0)
  second:setColor(1, 0, 0)
  shows(BLUE, 26)
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), 1)
end)

t.test("clip space is that of the viewport", function()
  local vertex = "attribute vec4 position; void main() { gl_Position = vec4(position.x + 0.5, position.yzw); }"
  local _, _, viewport = shadedBox(shader("void main() { gl_FragColor = vec4(1); }", nil, vertex))
  viewport:setSize(16, 0, 32, 16)
  local image = t.frame()
  t.equal({ t.rgb(image, 25, 8), t.rgb(image, 26, 8), t.rgb(image, 29, 8), t.rgb(image, 30, 8) },
    { BLACK, WHITE, WHITE, BLACK })
end)

t.test("a script deck's shapes have their colour as the second attribute", function()
  local prop = shadedBox(MOAIShaderMgr.getShader(MOAIShaderMgr.LINE_SHADER))
  local deck = MOAIScriptDeck.new()
  deck:setRect(-4, -4, 4, 4)
  deck:setDrawCallback(function()
    MOAIGfxDevice.setPenColor(1, 0, 0)
    MOAIDraw.fillRect(-4, -4, 0, 4)
    MOAIGfxDevice.setPenColor(0, 1, 0)
    MOAIDraw.fillRect(0, -4, 4, 4)
  end)
  prop:setDeck(deck)
  shows(RED, 14)
  shows(GREEN, 18)
  prop:setShader(shader("uniform vec4 pen; void main() { gl_FragColor = pen.gbra; }",
    { { "pen", "UNIFORM_PEN_COLOR" } }))
  shows(BLUE, 14)
  shows(RED, 18)
end)

t.test("the built-in shaders", function()
  local expected =
    { DECK2D_SHADER = { 0.4, 0, 0 }, DECK2D_TEX_ONLY_SHADER = { 0.4, 0.4, 0 }, FONT_SHADER = { 1, 0, 1 } }
  for name, color in pairs(expected) do
    local program = MOAIShaderMgr.getShader(MOAIShaderMgr[name])
    assert(program == MOAIShaderMgr.getShader(MOAIShaderMgr[name]))
    local prop = shadedBox(program)
    prop:setTexture(texture(0.4, 0.4, 0, 0.4))
    prop:setColor(1, 0, 1)
    shows(color)
  end
end)

t.test("a multi-texture feeds samplers by unit, and its first texture to the built-in shader", function()
  local textures = MOAIMultiTexture.new()
  textures:reserve(3)
  textures:setTexture(1, texture(1, 0, 0))
  textures:setTexture(3, texture(0, 0, 1))
  collectgarbage()
  local program = shader [[
varying vec2 at; uniform sampler2D a, b;
void main() { gl_FragColor = texture2D(a, at) + texture2D(b, at); }]]
  program:declareUniformSampler(1, "b", 3)
  local prop = shadedBox(program)
  prop:setTexture(textures)
  shows { 1, 0, 1 }
  prop:setShader(nil)
  shows(RED)
  t.warns("another", function() textures:setTexture(2, textures) end)
  t.warns("only 16", function() textures:reserve(17) end)
end)

t.test("what GLSL ES allows and later versions do not", function()
  local program = shader("\239\187\191#version 100\r\n#extension GL_OES_standard_derivatives : enable\r\n" .. [[
precision mediump float;
varying highp vec2 at;
uniform sampler2D texture;
uniform float filter;
uniform float weights[2];
float round(float x) { return floor(x + 0.5); }
void main(void) {
  float smooth = round(0.8), whole = 1.0;
#ifndef GL_ES
  whole = 1;
#endif
  gl_FragData[0] = texture2D(texture, at, 0.0) * vec4(smooth * filter, weights[1], dFdx(whole), 1);
} // no newline]])
  program:declareUniformFloat(1, "filter", 0.4)
  program:declareUniformFloat(2, "weights[1]", 0.2)
  shadedBox(program)
  shows { 0.4, 0.2, 0 }
end)

t.test("an attribute may be of any size, or have no data", function()
  shadedBox(shader("varying vec4 v; void main() { gl_FragColor = v; }", nil, [[
attribute vec2 position; attribute vec4 uv; attribute float color; attribute vec4 other; varying vec4 v;
void main() { v = vec4(uv.w * color, uv.z + other.x, other.w, 1); gl_Position = vec4(position, 0, 1); }]]))
  shows { 1, 0, 1 }
end)

t.test("a faulty shader names its line once, and the built-in one takes its place", function()
  local program = shader "void main() {\n  // fine\n  gl_FragColor = missing;\n}"
  shadedBox(program)
  local log = t.log(function() shows(WHITE) shows(WHITE) end)
  for _, part in ipairs { "shader.lua:", "the fragment shader does not compile: line 3:", "gl_FragColor = missing;" } do
    t.contains(log, part)
  end
  t.equal(select(2, log:gsub("warning:", "")), 1)

  local red = "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"
  for message, sources in pairs {
    ["the vertex shader does not compile: line 2:"] = { "\nbad\0bytes", red },
    ["do not link"] = { VERTEX, "varying vec3 at; void main() { gl_FragColor = at.xyzz; }" },
    ["should be a float"] = { "attribute mat4 m; void main() { gl_Position = m[0] + m[3]; }", red },
  } do
    program:load(unpack(sources))
    t.warns(message, function() shows(WHITE) end)
  end
  program:load(VERTEX, red)
  shows(RED)
end)

t.test("a uniform of the wrong type warns, and the rest still works", function()
  shadedBox(shader("uniform vec2 odd; void main() { gl_FragColor = vec4(odd, 1, 1); }", { { "odd", "UNIFORM_WORLD" } }))
  t.warns("'odd'", function() shows(BLUE) end)
  shadedBox(MOAIShader.new())
  shows(WHITE)
end)

t.test("tile maps, tilted or not, and text take a shader", function()
  local program = shader [[
varying vec2 at; uniform sampler2D s;
void main() { gl_FragColor = vec4(0, texture2D(s, at).a, 0, 1); }]]
  local prop, layer = shadedBox(program)
  local grid, deck = MOAIGrid.new(), MOAITileDeck2D.new()
  grid:initRectGrid(2, 1, 4, 4)
  grid:setRow(1, 0, 1)
  deck:setSize(1, 1)
  prop:setDeck(deck)
  prop:setGrid(grid)
  for _, tilt in ipairs { 0, 5 } do
    prop:setRot(tilt, 0, 0)
    shows(BLACK, 18, 14)
    shows(GREEN, 22, 14)
  end

  local box = MOAITextBox.new()
  box:setRect(-16, -16, 16, 16)
  box:setTextSize(24)
  box:setString("H")
  box:setShader(program)
  layer:clear()
  layer:insertProp(box)
  local image, brightest = t.frame(), BLACK
  for x = 0, 31 do
    if t.rgb(image, x, 16)[2] > brightest[2] then brightest = t.rgb(image, x, 16) end
  end
  t.equal(brightest, GREEN, 0.1)
end)

t.test("a brush is drawn with the shader of its tiles' deck", function()
  local prop, tiles = t.box(1, 1, (t.stage(32, 32)))
  local grid, brushes = MOAIGrid.new(), MOAIGridDeck2D.new()
  grid:initRectGrid(1, 1, 8, 8)
  grid:fill(1)
  tiles:setShader(plain { 0, 1, 0 })
  brushes:setGrid(grid)
  brushes:setDeck(tiles)
  brushes:reserveBrushes(1)
  prop:setDeck(brushes)
  shows({ 0, 1, 0 }, 20, 12)
end)

t.test("a source's lines may end in a carriage return alone", function()
  shadedBox(shader "#version 100\r// green\rvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }\r")
  shows(GREEN)
end)

-- A red sprite on the left of the window and a green one on the right.
local function shadedParticles(program)
  local system, _, deck = MOAIParticleSystem.new(), t.box(8, 8)
  system:setDeck(deck)
  system:setShader(program)
  system:reserveSprites(2)
  for x, color in pairs { [-8] = RED, [8] = GREEN } do
    system:pushSprite(x, 0)
    system:setSpriteColor(unpack(color))
  end
  t.stage(32, 32):insertProp(system)
end

t.test("particles take a shader, in one draw call", function()
  shadedParticles(shader "varying vec4 tint; void main() { gl_FragColor = tint.gbra; }")
  shows(BLUE, 8)
  shows(BLACK, 16)
  shows(RED, 24)
  t.equal(MOAIRenderMgr.getPerformanceDrawCount(), 1)
end)

t.test("the matrix and the pen colour are each particle's own", function()
  shadedParticles(shader([[
uniform vec4 pen; uniform mat4 world;
void main() { gl_FragColor = pen + vec4(0, 0, (vec4(0, 0, 0, 1) * world).x, 0); }]],
    { { "pen", "UNIFORM_PEN_COLOR" }, { "world", "UNIFORM_WORLD" } }))
  shows(RED, 8)
  shows({ 0, 1, 1 }, 24)
end)
