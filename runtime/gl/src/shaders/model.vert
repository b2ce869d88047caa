// Morphs, skins and places a vertex. `runtime/render/src/model/pieces.rs` has the layout of the texels.
uniform usampler2D texels;
uniform int first_texel;
uniform mat4 world_to_clip;

in vec3 position;
in vec4 normal;
in vec2 uv;
#ifdef EXTRAS
in vec4 tangent;
in vec4 color;
in vec2 second_uv;
#endif
#ifdef SKINNED
in uvec4 joints;
in vec4 weights;
#endif
#ifdef MORPHED
uniform usampler2D displacements;
uniform int vertex_count;
#endif

out vec3 world_position;
out vec3 world_normal;
// Its w is 0 if the vertex has no tangent.
out vec4 world_tangent;
out vec4 uvs;
out vec4 vertex_color;
flat out vec4 tint;

ivec2 place_of(int texel) {
    return ivec2(texel % texels_per_row, texel / texels_per_row);
}

vec4 texel_at(int texel) {
    return uintBitsToFloat(texelFetch(texels, place_of(texel), 0));
}

// The columns of the result are the rows of the matrix, so it multiplies from the right.
mat3x4 matrix_at(int texel) {
    return mat3x4(texel_at(texel), texel_at(texel + 1), texel_at(texel + 2));
}

void main() {
    int instance = first_texel + texels_per_instance * gl_InstanceID;
    ivec3 places = ivec3(texel_at(instance + 4).xyz);
    vec3 point = position, direction = normal.xyz;
#ifdef MORPHED
    for (int number = 0; number < places.z; number++) {
        vec2 target = texel_at(places.y + number).xy;
        int first = 2 * (int(target.y) * vertex_count + gl_VertexID);
        point += target.x * uintBitsToFloat(texelFetch(displacements, place_of(first), 0).xyz);
        direction += target.x * uintBitsToFloat(texelFetch(displacements, place_of(first + 1), 0).xyz);
    }
#endif
#ifdef SKINNED
    ivec4 firsts = places.x + 3 * ivec4(joints);
    // Rounding leaves the sum a little off 1, which would show far from the origin.
    vec4 shares = weights / dot(weights, vec4(1.0));
    mat3x4 matrix = shares.x * matrix_at(firsts.x) + shares.y * matrix_at(firsts.y)
        + shares.z * matrix_at(firsts.z) + shares.w * matrix_at(firsts.w);
#else
    mat3x4 matrix = matrix_at(instance);
#endif
    world_position = vec4(point, 1.0) * matrix;
    gl_Position = world_to_clip * vec4(world_position, 1.0);

    // The cofactors keep a normal square to its surface under any scale.
    mat3 rows = mat3(matrix);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = handedness * direction * cofactors;
    world_normal = turned / max(length(turned), 1e-30);
    tint = texel_at(instance + 3);
#ifdef EXTRAS
    world_tangent = vec4(tangent.xyz * rows, handedness * tangent.w);
    uvs = vec4(uv, second_uv);
    vertex_color = color;
#else
    world_tangent = vec4(0.0);
    uvs = vec4(uv, 0.0, 0.0);
    vertex_color = vec4(1.0);
#endif
}
