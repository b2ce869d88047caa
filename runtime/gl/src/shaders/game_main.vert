
uniform highp mat4 moai_viewport;
uniform highp float moai_point_size;
uniform highp float moai_pixels_per_unit;

void main() {
    gl_PointSize = moai_point_size;
    moai_set_inputs();
    moai_main();
    gl_PointSize *= moai_pixels_per_unit;
    gl_Position = moai_viewport * gl_Position;
}
