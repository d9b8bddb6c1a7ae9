// Shades surfaces that receive no shadows.

in vec3 sunny;

void main() {
  gl_FragColor = vec4(sunny, 1.0);
}
