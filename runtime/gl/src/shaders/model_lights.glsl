// Lights a surface with the metallic-roughness model of glTF's appendix B. `Lighting` describes the uniforms.
uniform vec3 ambient;
uniform int light_count;
uniform mat4 lights[max_lights];
uniform sampler2D shadow_map;
uniform mat4 world_to_shadow;
// It is 0 if there is no shadow map.
uniform float shadow_texel_size;

const float PI = 3.14159265;
// The share of the ambient light that comes from straight below.
const float GROUND = 0.2;

struct Surface {
    vec3 position;
    // That of the triangle's corners, without the normal map.
    vec3 plain_normal;
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    // The reflectance for light that arrives head-on.
    vec3 specular;
    float roughness;
};

// A depth is kept as three bytes, because every GPU can draw those and read them back.
vec3 depth_to_bytes(float depth) {
    uint whole = uint(clamp(depth, 0.0, 1.0) * 16777215.0);
    return vec3(uvec3(whole >> 16, whole >> 8, whole) & 255u) / 255.0;
}

float bytes_to_depth(vec3 bytes) {
    return dot(floor(bytes * 255.0 + 0.5), vec3(65536.0, 256.0, 1.0)) / 16777215.0;
}

// The share of the sun that reaches a surface, averaged over a square of two texels a side.
float sunlight(Surface surface, vec3 to_sun) {
    // The point is lifted off its surface, which would otherwise shade itself in stripes.
    vec3 lifted = surface.position + shadow_texel_size * (2.0 * surface.plain_normal + to_sun);
    vec3 place = 0.5 * (world_to_shadow * vec4(lifted, 1.0)).xyz + 0.5;
    float from_edge = 0.5 - max(abs(place.x - 0.5), abs(place.y - 0.5));
    if (from_edge < 0.002 || place.z > 1.0) {
        return 1.0;
    }
    vec2 texel = place.xy * vec2(textureSize(shadow_map, 0)), within = fract(texel);
    vec3 across = vec3(1.0 - within.x, 1.0, within.x), along = vec3(1.0 - within.y, 1.0, within.y);
    float lit = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            float depth = bytes_to_depth(texelFetch(shadow_map, ivec2(texel) + ivec2(x - 1, y - 1), 0).rgb);
            lit += across[x] * along[y] * step(place.z, depth);
        }
    }
    return mix(1.0, lit / 4.0, min(from_edge / 0.04, 1.0));
}

// The share of the light from one direction that goes to the eye.
vec3 reflected(Surface surface, vec3 to_light) {
    vec3 halfway = normalize(to_light + surface.to_eye);
    float lit = max(dot(surface.normal, to_light), 0.0), seen = max(dot(surface.normal, surface.to_eye), 1e-4);
    float aligned = max(dot(surface.normal, halfway), 0.0), alpha2 = pow(surface.roughness, 4.0);
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float distribution = alpha2 / max(PI * spread * spread, 1e-12);
    float masking = lit * sqrt(mix(seen * seen, 1.0, alpha2)) + seen * sqrt(mix(lit * lit, 1.0, alpha2));
    float visibility = 0.5 / max(masking, 1e-5);
    float grazing = pow(clamp(1.0 - dot(surface.to_eye, halfway), 0.0, 1.0), 5.0);
    vec3 fresnel = mix(surface.specular, vec3(1.0), grazing);
    return lit * ((1.0 - fresnel) * surface.diffuse / PI + fresnel * distribution * visibility);
}

vec3 direct_light(Surface surface) {
    vec3 sum = vec3(0.0);
    for (int number = 0; number < light_count; number++) {
        mat4 light = lights[number];
        vec3 offset = light[0].xyz - light[0].w * surface.position;
        float distance2 = max(dot(offset, offset), 1e-6), reach2 = distance2 * light[1].w * light[1].w;
        vec3 to_light = offset * inversesqrt(distance2);
        float cone = clamp(-dot(to_light, light[2].xyz) * light[3].x + light[3].y, 0.0, 1.0);
        float share = cone * cone * clamp(1.0 - reach2 * reach2, 0.0, 1.0) / distance2;
        if (number == 0 && shadow_texel_size > 0.0) {
            share *= sunlight(surface, to_light);
        }
        sum += share * light[1].rgb * reflected(surface, to_light);
    }
    return sum;
}

// The ambient light is a bright sky over dark ground. `blur` is the width of the horizon.
vec3 sky(vec3 direction, float blur) {
    return ambient * mix(GROUND, 1.0, smoothstep(-blur, blur, direction.y));
}

// The reflection uses Karis's fit to the integral of the specular term.
vec3 ambient_light(Surface surface) {
    vec4 fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * max(dot(surface.normal, surface.to_eye), 0.0))) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 mirrored = sky(reflect(-surface.to_eye, surface.normal), 0.05 + 1.5 * surface.roughness * surface.roughness);
    return surface.diffuse * sky(surface.normal, 1.3) + (surface.specular * terms.x + terms.y) * mirrored;
}
