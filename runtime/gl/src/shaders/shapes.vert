in vec4 position;
in vec4 color;

out vec4 tint;

void main() {
    gl_Position = position;
    tint = color;
}
