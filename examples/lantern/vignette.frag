// Darkens the corners of the picture.
uniform sampler2D picture;
varying vec2 uvVarying;

void main() {
  float shade = smoothstep(0.35, 0.85, length(uvVarying - 0.5));
  gl_FragColor = texture2D(picture, uvVarying) * vec4(1.0 - shade * vec3(0.55, 0.55, 0.35), 1.0);
}
