// Reads a material, and gives a premultiplied sRGB colour. With DEPTH_ONLY it gives the depth, for a shadow map.
uniform sampler2D color_map, metal_map, normal_map, occlusion_map, emission_map;
// For each of those maps, a bit, and a transform whose spare z says which set of coordinates it takes.
uniform int maps_present;
uniform mat3 map_transforms[5];
uniform vec4 base_color;
uniform vec3 emission;
// The metalness, the roughness, the scale of the normal map and the strength of the occlusion.
uniform vec4 factors;
uniform float cutoff;
uniform bool is_color_premultiplied, blends, is_unlit, has_normals, is_mirrored;
uniform vec4 eye;

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec4 uvs;
in vec4 vertex_color;
flat in vec4 tint;

out vec4 result;

const int COLOR = 0, METAL = 1, NORMAL = 2, OCCLUSION = 3, EMISSION = 4;
// A smoother surface would reflect a light as a point, which no pixel would hit.
const float MIN_ROUGHNESS = 0.05;

bool has_map(int map) {
    return (maps_present & (1 << map)) != 0;
}

vec2 uv_of(int map) {
    mat3 transform = map_transforms[map];
    return (transform * vec3(transform[0].z > 0.5 ? uvs.zw : uvs.xy, 1.0)).xy;
}

vec3 to_linear(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 to_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// Khronos's PBR Neutral curve. It keeps a material's own colours, and takes only what is too bright towards white.
vec3 tone_mapped(vec3 color) {
    const float START = 0.76, DESATURATION = 0.15;
    float least = min(color.r, min(color.g, color.b));
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(color.r, max(color.g, color.b));
    if (peak < START) {
        return color;
    }
    float new_peak = 1.0 - (1.0 - START) * (1.0 - START) / (peak + 1.0 - 2.0 * START);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

vec4 surface_color() {
    vec4 color = base_color * vertex_color;
    if (has_map(COLOR)) {
        vec4 texel = texture(color_map, uv_of(COLOR));
        color *= vec4(to_linear(is_color_premultiplied ? texel.rgb / max(texel.a, 0.004) : texel.rgb), texel.a);
    }
    return color;
}

// Applies the normal map. Without tangents, they follow from how the coordinates change across the triangle.
vec3 bumped(vec3 normal, vec3 along_x, vec3 along_y) {
    vec2 uv = uv_of(NORMAL), uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 bump = (2.0 * texture(normal_map, uv).xyz - 1.0) * vec3(factors.zz, 1.0);
    vec3 tangent = world_tangent.xyz;
    float handedness = world_tangent.w;
    if (abs(handedness) < 0.5) {
        float turn = uv_x.x * uv_y.y - uv_y.x * uv_x.y < 0.0 ? -1.0 : 1.0;
        tangent = turn * (uv_y.y * along_x - uv_x.y * along_y);
        // Green points up in the picture, where v falls.
        handedness = dot(cross(normal, tangent), turn * (uv_y.x * along_x - uv_x.x * along_y));
    }
    tangent -= normal * dot(normal, tangent);
    if (dot(tangent, tangent) < 1e-36) {
        return normal;
    }
    tangent = normalize(tangent);
    return normalize(mat3(tangent, (handedness < 0.0 ? -1.0 : 1.0) * cross(normal, tangent), normal) * bump);
}

vec3 lit(vec3 color) {
    Surface surface;
    surface.position = world_position;
    surface.to_eye = normalize(eye.xyz - eye.w * world_position);
    vec3 along_x = dFdx(world_position), along_y = dFdy(world_position);
    float side = gl_FrontFacing != is_mirrored ? 1.0 : -1.0;
    vec3 flat_normal = cross(along_x, along_y);
    flat_normal *= dot(flat_normal, surface.to_eye) < 0.0 ? -side : side;
    vec3 normal = normalize(has_normals && dot(world_normal, world_normal) > 0.0 ? world_normal : flat_normal);
    surface.plain_normal = side * normal;
    if (has_map(NORMAL)) {
        normal = bumped(normal, along_x, along_y);
    }
    surface.normal = side * normal;

    vec2 finish = factors.xy;
    if (has_map(METAL)) {
        finish *= texture(metal_map, uv_of(METAL)).bg;
    }
    float metalness = clamp(finish.x, 0.0, 1.0), occlusion = 1.0;
    surface.roughness = clamp(finish.y, MIN_ROUGHNESS, 1.0);
    surface.diffuse = color * (1.0 - metalness);
    surface.specular = mix(vec3(0.04), color, metalness);
    if (has_map(OCCLUSION)) {
        occlusion = mix(1.0, texture(occlusion_map, uv_of(OCCLUSION)).r, factors.w);
    }
    vec3 glow = emission;
    if (has_map(EMISSION)) {
        glow *= to_linear(texture(emission_map, uv_of(EMISSION)).rgb);
    }
    return tone_mapped(max(direct_light(surface) + occlusion * ambient_light(surface) + glow, 0.0));
}

void main() {
    vec4 color = surface_color();
#ifdef DEPTH_ONLY
    result = vec4(depth_to_bytes(gl_FragCoord.z), 1.0);
#else
    if (!is_unlit) {
        color.rgb = lit(color.rgb);
    }
    result = vec4(to_srgb(color.rgb), 1.0) * (blends ? clamp(color.a, 0.0, 1.0) : 1.0) * tint;
#endif
#ifdef MASKED
    // This comes last, since the neighbours of a discarded pixel have no derivatives.
    if (color.a < cutoff) {
        discard;
    }
#endif
}
