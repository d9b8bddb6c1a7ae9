// Draws the sky as a dome, whose vertices are directions from the eye.

out vec3 sunlit_colour;

void main() {
  gl_Position = (gl_ModelViewProjectionMatrix * vec4(gl_Vertex.xyz, 0.0));
  gl_Position.z = 0.0;  // The depth range puts the sky behind everything.
  float horizon_weight = pow(1.0 - max(gl_Vertex.z, 0.0), 3.0);
  float glow = pow(max(dot(gl_Vertex.xyz, sun_direction), 0.0), 8.0);
  sunlit_colour = mix(zenith_colour, horizon_colour, horizon_weight) + 0.4 * sunlight * glow * (1.0 - horizon_weight);
}
