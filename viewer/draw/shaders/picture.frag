uniform sampler2D picture;

in vec4 colour;
in vec2 place;

void main() {
  gl_FragColor = colour * texture(picture, place);
}
