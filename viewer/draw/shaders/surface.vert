// Draws the city's plain surfaces. Lighting is computed per vertex, because in software rendering
// pixels cost far more than vertices.

out vec4 pattern;
out vec3 sunlit_colour;
out vec3 shadow_colour;
out vec3 shadow_coord;

void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  gl_ClipDistance[0] = cut_height - gl_Vertex.z;
  pattern = gl_MultiTexCoord0;
  shadow_coord = shadow_coord_of(gl_Vertex.xyz, gl_Normal);

  // An alpha below 1 makes the surface reflect the sky, as water does.
  vec3 reflection = (1.0 - gl_Color.a) * 0.5 * (zenith_colour + horizon_colour);
  vec3 colour = gl_Color.a * gl_Color.rgb;
  vec3 ambient = ambient_light(gl_Normal);
  shadow_colour = with_haze(reflection + lit(colour, ambient), gl_Position.w);
  sunlit_colour = with_haze(reflection + lit(colour, ambient + direct_light(gl_Normal)), gl_Position.w);
}
