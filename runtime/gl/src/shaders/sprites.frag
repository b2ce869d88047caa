uniform sampler2D picture0, picture1, picture2, picture3, picture4, picture5, picture6, picture7;

#if MOAI_TEXTURES > 1
flat in int moai_texture_number;
flat in int moai_premultiplies;
#endif
in vec2 texel;
in vec4 tint;

out vec4 pixel;

#ifdef MOAI_ATLAS
#define READ(picture) moai_sample(picture, texel, moai_region)
#else
#define READ(picture) texture(picture, texel)
#endif

// A sampler cannot be chosen by a variable. All the pixels of a triangle take the same branch.
vec4 read() {
#if MOAI_TEXTURES > 4
    if (moai_texture_number == 7) return READ(picture7);
    if (moai_texture_number == 6) return READ(picture6);
    if (moai_texture_number == 5) return READ(picture5);
    if (moai_texture_number == 4) return READ(picture4);
#endif
#if MOAI_TEXTURES > 2
    if (moai_texture_number == 3) return READ(picture3);
    if (moai_texture_number == 2) return READ(picture2);
#endif
#if MOAI_TEXTURES > 1
    if (moai_texture_number == 1) return READ(picture1);
#endif
    return READ(picture0);
}

void main() {
    pixel = read() * tint;
#ifdef MOAI_MASK
    if (pixel.a < 0.5) discard;
#endif
#if MOAI_TEXTURES > 1
    if (moai_premultiplies != 0) pixel.rgb *= pixel.a;
#endif
}
