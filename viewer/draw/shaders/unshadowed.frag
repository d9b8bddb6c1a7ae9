// Shades surfaces that receive no shadows.

in vec3 sunlit_colour;

void main() {
  gl_FragColor = vec4(sunlit_colour, 1.0);
}
