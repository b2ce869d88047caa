#version 330

in vec4 position;
in vec2 uv;
in vec4 color;

out vec2 texel;
out vec4 tint;

void main() {
    gl_Position = position;
    texel = uv;
    tint = color;
}
