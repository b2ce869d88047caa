// Reads the corner of a sprite that this vertex is. A `SpriteInstance` has three texels, and a `SpriteShape` five.
// There are no vertex attributes: four vertices an instance would leave most of a GPU's lanes idle.
uniform usampler2D moai_sprites;
uniform usampler2D moai_shapes;
uniform int moai_first;
uniform mat4 moai_to_clip;
uniform vec4 moai_tint;
#if MOAI_TEXTURES > 1
flat out int moai_texture_number;
flat out int moai_premultiplies;
#ifdef MOAI_ATLAS
// Two sizes in each column. That of a texture which is sampled beyond its sprites is negative.
uniform mat4 moai_atlas_sizes;
#endif
#endif

void moai_read_corner(out vec4 position, out vec2 uv, out vec4 color) {
    int sprite = moai_first + gl_VertexID / 4;
    ivec2 at = ivec2(3 * (sprite % moai_sprites_per_row), sprite / moai_sprites_per_row);
    uvec4 x_axis = texelFetch(moai_sprites, at, 0);
    uvec4 y_axis = texelFetch(moai_sprites, at + ivec2(1, 0), 0);
    uvec4 origin = texelFetch(moai_sprites, at + ivec2(2, 0), 0);
    at = ivec2(5 * (int(x_axis.w) % moai_shapes_per_row), int(x_axis.w) / moai_shapes_per_row);
    vec4 corner = uintBitsToFloat(texelFetch(moai_shapes, at + ivec2(gl_VertexID % 4, 0), 0));

    vec3 world = uintBitsToFloat(origin.xyz) + uintBitsToFloat(x_axis.xyz) * corner.x + uintBitsToFloat(y_axis.xyz) * corner.y;
    position = moai_to_clip * vec4(world, 1.0);
    uv = corner.zw;
    color = clamp(vec4((uvec4(y_axis.w) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0 * moai_tint, 0.0, 1.0);
#if MOAI_TEXTURES > 1
    moai_texture_number = int(origin.w) % moai_most_textures;
    moai_premultiplies = int(origin.w) / moai_most_textures;
#endif
#ifdef MOAI_ATLAS
    vec4 uv_bounds = uintBitsToFloat(texelFetch(moai_shapes, at + ivec2(4, 0), 0));
#if MOAI_TEXTURES > 1
    vec4 sizes = moai_atlas_sizes[moai_texture_number / 2];
    vec2 size = moai_texture_number % 2 == 0 ? sizes.xy : sizes.zw;
    moai_atlas_size = abs(size);
    if (size.x < 0.0) uv_bounds = vec4(0, 0, 1, 1);
#endif
    moai_set_region(uv_bounds);
#endif
}
