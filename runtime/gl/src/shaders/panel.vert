// The left, top, right and bottom edges, in clip space.
uniform vec4 edges;

out vec2 texel;

void main() {
    texel = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(edges.xy, edges.zw, texel), 0.0, 1.0);
}
