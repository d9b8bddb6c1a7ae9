// Lighting is per vertex, because in software rendering pixels cost far more than vertices.

out vec4 pattern;
out vec3 sunny;
out vec3 shady;
out vec3 shadow_place;

void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  gl_ClipDistance[0] = cut_height - gl_Vertex.z;
  pattern = gl_MultiTexCoord0;
  shadow_place = place_in_shadow_map(gl_Vertex.xyz, gl_Normal);

  // An alpha below 1 makes the surface reflect the sky, as water does.
  vec3 mirrored = (1.0 - gl_Color.a) * 0.5 * (zenith + horizon);
  vec3 colour = gl_Color.a * gl_Color.rgb;
  vec3 ambient = from_the_sky(gl_Normal);
  shady = through_the_air(mirrored + lit(colour, ambient), gl_Position.w);
  sunny = through_the_air(mirrored + lit(colour, ambient + from_the_sun(gl_Normal)), gl_Position.w);
}
