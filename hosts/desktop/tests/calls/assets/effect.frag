uniform sampler2D picture;
uniform float time;
varying vec2 uvVarying;

void main() { gl_FragColor = texture2D(picture, uvVarying + time); }
