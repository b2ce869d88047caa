out vec2 texel;
out vec4 tint;

void main() {
    moai_read_corner(gl_Position, texel, tint);
}
