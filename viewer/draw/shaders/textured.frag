uniform sampler2D colour_map;

in vec4 colour;
in vec2 uv;

void main() {
  gl_FragColor = colour * texture(colour_map, uv);
}
