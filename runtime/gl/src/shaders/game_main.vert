#undef main

uniform mat4 moai_viewport;
uniform float moai_point_size;
uniform float moai_pixels_per_unit;

void main() {
    gl_PointSize = moai_point_size;
    moai_main();
    gl_PointSize *= moai_pixels_per_unit;
    gl_Position = moai_viewport * gl_Position;
}
