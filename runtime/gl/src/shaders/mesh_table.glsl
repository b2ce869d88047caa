// Reads the `MeshInstance` that is being drawn, which has four texels. Matrices are transposed, as Moai's shaders
// multiply them from the left.
uniform usampler2D moai_mesh_instances;
uniform int moai_first;
uniform mat4 moai_world_to_view;
uniform mat4 moai_world_to_clip;

vec4 moai_instance_texel(int number) {
    int instance = moai_first + gl_InstanceID;
    ivec2 at = ivec2(4 * (instance % moai_meshes_per_row) + number, instance / moai_meshes_per_row);
    return uintBitsToFloat(texelFetch(moai_mesh_instances, at, 0));
}

mat4 moai_model() {
    return mat4(moai_instance_texel(0), moai_instance_texel(1), moai_instance_texel(2), vec4(0, 0, 0, 1));
}

vec4 moai_pen_color() {
    return moai_instance_texel(3);
}
