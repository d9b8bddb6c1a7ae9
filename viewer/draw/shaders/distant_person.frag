// Cuts a square point sprite to a person's width, and colours its upper and lower halves.

flat in vec3 top;
flat in vec3 legs;
flat in float half_width;

void main() {
  if (abs(gl_PointCoord.x - 0.5) > half_width) discard;
  gl_FragColor = vec4(gl_PointCoord.y < 0.52 ? top : legs, 1.0);
}
