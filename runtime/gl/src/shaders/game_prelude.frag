vec4 moai_texture2D(sampler2D picture, vec2 at, float bias) { return texture(picture, at, bias); }
vec4 moai_texture2DProj(sampler2D picture, vec3 at, float bias) { return textureProj(picture, at, bias); }
vec4 moai_texture2DProj(sampler2D picture, vec4 at, float bias) { return textureProj(picture, at, bias); }

out vec4 moai_FragData[1];
#define gl_FragData moai_FragData
#define gl_FragColor moai_FragData[0]
#define varying in
